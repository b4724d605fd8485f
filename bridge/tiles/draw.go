package tiles

import (
	"fmt"
	"image/color"
	"math"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
)

// What has been out of sight for keepFrames pictures is dropped, at a sweep every sweepFrames.
const keepFrames, sweepFrames = 120, 60

// drawState is what the drawables of layers and sprites share. All that they hold is a cache:
// it is made when first seen, checked against the components when seen again, and dropped when long unseen.
type drawState struct {
	world   *ecs.World
	art     artCache
	picture int  // how many have been begun
	full    bool // trust nothing that is cached
}

// attached is the resource that remembers which frame draws a world's tiles.
type attached struct {
	ecs.Wiring
	frame *sync.Frame
}

// Attach has a frame draw its world's tiles; they collide without it. Call it between frames. A second call does nothing.
func Attach(frame *sync.Frame) {
	last := ecs.WriteResource[attached](frame.World())
	if last.frame == frame {
		return
	}
	last.frame = frame
	w := frame.World()
	s := &drawState{world: w, art: newArtCache(w, frame.Render())}
	layers, sprites, time := newLayerDrawable(s), newSpriteDrawable(s), ecs.ReadResource[schedule.Time](w)
	render.AddDrawable(frame.Render(), layers)
	render.AddDrawable(frame.Render(), sprites)
	frame.Render().BeforeGraph(func([]render.View) {
		s.picture, s.full = s.picture+1, frame.Full()
		if s.picture%sweepFrames == 0 {
			layers.sweep()
			sprites.sweep()
			s.art.sweep()
		}
		layers.trim()
		s.art.refresh(time.Get().Elapsed)
	})
}

func (s *Style) check() *fieldError {
	switch {
	case !(s.Opacity >= 0 && s.Opacity <= 1):
		return &fieldError{"Opacity", s.Opacity, "be from 0 to 1"}
	case s.Order != int(int32(s.Order)):
		return &fieldError{"Order", s.Order, fmt.Sprintf("be from %d to %d", math.MinInt32, math.MaxInt32)}
	case s.Blend > render.BlendMultiply:
		return &fieldError{"Blend", s.Blend, "be alpha, add or multiply"}
	case s.Filter > render.FilterNearest:
		return &fieldError{"Filter", s.Filter, "be linear or nearest"}
	}
	return nil
}

// admit reports whether a component can be drawn, and rejects it if not. Invalid is one of its other fields, or nil.
func (s *Style) admit(m *render.Mirror, i int, invalid *fieldError, textured bool) bool {
	if invalid == nil {
		invalid = s.check()
	}
	if invalid != nil {
		m.Reject(i, invalid.field, invalid.value, invalid.want)
		return false
	}
	return (!textured || m.Needs(i, driver.CapTextures)) && (s.Blend == render.BlendAlpha || m.Needs(i, driver.CapBlend))
}

// viewerInfo is how one viewer sees a component.
type viewerInfo struct {
	viewer render.ViewerBit
	light  bool
	camera *render.View // or nil
	area   geom.Rect    // holds what it sees of the entity's space
}

// viewerInfoOf returns false if the viewer has no use for the component.
func viewerInfoOf(c *render.Canvas, viewer render.ViewerBit, e ecs.Entity, style *Style, placed geom.Affine) (viewerInfo, bool) {
	v := viewerInfo{viewer: viewer, light: !c.Shows(viewer), camera: c.View(viewer)}
	wanted := style.Opacity > 0
	if v.light {
		wanted = style.CastShadows && style.Blend == render.BlendAlpha
	}
	seen, sees := c.Visible(viewer, e)
	inverse, ok := placed.Inverse()
	v.area = seen.Transform(inverse)
	return v, wanted && sees && ok
}

// brush is what the instances of one component have in common.
type brush struct {
	entity  driver.Instance // its placement alone
	tint    color.NRGBA
	nearest bool
}

func (s *Style) brush(entity driver.Instance) brush {
	tint := s.Color.NRGBA()
	tint.A = uint8(math.Round(float64(tint.A) * s.Opacity))
	return brush{entity, tint, s.Filter == render.FilterNearest}
}

// paint sets an instance to a picture, over a tile of some size that placement puts in the entity's space.
//
// The tile's place and size go into the bounds, and only its turn into the matrix. So
// neighbours have the very same numbers for a corner, however far from the origin, and no seam.
func (b *brush) paint(in *driver.Instance, p *picture, size geom.Vec2, placement geom.Affine) {
	width, height := placement.X.Len(), placement.Y.Len()
	right, up := divided(placement.X, width), divided(placement.Y, height)
	size = geom.V(size.X*width, size.Y*height)
	left, top := right.Dot(placement.Origin)-size.X/2, up.Dot(placement.Origin)+size.Y/2
	axes := geom.Affine{X: b.entity.Local.X.Vec2(), Y: b.entity.Local.Y.Vec2()}

	*in = b.entity
	in.Local.X, in.Local.Y = driver.PointOf(axes.ApplyVector(right)), driver.PointOf(axes.ApplyVector(up))
	in.Min, in.Max = driver.PointOf(geom.V(left, top-size.Y*p.covers.Y)), driver.PointOf(geom.V(left+size.X*p.covers.X, top))
	in.Kind, in.Region, in.Color, in.Flags = driver.KindBox, p.region, p.color, driver.HardEdges|driver.Watertight
	if p.image != nil {
		in.Flags |= driver.Textured
	}
	if b.nearest || p.missing {
		in.Flags |= driver.Nearest
	}
	if !p.missing { // a tint must not hide the placeholder
		times := func(a, b uint8) uint8 { return uint8((int(a)*int(b) + 127) / 255) }
		in.Color = color.NRGBA{R: times(p.color.R, b.tint.R), G: times(p.color.G, b.tint.G), B: times(p.color.B, b.tint.B), A: times(p.color.A, b.tint.A)}
	}
}
