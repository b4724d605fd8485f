package tiles_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func Example() {
	w := ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{})
	if err != nil {
		log.Fatal(err)
	}
	if err := render.TexturesOf(w).Set("cave.png", image.NewRGBA(image.Rect(0, 0, 64, 64))); err != nil { // in place of a file
		log.Fatal(err)
	}

	tiles.Attach(frame)
	cave, err := tiles.NewTileset(tiles.TilesetDef{Image: "cave.png", TileWidth: 16, TileHeight: 16})
	if err != nil {
		log.Fatal(err)
	}
	rock, moss := tiles.TileOf(0, 1), tiles.TileOf(0, 2)
	layer := tiles.NewLayer(cave)
	layer.Fill(image.Rect(0, 10, 200, 50), rock)
	layer.Set(image.Pt(3, 9), moss.WithFlip(tiles.FlipX))
	ground := w.Spawn(transform.At(0, 0), layer)

	drill := geom.V(7.5, -10.2)
	err = frame.Systems().Add(schedule.System{Name: "dig", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		layers, places := ecs.Write[tiles.Layer](s), ecs.Read[transform.World](s)
		return func(*schedule.Context) {
			l := layers.Edit(ground)
			if cell := l.CellAt(places.MustGet(ground).Affine, drill); l.Get(cell) == rock {
				l.Set(cell, tiles.Empty)
				fmt.Println("dug", cell)
			}
		}
	}})
	for i := 0; err == nil && i < 3; i++ {
		err = frame.Tick(time.Second/60, nil, image.Pt(320, 180))
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output: dug (7,10)
}
