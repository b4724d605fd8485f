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

// The loops that workers share.
type (
	accelerate    World
	setContacts   World
	storeImpulses World
	integrate     World
)

func (w *World) solveVelocities() {
	contacts, joints := len(w.islands.contacts), w.awake.joints.members
	w.pool.Run((*accelerate)(w), len(w.awake.bodies.members), leastSharedBodies)
	w.pool.Run((*setContacts)(w), contacts, leastSharedContacts)
	w.solver.WarmStart()
	for _, m := range joints {
		w.prepareJoint(m.item)
	}
	data := w.solverData()
	for range w.VelocityIterations {
		for _, m := range joints {
			m.item.Native.SolveVelocityConstraints(data)
		}
		w.solver.SolveVelocities()
	}
	w.pool.Run((*storeImpulses)(w), contacts, leastSharedContacts)
	w.touches.collectImpulses()
}

func (w *World) solvePositions() {
	w.pool.Run((*integrate)(w), len(w.solver.Positions), 4*leastSharedBodies)
	g, data := &w.islands, w.solverData()
	var only solver.Islands // so that no island depends on how many passes another needs
	for range w.PositionIterations {
		g.unsolved, g.spare = g.spare, g.unsolved
		clear(g.unsolved)
		w.solver.SolvePositions(solvedDepth, only, g.unsolved)
		for _, m := range w.awake.joints.members {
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

func (w *World) solverData() b2.B2SolverData {
	return b2.B2SolverData{Step: w.time, Positions: w.solver.Positions, Velocities: w.solver.Velocities}
}

// prepareJoint relies on the port's joints reading their bodies' slots only here.
func (w *World) prepareJoint(j *Joint) {
	j.slotA, j.slotB = w.slotOf(j.a), w.slotOf(j.b)
	j.a.Native.M_islandIndex, j.b.Native.M_islandIndex = j.slotA, j.slotB
	if gear, ok := j.Native.(*b2.B2GearJoint); ok {
		gear.M_bodyC.M_islandIndex, gear.M_bodyD.M_islandIndex = w.slotOf(BodyOf(gear.M_bodyC)), w.slotOf(BodyOf(gear.M_bodyD))
	}
	j.Native.InitVelocityConstraints(w.solverData())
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
func (w *accelerate) Run(from, to int) {
	dt, gravity := w.time.Dt, vec(w.Native.M_gravity)
	for i, m := range w.awake.bodies.members[from:to] {
		b, native := m.item, &m.item.Native
		velocity, spin := vec(native.M_linearVelocity), native.M_angularVelocity
		if b.pull = (geom.Vec2{}); b.dynamic() {
			b.pull = gravity.Mul(native.M_gravityScale).Add(vec(native.M_force).Add(b.Force).Mul(native.M_invMass))
			velocity = velocity.Add(b.pull.Mul(dt)).Mul(1 / (1 + dt*native.M_linearDamping))
			spin = (spin + dt*native.M_invI*(native.M_torque+b.Torque)) / (1 + dt*native.M_angularDamping)
		}
		w.solver.Positions[from+i] = b2.B2Position{C: native.M_sweep.C, A: native.M_sweep.A}
		w.solver.Velocities[from+i] = b2.B2Velocity{V: b2.B2Vec2(velocity), W: spin}
	}
}

func (w *setContacts) Run(from, to int) {
	tuning := solver.Tuning{WarmStart: w.time.DtRatio, Rate: pushRate}
	for i, c := range w.islands.contacts[from:to] {
		w.solver.Set(from+i, &c.Contact, w.islands.between(c.bodyA, c.bodyB), &tuning)
	}
}

func (w *storeImpulses) Run(from, to int) {
	for i, c := range w.islands.contacts[from:to] {
		w.solver.Store(from+i, &c.Manifold)
	}
}

func (w *integrate) Run(from, to int) { w.solver.Integrate(from, to, w.time.Dt) }
