package physics_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// hearsay is what each entity believes that it touches or overlaps, from its events alone.
type hearsay map[belief]bool

type belief struct{ holder, collider, other ecs.Entity }

func (h hearsay) hear(s *rig.Sim, to ecs.Entity, pair contact.Pair, on bool) {
	key := belief{to, pair.Collider, pair.Other}
	if h[key] == on {
		s.T.Fatalf("%v heard twice in a row that %+v is %v", to, pair, on)
	}
	if h[key] = on; !on {
		delete(h, key)
	}
}

func (h hearsay) lines() (lines []string) {
	for key := range maps.Keys(h) {
		lines = append(lines, fmt.Sprint(key.holder, key.collider, key.other))
	}
	slices.Sort(lines)
	return lines
}

// discs is a crowd of round colliders, whose overlaps are easy to work out afresh.
type discs struct {
	*rig.Sim
	all               []ecs.Entity
	touches, overlaps hearsay
}

func (d *discs) spawn(t *rapid.T) {
	number := rapid.Float64Range(-1.5, 1.5)
	disc := physics.Solid(geom.Circle(rapid.Float64Range(0.2, 1).Draw(t, "radius")))
	disc.Sensor = rapid.Bool().Draw(t, "sensor")
	e := d.Spawn(transform.At(number.Draw(t, "x"), number.Draw(t, "y")), disc)
	if kind := rapid.IntRange(0, 3).Draw(t, "kind"); kind < 3 {
		d.Bodies.Set(e, []physics.Body{physics.Dynamic(), physics.Dynamic(), physics.Static()}[kind])
		d.Velocities.Set(e, rig.Moving(5*number.Draw(t, "vx"), 5*number.Draw(t, "vy")))
	}
	d.all = append(d.all, e)
}

func (d *discs) edit(t *rapid.T) {
	e := rapid.SampledFrom(d.all).Draw(t, "entity")
	if !d.Alive(e) {
		d.spawn(t)
		return
	}
	switch disc := d.Colliders.Edit(e); rapid.IntRange(0, 9).Draw(t, "edit") {
	case 0:
		d.Destroy(e)
	case 1:
		d.Colliders.SetEnabled(e, !d.Colliders.Enabled(e))
	case 2:
		disc.Sensor = !disc.Sensor
	case 3:
		disc.Ignore ^= physics.DefaultLayer
	case 4:
		disc.Shape = geom.Circle(1.3 - disc.Shape.Radius())
	case 5:
		d.Locals.Edit(e).Position = geom.Vec2{}
	case 6:
		// Only what has no Body goes under another, so that every collider moves with its body.
		if parent := rapid.SampledFrom(d.all).Draw(t, "parent"); !d.Bodies.Has(e) && d.Bodies.Has(parent) {
			d.Check(transform.Reparent(d.World, e, parent))
		}
	case 7:
		d.PausedFrame()
	case 8:
		d.Flush(e)
	default:
		d.Reconnect()
	}
}

// wantOverlaps compares what was heard with a test of every pair.
func (d *discs) wantOverlaps() {
	wanted := hearsay{}
	live := slices.DeleteFunc(slices.Clone(d.all), func(e ecs.Entity) bool { return !d.Colliders.Enabled(e) })
	owner := func(e ecs.Entity) ecs.Entity {
		if body := d.Bodies.InParents(e); !body.IsZero() {
			return body
		}
		return e
	}
	for _, a := range live {
		for _, b := range live {
			x, y := d.Colliders.MustGet(a), d.Colliders.MustGet(b)
			if owner(a) == owner(b) || !x.Sensor && !y.Sensor || x.Ignore|y.Ignore != 0 {
				continue
			}
			gap := d.Position(a).Sub(d.Position(b)).Len() - x.Shape.Radius() - y.Shape.Radius()
			if gap < -1e-6 || gap < 1e-6 && d.overlaps[belief{a, a, b}] {
				wanted[belief{a, a, b}], wanted[belief{owner(a), a, b}] = true, true
			}
		}
	}
	d.WantSame("the overlaps heard of", d.overlaps.lines(), wanted.lines())
}

// wantSets compares what was heard with what can be asked.
func (d *discs) wantSets() {
	contacts, touches, overlaps := physics.ContactsOf(d.World), hearsay{}, hearsay{}
	for _, e := range d.all {
		for pair := range contacts.Touching(e) {
			touches.hear(d.Sim, e, pair, true)
		}
		for pair := range contacts.Overlapping(e) {
			overlaps.hear(d.Sim, e, pair, true)
		}
	}
	d.WantSame("the sets of contacts", touches.lines(), d.touches.lines())
	d.WantSame("the sets of overlaps", overlaps.lines(), d.overlaps.lines())
}

func TestRandomEditsKeepEventsTrueAndPaired(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := &discs{Sim: onBox2D(t), touches: hearsay{}, overlaps: hearsay{}}
		ecs.Subscribe(d.World, func(to ecs.Entity, e contact.Begin) { d.touches.hear(d.Sim, to, e.Pair, true) })
		ecs.Subscribe(d.World, func(to ecs.Entity, e contact.End) { d.touches.hear(d.Sim, to, e.Pair, false) })
		ecs.Subscribe(d.World, func(to ecs.Entity, e contact.Enter) { d.overlaps.hear(d.Sim, to, e.Pair, true) })
		ecs.Subscribe(d.World, func(to ecs.Entity, e contact.Exit) { d.overlaps.hear(d.Sim, to, e.Pair, false) })
		if rapid.Bool().Draw(t, "many sensors") {
			for i := range 40 {
				d.Spawn(transform.At(float64(3*i), 1000), physics.Sensor(geom.Circle(1)))
			}
		}
		for range 8 {
			d.spawn(t)
		}
		for range 20 {
			for range rapid.IntRange(0, 3).Draw(t, "edits") {
				d.edit(t)
			}
			d.Frame(rapid.IntRange(1, 3).Draw(t, "steps"))
			d.wantOverlaps()
			d.wantSets()
		}
		for _, e := range d.all {
			d.Destroy(e)
		}
		d.PausedFrame()
		rig.Want(d.Sim, "the pairs left open in an empty world", len(d.touches)+len(d.overlaps), 0)
	})
}
