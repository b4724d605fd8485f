package scenes

import (
	"github.com/tandem2d/tandem/internal/scenes/scripted"
	"github.com/tandem2d/tandem/sync"
)

// Scripted is the scene file and the scripts of internal/scenes/scripted, compiled in.
// Script classes that the world already has take the place of its own.
func Scripted() Scene {
	return Scene{
		Name:     "scripted",
		Summary:  "a scene file with scripts that -scripts can replace",
		Controls: "Left, Right or A, D: run. Space: jump.",
		build:    func(frame *sync.Frame, _ Params) error { return scripted.Load(frame.World()) },
	}
}
