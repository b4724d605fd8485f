//go:build cgo

package soak_test

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/anim"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// These are the components that change how a sprite is drawn: animators, y-sort and parallax.

const sheetName = "sheet"

var (
	sheetGrid = anim.Grid{Width: tileSide, Height: tileSide, Columns: 2}
	sheet     = anim.Sheet{Texture: artNames[0], Clips: map[string]anim.Clip{
		"run": {Frames: sheetGrid.Frames(0.03, 0, 1, 2)},
		"die": {Frames: sheetGrid.Frames(0.1, 3, 2), Mode: anim.Once},
	}}
)

func (g *game) spriteEdits() []edit {
	return []edit{
		{"add an animator", func() bool { return g.add(g.placement(), g.sprite(), g.animator()) }},
		{"play a clip", func() bool { return g.oneIn(4) && toggle(g, g.animators) || rewrite(g, g.animators, g.animator) }},
		{"add a sprite with depth", func() bool { return g.add(append(g.depthCues(), g.placement(), g.body(), g.sprite())...) }},
		{"change a y-sort", func() bool { return g.oneIn(2) && toggle(g, g.ySorts) || rewrite(g, g.ySorts, g.ySort) }},
		{"change a parallax", func() bool { return g.oneIn(2) && toggle(g, g.parallaxes) || rewrite(g, g.parallaxes, g.parallax) }},
	}
}

func (g *game) animator() anim.Animator {
	return anim.Animator{Sheet: sheetName, Clip: pick(g.dice, "run", "run", "die"), Speed: pick(g.dice, 1, 1, 0, -2, g.badNumber())}
}

func (g *game) ySort() render.YSort { return render.YSort{Offset: g.between(-1, 1)} }

func (g *game) parallax() render.Parallax {
	return render.Parallax{Factor: geom.V(g.between(0, 1.5), g.between(0, 1.5)), Origin: g.within(4)}
}

func (g *game) depthCues() []any {
	return pick(g.dice, []any{g.ySort()}, []any{g.ySort()}, []any{g.parallax()}, []any{g.ySort(), g.parallax()})
}

// shown returns where the witness sees e.
func (g *game) shown(e ecs.Entity) geom.Affine {
	at := g.drawn.Affine(e)
	if p := g.parallaxes.Peek(e); g.parallaxes.Enabled(e) {
		away := g.resolve(g.witness).Origin.Sub(p.Origin)
		at.Origin = at.Origin.Add(geom.V(away.X*(1-p.Factor.X), away.Y*(1-p.Factor.Y)))
	}
	return at
}

// height falls along the order of drawing, among the sprites of one Order. A parallax does not change it.
func (g *game) height(e ecs.Entity) float64 {
	if !g.ySorts.Enabled(e) {
		return math.Inf(1)
	}
	return g.drawn.Affine(e).Origin.Y + g.ySorts.Peek(e).Offset
}

func (g *game) checkAnimators(everyone []ecs.Entity) error {
	for _, e := range everyone {
		if a := g.animators.Peek(e); g.animators.Enabled(e) && a.Started && sane(a.Speed) {
			s := g.sprites.Peek(e)
			if g.tally["animators checked"]++; s.Texture != sheet.Texture || s.Region != sheet.Clips[a.Clip].Frames[a.Frame].Region {
				return fmt.Errorf("%v shows %v of %q for its animator %+v", e, s.Region, s.Texture, *a)
			}
		}
	}
	return nil
}
