package ecs_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

type (
	Position      struct{ X, Y float64 }
	Velocity      struct{ X, Y float64 }
	Health        struct{ Points int }
	marker[T any] struct{}
)

// watch returns a reader of the entities that have T.
func watch[T any](w *ecs.World) *ecs.Changes {
	q := ecs.NewQuery(w)
	ecs.Read[T](q)
	return q.Changes()
}

func drainCount(changes *ecs.Changes) (n int) {
	for _, batch := range changes.Drain() {
		n += batch.Len()
	}
	return n
}

func spawnMany(w *ecs.World, n int, components ...any) (all []ecs.Entity) {
	ecs.NewSpawner(w, components...).SpawnMany(n, func(b ecs.Batch) { all = append(all, b.Entities()...) })
	return all
}

// collectErrors gathers what the world's error handler is given.
func collectErrors(w *ecs.World) *[]error {
	var errs []error
	w.SetErrorHandler(func(err error) { errs = append(errs, err) })
	return &errs
}

func wantPanic(t *testing.T, f func(), fragments ...string) {
	t.Helper()
	defer func() {
		t.Helper()
		value := recover()
		if value == nil {
			t.Fatalf("no panic, want one that mentions %q", fragments)
		}
		wantMention(t, fmt.Sprint(value), fragments...)
	}()
	f()
}

func wantMention(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("%q does not mention %q", text, fragment)
		}
	}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s = %v, want %v", what, got, wanted)
	}
}

func wantEntities(t *testing.T, what string, got []ecs.Entity, wanted ...ecs.Entity) {
	t.Helper()
	if !slices.Equal(got, wanted) {
		t.Errorf("%s = %v, want %v", what, got, wanted)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// drained returns a drain as text, such as "added 1 2; changed 3", with entities by serial.
func drained(changes *ecs.Changes) string {
	byChange := map[ecs.Change][]uint64{}
	for change, batch := range changes.Drain() {
		for _, e := range batch.Entities() {
			byChange[change] = append(byChange[change], e.Serial())
		}
	}
	var parts []string
	for _, change := range []ecs.Change{ecs.Removed, ecs.Added, ecs.Changed} {
		if serials := byChange[change]; serials != nil {
			slices.Sort(serials)
			parts = append(parts, change.String()+" "+strings.Trim(fmt.Sprint(serials), "[]"))
		}
	}
	return strings.Join(parts, "; ")
}

func typeOfValue(w *ecs.World, value any) *ecs.Type { return w.Type(reflect.TypeOf(value)) }
