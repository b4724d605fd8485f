package render_test

import (
	"fmt"
	"image"
	"log"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// printColors draws w, 100 pixels square, and prints the colours at some pixels.
func printColors(w *ecs.World, pixels ...image.Point) {
	frame, err := sync.New(w, sync.Config{Render: soft.New()})
	if err != nil {
		log.Fatal(err)
	}
	if err := frame.Tick(0, nil, image.Pt(100, 100)); err != nil {
		log.Fatal(err)
	}
	picture, err := frame.Render().Picture()
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range pixels {
		c := picture.RGBAAt(p.X, p.Y)
		fmt.Println(render.RGB(c.R, c.G, c.B))
	}
}

func ExampleLight() {
	w := ecs.NewWorld()
	w.Spawn(render.Camera{})

	w.Spawn(render.Ambient{Color: render.Hex(0x404040)})
	w.Spawn(transform.At(0, 5), render.Light{Color: render.Hex(0xffc880), Radius: 20, Softness: 0.5})
	w.Spawn(render.Fill(geom.Box(8, 1), render.Hex(0xd9913b)))
	w.Spawn(render.Fill(geom.Box(40, 20), render.Hex(0x808080)).WithOrder(-1), render.NoCasting{})

	printColors(w, image.Pt(50, 75)) // the wall, in the plank's shadow
	// Output: #202020
}

func ExampleWater() {
	w := ecs.NewWorld()
	w.Spawn(render.Camera{})

	w.Spawn(transform.At(0, 5), render.Fill(geom.Circle(2), render.Hex(0xffffff)))
	w.Spawn(transform.At(0, -5), render.Water{Shape: geom.Box(40, 10), Color: render.Hex(0x0050a0)})

	printColors(w, image.Pt(50, 75)) // the moon's reflection
	// Output: #99b9d9
}

func ExamplePostEffect() {
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { fmt.Println(err) })

	w.Spawn(ecs.Name("camera"), render.Camera{}, render.PostEffect{
		Source: `
			uniform float strength;
			vec4 effect(vec2 uv) {
				float shade = 1.0 - strength * distance(uv, vec2(0.5));
				return source(uv) * vec4(vec3(shade), 1);
			}`,
		Params: render.Params{"strength": {0.8}},
	})

	printColors(w, image.Pt(0, 0)) // soft draws the picture without it
	// Output:
	// entity 1 "camera": PostEffect needs GLSL effects, which the soft renderer lacks: unsupported operation
	// #101418
}
