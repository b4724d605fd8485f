package ecs_test

import (
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

func TestAmendBuildsOnWhatIsThereAndOnEarlierEntries(t *testing.T) {
	type held struct{ A, B int }
	type added struct{ A, B int }
	w := ecs.NewWorld()
	e := w.Spawn(held{1, 2})
	w.Defer(func() { // in which the added component is queued
		w.Amend(e, ecs.Override(func(h *held) { h.B++ }), added{A: 5}, ecs.Override(func(a *added) { a.B = a.A }), ecs.Disabled[added]())
	})
	h, a := ecs.Read[held](w).MustGet(e), ecs.Read[added](w).MustGet(e)
	if enabled := ecs.Read[added](w).Enabled(e); h != (held{1, 3}) || a != (added{5, 5}) || enabled {
		t.Errorf("got %v and %v, enabled: %v", h, a, enabled)
	}
	if w.Destroy(e); w.Amend(e, held{}) {
		t.Error("a dead entity was amended")
	}
}
