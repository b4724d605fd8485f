package sim

import (
	"math"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	leastSharedBodies = 256
	// pushRate is the share of an overlap that a pass removes. The port takes a fifth, but once for each of two points.
	pushRate = 0.25
	// solvedDepth is the overlap up to which an island needs no further pass over positions.
	solvedDepth = 3 * b2.B2_linearSlop
)

// dynamics moves the awake bodies through one step.
type dynamics struct {
	*common
	awake   *Awake
	touches *touches
	pairs   *pairs

	islands islands
	solver  solver.Solver
	escaped []bool // by slot: a fixture has left its fat box
}

// The loops that workers share.
type (
	accelerate    dynamics
	setContacts   dynamics
	storeImpulses dynamics
	integrate     dynamics
)

func (d *dynamics) solveVelocities() {
	contacts, joints := len(d.islands.contacts), d.awake.joints.members
	d.pool.Run((*accelerate)(d), len(d.awake.bodies.members), leastSharedBodies)
	d.pool.Run((*setContacts)(d), contacts, leastSharedContacts)
	d.solver.WarmStart()
	for _, m := range joints {
		d.prepareJoint(m.item)
	}
	data := d.solverData()
	for range d.VelocityIterations {
		for _, m := range joints {
			m.item.Native.SolveVelocityConstraints(data)
		}
		d.solver.SolveVelocities()
	}
	d.pool.Run((*storeImpulses)(d), contacts, leastSharedContacts)
	d.touches.collectImpulses()
}

func (d *dynamics) solvePositions() {
	d.pool.Run((*integrate)(d), len(d.solver.Positions), 4*leastSharedBodies)
	g, data := &d.islands, d.solverData()
	var only solver.Islands // so that no island depends on how many passes another needs
	for range d.PositionIterations {
		g.unsolved, g.spare = g.spare, g.unsolved
		clear(g.unsolved)
		d.solver.SolvePositions(solvedDepth, only, g.unsolved)
		for _, m := range d.awake.joints.members {
			j := m.item
			if island := g.between(j.a, j.b); (only == nil || only[island].Load()) && !j.solvePositions(&data) {
				g.unsolved.Mark(island)
			}
		}
		if only = g.unsolved; !only.Any() {
			return
		}
	}
}

func (d *dynamics) solverData() b2.B2SolverData {
	return b2.B2SolverData{Step: d.time, Positions: d.solver.Positions, Velocities: d.solver.Velocities}
}

// prepareJoint relies on the port's joints reading their bodies' slots only here.
func (d *dynamics) prepareJoint(j *Joint) {
	d.past.keepJoint(j)
	j.slotA, j.slotB = d.slotOf(j.a), d.slotOf(j.b)
	j.a.Native.M_islandIndex, j.b.Native.M_islandIndex = j.slotA, j.slotB
	if gear, ok := j.Native.(*b2.B2GearJoint); ok {
		gear.M_bodyC.M_islandIndex, gear.M_bodyD.M_islandIndex = d.slotOf(BodyOf(gear.M_bodyC)), d.slotOf(BodyOf(gear.M_bodyD))
	}
	data := d.solverData()
	j.Native.InitVelocityConstraints(data)
	if j.start != nil { // it has applied nothing so far, but has found its axes and limits
		j.setImpulses(d.time.Dt)
		j.start, data.Step.DtRatio = nil, 1
		j.Native.InitVelocityConstraints(data)
	}
}

// solvePositions also counts a joint as solved if it moves nothing. The port leaves one that
// is at its limit exactly on its own tolerance, where rounding could keep it awake for ever.
func (j *Joint) solvePositions(data *b2.B2SolverData) (solved bool) {
	a, b := data.Positions[j.slotA], data.Positions[j.slotB]
	still := func(was, now *b2.B2Position) bool {
		return math.Abs(now.C.X-was.C.X)+math.Abs(now.C.Y-was.C.Y)+math.Abs(now.A-was.A) < 1e-9
	}
	return j.Native.SolvePositionConstraints(*data) || still(&a, &data.Positions[j.slotA]) && still(&b, &data.Positions[j.slotB])
}

// Run fills the bodies' slots, with the velocities that the step's forces give.
func (d *accelerate) Run(from, to int) {
	dt, gravity := d.time.Dt, vec(d.Native.M_gravity)
	for i, m := range d.awake.bodies.members[from:to] {
		b, native := m.item, &m.item.Native
		velocity, spin := vec(native.M_linearVelocity), native.M_angularVelocity
		if b.pull = (geom.Vec2{}); b.dynamic() {
			b.pull = gravity.Mul(native.M_gravityScale).Add(vec(native.M_force).Add(b.Force).Mul(native.M_invMass))
			velocity = velocity.Add(b.pull.Mul(dt)).Mul(1 / (1 + dt*native.M_linearDamping))
			spin = (spin + dt*native.M_invI*(native.M_torque+b.Torque)) / (1 + dt*native.M_angularDamping)
		}
		d.solver.Positions[from+i] = b2.B2Position{C: native.M_sweep.C, A: native.M_sweep.A}
		d.solver.Velocities[from+i] = b2.B2Velocity{V: b2.B2Vec2(velocity), W: spin}
	}
}

func (d *setContacts) Run(from, to int) {
	tuning := solver.Tuning{WarmStart: d.time.DtRatio, Rate: pushRate}
	for i, c := range d.islands.contacts[from:to] {
		d.solver.Set(from+i, &c.Contact, d.islands.between(c.bodyA, c.bodyB), &tuning)
	}
}

func (d *storeImpulses) Run(from, to int) {
	for i, c := range d.islands.contacts[from:to] {
		d.solver.Store(from+i, &c.Manifold)
	}
}

func (d *integrate) Run(from, to int) { d.solver.Integrate(from, to, d.time.Dt) }
