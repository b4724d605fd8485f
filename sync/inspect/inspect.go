// Package inspect gives a game the sandbox's tools, behind one key: the inspector and the
// entity tree, the views, pan and zoom, dragging, pause and step, and the profiler.
//
// [Attach] is all of it. While the tools are open they take the mouse and the keys that F1
// lists, and the game gets the rest. Looking changes nothing in a run; only a drag, an edit,
// a spawn or a deletion writes to the world. The controls are in docs/inspecting.md.
package inspect

import (
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/internal/devtools"
)

// Config adjusts the tools. The zero value is a sensible one.
type Config struct {
	// Key opens and closes them. The default is [input.KeyGrave], below Escape.
	Key input.Key
	// Open starts with them open.
	Open bool
	// Registry gives components the names and the forms that they have in scene files. The
	// default is [sync.NewRegistry]. A component that it lacks shows under its Go name.
	Registry *scene.Registry
	// Scale returns the factor by which to enlarge the panels: pass the window's Scale method.
	Scale func() float64
}

// Attach adds the tools to a frame, for as long as it lasts. Call it between frames. They
// draw in the system "inspect", so it fails if the frame has one of that name.
func Attach(frame *sync.Frame, config Config) error {
	if config.Registry == nil {
		config.Registry = sync.NewRegistry()
	}
	tools := devtools.New(devtools.Config{Key: config.Key, Open: config.Open, Registry: config.Registry, Scale: config.Scale})
	if err := tools.Attach(frame); err != nil {
		return err
	}
	tools.ListErrors()
	frame.OnInput(tools.Update)
	return nil
}
