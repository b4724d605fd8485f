package ecs_test

import (
	"runtime"
	"strconv"
	"testing"
	"unsafe"
	"weak"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/alloctest"
)

// heapUse returns the bytes that building a world allocates, and those that the world then holds.
func heapUse(build func(*ecs.World)) (allocated, held float64) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	w := ecs.NewWorld()
	build(w)
	runtime.GC()
	runtime.ReadMemStats(&after)
	runtime.KeepAlive(w)
	return float64(after.TotalAlloc - before.TotalAlloc), float64(after.HeapAlloc) - float64(before.HeapAlloc)
}

func TestMassBirthsCostLittleAndLeaveNothingBehind(t *testing.T) {
	type wide struct{ Values [16]float64 }
	const n = 150_000
	const needed = n * float64(unsafe.Sizeof(wide{})+2*unsafe.Sizeof(ecs.Entity{}))
	oneByOne := func(w *ecs.World) {
		spawner := ecs.NewSpawner(w, wide{})
		for range n {
			spawner.Spawn()
		}
	}
	for name, c := range map[string]struct {
		spawn func(*ecs.World)
		limit float64
	}{
		"one by one":  {oneByOne, 5.5},
		"with a hook": {func(w *ecs.World) { w.OnInitialized(func(ecs.Entity) {}); oneByOne(w) }, 5.5},
		"at once":     {func(w *ecs.World) { ecs.NewSpawner(w, wide{}).SpawnMany(n, nil) }, 1.3},
	} {
		allocated, held := heapUse(func(w *ecs.World) { w.Defer(func() { c.spawn(w) }) })
		if allocated > c.limit*needed || held > 1.3*needed {
			t.Errorf("%s: allocated %.1f and holds %.1f times what the entities need", name, allocated/needed, held/needed)
		}
	}
}

func TestMassBirthsKeepValuesAndFlagsAndAreReportedOnce(t *testing.T) {
	const n = 40_000
	w := ecs.NewWorld()
	names, changes := ecs.Write[ecs.Name](w), watch[ecs.Name](w)
	var all []ecs.Entity
	for range 2 { // into an empty table, then into a full one
		w.Defer(func() {
			for i, e := range spawnMany(w, n, ecs.Name("")) {
				*names.Edit(e) = ecs.Name(strconv.Itoa(len(all)))
				w.SetActive(e, i%4 != 1)
				all = append(all, e)
			}
		})
		want(t, "reported", drainCount(changes), n/4*3)
	}
	runtime.GC()
	for i, e := range all {
		if w.Name(e) != strconv.Itoa(i) || w.Active(e) != (i%4 != 1) {
			t.Fatalf("entity %d is named %q, active %v", i, w.Name(e), w.Active(e))
		}
	}
}

func TestMassAdditionsInALoopLeaveNothingBehind(t *testing.T) {
	build := func(within func(*ecs.World, func())) func(*ecs.World) {
		return func(w *ecs.World) {
			all := spawnMany(w, 40_000)
			within(w, func() {
				for _, e := range all {
					ecs.Component[gamma](w).Add(e, gamma{})
				}
			})
		}
	}
	_, direct := heapUse(build(func(_ *ecs.World, f func()) { f() }))
	if _, deferred := heapUse(build((*ecs.World).Defer)); deferred > 1.1*direct {
		t.Errorf("the world holds %.1f times what it does without the loop", deferred/direct)
	}
}

func TestWaitingLeavesNoPointerBehind(t *testing.T) {
	type holder struct{ Data *[64]int }
	w := ecs.NewWorld()
	var e ecs.Entity
	w.Defer(func() { e = w.Spawn(holder{new([64]int)}) })
	data := weak.Make(ecs.Read[holder](w).MustGet(e).Data)
	w.Destroy(e)
	runtime.GC()
	want(t, "freed", data.Value() == nil, true)
	runtime.KeepAlive(w)
}

func TestEntityDestroyedBeforeItsTurnRunsNoHooks(t *testing.T) {
	w := ecs.NewWorld()
	var born, heard []ecs.Entity
	hear := func(e ecs.Entity) {
		heard = append(heard, e)
		w.Destroy(born[1])
	}
	ecs.TypeOf[Health](w).OnAdded(hear)
	w.Defer(func() { born = spawnMany(w, 2, Health{}) })
	wantEntities(t, "added", heard, born[0])

	// The same for a hook that is installed only while the births are under way.
	heard = nil
	ecs.TypeOf[Velocity](w).OnAdded(func(ecs.Entity) { ecs.TypeOf[Position](w).OnRemoved(hear) })
	w.Defer(func() {
		w.Spawn(Position{})
		w.Spawn(Velocity{})
		w.Destroy(w.Spawn(Position{}))
	})
	wantEntities(t, "removed", heard)
}

func TestSteadyBirthsInALoopAllocateNothing(t *testing.T) {
	w := ecs.NewWorld()
	spawner, q := ecs.NewSpawner(w, Position{}, beta{"never given a typed handle"}), ecs.NewQuery(w)
	frame := func() {
		w.Defer(func() { spawner.SpawnMany(10_000, nil) })
		for e := range q.Entities() {
			w.Destroy(e)
		}
	}
	frame()
	want(t, "allocations", alloctest.Count(frame), 0)
}

func BenchmarkMillionBirths(b *testing.B) {
	for name, within := range map[string]func(*ecs.World, func()){
		"direct":   func(_ *ecs.World, f func()) { f() },
		"deferred": (*ecs.World).Defer,
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				w := ecs.NewWorld()
				spawner := ecs.NewSpawner(w, Position{}, Velocity{}, Health{})
				within(w, func() {
					for range 1_000_000 {
						spawner.Spawn()
					}
				})
			}
		})
	}
}
