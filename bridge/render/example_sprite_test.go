package render_test

import (
	"fmt"
	"os"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func worldWithArt() *ecs.World {
	w := ecs.NewWorld()
	render.TexturesOf(w).SetFS(os.DirFS("testdata"))
	w.Spawn(render.Camera{Height: 2})
	return w
}

func ExampleYSort() {
	w := worldWithArt()

	feet := geom.V(0, -0.5)
	w.Spawn(transform.At(0, -1), render.Sprite{Shape: geom.Box(1, 2), Color: render.Hex(0xff0000), Pivot: feet}, render.YSort{})
	w.Spawn(transform.At(0, -0.5), render.Sprite{Shape: geom.Box(2, 4), Color: render.Hex(0x00ff00), Pivot: feet}, render.YSort{})

	fmt.Println(middlePixel(w)) // the red one stands in front
	// Output: {255 0 0 255}
}

func ExampleRepeat() {
	w := worldWithArt()
	bricks := render.Cell(1, 0, 16, 16)

	w.Spawn(render.Sprite{Shape: geom.Box(12, 3), Texture: "hero.png", Region: bricks}, render.Repeat{Size: geom.V(1, 1)})

	fmt.Println(middlePixel(w))
	// Output: {0 160 255 255}
}

func ExampleNineSlice() {
	w := worldWithArt()
	panel := render.Sprite{Shape: geom.Box(8, 3), Texture: "hero.png", Region: render.Cell(1, 0, 16, 16)}

	w.Spawn(panel, render.NineSlice{Left: 4, Right: 4, Top: 4, Bottom: 4, PixelsPerMeter: 16})

	fmt.Println(middlePixel(w))
	// Output: {0 160 255 255}
}

func ExampleParallax() {
	w := worldWithArt()
	hills := render.Sprite{Shape: geom.Box(5, 5), Texture: "hero.png", Region: render.Cell(1, 0, 16, 16), Order: -10}

	w.Spawn(transform.At(0, 2), hills, render.Repeat{EndlessX: true}, render.Parallax{Factor: geom.V(0.3, 1)})

	fmt.Println(middlePixel(w))
	// Output: {0 160 255 255}
}
