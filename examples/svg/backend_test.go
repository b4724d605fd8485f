package svg

import (
	"image"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/rendertest"
	"github.com/tandem2d/tandem/examples/svg/internal/raster"
)

func create() driver.Backend { return New() }

func TestConformance(t *testing.T) {
	rendertest.TestBackend(t, create, rendertest.ReadWith(func(b driver.Backend) (*image.RGBA, error) {
		return raster.Draw(b.(*Renderer).Document())
	}))
}

func BenchmarkBackend(b *testing.B) { rendertest.BenchmarkBackend(b, create) }
