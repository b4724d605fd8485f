package tiles_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func ExampleCollisions() {
	w := ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	if err != nil {
		log.Fatal(err)
	}

	plank := physics.Collider{Shape: geom.Box(16, 4), Friction: 0.6, OneWay: true}
	set, err := tiles.NewTileset(tiles.TilesetDef{TileWidth: 16, TileHeight: 16, Tiles: map[int]tiles.TileDef{
		0: {Class: "brick", Colliders: []tiles.Collider{{Collider: physics.Solid(geom.Box(16, 16))}}},
		1: {Class: "plank", Colliders: []tiles.Collider{{Collider: plank, Position: geom.V(0, 6)}}},
		2: {Class: "water", Colliders: []tiles.Collider{{Collider: physics.Sensor(geom.Box(16, 16))}}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	layer := tiles.NewLayer(set)
	layer.Fill(image.Rect(0, 0, 9, 1), tiles.TileOf(0, 0))
	layer.Fill(image.Rect(0, 2, 9, 3), tiles.TileOf(0, 1))
	w.Spawn(layer)
	ball := w.Spawn(transform.At(4.5, 1), physics.Dynamic(), physics.Solid(geom.Circle(0.3)))

	collisions, layers := tiles.CollisionsOf(w), ecs.Write[tiles.Layer](w)
	ecs.SubscribeTo(w, ball, func(hit contact.Begin) {
		if cell, ok := collisions.CellAt(hit.Other, hit.Point); ok {
			if l := layers.Edit(hit.Other); l.TileDef(l.Get(cell)).Class == "brick" {
				l.Set(cell, tiles.Empty)
				fmt.Println("broke", cell)
			}
		}
	})
	for i := 0; err == nil && i < 120; i++ {
		err = frame.Simulate(time.Second/60, nil)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output: broke (4,0)
}
