package level_test

import (
	"fmt"
	"log"

	"github.com/tandem2d/tandem/bridge/tiles/ldtk"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/sync"
)

// stream keeps the levels near the player loaded. The gap between the two distances stops a level from flickering.
func stream(w *ecs.World, project *level.Project, player geom.Vec2) error {
	for _, l := range project.Levels() {
		if !l.Bounds.Grow(20).Contains(player) {
			project.Unload(w, l.Name)
		} else if l.Bounds.Grow(10).Contains(player) {
			if err := project.Load(w, l.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

func Example_streaming() {
	w, registry := ecs.NewWorld(), sync.NewRegistry()
	level.Register(registry)
	project, err := ldtk.OpenFile(registry, "../ldtk/testdata/cave.ldtk", ldtk.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for _, x := range []float64{2, 40} {
		if err := stream(w, project, geom.V(x, 0)); err != nil {
			log.Fatal(err)
		}
		_, entrance := project.Loaded(w, "Entrance")
		_, hall := project.Loaded(w, "Hall")
		fmt.Println(entrance, hall)
	}
	// Output:
	// true false
	// false true
}
