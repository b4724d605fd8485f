// Package zeroes warns of edits that take a field to a zero which stands for something else,
// as when a light that is faded out snaps back to full. It costs what changes.
package zeroes

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/storage"
)

// Watcher follows the built-in components of one world. A nil Watcher does nothing.
type Watcher struct {
	checks  []func()
	readers []*ecs.Changes
}

// Watch starts from the values that the world has now.
func Watch(w *ecs.World) *Watcher {
	z := &Watcher{}
	watchBuiltIns(z, w)
	z.Check()
	return z
}

// Check reports to the world the fields that have become zero since the last call. Each is
// reported for one entity only, since a fade is seldom just one's.
func (z *Watcher) Check() {
	if z != nil {
		for _, check := range z.checks {
			check()
		}
	}
}

// Close stops following the world.
func (z *Watcher) Close() {
	if z != nil {
		for _, reader := range z.readers {
			reader.Close()
		}
		*z = Watcher{}
	}
}

// field is one field of a component T.
type field[T any] struct {
	name, means, remedy string
	// size is 0 when the field is, and NaN when that would do no harm.
	size func(*T) float64
	// resets, if set, says when a jump to zero is taken as meant. The end of a fade never is.
	resets func(before sample, now *T) bool
	// rest, if set, is a fingerprint of the other fields, for resets.
	rest func(*T) float64

	samples  storage.Array[sample] // by entity index
	reported bool
}

// sample is what a field was at the last check.
type sample struct {
	size, rest float64
	shrinking  bool
}

func watch[T any](z *Watcher, w *ecs.World, fields ...*field[T]) {
	q := ecs.NewQuery(w)
	q.IncludeInactive()
	components := ecs.Read[T](q)
	changes := q.Changes(components)
	z.readers, z.checks = append(z.readers, changes), append(z.checks, func() {
		for change, batch := range changes.Drain() {
			for _, f := range fields {
				if change == ecs.Removed {
					f.forget(batch.Entities())
				} else {
					f.follow(w, batch.Entities(), components.Of(batch))
				}
			}
		}
		for _, f := range fields {
			f.samples.Trim()
		}
	})
}

func (f *field[T]) forget(entities []ecs.Entity) {
	for _, e := range entities {
		if last := f.samples.At(uint32(e.Index())); last != nil {
			*last = sample{}
		}
	}
}

func (f *field[T]) follow(w *ecs.World, entities []ecs.Entity, values []T) {
	for i, e := range entities {
		if !f.reported && f.becameZero(uint32(e.Index()), &values[i]) {
			f.reported = true
			w.Report(fmt.Errorf("%s: %v.%s was set to 0, which means %s; %s", w.Describe(e), ecs.TypeOf[T](w), f.name, f.means, f.remedy))
		}
	}
}

// becameZero takes a new sample, and reports whether it deserves a warning.
func (f *field[T]) becameZero(index uint32, value *T) bool {
	before, now := f.samples.Get(index), sample{size: math.Abs(f.size(value))}
	if !(before.size > 0 || now.size > 0) {
		return false
	}
	if now.shrinking = now.size < before.size || now.size == before.size && before.shrinking; f.rest != nil {
		now.rest = f.rest(value)
	}
	*f.samples.Make(index) = now
	return now.size == 0 && (before.shrinking || f.resets == nil || !f.resets(before, value))
}
