package ecs_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

type (
	gauge struct {
		Flag  bool // followed by padding
		Level int
	}
	logbook struct{ Lines []int }
)

// probed returns a running probe on n entities whose components a reader watches.
func probed(n int) (*ecs.World, plumbing.Probe, []ecs.Entity) {
	w := ecs.NewWorld()
	all := make([]ecs.Entity, n)
	for i := range all {
		all[i] = w.Spawn(gauge{}, logbook{[]int{0}})
	}
	q := ecs.NewQuery(w)
	q.Changes(ecs.Read[gauge](q), ecs.Read[logbook](q))
	p := ecs.Internals(plumbing.Key{}, w).NewProbe()
	p.Start()
	return w, p, all
}

func TestProbeTellsIdleWritesFromChanges(t *testing.T) {
	for name, c := range map[string]struct {
		write     func(ecs.Store[gauge], ecs.Entity)
		unchanged int
	}{
		"asked for":           {func(s ecs.Store[gauge], e ecs.Entity) { s.Edit(e) }, 20},
		"set to its value":    {func(s ecs.Store[gauge], e ecs.Entity) { s.Set(e, gauge{}) }, 20},
		"changed":             {func(s ecs.Store[gauge], e ecs.Entity) { s.Edit(e).Level++ }, 0},
		"changed, then asked": {func(s ecs.Store[gauge], e ecs.Entity) { s.Edit(e).Level++; s.Edit(e) }, 0},
		"disabled":            {func(s ecs.Store[gauge], e ecs.Entity) { s.SetEnabled(e, false) }, 0},
		"asked, then removed": {func(s ecs.Store[gauge], e ecs.Entity) { s.Edit(e); s.Remove(e) }, 0},
	} {
		w, p, all := probed(20)
		for _, e := range all {
			c.write(ecs.Component[gauge](w), e)
			ecs.Write[logbook](w).Edit(e).Lines[0]++ // its bytes stay the same, so it cannot be judged
		}
		want := []plumbing.Writes{{Type: reflect.TypeFor[gauge](), Component: "gauge", Marked: 20, Unchanged: c.unchanged}}
		if got := p.TakeWrites(); !slices.Equal(got, want) {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
	}
}

func TestProbeEstimatesABulkWriteFromASample(t *testing.T) {
	const n, probes = 320_000, 8 // in more tables than the sample has rows
	w, p, _ := probed(n)
	q := ecs.NewQuery(w)
	gauges := ecs.Write[gauge](q)
	var marked, unchanged int
	for range probes {
		p.Start()
		for batch := range q.Batches() {
			for i, all := 0, gauges.Of(batch); i < len(all); i += 4 {
				all[i].Level++
			}
		}
		for _, writes := range p.TakeWrites() {
			marked, unchanged = marked+writes.Marked/probes, unchanged+writes.Unchanged/probes
		}
	}
	if marked < n*0.9 || marked > n*1.1 || unchanged < n*0.7 || unchanged > n*0.8 {
		t.Errorf("estimated %d marked and %d unchanged, want about %d and three quarters", marked, unchanged, n)
	}
}

func TestProbeCountsMovesOnlyWhileItRuns(t *testing.T) {
	w, p, all := probed(3)
	gauges := ecs.Component[gauge](w)
	gauges.Remove(all[0])
	gauges.Remove(all[1])
	gauges.Add(all[0], gauge{})
	w.Defer(func() { w.Destroy(w.Spawn(gauge{})) })
	p.Stop()
	gauges.Add(all[1], gauge{})
	gauges.Edit(all[2])
	want := []plumbing.Moves{{Component: "gauge", Added: 1, Removed: 2}}
	if got, writes := p.Moves(), p.TakeWrites(); !slices.Equal(got, want) || len(writes) > 0 {
		t.Errorf("moves %+v and writes %+v, want %+v and none", got, writes, want)
	}
}
