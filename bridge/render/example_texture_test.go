package render_test

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"os"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// middlePixel draws one frame of a world.
func middlePixel(w *ecs.World) color.RGBA {
	frame, err := sync.New(w, sync.Config{Render: soft.New()})
	if err == nil {
		err = frame.Tick(0, nil, image.Pt(100, 100))
	}
	if err != nil {
		log.Fatal(err)
	}
	picture, err := frame.Render().Picture()
	if err != nil {
		log.Fatal(err)
	}
	return picture.RGBAAt(50, 50)
}

func ExampleTextures() {
	w := ecs.NewWorld()
	assets := os.DirFS("testdata") // or an embed.FS

	render.TexturesOf(w).SetFS(assets)
	w.Spawn(render.Sprite{Texture: "hero.png", Region: render.Cell(1, 0, 16, 16), Filter: render.FilterNearest, FlipX: true})

	fmt.Println(middlePixel(w))
	// Output: {0 160 255 255}
}

func ExampleTextures_Set() {
	w := ecs.NewWorld()

	fog := image.NewGray(image.Rect(0, 0, 1, 1))
	fog.SetGray(0, 0, color.Gray{Y: 128})
	if err := render.TexturesOf(w).Set("fog", fog); err != nil {
		log.Fatal(err)
	}
	w.Spawn(render.Sprite{Shape: geom.Circle(3), Texture: "fog", Color: render.Hex(0xffff00)})

	fmt.Println(middlePixel(w))
	// Output: {128 128 0 255}
}

func ExampleTextures_Preload() {
	w := ecs.NewWorld()
	textures := render.TexturesOf(w)
	textures.SetFS(os.DirFS("testdata"))

	textures.Release() // those of the last level
	textures.Preload("hero.png")

	middlePixel(w)
	fmt.Println(textures.Progress())
	// Output: 1 1
}

func ExampleTextures_PreloadInBackground() {
	w := ecs.NewWorld()
	frame, textures, hud := softFrame(w), render.TexturesOf(w), render.ScreenPen(w)
	textures.SetFS(os.DirFS("testdata"))

	textures.PreloadInBackground("hero.png")
	for done, total := textures.Progress(); done < total; done, total = textures.Progress() {
		hud.Rect(geom.Rect{Max: geom.V(320*float64(done)/float64(total), 8)}, render.Ink{})
		if err := frame.Draw(image.Pt(320, 180)); err != nil {
			log.Fatal(err)
		}
	}

	fmt.Println(textures.Progress())
	// Output: 1 1
}

func ExampleTextures_SetMipmaps() {
	w := ecs.NewWorld()
	textures := render.TexturesOf(w)
	textures.SetFS(os.DirFS("testdata"))

	textures.SetMipmaps(true, "hero.png") // or with no names, for all textures

	w.Spawn(render.Camera{})
	w.Spawn(render.Sprite{Texture: "hero.png", Region: render.Cell(1, 0, 16, 16)})
	fmt.Println(middlePixel(w))
	// Output: {0 160 255 255}
}

func ExampleCamera_target() {
	w := ecs.NewWorld()
	w.Spawn(render.Camera{})
	w.Spawn(transform.At(80, 0), render.Fill(geom.Circle(1), render.Hex(0xff8000)))

	w.Spawn(transform.At(80, 0), render.Camera{Height: 6, Target: "vault", Resolution: render.Resolution{Width: 320, Height: 240}})
	w.Spawn(render.Sprite{Shape: geom.Box(4, 3), Texture: "vault"})

	fmt.Println(middlePixel(w))
	// Output: {255 128 0 255}
}
