// Sandbox runs the stock scenes on the SVG renderer. F3 moves the running scene to the others.
package main

import (
	"image"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/examples/svg"
	"github.com/tandem2d/tandem/examples/svg/internal/raster"
	"github.com/tandem2d/tandem/sync/sandbox"
	"github.com/tandem2d/tandem/sync/sandbox/stock"
)

func main() {
	open := func() (driver.Backend, error) { return viewer{svg.New()}, nil }
	sandbox.Main(sandbox.Config{
		Scenes:    stock.Scenes(),
		Renderers: []sandbox.Renderer{{Name: "svg", Summary: "writes a document for each frame", Open: open}},
	})
}

// viewer gives the renderer the pixels that a window and a screenshot need.
type viewer struct{ *svg.Renderer }

func (v viewer) Info() driver.Info {
	info := v.Renderer.Info()
	info.Capabilities |= driver.CapReadPixels
	return info
}

func (v viewer) ReadPixels(driver.TextureID) (*image.RGBA, error) { return raster.Draw(v.Document()) }
