package sim

import (
	"math"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A fat box has a margin all round, and room ahead for some more steps like the last.
const (
	fatMargin = 0.1
	fatSteps  = 6
)

type placeBodies dynamics

func (d *dynamics) moveBodies() {
	bodies := d.awake.bodies.members
	d.escaped = solver.Resized(d.escaped, len(bodies))
	d.pool.Run((*placeBodies)(d), len(bodies), leastSharedBodies)
	for slot, escaped := range d.escaped {
		if escaped {
			d.pairs.refitFixtures(bodies[slot].item)
		}
	}
}

func (d *placeBodies) Run(from, to int) {
	for slot := from; slot < to; slot++ {
		b := d.awake.bodies.members[slot].item
		b.Native.M_force, b.Native.M_torque = b2.B2Vec2{}, 0
		d.escaped[slot] = b.sweepTo(0, &d.solver.Positions[slot], &d.solver.Velocities[slot])
		if d.Native.M_allowSleep {
			b.timeRest(d.time.Dt)
		}
	}
}

// sweepTo has the body go from where it is, at a share of the step, to where it ends the step.
// It reports whether a fixture needs a new fat box.
func (b *Body) sweepTo(since float64, end *b2.B2Position, velocity *b2.B2Velocity) (escaped bool) {
	native, sweep := &b.Native, &b.Native.M_sweep
	sweep.C0, sweep.A0, sweep.Alpha0, b.start = sweep.C, sweep.A, since, native.M_xf
	sweep.C, sweep.A, native.M_xf = end.C, end.A, transformOf(end.C, end.A, sweep.LocalCenter)
	native.M_linearVelocity, native.M_angularVelocity = velocity.V, velocity.W
	turn := sweep.A - sweep.A0
	for f := b.fixtures; f != nil; f = f.next {
		box := f.boxAt(&native.M_xf)
		ends := tree.Union(&f.box, &box)
		*f.swept(), f.box = tree.Grow(&ends, f.bulge(turn)), box
		escaped = escaped || f.needsFatBox()
	}
	return escaped
}

// bulge is the most that a turn takes one of the fixture's points off a straight line.
func (f *fixture) bulge(turn float64) float64 {
	center := f.body.Native.M_sweep.LocalCenter
	return turn * turn / 8 * (f.reach + math.Abs(center.X) + math.Abs(center.Y))
}

// needsFatBox is also true of a fixture that has slowed down in a long one, where it would have pairs for nothing.
func (f *fixture) needsFatBox() bool {
	swept := tree.Size(f.swept())
	return !tree.Contains(&f.fat, f.swept()) || tree.Size(&f.fat) > swept+2*fatSteps*(swept-tree.Size(&f.box))+20*fatMargin
}

func (p *pairs) refitFixtures(b *Body) {
	travel := vec(b.Native.M_sweep.C).Sub(vec(b.Native.M_sweep.C0))
	for f := b.fixtures; f != nil; f = f.next {
		if f.needsFatBox() {
			p.markMoved(f)
			f.fat = f.fatBox(travel)
			p.tree.Move(f.leaf(), f.fat)
		}
	}
}

func (f *fixture) fatBox(travel geom.Vec2) tree.Box {
	if f.body.kind == driver.StaticBody {
		return f.box
	}
	box, ahead := tree.Grow(f.swept(), fatMargin), travel.Mul(fatSteps)
	box.LowerBound.X, box.UpperBound.X = box.LowerBound.X+min(ahead.X, 0), box.UpperBound.X+max(ahead.X, 0)
	box.LowerBound.Y, box.UpperBound.Y = box.LowerBound.Y+min(ahead.Y, 0), box.UpperBound.Y+max(ahead.Y, 0)
	return box
}
