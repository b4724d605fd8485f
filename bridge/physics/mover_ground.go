package physics

import (
	"sync"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/bridge/physics/internal/mover"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
)

// nextTarget tells of the target that a kinematic body will have after the next push.
func (m *mirror) nextTarget(r *bodyRecord) (_ mover.Target, toTarget driver.Velocity) {
	in, _ := m.bodies.read(r.entity)
	target := r.target
	if in.pose != r.synced.pose || target.queued {
		target.send(m.step, in.pose)
	}
	switch state := target.state(m.step); {
	case !in.takesTargets():
	case state == targetMoving:
		goal, rate := r.nearest(in.pose), 1/(m.settings.source.Step()*float64(target.endsAt-m.step))
		return mover.TargetAhead, driver.Velocity{Linear: goal.Position.Sub(r.Pose.Position).Mul(rate), Angular: (goal.Rotation - r.Pose.Rotation) * rate}
	case state == targetArrived && in.velocity == r.synced.velocity:
		return mover.TargetReached, driver.Velocity{}
	}
	return mover.NoTarget, driver.Velocity{}
}

// platforms are the kinematic bodies that characters stand on in parallel code. That may
// not read their components, so how they are steered is noted just before it runs.
type platforms struct {
	mutex  sync.Mutex
	bodies dense.Memo[platform]

	next dense.Memo[platform] // scratch
}

type platform struct {
	stoodOnAt uint64 // the last step in which a character stood on it

	predictedUntil     uint64 // the step after the one that the rest is about, or 0
	target             mover.Target
	velocity, toTarget driver.Velocity
}

func (b *platforms) newHistory(depth int) history.Owner { return b.bodies.NewHistory(depth) }

// add notes a character's ground, which may be zero.
func (b *platforms) add(m *mirror, e ecs.Entity) {
	if r := m.bodies.peekSimulated(e); r == nil || r.Type != driver.KinematicBody {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if body := b.bodies.Find(e); body != nil {
		body.stoodOnAt = m.step
	} else {
		b.bodies.Remember(e, platform{stoodOnAt: m.step})
	}
}

// predict runs before parallel code does. It forgets the bodies that nobody stood on in the last step.
func (b *platforms) predict(o *overlay) {
	if len(b.bodies.Entities()) == 0 {
		return
	}
	o.hierarchy.forget()
	b.next.Forget()
	for _, e := range b.bodies.Entities() {
		r, was := o.bodies.peekSimulated(e), b.bodies.Find(e)
		if r == nil || !o.world.Alive(e) || was.stoodOnAt+1 < o.step {
			continue
		}
		body := platform{stoodOnAt: was.stoodOnAt}
		p, takesTarget := o.predict(e)
		if jumps := p.pose != r.Pose || takesTarget && o.belowTeleport(e); p.valid && !jumps {
			body.predictedUntil, body.velocity = o.step+1, p.velocity
			body.target, body.toTarget = o.nextTarget(r)
		}
		b.next.Remember(e, body)
	}
	b.bodies, b.next = b.next, b.bodies
}

// fill gives a body what has been predicted of e in this step, if anything.
func (b *platforms) fill(e ecs.Entity, step uint64, to *mover.Body) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if body := b.bodies.Find(e); body != nil && body.predictedUntil == step+1 {
		to.Velocity, to.Target, to.ToTarget = body.velocity, body.target, body.toTarget
	}
}
