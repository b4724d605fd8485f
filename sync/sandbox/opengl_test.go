//go:build cgo

package sandbox_test

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/gltest"
	"github.com/tandem2d/tandem/sync"
)

func TestTexturesAndPicturesSurviveOpenGLToSoftAndBack(t *testing.T) {
	gltest.Do(t, func() {
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		w := ecs.NewWorld()
		w.SetErrorHandler(must)
		frame, err := sync.New(w, sync.Config{})
		must(err)
		defer func() { must(frame.Close()) }()
		device := func() renderdriver.Backend {
			backend, err := opengl.New()
			must(err)
			return backend
		}
		paint := func(c color.RGBA) {
			texture := image.NewRGBA(image.Rect(0, 0, 2, 1))
			texture.SetRGBA(0, 0, color.RGBA{R: 255, A: 255})
			texture.SetRGBA(1, 0, c)
			must(render.TexturesOf(w).Set("flag", texture))
		}
		teal, gold := color.RGBA{G: 128, B: 128, A: 255}, color.RGBA{R: 255, G: 200, A: 255}
		drawOn := func(backend renderdriver.Backend, right color.RGBA) []uint8 {
			must(frame.SetRender(backend))
			must(frame.Tick(0, nil, image.Pt(320, 180)))
			picture, err := frame.Render().Picture()
			must(err)
			for x, want := range map[int]color.RGBA{150: {R: 255, A: 255}, 170: right, 60: {G: 255, A: 255}} { // the flag, and the feed
				if got := picture.RGBAAt(x, 90); got != want {
					t.Errorf("on %s pixel %d of the middle row is %v, want %v", backend.Info().Name, x, got, want)
				}
			}
			return slices.Clone(picture.Pix)
		}
		paint(teal)
		w.Spawn(render.Camera{Height: 9})
		w.Spawn(render.Sprite{Shape: geom.Box(2, 1), Texture: "flag", Filter: render.FilterNearest})
		w.Spawn(transform.At(80, 0), render.Fill(geom.Circle(1), render.Hex(0x00ff00)))
		w.Spawn(transform.At(80, 0), render.Camera{Height: 3, Target: "feed", Resolution: render.Resolution{Width: 32, Height: 32}})
		w.Spawn(transform.At(-5, 0), render.Sprite{Shape: geom.Box(2, 2), Texture: "feed"})
		w.Spawn(transform.At(0, 3), render.Text{Content: "Tandem"})

		first := drawOn(device(), teal)
		drawOn(soft.New(), teal)
		if !slices.Equal(drawOn(device(), teal), first) {
			t.Error("back on OpenGL the picture differs")
		}
		paint(gold) // not yet uploaded anywhere
		drawOn(soft.New(), gold)
		drawOn(device(), gold)
	})
}
