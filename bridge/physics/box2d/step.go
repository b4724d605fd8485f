package box2d

import (
	"fmt"
	"math"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Step implements [driver.Backend].
func (b *Backend) Step(dt float64, out *driver.Results) (err error) {
	out.Reset()
	if b.unusable != nil {
		return b.unusable
	}
	if !(dt > 0) || math.IsInf(dt, 0) {
		return fmt.Errorf("box2d: the time step is %g; it must be finite and above 0", dt)
	}
	if !b.changed && !b.anyAwake {
		return nil
	}
	defer b.contain("Step", &err)

	step := b.timeStep(dt)
	b.steer(dt)
	b.simulate(step)
	b.arrive()
	b.contacts.report(out)
	b.reportJoints(step.Inv_dt, out) // before the bodies, since a break wakes them
	b.reportBodies(out)
	return nil
}

func (b *Backend) timeStep(dt float64) b2.B2TimeStep {
	// The solver starts from the last step's impulses, scaled by this. After a much
	// shorter step that would multiply an impact, and launch the bodies.
	growth := b.world.M_inv_dt0 * dt
	if growth > 1.5 {
		growth = 1
	}
	return b2.B2TimeStep{
		Dt: dt, Inv_dt: 1 / dt, DtRatio: growth, WarmStarting: true,
		VelocityIterations: b.options.velocityIterations, PositionIterations: b.options.positionIterations,
	}
}

// simulate runs the phases of the port's Step one by one, to work between them.
func (b *Backend) simulate(step b2.B2TimeStep) {
	world, manager := &b.world, &b.world.M_contactManager
	if b.changed {
		// The port does this only for new fixtures, and is a step late for the rest.
		manager.FindNewContacts()
		b.changed = false
	}
	b.contacts.dt = step.Dt
	manager.Collide()
	b.testSleepers()
	b.renewForces()

	// With a listener, the solve allocates once for every contact.
	manager.M_contactListener = nil
	world.Solve(step)
	manager.M_contactListener = &b.contacts
	b.contacts.collectImpulses()

	if b.options.continuous {
		solveImpacts(world, step)
	}
	world.M_inv_dt0 = step.Inv_dt
	world.ClearForces()
}

func solveImpacts(world *b2.B2World, step b2.B2TimeStep) {
	portGlobals.Lock()
	defer portGlobals.Unlock()
	world.SolveTOI(step)
}

// reportBodies scans, as the port has no list of awake bodies. It compares whole
// states, because a body still moves in the step in which it falls asleep.
func (s *scene) reportBodies(out *driver.Results) {
	s.anyAwake = false
	for _, b := range s.bodies {
		if b == nil || b.kind == driver.StaticBody {
			continue
		}
		now := driver.BodyState{ID: b.known.ID, Asleep: b.asleep(), Pose: b.pose(), Velocity: b.velocity()}
		s.anyAwake = s.anyAwake || !now.Asleep
		if now != b.known {
			b.known = now
			out.Bodies = append(out.Bodies, now)
		}
	}
}
