package sandbox_test

import (
	"fmt"
	"os"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

type Fuel struct{ Litres float64 }

func buildLaunch(frame *sync.Frame, _ sandbox.Params) error {
	frame.World().Spawn(ecs.Name("rocket"), Fuel{Litres: 90})
	return nil
}

func classes(*ecs.World) []script.Class { return nil }
func addSystems(*sync.Frame) error      { return nil }

func Example() {
	registry := sync.NewRegistry()
	scene.Register[Fuel](registry, "Fuel", "Game")
	sandbox.Main(sandbox.Config{
		Name:     "rockets",
		Scenes:   []sandbox.Scene{{Name: "launch", Summary: "one rocket", Build: buildLaunch}},
		Registry: registry,
		Scripts:  classes,
		Setup:    addSystems,
	})
}

func ExampleRun() {
	config := sandbox.Config{Scenes: []sandbox.Scene{{Name: "launch", Summary: "one rocket", Build: buildLaunch}}}
	fmt.Println(sandbox.Run(config, []string{"-headless", "-render", "null", "-frames", "10", "-rollback", "4"}, os.Stdout, os.Stderr))
	// Output: 0
}
