package sandbox_test

import (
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
	sandbox.Run(config, []string{"list"}, os.Stdout, os.Stderr)
	// Output:
	// Scenes (-scene):
	//   launch  one rocket
	//
	// Physics backends (-physics):
	//   box2d     Box2D in pure Go
	//   null      accepts every batch and moves nothing
	//
	// Render backends (-render):
	//   opengl    OpenGL 3.3; needs a display and a build with cgo
	//   soft      draws on the CPU in pure Go
	//   null      accepts every batch and draws nothing
}
