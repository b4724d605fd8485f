// Package arcade is a small physics engine behind Tandem's driver contract: boxes
// and circles that fall, slide, stack and bounce, but never turn. It is meant to be
// read and copied, and docs/backends.md walks through it.
//
//	arcade.go    the state, and the calls that only read it
//	apply.go     changes from the game
//	step.go      one step, in order
//	collide.go   which shapes touch
//	solve.go     what touching does to them
//
// Nothing sleeps, so a step costs what exists, and a query looks at every shape. A
// body that crosses a wall within one step passes through it.
package arcade

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Engine is one simulated world. It implements [driver.Backend].
type Engine struct {
	world driver.World
	// Ids index these slices. A free slot has the id zero.
	bodies []body
	shapes []driver.Shape

	contacts []contact // of the last step, in order of their pairs
	previous []contact // of the step before
	solids   []solid   // findContacts keeps its memory here
}

// A body is the driver's record, and what waits for the coming steps.
type body struct {
	driver.Body
	load   geom.Vec2 // the sum of the forces for the next step
	course course
}

// A course takes a kinematic body to its target.
type course struct {
	active bool
	to     geom.Vec2
	steps  uint32 // still to go
}

// New returns an empty world.
func New() *Engine { return &Engine{} }

// Info declares no optional feature, so the bridge never sends one.
func (*Engine) Info() driver.Info { return driver.Info{Name: "arcade"} }

// Query offers each shape whose bounds meet those of a probe's whole path. The
// bridge does the exact tests.
func (e *Engine) Query(probes []driver.Probe, out *driver.Candidates) error {
	out.Reset()
	for _, probe := range probes {
		path := probe.Bounds.Union(shifted(probe.Bounds, probe.Sweep))
		for i := range e.shapes {
			if s := &e.shapes[i]; s.ID != 0 && e.core(s).Grow(s.Geometry.Radius).Overlaps(path) {
				out.Add(s.ID)
			}
		}
		out.EndProbe()
	}
	return nil
}

// Inspect lists all that the engine holds.
func (e *Engine) Inspect(out *driver.Snapshot) error {
	out.Reset()
	out.World = e.world
	for i := range e.bodies {
		if b := &e.bodies[i]; b.ID != 0 {
			out.Bodies = append(out.Bodies, b.Body)
		}
	}
	for i := range e.shapes {
		if s := &e.shapes[i]; s.ID != 0 {
			out.Shapes = append(out.Shapes, *s)
		}
	}
	for _, c := range e.contacts {
		out.Contacts = append(out.Contacts, driver.Contact{Pair: c.Pair, Point: c.Point, Normal: c.Normal})
	}
	return nil
}

// Reset empties the world.
func (e *Engine) Reset() error {
	*e = Engine{}
	return nil
}

// Close lets go of the world's memory.
func (e *Engine) Close() error { return e.Reset() }
