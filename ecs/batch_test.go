package ecs_test

import (
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

func TestBatchesOfJoinsAdjacentRowsAndSkipsTheDead(t *testing.T) {
	w := ecs.NewWorld()
	a, b := spawnMany(w, 8, Position{}), spawnMany(w, 2, Position{}, Velocity{})
	positions, changes := ecs.Write[Position](w), watch[Position](w)
	drainCount(changes)

	var got [][]ecs.Entity
	for batch := range w.BatchesOf([]ecs.Entity{a[0], a[1], {}, a[3], a[2], b[0], b[1], a[4], a[5], a[6], a[7]}) {
		got = append(got, slices.Clone(batch.Entities()))
		positions.Of(batch)
		w.Destroy(a[5])
	}
	want := [][]ecs.Entity{a[:2], a[3:4], a[2:3], b, a[4:5], a[6:]}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the batches are %v, want %v", got, want)
	}
	if n := drainCount(changes); n != 10 {
		t.Errorf("%d entities are reported, want 9 written and 1 removed", n)
	}
}
