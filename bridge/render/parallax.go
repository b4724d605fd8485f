package render

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Parallax is the component that has all that its entity draws scroll at another speed than
// the world, for each camera by itself. The entity stays where it is, and casts no shadow.
//
// A moving camera sends no record for it, and a [Sight] finds it nowhere while no camera draws it.
// All such entities are indexed anew when the widest view grows by half, or shrinks to a fifth.
type Parallax struct {
	// Factor is the speed along each axis: 1 is that of the world, less is further
	// away, more is nearer, and 0 moves with the camera.
	Factor geom.Vec2
	// Origin is the point of the world from which a camera sees the entity unshifted.
	Origin geom.Vec2
}

// Declare implements [ecs.Declarer]. The default has the speed of the world.
func (Parallax) Declare(t *ecs.Type) { t.SetDefault(Parallax{Factor: geom.V(1, 1)}) }

// NoParallax is the component that makes its entity's camera see everything unshifted, as a minimap should.
type NoParallax struct{}

// shiftFor returns how far a camera at a point sees the entity moved.
func (p *Parallax) shiftFor(camera geom.Vec2) geom.Vec2 {
	away := camera.Sub(p.Origin)
	return geom.V(away.X*(1-p.Factor.X), away.Y*(1-p.Factor.Y))
}

// parallaxCamera returns the position of the camera by which a viewer's list is shifted, if one is.
func (c *Canvas) parallaxCamera(viewer ViewerBit) (geom.Vec2, bool) {
	if view := c.View(viewer); view != nil && !view.noParallax {
		return view.Pose.Position, true
	}
	return geom.Vec2{}, false
}

// parallaxShift returns how far a viewer sees something moved, and false for one that must not see it, as a light's.
func (c *Canvas) parallaxShift(p *Parallax, viewer ViewerBit) (geom.Vec2, bool) {
	if p == nil {
		return geom.Vec2{}, true
	}
	if view := c.View(viewer); view != nil {
		return view.shiftOf(p), true
	}
	return geom.Vec2{}, c.Shows(viewer)
}

// shiftOf returns how far the view sees something moved by a parallax, which may be nil.
func (v *View) shiftOf(p *Parallax) geom.Vec2 {
	if p == nil || v.noParallax {
		return geom.Vec2{}
	}
	shift := p.shiftFor(v.Pose.Position)
	if v.isPixelPerfect() { // so that what is on its grid stays there
		shift = RoundPixels(shift.Mul(v.PixelsPerMeter())).Mul(1 / v.PixelsPerMeter())
	}
	return shift
}
