package ecs_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

// workload sets a world up and returns one round, which handles benchEntities
// entities. It calls drain wherever a frame would end.
type workload func(w *ecs.World, drain func()) (round func())

func shuffled(all []ecs.Entity) []ecs.Entity {
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func randomGet(w *ecs.World, _ func()) func() {
	all, positions := shuffled(spawnMany(w, benchEntities, Position{X: 1}, Velocity{})), ecs.Read[Position](w)
	return func() {
		sum := 0.0
		for _, e := range all {
			sum += positions.Peek(e).X
		}
		if sum != benchEntities {
			panic("a component was lost")
		}
	}
}

func spawnAndDestroy(w *ecs.World, drain func()) func() {
	all, spawner := make([]ecs.Entity, benchEntities), ecs.NewSpawner(w, Position{1, 2}, Velocity{3, 4})
	return func() {
		for i := range all {
			all[i] = spawner.Spawn()
		}
		drain()
		for _, e := range all {
			w.Destroy(e)
		}
		drain()
	}
}

func addAndRemove(w *ecs.World, drain func()) func() {
	all, velocities := spawnMany(w, benchEntities, Position{}), ecs.Component[Velocity](w)
	return func() {
		for _, e := range all {
			velocities.Add(e, Velocity{3, 4})
		}
		drain()
		for _, e := range all {
			velocities.Remove(e)
		}
		drain()
	}
}

func spawnAndDestroyInBulk(w *ecs.World, drain func()) func() {
	q, spawner := ecs.NewQuery(w), ecs.NewSpawner(w, Position{1, 2}, Velocity{3, 4})
	return func() {
		spawner.SpawnMany(benchEntities, nil)
		drain()
		w.DestroyAll(q)
		drain()
	}
}

func addAndRemoveInBulk(w *ecs.World, drain func()) func() {
	spawnMany(w, benchEntities, Position{})
	q, velocities := ecs.NewQuery(w), ecs.Component[Velocity](w)
	return func() {
		velocities.AddAll(q, Velocity{3, 4})
		drain()
		velocities.RemoveAll(q)
		drain()
	}
}

// start returns a workload's round in a new world. With readers, one watches Position and one Velocity.
func (load workload) start(readers bool) func() {
	w := ecs.NewWorld()
	if !readers {
		return load(w, func() {})
	}
	positions, velocities := watch[Position](w), watch[Velocity](w)
	return load(w, func() { drainCount(positions); drainCount(velocities) })
}

func BenchmarkEntities(b *testing.B) {
	for _, bench := range []struct {
		name string
		load workload
	}{
		{"random get", randomGet},
		{"spawn and destroy", spawnAndDestroy},
		{"add and remove", addAndRemove},
		{"spawn and destroy in bulk", spawnAndDestroyInBulk},
		{"add and remove in bulk", addAndRemoveInBulk},
	} {
		for _, readers := range []int{0, 2} {
			b.Run(fmt.Sprintf("%s/readers=%d", bench.name, readers), func(b *testing.B) {
				round := bench.load.start(readers > 0)
				round()
				for b.Loop() {
					round()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*benchEntities), "ns/entity")
			})
		}
	}
}
