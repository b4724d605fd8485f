package ecs_test

import (
	"runtime"
	"sync"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/plumbing"
)

func TestReaderReportsTheDifferenceSinceItsLastDrain(t *testing.T) {
	w := ecs.NewWorld()
	all, store := spawnMany(w, 6, Position{}), ecs.Component[Position](w)
	changes := watch[Position](w)
	want(t, "first drain", drained(changes), "added 1 2 3 4 5 6")
	want(t, "Pending at rest", changes.Pending(), false)

	store.Edit(all[0]).X++
	store.Edit(all[0]).X++
	store.Edit(all[1]).X++
	w.Destroy(all[1])
	store.Remove(all[2])
	store.Add(all[2], Position{})
	w.SetActive(all[3], false)
	ecs.Component[Health](w).Add(all[4], Health{}) // moves it, but changes nothing watched
	store.Peek(all[5])
	store.Edit(w.Spawn(Position{})).X++
	w.Destroy(w.Spawn(Position{}))
	want(t, "second drain", drained(changes), "removed 2 4; added 7; changed 1 3")
	want(t, "third drain", drained(changes), "")
}

func TestSlowReaderHearsOnceWhatAFastOneHeardAtOnce(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(Position{})
	fast, slow := watch[Position](w), watch[Position](w)
	drained(fast)
	drained(slow)
	var fastHeard, slowHeard int
	for frame := 1; frame <= 30; frame++ {
		if frame == 3 {
			ecs.Write[Position](w).Edit(e).X++
		}
		fastHeard += drainCount(fast)
		if frame%10 == 0 {
			slowHeard += drainCount(slow)
		}
	}
	want(t, "fast", fastHeard, 1)
	want(t, "slow", slowHeard, 1)
}

func TestBulkWriteMarksItsRangeAndAtMarksOneRow(t *testing.T) {
	w := ecs.NewWorld()
	spawnMany(w, 10_000, Position{})
	q := ecs.NewQuery(w)
	positions, changes := ecs.Write[Position](q), watch[Position](w)
	drainCount(changes)
	for batch := range q.Batches() {
		positions.Reader.Of(batch)
		positions.At(batch, 70).X++
		positions.Of(batch.Slice(100, 9000))
	}
	var runs [][2]uint64
	for _, batch := range changes.Drain() {
		runs = append(runs, [2]uint64{batch.Entities()[0].Serial(), uint64(batch.Len())})
	}
	want(t, "runs", len(runs), 2)
	want(t, "first run", runs[0], [2]uint64{71, 1})
	want(t, "second run", runs[1], [2]uint64{101, 8900})
	want(t, "Pending", changes.Pending(), false)
}

func TestBreakKeepsTheRestForTheNextDrain(t *testing.T) {
	w := ecs.NewWorld()
	all, positions, changes := spawnMany(w, 5, Position{}), ecs.Write[Position](w), watch[Position](w)
	drained(changes)
	positions.Edit(all[0])
	positions.Edit(all[2])
	positions.Edit(all[4])
	for range changes.Drain() {
		break
	}
	want(t, "the rest", drained(changes), "changed 3 5")
}

func TestWhatTheLoopItselfDoesIsReportedOnce(t *testing.T) {
	w := ecs.NewWorld()
	all, positions, changes := spawnMany(w, 5, Position{}), ecs.Write[Position](w), watch[Position](w)
	drained(changes)
	positions.Edit(all[1])
	heard := 0
	for change, batch := range changes.Drain() {
		want(t, "change", change, ecs.Changed)
		if heard += batch.Len(); heard == 1 {
			positions.Of(batch)
			w.SetActive(all[3], false)
			w.SetActive(all[3], true)
		}
	}
	want(t, "heard", heard, 2)
	want(t, "next drain", drained(changes), "changed 2")
}

func TestMutedReaderAloneMissesWrites(t *testing.T) {
	w := ecs.NewWorld()
	e, mirror, other := w.Spawn(Position{}), watch[Position](w), watch[Position](w)
	drained(mirror)
	drained(other)
	mirror.Mute(func() {
		ecs.Write[Position](w).Edit(e).X++
		w.Spawn(Position{})
	})
	want(t, "muted", drained(mirror), "added 2")
	want(t, "other", drained(other), "added 2; changed 1")
}

func TestReaderWatchesOnlyWhatItNames(t *testing.T) {
	w := ecs.NewWorld()
	e, healths := w.Spawn(Position{}, Velocity{}), ecs.Component[Health](w)
	q := ecs.NewQuery(w)
	positions, velocities := ecs.Write[Position](q), ecs.Write[Velocity](q)
	named, members := q.Changes(positions, healths), q.Membership()
	drained(named)
	drained(members)
	velocities.Edit(e)
	want(t, "after an unwatched write", drained(named), "")
	for _, change := range []func(){
		func() { positions.Edit(e) },
		func() { healths.Add(e, Health{}) },
		func() { healths.SetEnabled(e, false) },
		func() { healths.Remove(e) },
	} {
		change()
		want(t, "named", drained(named), "changed 1")
		want(t, "membership", drained(members), "")
	}
	named.Close()
	positions.Edit(e)
	w.Destroy(e)
	want(t, "closed", drained(named), "")
	want(t, "membership", drained(members), "removed 1")
}

func TestIdleReaderHoldsBoundedMemory(t *testing.T) {
	w := ecs.NewWorld()
	idle, spawner, positions := watch[Position](w), ecs.NewSpawner(w, Position{}), ecs.Component[Position](w)
	kept := spawner.Spawn()
	drained(idle)
	churn := func() {
		for range 10_000 {
			w.Destroy(spawner.Spawn())
			positions.Remove(kept)
			positions.Add(kept, Position{})
		}
	}
	want(t, "allocations", alloctest.Count(churn), 0)
	want(t, "drain", drained(idle), "changed 1")
}

func TestConcurrentWritersLoseNoMarks(t *testing.T) {
	w := ecs.NewWorld()
	all, positions, changes := spawnMany(w, 20_000, Position{}), ecs.Write[Position](w), watch[Position](w)
	drainCount(changes)
	w.Concurrently(4, func() {
		var writers sync.WaitGroup
		for first := range 4 {
			writers.Go(func() {
				for i := first; i < len(all); i += 5 {
					positions.Edit(all[i]).X++
					if i%1000 < 5 {
						runtime.Gosched()
					}
				}
			})
		}
		writers.Wait()
	})
	want(t, "changed", drainCount(changes), 16_000)
}

type padded struct {
	Flag  bool
	Inner Position
}

func TestAuditorCatchesWritesThroughReadAccess(t *testing.T) {
	w := ecs.NewWorld()
	e, store := w.Spawn(ecs.Name("crate"), padded{}), ecs.Component[padded](w)
	auditor, changes := ecs.Internals(plumbing.Key{}, w).NewAuditor(), watch[padded](w)
	defer auditor.Close()

	store.Edit(e).Flag = true
	w.Destroy(w.Spawn(padded{Flag: true}))
	w.Spawn(padded{}, Health{})
	ecs.Component[Health](w).Add(e, Health{})
	must(t, auditor.Check())
	drained(changes)

	store.Peek(e).Inner.Y = 1
	err := auditor.Check()
	if err == nil {
		t.Fatal("the write went unnoticed")
	}
	wantMention(t, err.Error(), `entity 1 "crate"`, "padded.Inner.Y")
	want(t, "drain", drained(changes), "changed 1")
	must(t, auditor.Check())
}
