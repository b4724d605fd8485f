package flock

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

func TestGridFindsWhatAFullSearchFinds(t *testing.T) {
	g, random := newGrid(geom.RectAround(geom.Vec2{}, geom.V(20, 10))), rand.New(rand.NewPCG(3, 4))
	var all []geom.Vec2
	for i := range 400 {
		all = append(all, geom.V(random.NormFloat64(), random.NormFloat64()).Mul(6))
		g.add(Sighting{Position: all[i]})
	}
	for _, center := range all {
		want := 0
		for _, other := range all {
			if other.Sub(center).Len() <= 3 {
				want++
			}
		}
		if got := len(slices.Collect(g.within(center, 3))); got != want {
			t.Fatalf("%d boids near %v, want %d", got, center, want)
		}
	}
}
