//go:build cgo

package soak_test

import (
	"cmp"
	"fmt"
	"image/color"
	"maps"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// maxTextures is far more than a picture of this game needs, with all that waits to be freed.
const maxTextures = 120

func (g *game) checkPicture() error {
	r := g.renderer()
	everyone := slices.DeleteFunc(g.oldestFirst(), func(e ecs.Entity) bool { return !g.w.Active(e) })
	err := cmp.Or(g.checkTransforms(everyone), g.checkSprites(everyone), g.checkLights(everyone), g.checkEffects(everyone),
		checkTags(g, everyone, g.texts, r.drawn.transients, textMark, func(t *render.Text) (render.Color, bool) { return t.Color, saneAmount(t.Size) }),
		checkTags(g, everyone, g.sparks, r.drawn.transients, sparkMark, func(s *Spark) (render.Color, bool) { return s.Color, true }),
		g.checkCameras(everyone), g.checkTiles(everyone), g.checkAnimators(everyone), g.checkPreloads())
	if err == nil && len(r.textures) > maxTextures {
		err = fmt.Errorf("the backend holds %d textures", len(r.textures))
	}
	if err != nil {
		return fmt.Errorf("render mirror: %w", err)
	}
	return nil
}

func near(got, want geom.Affine) bool {
	return got.Origin.Sub(want.Origin).Len()+got.X.Sub(want.X).Len()+got.Y.Sub(want.Y).Len() < 1e-3
}

// checkTransforms makes sure of what the other checks take from propagation.
func (g *game) checkTransforms(everyone []ecs.Entity) error {
	for _, e := range everyone {
		if got, ok := g.worlds.Get(e); ok {
			if want := transform.Resolve(g.w, e); placed(want) && !near(got.Affine, want.Affine) {
				return fmt.Errorf("%v is at %v, want %v", e, got.Affine, want.Affine)
			}
		}
	}
	return nil
}

// drawable reports whether e has a place that can be drawn. A kinematic body has one
// until a push has seen its bad Transform, which is only a target.
func (g *game) drawable(e ecs.Entity) bool {
	at := g.drawn.Affine(e)
	return sane(at.Origin.X, at.Origin.Y, at.X.Len(), at.Y.Len())
}

// inSight reports whether the witness must see e: its origin is well inside the view, and it is not flat.
func (g *game) inSight(e ecs.Entity) bool {
	at := g.shown(e)
	return inView(at.Origin) && math.Abs(at.Det()) > 0.1
}

func inView(point geom.Vec2) bool { return math.Abs(point.X) < 9 && math.Abs(point.Y) < 9 }

// checkSprites goes through the valid sprites in the order of drawing, and ticks off the witness's list.
func (g *game) checkSprites(everyone []ecs.Entity) error {
	valid := slices.DeleteFunc(slices.Clone(everyone), func(e ecs.Entity) bool {
		s := g.sprites.Peek(e)
		return !g.sprites.Enabled(e) || !saneAmount(s.Outline) || !saneShape(s.Shape) || !g.drawable(e)
	})
	slices.SortStableFunc(valid, func(a, b ecs.Entity) int {
		return cmp.Or(g.sprites.Peek(a).Order-g.sprites.Peek(b).Order, cmp.Compare(g.height(b), g.height(a)))
	})
	list := g.renderer().drawn.sprites
	for _, e := range valid {
		switch s := g.sprites.Peek(e); {
		case len(list) > 0 && g.portrays(&list[0], e):
			if list = list[1:]; g.ySorts.Enabled(e) {
				g.tally["sorted sprites checked"]++
			}
			if g.parallaxes.Enabled(e) {
				g.tally["parallax sprites checked"]++
			}
		case g.inSight(e), len(list) > 0 && list[0].Color == s.Color.NRGBA():
			return fmt.Errorf("%v has the sprite\n%+v at %v; what is drawn in its turn is\n%+v", e, *s, g.shown(e), list[:min(1, len(list))])
		}
	}
	if len(list) > 0 {
		return fmt.Errorf("no sprite accounts for %+v", list[0])
	}
	return nil
}

func (g *game) portrays(got *drawnSprite, e ecs.Entity) bool {
	s := g.sprites.Peek(e)
	want := renderdriver.Instance{Color: s.Color.NRGBA()}
	want.SetShape(s.Shape)
	switch texture, exists := g.textureNamed(s.Texture, s.ColorKey); {
	case s.Texture == "":
	case g.loading[s.Texture]:
		want.Color = got.Color
	case got.texture != texture || exists && got.Region != renderdriver.Region(s.Region):
		return false
	case !exists:
		want.Color = render.Hex(0xffffff).NRGBA()
	}
	for i, point := range got.points {
		if i >= s.Shape.NumPoints() || point != renderdriver.PointOf(s.Shape.Point(i)) {
			return false
		}
	}
	return got.Color == want.Color && got.Kind == want.Kind && got.Min == want.Min && got.Max == want.Max &&
		got.Stroke == float32(s.Outline) && got.blend == renderdriver.Blend(s.Blend) && near(got.placement, g.shown(e))
}

func (g *game) drawsToTarget(e ecs.Entity) bool {
	camera, _ := g.cameras.Get(e)
	return camera.Target == targetName
}

// checkTags requires that the valid components in sight were drawn, and nothing else with their mark.
func checkTags[T, Drawn any](g *game, everyone []ecs.Entity, store ecs.Store[T], drawn map[color.NRGBA]Drawn, mark uint8, judge func(*T) (tag render.Color, valid bool)) error {
	allowed := map[color.NRGBA]bool{}
	for _, e := range everyone {
		if !store.Enabled(e) || !g.drawable(e) {
			continue
		}
		tag, valid := judge(store.Peek(e))
		allowed[tag.NRGBA()] = valid
		if _, found := drawn[tag.NRGBA()]; valid && !found && g.inSight(e) {
			return fmt.Errorf("%v is not drawn, with its %+v", e, store.MustGet(e))
		}
	}
	for tag := range drawn {
		if tag.A == mark && !allowed[tag] {
			return fmt.Errorf("no valid %T accounts for the colour %v", *new(T), tag)
		}
	}
	return nil
}

func (g *game) checkLights(everyone []ecs.Entity) error {
	drawn := g.renderer().drawn.lights
	for _, e := range everyone {
		light, _ := g.lights.Get(e)
		if got, ok := drawn[light.Color.NRGBA()]; ok && (got.Radius != float32(light.Radius) || got.Position.Sub(g.drawn.Affine(e).Origin).Len() > 1e-3) {
			return fmt.Errorf("%v shines as %+v, want %+v at %v", e, got, light, g.drawn.Affine(e).Origin)
		}
	}
	return checkTags(g, everyone, g.lights, drawn, lightMark, func(l *render.Light) (render.Color, bool) { return l.Color, saneAmount(l.Radius) })
}

func (g *game) checkCameras(everyone []ecs.Entity) error {
	for _, e := range everyone {
		camera, ok := g.cameras.Get(e)
		if !ok {
			continue
		}
		wanted := g.cameras.Enabled(e) && saneAmount(camera.Height)
		if wanted && !placed(transform.Resolve(g.w, e)) {
			continue // it ignores a bad scale, but not what that does to its position
		}
		if got := g.renderer().drawn.backgrounds[camera.Background.NRGBA()]; got != wanted {
			return fmt.Errorf("whether %v draws is %t, with its %+v", e, got, camera)
		}
	}
	return nil
}

func (g *game) checkEffects(everyone []ecs.Entity) error {
	r, wanted := g.renderer(), map[string]bool{"": true}
	info := r.Backend.Info()
	for _, e := range everyone {
		effect, _ := g.effects.Get(e)
		if info.Capabilities.Has(renderdriver.CapEffects) && (effect.Source != brokenSource || info.Name == "null") {
			wanted[effect.Source] = true
		}
	}
	if !maps.Equal(r.drawn.effects, wanted) {
		return fmt.Errorf("the effects that ran are %q, want %q", slices.Sorted(maps.Keys(r.drawn.effects)), slices.Sorted(maps.Keys(wanted)))
	}
	return nil
}
