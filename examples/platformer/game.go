package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

// Progress is the resource that a saved game holds.
type Progress struct {
	Level string
	// Flag is where the hero last raised one, and Taken where he took something, in this level.
	Flag                geom.Vec2
	Taken               []geom.Vec2
	Wounds, Coins, Gems int
	Seconds             float64
}

// game loads levels and saved games. All that changes is in the world.
type game struct{ registry *scene.Registry }

func (g *game) scene(level string, withMenu bool) sandbox.Scene {
	return sandbox.Scene{Name: level, Summary: "start in the " + level, Build: func(frame *sync.Frame, _ sandbox.Params) error {
		ecs.WriteResource[Menu](frame.World()).Open = withMenu
		return g.enter(frame.World(), Progress{Level: level})
	}}
}

// enter replaces the world with a level, less what has been taken from it.
func (g *game) enter(w *ecs.World, p Progress) error {
	project, err := tiled.Open(g.registry, assets, p.Level+".tmx", tiled.Config{})
	if err != nil {
		return err
	}
	w.DestroyAll(ecs.NewQuery(w))
	*ecs.WriteResource[Progress](w) = p
	err = project.Load(w)
	for _, e := range w.FindTagged("pickup") {
		if slices.Contains(p.Taken, transform.Resolve(w, e).Origin) {
			w.Destroy(e)
		}
	}
	return err
}

func savePath() string {
	dir, _ := os.UserConfigDir() // with none, the working folder serves
	return filepath.Join(dir, "tandem-platformer", "save.json")
}

// save writes a scene file with no entities, which is atomic and easy to read.
func (g *game) save(p Progress) error {
	if p.Level == "" { // a map from -scene must not replace the player's game
		return nil
	}
	empty := ecs.NewWorld()
	*ecs.WriteResource[Progress](empty) = p
	return errors.Join(os.MkdirAll(filepath.Dir(savePath()), 0o755), g.registry.SaveFile(empty, savePath()))
}

// restore leaves the world as it is if the file is missing or damaged.
func (g *game) restore(w *ecs.World) error {
	empty := ecs.NewWorld()
	if _, err := g.registry.LoadFile(empty, savePath()); err != nil {
		return err
	}
	return g.enter(w, *ecs.WriteResource[Progress](empty))
}
