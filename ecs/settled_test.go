package ecs_test

import (
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

func TestWhenSettledWaitsForEveryHookAndQueuesNothing(t *testing.T) {
	type marker struct{}
	w := ecs.NewWorld()
	var order []string
	markers := ecs.Component[marker](w)
	w.OnInitialized(func(e ecs.Entity) {
		order = append(order, "hook")
		w.WhenSettled(func() {
			if markers.Add(e, marker{}); markers.Has(e) {
				order = append(order, "settled")
			}
		})
	})
	w.WhenSettled(func() { order = append(order, "at once") })
	w.Defer(func() { w.WhenSettled(func() { order = append(order, "alone") }) })
	w.Defer(func() {
		w.Spawn()
		w.Spawn()
	})
	if wanted := []string{"at once", "alone", "hook", "hook", "settled", "settled"}; !slices.Equal(order, wanted) {
		t.Errorf("the order is %q, want %q", order, wanted)
	}
}
