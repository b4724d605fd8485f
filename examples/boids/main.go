// Boids opens a window on a flock. It shows per-entity processor data, a spatial
// neighbour search, and one system spread over all cores.
package main

import (
	"errors"
	"log"
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func newFlock(boids int, config sync.Config) (*sync.Frame, error) {
	w, sky := ecs.NewWorld(), geom.RectAround(geom.Vec2{}, geom.V(96, 54))
	w.Spawn(render.Camera{Height: sky.Size().Y})

	dart := geom.Polygon(geom.V(0.4, 0), geom.V(-0.25, 0.2), geom.V(-0.1, 0), geom.V(-0.25, -0.2))
	transforms, sprites, random := ecs.Write[transform.Transform](w), ecs.Write[render.Sprite](w), rand.New(rand.NewPCG(1, 2))
	ecs.NewSpawner(w, Boid{Speed: 8, Sight: 2}, render.Sprite{Shape: dart}).SpawnMany(boids, func(batch ecs.Batch) {
		for i := range batch.Len() {
			at := geom.V((random.Float64()-0.5)*sky.Size().X, (random.Float64()-0.5)*sky.Size().Y)
			*transforms.At(batch, i) = transform.Transform{Position: at, Rotation: 2 * math.Pi * random.Float64()}
			sprites.At(batch, i).Color = render.RGB(uint8(80+random.IntN(120)), 200, 240)
		}
	})

	frame, err := sync.New(w, config)
	if err != nil {
		return nil, err
	}
	return frame, frame.Systems().Add(flocking(sky))
}

func run() error {
	win, err := window.Open(window.Config{Title: "Boids"})
	if err != nil {
		return err
	}
	defer win.Close()
	gl, err := opengl.New()
	if err != nil {
		return err
	}
	frame, err := newFlock(2000, sync.Config{Render: gl})
	if err != nil {
		return err
	}
	return errors.Join(win.Run(frame.Tick), frame.Close())
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
