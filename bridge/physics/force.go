package physics

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// ConstantForce is the component that pushes and turns the dynamic [Body] of its
// entity in every step. The backend retains it, so it costs nothing until edited.
// Like gravity, it lets a body that has come to rest fall asleep.
type ConstantForce struct {
	// Force is in newtons, in world space, and acts at the centre of mass.
	Force  geom.Vec2
	Torque float64
}

// Forces gives bodies forces and impulses, all in world space.
//
// Each waits for the next step, wakes its body and acts in that step alone, after
// every edit of a component: the order of calls and edits makes no difference. So
// add a force in the Fixed phase, before each step that it is to act in. A paused
// frame drops the forces that are waiting, and keeps the impulses.
//
// The entity has a [Body] or is one of its colliders. Unless that body is dynamic
// and in the simulation, nothing happens.
type Forces struct {
	world    *ecs.World // nil in a system that may run beside others
	queue    *loadQueue
	sender   ecs.Sender[load]
	commands *ecs.Commands
}

// ForcesOf returns the Forces of a world or of a system's set-up. Systems that use
// them do not conflict with one another.
func ForcesOf(s ecs.Scope) Forces {
	f := Forces{sender: ecs.SenderOf[load](s)}
	if w, ok := s.(*ecs.World); ok {
		f.world, f.queue = w, loadQueueOf(w)
	}
	return f
}

// Via returns Forces that go through commands. Use it in a body that is spread over
// workers, with the commands that the body is given.
func (Forces) Via(commands *ecs.Commands) Forces { return Forces{commands: commands} }

// Force pushes e's body at its centre of mass during the next step, in newtons.
func (f Forces) Force(e ecs.Entity, force geom.Vec2) { f.add(load{entity: e, linear: force}) }

// ForceAt is Force at a point, which also turns the body.
func (f Forces) ForceAt(e ecs.Entity, force, point geom.Vec2) {
	f.add(load{entity: e, linear: force, point: point, atPoint: true})
}

// Torque turns e's body anticlockwise during the next step, in newton metres.
func (f Forces) Torque(e ecs.Entity, torque float64) { f.add(load{entity: e, angular: torque}) }

// Impulse adds to the momentum of e's body, in kilogram metres per second.
func (f Forces) Impulse(e ecs.Entity, impulse geom.Vec2) {
	f.add(load{entity: e, impulse: true, linear: impulse})
}

// ImpulseAt is Impulse at a point, which also turns the body.
func (f Forces) ImpulseAt(e ecs.Entity, impulse, point geom.Vec2) {
	f.add(load{entity: e, impulse: true, linear: impulse, point: point, atPoint: true})
}

// AngularImpulse adds to the angular momentum of e's body.
func (f Forces) AngularImpulse(e ecs.Entity, impulse float64) {
	f.add(load{entity: e, impulse: true, angular: impulse})
}

func (f Forces) add(l load) {
	switch {
	case l.linear == geom.Vec2{} && l.angular == 0: // it must not wake the body
	case f.commands != nil:
		ecs.QueueSend(f.commands, ecs.Entity{}, l)
	case f.world == nil:
		f.sender.Send(l)
	case f.world.Concurrent():
		panic("physics: " + l.entity.String() + " was given a force or impulse through the world's Forces from parallel code; " +
			"call ForcesOf in the system's set-up")
	default:
		f.queue.waiting = append(f.queue.waiting, l)
	}
}

// load is one call of a method of Forces.
type load struct {
	entity           ecs.Entity
	linear, point    geom.Vec2
	angular          float64
	impulse, atPoint bool
}

// loadQueue is the resource in which loads wait for a step. It is the world's, not
// the bridge's, so that they outlast a change of backend.
type loadQueue struct {
	waiting    []load
	subscribed bool
}

func loadQueueOf(w *ecs.World) *loadQueue {
	q := ecs.WriteResource[loadQueue](w)
	if !q.subscribed {
		q.subscribed = true
		ecs.Subscribe(w, func(_ ecs.Entity, l load) { q.waiting = append(q.waiting, l) })
	}
	return q
}
