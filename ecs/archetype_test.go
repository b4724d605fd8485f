package ecs_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/alloctest"
)

func trim(w *ecs.World, frames int) {
	for range frames {
		w.Trim()
	}
}

func TestSpawningOneByOneCopiesNoTable(t *testing.T) {
	const n, needed = 100_000, 64 // bytes each: two components, a handle and a record
	allocated, _ := heapUse(func(w *ecs.World) {
		spawner := ecs.NewSpawner(w, Position{}, Velocity{})
		for range n {
			spawner.Spawn()
		}
	})
	if allocated > 1.2*n*needed {
		t.Errorf("allocated %.1f times what the entities need", allocated/n/needed)
	}
}

func TestTrimGivesBackWhatTheDeadUsed(t *testing.T) {
	type wide struct{ Values [16]float64 }
	const n = 100_000
	oneByOne := func(w *ecs.World) (all []ecs.Entity) {
		for spawner := ecs.NewSpawner(w, wide{}); len(all) < n; {
			all = append(all, spawner.Spawn())
		}
		return all
	}
	for name, spawn := range map[string]func(*ecs.World) []ecs.Entity{
		"one by one": oneByOne,
		"at once":    func(w *ecs.World) []ecs.Entity { return spawnMany(w, n, wide{}) },
	} {
		_, loaded := heapUse(func(w *ecs.World) { spawn(w) })
		_, left := heapUse(func(w *ecs.World) {
			changes, all := watch[wide](w), spawn(w)
			drainCount(changes)
			for i, e := range all {
				if i >= n/2 || i%50 != 0 {
					w.Destroy(e)
				}
			}
			drainCount(changes)
			values := ecs.Read[wide](w)
			kept := values.Peek(all[0])
			trim(w, 600)
			want(t, "a survivor's address", values.Peek(all[0]), kept)
			want(t, "the last is alive", w.Alive(all[n-1]) || values.Peek(all[n-1]) != nil || w.Destroy(all[n-1]), false)
		})
		if left > loaded/5 {
			t.Errorf("%s: %.0f of %.0f bytes are left", name, left, loaded)
		}
	}
}

func TestSwingingCountAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld()
	single, bulk, changes := ecs.NewSpawner(w, Position{}), ecs.NewSpawner(w, Position{}, Velocity{}), watch[Position](w)
	all := make([]ecs.Entity, 0, 40_000)
	keep := func(b ecs.Batch) { all = append(all, b.Entities()...) }
	swings := func() {
		for range 3 {
			for all = all[:0]; len(all) < 20_000; {
				all = append(all, single.Spawn())
			}
			bulk.SpawnMany(20_000, keep)
			drainCount(changes)
			for _, e := range all {
				w.Destroy(e)
			}
			drainCount(changes)
			trim(w, 200)
		}
	}
	want(t, "allocations", alloctest.Count(swings), 0)
}

// follow brings a mirror of the entities' points up to date.
func follow(t *testing.T, mirror map[ecs.Entity]int, changes *ecs.Changes, healths ecs.Reader[Health]) {
	for change, batch := range changes.Drain() {
		for i, e := range batch.Entities() {
			if _, known := mirror[e]; known == (change == ecs.Added) {
				t.Fatalf("%v is reported as %v", e, change)
			}
			if delete(mirror, e); change != ecs.Removed {
				mirror[e] = healths.Of(batch)[i].Points
			}
		}
	}
}

// Two worlds get the same changes, at sizes that cross many tables, and only one is trimmed.
func TestRowsKeepAllTheyHaveAcrossTables(t *testing.T) {
	run := func(trims int) (order []int) {
		w, random := ecs.NewWorld(), rand.New(rand.NewPCG(1, 2))
		healths, velocities, q := ecs.Component[Health](w), ecs.Component[Velocity](w), ecs.NewQuery(w)
		spawner, changes, mirror := ecs.NewSpawner(w, Health{}), watch[Health](w), map[ecs.Entity]int{}
		var all []ecs.Entity
		inactive := map[ecs.Entity]bool{}
		keep := func(b ecs.Batch) {
			for i, e := range b.Entities() {
				healths.At(b, i).Points, all = int(e.Serial()), append(all, e)
			}
		}
		for round, n := range []int{20_000, 3000, 9000, 6000, 12_000, 100} {
			spawner.SpawnMany(n, keep)
			w.Defer(func() { spawner.SpawnMany(n/2, keep) })
			if round == 0 || round == 4 {
				velocities.AddAll(q, Velocity{})
			}
			all = slices.DeleteFunc(all, func(e ecs.Entity) bool {
				switch dice := random.IntN(20); {
				case dice < 2+16*(round%3/2):
					return w.Destroy(e)
				case dice%3 == 0:
					_ = velocities.Remove(e) || velocities.Add(e, Velocity{})
				case dice == 19:
					inactive[e] = !inactive[e]
					w.SetActive(e, !inactive[e])
				case dice == 17:
					healths.Edit(e).Points += 1 << 20
				}
				return false
			})
			follow(t, mirror, changes, healths.Reader)
			trim(w, trims)
			want(t, "mirrored", len(mirror), q.Count())
			for _, e := range all {
				if points := healths.MustGet(e).Points; points%(1<<20) != int(e.Serial()) || w.Active(e) == inactive[e] || !inactive[e] && mirror[e] != points {
					t.Fatalf("%v has %d points, is mirrored with %d, and is active: %v", e, points, mirror[e], w.Active(e))
				}
			}
			for e := range q.Entities() {
				order = append(order, int(e.Serial()), e.Index())
			}
		}
		return order
	}
	want(t, "the same order and indices", slices.Equal(run(0), run(600)), true)
}

func BenchmarkSpawnIntoANewWorld(b *testing.B) {
	const n = 262_144
	for b.Loop() {
		b.StopTimer()
		runtime.GC()
		b.StartTimer()
		spawner := ecs.NewSpawner(ecs.NewWorld(), Position{1, 2}, Velocity{3, 4})
		for range n {
			spawner.Spawn()
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entity")
}
