package ecs

// Wiring marks a type that is no part of a game's state: a cache, a connection, a tool. A history
// neither saves, restores nor hashes a resource that embeds it, and does not follow pointers to one.
//
// For one field, use a tag. What a field tagged `ecs:"shared"` points to is left alone in the same
// way. So it is with `ecs:"immutable"`, except that it is hashed, once for each pointer.
type Wiring struct{}

// Wire runs f, in which a tool or a mirror connects itself to the world. The hooks, subscriptions
// and inboxes that f makes outlast a frame's going back to an earlier state, and canceling them is
// final. A resource that f is the first to ask for goes back no further than to what f leaves in it.
//
// A type's Declare method always runs in this way.
func (w *World) Wire(f func()) {
	if w.wiring {
		f()
		return
	}
	w.past.adoptResources(false)
	w.wiring = true
	defer func() {
		w.wiring = false
		w.past.adoptResources(true)
	}()
	f()
}
