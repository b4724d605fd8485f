package render

import (
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/visibility"
)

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

// vantage returns the places from which a camera sees some bounds shifted to within reach of itself.
func (p *Parallax) vantage(bounds geom.Rect, reach float64) geom.Rect {
	near := moved(bounds, p.shiftFor(geom.Vec2{})).Grow(reach)
	per := func(factor float64) float64 { return 1 / math.Copysign(max(math.Abs(factor), 1/maxLength), factor) }
	return near.Transform(scaledBy(per(p.Factor.X), per(p.Factor.Y)))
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

// setParallax gives a row its parallax, or none, and reports whether that is a change. If so the row needs bounds.
func (t *table) setParallax(row uint32, p *Parallax) bool {
	o := t.objects.At(row)
	if had := o.state&parallaxed != 0; !had && p == nil || had && p != nil && t.parallax.settings[row] == *p {
		return false
	}
	t.unindex(row)
	if o.state &^= parallaxed; p == nil {
		delete(t.parallax.settings, row)
	} else {
		o.state, t.parallax.settings[row] = o.state|parallaxed, *p
	}
	return true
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
