package render

import (
	"math"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/visibility"
)

// Parallax is the component that has all that its entity draws scroll at another speed than
// the world, for each camera by itself. The entity stays where it is, and casts no shadow.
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

// vantage returns the places from which a camera sees some bounds shifted to within reach of itself.
func (p *Parallax) vantage(bounds geom.Rect, reach float64) geom.Rect {
	near := moved(bounds, p.shiftFor(geom.Vec2{})).Grow(reach)
	per := func(factor float64) float64 { return 1 / math.Copysign(max(math.Abs(factor), 1/maxLength), factor) }
	return near.Transform(scaledBy(per(p.Factor.X), per(p.Factor.Y)))
}

func moved(r geom.Rect, by geom.Vec2) geom.Rect {
	return geom.Rect{Min: r.Min.Add(by), Max: r.Max.Add(by)}
}

// parallaxRows culls the objects that have parallax, which are in another place for each camera.
//
// It indexes each by the places from which a camera can see it. Those do not change as cameras move,
// and one search by a camera's position serves any mix of factors. What that finds is lent to the
// table's own index for one picture, where it is drawn, so the cull and a [Sight] need know nothing of it.
type parallaxRows struct {
	settings  map[uint32]Parallax // by row
	unshifted visibility.Index
	vantages  visibility.Index
	reach     float64 // for which the vantages hold: no viewer sees further from its camera

	lent, found []uint32
}

func (p *parallaxRows) set(o visibility.Object) {
	p.unshifted.Set(o)
	settings := p.settings[o.ID]
	o.Bounds = settings.vantage(o.Bounds, p.reach)
	p.vantages.Set(o)
}

func (p *parallaxRows) remove(row uint32) {
	p.unshifted.Remove(row)
	p.vantages.Remove(row)
}

// lendParallax puts in the index the objects with parallax that a canvas's viewers see.
func (t *table) lendParallax(c *Canvas) {
	p := &t.parallax
	for _, row := range p.lent {
		if _, still := p.unshifted.Get(row); still {
			t.index.Remove(row)
		}
	}
	p.unshifted.Cull() // with no viewer, all that does is give back memory
	p.vantages.Cull()
	if p.lent = p.lent[:0]; len(p.settings) == 0 {
		return
	}
	p.fitReach(c)
	for bit, viewer := range c.viewers {
		camera, shifts := c.parallaxCamera(ViewerBit(bit))
		switch {
		case shifts:
			p.found = p.vantages.Query(p.found[:0], visibility.Circle(camera, 0), viewer.Layers)
		case c.Shows(ViewerBit(bit)):
			p.found = p.unshifted.Query(p.found[:0], viewer.Volume, viewer.Layers)
		default:
			continue
		}
		for _, row := range p.found {
			o, _ := p.unshifted.Get(row)
			if settings := p.settings[row]; shifts {
				o.Bounds = moved(o.Bounds, settings.shiftFor(camera))
			}
			if !viewer.Volume.Overlaps(o.Bounds) {
				continue
			}
			if earlier, ok := t.index.Get(row); ok {
				o.Bounds = o.Bounds.Union(earlier.Bounds)
			}
			t.index.Set(o)
			p.lent = append(p.lent, row)
		}
	}
}

// fitReach indexes the vantages anew if the views have outgrown them, or have shrunk to a fraction.
func (p *parallaxRows) fitReach(c *Canvas) {
	reach := 0.0
	for bit, viewer := range c.viewers {
		camera, shifts := c.parallaxCamera(ViewerBit(bit))
		if seen, sees := viewer.Volume.Bounds(); shifts && sees {
			reach = max(reach, camera.X-seen.Min.X, seen.Max.X-camera.X, camera.Y-seen.Min.Y, seen.Max.Y-camera.Y)
		}
	}
	const slack, shrunk = 1.5, 8
	if reach == 0 || reach <= p.reach && reach > p.reach/shrunk {
		return
	}
	p.reach = slack * reach
	for _, row := range p.unshifted.Query(nil, visibility.Region(everywhere()), 0) {
		o, _ := p.unshifted.Get(row)
		p.set(o)
	}
}

// parallaxCamera returns the position of the camera by which a viewer's list is shifted, if one is.
func (c *Canvas) parallaxCamera(viewer ViewerBit) (geom.Vec2, bool) {
	if view := c.View(viewer); view != nil && !c.noParallax.Enabled(view.Entity) {
		return view.Pose.Position, true
	}
	return geom.Vec2{}, false
}

// parallaxShift returns how far a viewer sees something moved, and false for one that must not see it, as a light's.
func (c *Canvas) parallaxShift(p *Parallax, viewer ViewerBit) (geom.Vec2, bool) {
	if p == nil {
		return geom.Vec2{}, true
	}
	camera, shifts := c.parallaxCamera(viewer)
	if !shifts {
		return geom.Vec2{}, c.Shows(viewer)
	}
	shift := p.shiftFor(camera)
	if view := c.View(viewer); view.isPixelPerfect() { // so that what is on its grid stays there
		shift = roundPixels(shift.Mul(view.PixelsPerMeter())).Mul(1 / view.PixelsPerMeter())
	}
	return shift, true
}
