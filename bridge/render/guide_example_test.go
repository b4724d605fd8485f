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

// A minimap shows the player as a blip, which the main camera does not see.
func Example_minimap() {
	w := ecs.NewWorld()

	const scenery, blips render.Layers = 1 << 0, 1 << 1
	w.Spawn(render.Camera{Height: 20, Layers: scenery})
	corner := render.Viewport{X: 0.75, Y: 0.75, Width: 0.25, Height: 0.25}
	w.Spawn(render.Camera{Height: 100, Viewport: corner, Layers: blips, Order: 1}, render.NoLighting{})

	w.Spawn(transform.At(0, 0), render.Sprite{Shape: geom.Capsule(1, 2), Color: render.Hex(0xf29e4c), Layers: scenery})
	w.Spawn(transform.At(0, 0), render.Sprite{Shape: geom.Circle(8), Color: render.Hex(0x00ff00), Layers: blips})

	printColors(w, image.Pt(50, 50), image.Pt(87, 12))
	// Output:
	// #f29e4c
	// #00ff00
}

// A filter halves the brightness of every camera.
func ExampleGraph_Inject() {
	w := ecs.NewWorld()
	w.Spawn(render.Camera{Background: render.Hex(0xffffff)})
	frame, err := sync.New(w, sync.Config{Render: soft.New()})
	if err != nil {
		log.Fatal(err)
	}

	dim := render.ModuleFunc(func(r *render.Run) {
		r.Cover(r.Source(), render.Hex(0x808080), render.BlendAlpha)
	})
	frame.Render().OnGraph(func(g *render.Graph) {
		for camera := range g.Views() {
			g.Inject(render.AtPost, camera, "dim", dim).Filters()
		}
	})

	if err := frame.Tick(0, nil, image.Pt(8, 8)); err != nil {
		log.Fatal(err)
	}
	picture, err := frame.Render().Picture()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.At(4, 4))
	// Output: {128 128 128 255}
}

// A map of what has been explored covers the picture. Only the new pixel is sent.
func ExampleCanvas_Image() {
	frame, err := sync.New(ecs.NewWorld(), sync.Config{Render: soft.New()})
	if err != nil {
		log.Fatal(err)
	}

	explored, changed := image.NewRGBA(image.Rect(0, 0, 8, 8)), image.Rectangle{}
	show := render.ModuleFunc(func(r *render.Run) {
		if id := r.Canvas().Image(explored, changed); id != 0 {
			r.Cover(id, render.Color{}, render.BlendAlpha)
		}
		changed = image.Rectangle{}
	})
	frame.Render().OnGraph(func(g *render.Graph) { g.Inject(render.AtHUD, 0, "map", show) })

	for x := range 3 {
		explored.Set(x, 0, render.Hex(0x00ff00).NRGBA())
		changed = image.Rect(x, 0, x+1, 1)
		if err := frame.Tick(0, nil, image.Pt(8, 8)); err != nil {
			log.Fatal(err)
		}
	}
	picture, err := frame.Render().Picture()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.At(2, 0))
	// Output: {0 255 0 255}
}
