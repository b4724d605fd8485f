package main

import (
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// painter is the [render.Drawable] of emitters.
type painter struct {
	time  ecs.Resource[schedule.Time]
	discs []driver.Instance // kept, so that a frame allocates nothing
}

// Mirror runs when an emitter is new or edited, and not when it merely moves.
func (p *painter) Mirror(m *render.Mirror, emitters []Emitter) {
	for i := range emitters {
		switch e := &emitters[i]; {
		case e.Count < 1 || e.Count > 100_000:
			m.Reject(i, "Count", e.Count, "be from 1 to 100000")
		case !(e.Life > 0):
			m.Reject(i, "Life", e.Life, "be above 0")
		case !(e.Radius > 0):
			m.Reject(i, "Radius", e.Radius, "be above 0")
		case !(e.Speed >= 0):
			m.Reject(i, "Speed", e.Speed, "be 0 or more")
		default:
			m.Bound(i, e.bounds(), 0, 0)
		}
	}
}

// Draw gets the emitters that some viewer sees, and works each out once for all of them.
func (p *painter) Draw(c *render.Canvas, seen render.Seen[Emitter]) {
	now := p.time.Get().Elapsed
	for i := range seen.Len() {
		e, entity, disc := seen.Component(i), seen.Entity(i), seen.Instance(i)
		p.discs = p.discs[:0]
		for n := range e.Count {
			part := e.particle(entity.Serial(), n, now)
			box := geom.RectAround(part.position, geom.V(2*part.radius, 2*part.radius))
			disc.Kind, disc.Color = driver.KindCircle, part.color
			disc.Min, disc.Max = driver.PointOf(box.Min), driver.PointOf(box.Max)
			p.discs = append(p.discs, disc)
		}
		c.Add(seen.Viewers(i), render.DrawStyle{Entity: entity, Order: e.Order, Blend: e.Blend}, p.discs...)
	}
}
