// Save drops some shapes on the ground, and writes the picture to world.svg or to
// the file named.
package main

import (
	"cmp"
	"errors"
	"flag"
	"image"
	"log"
	"os"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/examples/svg"
	"github.com/tandem2d/tandem/sync"
)

func newWorld() *ecs.World {
	w, ground := ecs.NewWorld(), geom.Box(14, 1)
	w.Spawn(transform.At(0, 3), render.Camera{Height: 9})
	w.Spawn(transform.At(0, -0.5), physics.Solid(ground), render.Fill(ground, render.Hex(0x39465e)))
	w.Spawn(transform.At(0, 7), render.Text{Content: "Tandem", TextStyle: render.TextStyle{Size: 1.2, Align: render.AlignCenter}})
	shapes := []geom.Shape{geom.Box(1.2, 1), geom.Circle(0.5), geom.Capsule(1.6, 0.7)}
	colors := []render.Color{render.Hex(0xf29e4c), render.Hex(0x5bc0eb), render.Hex(0x9bc53d), render.Hex(0xe5566b)}
	for i := range 24 {
		shape := shapes[i%len(shapes)]
		sprite := render.Outline(shape, colors[i%len(colors)], 0.12*float64(i%2))
		w.Spawn(transform.At(float64(i%5-2)*1.4, 1+float64(i)*0.4).Turned(float64(i)), physics.Dynamic(), physics.Solid(shape), sprite)
	}
	return w
}

// save simulates w for a second and a half, and writes its last frame to a file.
func save(w *ecs.World, name string) error {
	renderer := svg.New()
	frame, err := sync.New(w, sync.Config{Physics: box2d.New(), Render: renderer})
	if err != nil {
		return err
	}
	for i := 0; err == nil && i < 90; i++ {
		err = frame.Tick(time.Second/60, nil, image.Pt(640, 360))
	}
	if err == nil {
		err = os.WriteFile(name, renderer.Document(), 0o644)
	}
	return errors.Join(err, frame.Close())
}

func main() {
	flag.Parse()
	if err := save(newWorld(), cmp.Or(flag.Arg(0), "world.svg")); err != nil {
		log.Fatal(err)
	}
}
