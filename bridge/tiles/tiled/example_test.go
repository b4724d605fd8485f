package tiled_test

import (
	"fmt"
	"image"
	"log"

	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

func ExampleOpenFile() {
	w, registry := ecs.NewWorld(), sync.NewRegistry()
	tiles.Register(registry)
	level.Register(registry)

	project, err := tiled.OpenFile(registry, "testdata/isometric.tmx", tiled.Config{TileHeight: 0.5})
	if err == nil {
		err = project.Load(w)
	}
	if err != nil {
		log.Fatal(err)
	}
	info := project.Levels()[0]
	ground := ecs.Read[tiles.Layer](w).MustGet(w.Find("ground"))
	fmt.Println(info.Name, info.Pixels, info.Bounds.Size(), ground.Get(image.Pt(2, 0)).ID())
	// Output: isometric (48,24) {4 2} 2
}
