package physics_test

import (
	"fmt"
	"log"
	"math"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Stairs is a component for so many steps, each a metre wide and 20 cm above the last.
type Stairs struct{ Steps int }

func (Stairs) Declare(t *ecs.Type) {
	tread := &physics.PartKind{Collider: physics.Solid(geom.Box(1, 1))}
	samples := []physics.Part{{Kind: tread, At: geom.Identity()}}
	physics.DeclareTerrain(t, func(s *Stairs, last physics.Terrain) physics.Terrain {
		if was, ok := last.(*flight); ok && was.Stairs == *s {
			return was
		}
		return &flight{*s, samples}
	})
}

// flight is some Stairs at one time.
type flight struct {
	Stairs
	samples []physics.Part
}

func (f *flight) Layout() physics.TerrainLayout {
	bounds := geom.Rect{Min: geom.V(0, -1), Max: geom.V(1, 0.2).Mul(float64(f.Steps))}
	return physics.TerrainLayout{Bounds: bounds, Spacing: 1, Samples: f.samples}
}

func (f *flight) Parts(region geom.Rect, yield func(physics.Part) bool) {
	for i := max(math.Ceil(region.Min.X-1), 0); i <= min(region.Max.X, float64(f.Steps-1)); i++ {
		at := geom.Pose{Position: geom.V(i+0.5, 0.2*i-0.5)}.Affine()
		if !yield(physics.Part{Kind: f.samples[0].Kind, At: at, ID: uint64(i)}) {
			return
		}
	}
}

func (f *flight) Diff(old physics.Terrain, yield func(geom.Rect)) {
	yield(f.Layout().Bounds.Union(old.Layout().Bounds))
}

func ExampleDeclareTerrain() {
	w := ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	if err != nil {
		log.Fatal(err)
	}
	stairs := w.Spawn(Stairs{Steps: 900_000})
	ball := w.Spawn(transform.At(500_000.5, 100_001), physics.Dynamic(), physics.Solid(geom.Circle(0.3)))
	for i := 0; err == nil && i < 60; i++ {
		err = frame.Simulate(time.Second/60, nil)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(physics.QueriesOf(w).PartsOn(nil, stairs, ball))
	// Output: [500000] <nil>
}
