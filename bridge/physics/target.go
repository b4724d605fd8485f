package physics

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Writing a kinematic body's Transform gives it a target. The Transform holds the target
// from then on, and write-back leaves it alone until the body has arrived. A target goes
// from queued through moving and arrived to none; a new one may be queued in any state.
// Only a kinematic body has one, and only the push before a step sends it.

type kinematicTarget struct {
	queued    bool
	endsAt    uint64 // the step after the one that reaches it, or 0
	carriedAt uint64 // the step after the last one that moved an ancestor
	jumpedAt  uint64 // the step before which it was last put at its Transform

	// A target of timedPose that is sent before step timedAt takes timedSteps. Any other takes one.
	timedAt    uint64
	timedPose  geom.Pose
	timedSteps int
}

type targetState uint8

const (
	targetNone    targetState = iota
	targetQueued              // the Transform holds one that the backend has not been sent
	targetMoving              // the backend is moving the body there
	targetArrived             // the body is there with the velocity that took it, until the next step stops it
)

func (t *kinematicTarget) state(step uint64) targetState {
	switch {
	case t.queued:
		return targetQueued
	case t.endsAt > step:
		return targetMoving
	case t.endsAt == step:
		return targetArrived
	}
	return targetNone
}

// unreached reports whether the body has yet to reach its Transform.
func (t *kinematicTarget) unreached(step uint64) bool {
	state := t.state(step)
	return state == targetQueued || state == targetMoving
}

// drives reports whether the backend has the body's velocity from a target, be it one
// that a queued target is about to replace.
func (t *kinematicTarget) drives(step uint64) bool { return t.endsAt >= step }

// time says how many steps a target takes, unless that has been said of this one already.
func (t *kinematicTarget) time(step uint64, pose geom.Pose, steps int) {
	if t.timedAt != step || t.timedPose != pose {
		t.timedAt, t.timedPose, t.timedSteps = step, pose, steps
	}
}

// send starts the move. That to a target which is one step's move of an ancestor takes one too.
func (t *kinematicTarget) send(step uint64, pose geom.Pose) {
	t.queued, t.endsAt = false, step+1
	if t.timedAt == step && t.timedPose == pose && t.carriedAt != step {
		t.endsAt = step + uint64(t.timedSteps)
	}
}

// cutShort ends the move, for a body that is put at its Transform.
func (t *kinematicTarget) cutShort(step uint64) {
	t.queued, t.endsAt, t.jumpedAt = false, min(t.endsAt, step), step
}

// targetAction is what a push does with the queued targets.
type targetAction uint8

const (
	sendTargets   targetAction = iota // a step follows
	jumpToTargets                     // the frame is paused
	keepTargets                       // the push is not a frame's own
)

func (m *bodyMirror) queueTarget(r *bodyRecord) {
	if !r.target.queued {
		r.target.queued, m.queued = true, append(m.queued, r.entity)
	}
}

// timeTargets gives a number of steps to the targets that the next push will send, if they
// stay as they are. Their bodies are dirty, or queued by a push that sent no targets.
func (m *bodyMirror) timeTargets(steps int) {
	for _, entities := range [...][]ecs.Entity{m.dirty, m.queued} {
		for _, e := range entities {
			if r := m.simulated(e); r != nil && m.components.liveBodies.Matches(e) && m.components.bodies.Peek(e).Type == KinematicBody {
				r.target.time(m.step, m.hierarchy.placementOf(e).pose, steps)
			}
		}
	}
}

func (m *bodyMirror) flushTargets(action targetAction) {
	if action == keepTargets {
		return
	}
	for _, e := range inCreationOrder(m.queued) {
		switch r := m.Of(e); {
		case r == nil || !r.target.queued:
		case action == jumpToTargets:
			m.teleport(r)
		default:
			r.target.send(m.step, r.synced.pose)
			m.batch.Targets = append(m.batch.Targets, r.driverTarget(m.step))
		}
	}
	m.queued = m.queued[:0]
}

// driverTarget returns what is left of the body's move. It has no Steps if there is none.
func (r *bodyRecord) driverTarget(step uint64) driver.Target {
	return driver.Target{Body: r.ID, Steps: uint32(max(r.target.endsAt, step) - step), Pose: r.goal()}
}

// goal is where the Transform puts the body.
func (r *bodyRecord) goal() geom.Pose { return r.nearest(r.synced.pose) }

// nearest returns, of the poses that look like goal, the one with the least turn from the
// body's. The backend's angle counts whole turns, and a Transform's need not.
func (r *bodyRecord) nearest(goal geom.Pose) geom.Pose {
	if turn := goal.Rotation - r.Pose.Rotation; math.Abs(turn) > math.Pi {
		goal.Rotation -= 2 * math.Pi * math.Round(turn/(2*math.Pi))
	}
	return goal
}

// releaseTarget notes that the body's velocity is its own again.
func (m *bodyMirror) releaseTarget(r *bodyRecord) {
	if r.target.endsAt != 0 {
		r.target.endsAt = 0
		m.writeTargetVelocity(r, Velocity{})
	}
}

// isDriven reports whether the body's Velocity is one that a target gave it.
func (m *bodyMirror) isDriven(r *bodyRecord) bool {
	if !r.target.drives(m.step) {
		return false
	}
	velocity, ok := m.components.velocities.Get(r.entity)
	return !ok || driver.Velocity(velocity) == r.Velocity
}

// stopIfDriven takes back the velocity that a target gave the body. Only the backend that
// had the target knows to stop, so under any other the body would drift for ever.
func (m *bodyMirror) stopIfDriven(r *bodyRecord) {
	if m.isDriven(r) {
		m.writeVelocity(r, driver.Velocity{})
		m.writeTargetVelocity(r, Velocity{})
	}
}

func (m *bodyMirror) writeTargetVelocity(r *bodyRecord, velocity Velocity) {
	if status := m.components.statuses.Peek(r.entity); status != nil && status.targetVelocity != velocity {
		m.components.statuses.Edit(r.entity).targetVelocity = velocity
	}
}

// jumpedIn reports whether the body is kinematic, and was teleported before that step. The record may be nil.
func (r *bodyRecord) jumpedIn(step uint64) bool {
	return r != nil && r.Type == driver.KinematicBody && r.target.jumpedAt == step
}
