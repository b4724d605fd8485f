package physics

import (
	"iter"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
)

// Bridge mirrors one world into one backend. A frame makes and runs it: see sync.Frame.Physics.
type Bridge struct {
	_ [0]func()
	// Go compiles, in every package that uses a type, all the generic types that its fields lead
	// to. The interface keeps the bridge's tables out of each build of a game.
	pipeline interface {
		Backend() driver.Backend
		BodyID(ecs.Entity) driver.BodyID
		OnPush(func(iter.Seq[ecs.Entity])) *ecs.Subscription
		OnWriteBack(func(iter.Seq[ecs.Entity])) *ecs.Subscription
	}
}

// Backend returns the present backend.
func (b *Bridge) Backend() driver.Backend { return b.pipeline.Backend() }

// BodyID returns the backend's id for e's body, as of the last push, or zero if
// it holds none. A collider with no [Body] above it has a static one of its own.
//
// If a query has seen edits of that body which are still to be pushed, BodyID pushes
// first, so that the engine's body is the one that was seen. Unlike a query, that can
// change how the run goes on.
func (b *Bridge) BodyID(e ecs.Entity) driver.BodyID { return b.pipeline.BodyID(e) }

// OnPush has observe called for every batch that the backend is about to get, with
// the entities whose bodies, shapes or joints it creates, edits or loads. One may
// come several times. The sequence costs nothing unless it is read, and is valid
// only during the call, which must neither change the world nor query it.
func (b *Bridge) OnPush(observe func(pushed iter.Seq[ecs.Entity])) *ecs.Subscription {
	return b.pipeline.OnPush(observe)
}

// OnWriteBack has observe called after every step, with the entities of the bodies
// that the step reported, on the same terms as [Bridge.OnPush].
func (b *Bridge) OnWriteBack(observe func(written iter.Seq[ecs.Entity])) *ecs.Subscription {
	return b.pipeline.OnWriteBack(observe)
}
