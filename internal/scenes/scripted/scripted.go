// Package scripted is a small platform game that is nothing but a scene file and a
// folder of scripts. To edit both while it runs:
//
//	go run ./cmd/sandbox -scene internal/scenes/scripted/level.json -scripts internal/scenes/scripted/scripts -watch
//
// [Load] compiles the same two into a program, as a finished game would.
package scripted

import (
	"embed"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/internal/scenes/scripted/scripts"
	"github.com/tandem2d/tandem/sync"
)

//go:embed level.json
var files embed.FS

// Load adds the level and its scripts to a world. It needs no file and no compiler.
// A class that the world already has, such as one loaded from source, is kept.
func Load(w *ecs.World) error {
	earlier := script.Classes(w)
	if err := script.Register(w, scripts.Classes(w)...); err != nil {
		return err
	}
	if err := script.Register(w, earlier...); err != nil {
		return err
	}
	_, err := sync.NewRegistry().Load(w, files, "level.json")
	return err
}
