package ecs_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs"
)

const benchEntities = 100_000

//go:noinline
func integrate(p []Position, v []Velocity) {
	v = v[:len(p)]
	for i := range p {
		p[i].X += v[i].X * 0.016
		p[i].Y += v[i].Y * 0.016
	}
}

// markers are components that spread entities over up to 32 archetypes.
func markers(archetype int) (chosen []any) {
	for bit, marker := range []any{marker[[1]byte]{}, marker[[2]byte]{}, marker[[3]byte]{}, marker[[4]byte]{}, marker[[5]byte]{}} {
		if archetype&(1<<bit) != 0 {
			chosen = append(chosen, marker)
		}
	}
	return chosen
}

// BenchmarkQuery alternates the query with the same loop over raw slices, so
// that both meet the same machine, and reports their ratio.
func BenchmarkQuery(b *testing.B) {
	for _, bench := range []struct {
		name       string
		archetypes int
	}{{"one archetype", 1}, {"32 archetypes", 32}} {
		b.Run(bench.name, func(b *testing.B) {
			w := ecs.NewWorld()
			for i := range bench.archetypes {
				ecs.NewSpawner(w, append(markers(i), Position{}, Velocity{1, 2})...).SpawnMany(benchEntities/bench.archetypes, nil)
			}
			q := ecs.NewQuery(w)
			positions, velocities := ecs.Write[Position](q), ecs.Read[Velocity](q)
			changes := watch[Position](w)
			rawPositions, rawVelocities := make([]Position, benchEntities), make([]Velocity, benchEntities)
			for i := range rawVelocities {
				rawVelocities[i] = Velocity{1, 2}
			}

			var raw, queried time.Duration
			for b.Loop() {
				start := time.Now()
				integrate(rawPositions, rawVelocities)
				middle := time.Now()
				for batch := range q.Batches() {
					integrate(positions.Of(batch), velocities.Of(batch))
				}
				if n := drainCount(changes); n != benchEntities {
					b.Fatalf("the reader heard of %d entities, want %d", n, benchEntities)
				}
				raw, queried = raw+middle.Sub(start), queried+time.Since(middle)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(queried)/float64(b.N*benchEntities), "ns/entity")
			b.ReportMetric(float64(queried)/float64(raw), "x-raw")
		})
	}
}

func BenchmarkThousandChanges(b *testing.B) {
	for _, bench := range []struct {
		name string
		rows int
	}{{"among 10k", 10_000}, {"among 1M", 1_000_000}} {
		b.Run(bench.name, func(b *testing.B) {
			w := ecs.NewWorld()
			all := spawnMany(w, bench.rows, Position{})
			positions, changes := ecs.Write[Position](w), watch[Position](w)
			drainCount(changes)
			picked := make([]ecs.Entity, 1000)
			for i, at := range rand.New(rand.NewPCG(1, 1)).Perm(bench.rows)[:len(picked)] {
				picked[i] = all[at]
			}
			for b.Loop() {
				for _, e := range picked {
					positions.Edit(e).X++
				}
				if n := drainCount(changes); n != len(picked) {
					b.Fatalf("the reader heard of %d entities, want %d", n, len(picked))
				}
			}
		})
	}
}
