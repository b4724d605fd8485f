//go:build chipmunk && cgo

package sync_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

// Each new solver starts cold, so forty rows sag and spread a little at every
// swap. Standing means that no box has tipped, or dropped into the row below.
func TestDefaultPyramidStandsThroughSwapsOfEngine(t *testing.T) {
	engines, scene := [...]engine{newBox2D, chipmunkFor(t)}, scenes.Pyramid()
	g := newGame(t, sync.Config{Physics: engines[0]()}).build(scene, scene.Defaults.N, 0)
	q := ecs.NewQuery(g.w)
	ecs.With[physics.Body](q)
	places, heights := ecs.Read[transform.Transform](q), map[ecs.Entity]float64{}
	for e := range q.Entities() {
		heights[e] = places.MustGet(e).Position.Y
	}
	for round := range 10 {
		g.run(60)
		g.must(g.SetPhysics(engines[(round+1)%2]()))
	}
	for e, height := range heights {
		if at := places.MustGet(e); math.Abs(at.Position.Y-height) >= 1 || math.Abs(at.Rotation) > 0.2 {
			t.Fatalf("the box that started at a height of %v is at %v", height, at)
		}
	}
}
