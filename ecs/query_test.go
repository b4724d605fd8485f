package ecs_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

func TestQueryTerms(t *testing.T) {
	w := ecs.NewWorld()
	q := ecs.NewQuery(w)
	positions, healths := ecs.Read[Position](q), ecs.Read[Health](q.Optional())
	ecs.Without[Velocity](q)
	want(t, "Count of an empty world", q.Count(), 0)

	bare, healthy := w.Spawn(Position{X: 1}), w.Spawn(Position{X: 2}, Health{10})
	moving := w.Spawn(Position{X: 4}, Velocity{})
	w.Spawn(Health{20})
	sum := 0
	for batch := range q.Batches() {
		sum += int(positions.Of(batch)[0].X)
		if column := healths.Of(batch); column != nil {
			sum += column[0].Points
		}
	}
	want(t, "sum", sum, 13)
	want(t, "Matches", q.Matches(bare) && q.Matches(healthy) && !q.Matches(moving), true)

	q.Changes()
	wantPanic(t, func() { ecs.With[Health](q) }, "after Changes")
}

func TestFlagsSplitBatchesAndMoveNoData(t *testing.T) {
	w := ecs.NewWorld()
	all, store := spawnMany(w, 200, Position{}), ecs.Component[Position](w)
	before := store.Peek(all[64])
	w.SetActive(all[0], false)
	w.SetActive(all[64], false)
	store.SetEnabled(all[127], false)
	want(t, "address", store.Peek(all[64]), before)
	want(t, "Enabled while inactive", store.Enabled(all[64]), true)
	want(t, "Active while disabled", w.Active(all[127]), true)

	lengths := func(narrow func(*ecs.Query)) (got [3]int) {
		q, i := ecs.NewQuery(w), 0
		narrow(q)
		for batch := range q.Batches() {
			got[i] = batch.Len()
			i++
		}
		return got
	}
	want(t, "active", lengths(ecs.With[Position]), [3]int{63, 135})
	want(t, "enabled", lengths(ecs.WithEnabled[Position]), [3]int{63, 62, 72})
	want(t, "all", lengths((*ecs.Query).IncludeInactive), [3]int{200})

	store.Remove(all[127])
	store.Add(all[127], Position{})
	want(t, "Enabled when added again", store.Enabled(all[127]), true)
}

func TestStructuralChangesWaitForTheLoopToEnd(t *testing.T) {
	w := ecs.NewWorld()
	all := spawnMany(w, 3, Position{})
	later := w.Spawn(Position{}, Velocity{})
	q := ecs.NewQuery(w)
	positions, healths := ecs.Write[Position](q), ecs.Component[Health](w)
	var born ecs.Entity
	batches := 0
	for batch := range q.Batches() {
		batches++
		column := positions.Of(batch)
		want(t, "Add", healths.Add(all[0], Health{5}), true)
		want(t, "Add of a queued one", healths.Add(all[0], Health{6}), false)
		want(t, "Has before the loop ends", healths.Has(all[0]), false)
		w.Destroy(all[1])
		w.Destroy(later)
		want(t, "Alive", w.Alive(all[1]), false)
		spawnMany(w, 100, Position{})
		born = w.Spawn(Position{})
		healths.Add(born, Health{7})
		want(t, "a new entity's Health", healths.MustGet(born), Health{7})
		want(t, "a new entity's matching", q.Matches(born), false)
		for i := range column {
			column[i].X = float64(i + 1)
		}
	}
	want(t, "batches", batches, 1)
	want(t, "Health", healths.MustGet(all[0]), Health{5})
	want(t, "first X", positions.MustGet(all[0]).X, 1)
	want(t, "third X", positions.MustGet(all[2]).X, 3)
	want(t, "Count", q.Count(), 103)
}

func TestEntitiesSkipsWhatTheLoopDestroyed(t *testing.T) {
	w := ecs.NewWorld()
	all := spawnMany(w, 3, Position{})
	var seen []ecs.Entity
	for e := range ecs.NewQuery(w).Entities() {
		seen = append(seen, e)
		w.Destroy(all[1])
	}
	wantEntities(t, "seen", seen, all[0], all[2])
}

func TestPanicInALoopLeavesTheWorldUsable(t *testing.T) {
	w := ecs.NewWorld()
	e, healths := w.Spawn(Position{}), ecs.Component[Health](w)
	wantPanic(t, func() {
		for range ecs.NewQuery(w).Batches() {
			healths.Add(e, Health{1})
			panic("oops")
		}
	}, "oops")
	want(t, "queued Add", healths.Has(e), true)
	want(t, "Remove acts at once", healths.Remove(e) && !healths.Has(e), true)
}

func TestEightReadersAtOnceThenASpawn(t *testing.T) {
	w := ecs.NewWorld()
	q := ecs.NewQuery(w)
	positions := ecs.Read[Position](q)
	for i := range 4 {
		spawnMany(w, 25, append(markers(i), Position{X: 1})...)
	}
	var readers sync.WaitGroup
	sums := make([]float64, 8)
	for i := range sums {
		readers.Go(func() {
			for range 100 {
				for batch := range q.Batches() {
					for _, p := range positions.Of(batch) {
						sums[i] += p.X
					}
					if i%2 == 1 {
						break
					}
				}
			}
		})
	}
	readers.Wait()
	if wanted := slices.Repeat([]float64{10000, 2500}, 4); !slices.Equal(sums, wanted) {
		t.Errorf("sums = %v, want %v", sums, wanted)
	}
	want(t, "the new entity's matching", q.Matches(w.Spawn(Position{})), true)
}

func TestConcurrentlyForbidsStructuralChanges(t *testing.T) {
	w := ecs.NewWorld()
	e, sender := w.Spawn(), ecs.SenderOf[Health](w)
	for _, change := range []func(){func() { w.Spawn() }, func() { w.Destroy(e) }, func() { sender.Send(Health{}) }} {
		wantPanic(t, func() { w.Concurrently(1, change) }, "parallel code")
	}
	want(t, "Destroy afterwards", w.Destroy(e), true)
}
