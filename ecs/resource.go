package ecs

import "reflect"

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
