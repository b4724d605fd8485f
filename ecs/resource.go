package ecs

import "reflect"

// Wiring marks a type that is no part of a game's state: a cache, a connection, a tool. A history
// neither saves, restores nor hashes a resource that embeds it, and does not follow pointers to one.
//
// For one field, use a tag. What a field tagged `ecs:"shared"` points to is left alone in the same
// way. So it is with `ecs:"immutable"`, except that it is hashed, once for each pointer.
type Wiring struct{}

// Wire runs f, in which a tool or a mirror connects itself to the world. The hooks, subscriptions
// and inboxes that f makes outlast a frame's going back to an earlier state, and canceling them is
// final. A resource that f is the first to ask for goes back no further than to what f leaves in it.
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

// Resource gives read access to the world's one value of type T.
type Resource[T any] struct{ value *T }

// Get returns a copy of the resource as it is now.
func (r Resource[T]) Get() T { return *r.value }

// Peek returns the resource in place, which saves copying a large one. The pointer
// stays valid for the life of the world, and must not be written through.
func (r Resource[T]) Peek() *T { return r.value }

// ReadResource returns a handle for reading the world's T, which starts as the zero value.
func ReadResource[T any](s Scope) Resource[T] { return Resource[T]{resource[T](s, false)} }

// WriteResource returns the world's T, which starts as the zero value. The
// pointer stays valid for the life of the world.
func WriteResource[T any](s Scope) *T { return resource[T](s, true) }

func resource[T any](s Scope, write bool) *T {
	b, key := s.bind(), reflect.TypeFor[T]()
	b.access.use(usage{key, true}, write)
	value, ok := b.world.resources[key].(*T)
	if !ok {
		value = new(T)
		b.world.resources[key] = value
	}
	return value
}

func (w *World) isResource(pointer any) bool {
	return w.resources[reflect.TypeOf(pointer).Elem()] == pointer
}
