package svg

import (
	"image"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/rendertest"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/examples/svg/internal/raster"
	"github.com/tandem2d/tandem/sync"
)

func create() driver.Backend { return New() }

func TestConformance(t *testing.T) {
	rendertest.TestBackend(t, create, rendertest.ReadWith(func(b driver.Backend) (*image.RGBA, error) {
		return raster.Draw(b.(*Renderer).Document())
	}))
}

// The bridge turns a repeat and a parallax into plain boxes and views, so this renderer has no code for them.
func TestAnEndlessStripWithParallaxIsDrawn(t *testing.T) {
	w, renderer := ecs.NewWorld(), New()
	w.Spawn(transform.At(1000, 10), render.Camera{Height: 10})
	w.Spawn(transform.At(0, 3), render.Fill(geom.Box(2, 2), render.Hex(0xff0000)), render.Repeat{EndlessX: true}, render.Parallax{Factor: geom.V(0.5, 0.5)})
	frame, err := sync.New(w, sync.Config{Render: renderer})
	if err == nil {
		err = frame.Tick(0, nil, image.Pt(10, 10))
	}
	if err != nil {
		t.Fatal(err)
	}
	picture, err := raster.Draw(renderer.Document())
	if err != nil {
		t.Fatal(err)
	}
	for i := range 100 {
		if x, y := i%10, i/10; (picture.RGBAAt(x, y).R == 255) != (y == 6 || y == 7) {
			t.Errorf("pixel (%d, %d) is %v", x, y, picture.RGBAAt(x, y))
		}
	}
}

func BenchmarkBackend(b *testing.B) { rendertest.BenchmarkBackend(b, create) }
