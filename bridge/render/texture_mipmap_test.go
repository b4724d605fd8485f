package render_test

import (
	"image"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/alloctest"
)

// pinstripes is 40 pixels square. Every fourth column has a colour, and the rest are a green that is fully transparent.
func pinstripes(c render.Color) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, 40, 40))
	for i := range 40 * 40 {
		if picture.SetNRGBA(i%40, i/40, green.WithAlpha(0).NRGBA()); i%4 == 0 {
			picture.SetNRGBA(i%40, i/40, c.NRGBA())
		}
	}
	return picture
}

func TestMipmapsKeepWhatShrinkingWouldSkip(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		d := &disk{MapFS: fstest.MapFS{"a.png": pngOf(t, pinstripes(red))}}
		s.textures().SetFS(d)
		s.Spawn(render.Sprite{Shape: geom.Box(2, 2), Texture: "a.png"}) // a quarter of its size
		shows := func(want render.Color) {
			t.Helper()
			s.frame()
			s.wantColor(0, 0, want)
		}
		shows(black)
		s.textures().SetMipmaps(true, "./a.png")
		shows(render.Hex(0x400000))
		if err := s.bridge.SetBackend(soft.New()); err != nil {
			t.Fatal(err)
		}
		shows(render.Hex(0x400000))
		s.textures().SetMipmaps(false)
		shows(black)
		s.textures().SetMipmaps(true)
		s.setTexture("a.png", pinstripes(blue))
		shows(render.Hex(0x000040))
		s.textures().SetMipmaps(false, "a.png")
		shows(black)
		d.wantDecodes(t, 1)
	})
}

func TestACamerasTargetWithMipmapsAllocatesNothing(t *testing.T) {
	s := softStage(t)
	s.textures().SetMipmaps(true, "monitor")
	s.Spawn(render.Camera{Target: "monitor", Resolution: render.Resolution{Width: 32, Height: 32}, Background: blue, Layers: 2})
	s.Spawn(render.Sprite{Texture: "monitor", Layers: 1})
	s.idle(3)
	s.wantPixel(50, 50, blue)
	wantCount(t, "allocations", alloctest.Count(func() { s.idle(3) }), 0)
}

// BenchmarkMipmaps has soft fill a picture with a texture at a third of its size.
func BenchmarkMipmaps(b *testing.B) {
	for _, on := range []bool{false, true} {
		b.Run(strconv.FormatBool(on), func(b *testing.B) {
			s := newStage(b, soft.New())
			s.width, s.height = 640, 640
			s.textures().SetMipmaps(on)
			s.setTexture("map", image.NewRGBA(image.Rect(0, 0, 1920, 1920)))
			s.Spawn(render.Camera{}, render.Sprite{Shape: geom.Box(20, 20), Texture: "map"})
			s.frame()
			for b.Loop() {
				s.frame()
			}
		})
	}
}
