package ldtk_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/ldtk"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func Example() {
	w := ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	if err != nil {
		log.Fatal(err)
	}

	tiles.Attach(frame)
	registry := sync.NewRegistry()
	tiles.Register(registry)
	level.Register(registry)

	project, err := ldtk.OpenFile(registry, "testdata/cave.ldtk", ldtk.Config{Collision: ldtk.AllSolid})
	if err == nil {
		err = project.Load(w, "Entrance")
	}
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range project.Warnings() {
		log.Print(warning)
	}

	for i := 0; err == nil && i < 60; i++ {
		err = frame.Simulate(time.Second/60, nil)
	}
	crate := w.Find("Crate")
	coins, err := level.Property[int](w, crate, "coins")
	fmt.Println(coins, err)
	// Output:
	// 3 <nil>
}

func ExampleConfig() {
	config := ldtk.Config{Collision: func(v ldtk.Value) ldtk.Collision {
		switch v.Name {
		case "rock":
			return ldtk.Solid
		case "ledge":
			return ldtk.OneWay
		}
		return ldtk.Passable
	}}

	w := ecs.NewWorld()
	project, err := ldtk.OpenFile(newRegistry(), "testdata/cave.ldtk", config)
	if err == nil {
		err = project.Load(w)
	}
	if err != nil {
		log.Fatal(err)
	}
	feet := geom.V(3.5, -1.5)

	entrance, _ := project.Loaded(w, "Entrance")
	ground := w.FindDescendant(entrance, "Ground")
	grid := ecs.Read[tiles.Layer](w).MustGet(ground)
	tile := grid.Get(grid.CellAt(transform.Resolve(w, ground).Affine, feet))
	fmt.Println(tile.ID(), grid.TileDef(tile).Class) // 2 ledge
	// Output: 2 ledge
}
