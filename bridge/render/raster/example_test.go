package raster_test

import (
	"fmt"
	"image"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// tenPixelsAMetre has the world's origin in the middle of 100 by 100 pixels.
func tenPixelsAMetre() raster.Stage {
	view := geom.Affine{X: geom.V(10, 0), Y: geom.V(0, 10), Origin: geom.V(50, 50)}
	return raster.NewStage(&driver.Pass{Viewport: driver.Viewport{Width: 100, Height: 100}, View: view}, image.Pt(100, 100))
}

// A line becomes a capsule in pixels, which a backend fills like any rounded box.
func Example() {
	stage := tenPixelsAMetre()
	in := driver.Instance{Local: driver.Identity(), Stroke: 0.5}
	in.SetShape(geom.Segment(geom.V(-2, 1), geom.V(2, 1)))

	var figure raster.Figure
	if figure.Place(&in, 1, &stage) {
		fmt.Println(figure.Half, figure.Corner, stage.Cover(figure.Bounds().Transform(figure.ToPixels)))
	}
	// Output: {22.5 2.5} 2.5 (27,37)-(73,43)
}

// A ray gets as far as the back of a caster.
func ExampleShadows() {
	stage := tenPixelsAMetre()
	wall := driver.Instance{Local: driver.Identity(), Kind: driver.KindBox, Min: driver.Point{X: 1, Y: -1}, Max: driver.Point{X: 2, Y: 1}}
	frame := driver.Frame{Instances: []driver.Instance{wall}}
	light := driver.Light{Radius: 4, Intensity: 1, Casters: []driver.Index{driver.Transient}}

	var shadows raster.Shadows
	lamp := stage.Lamp(&light)
	shadows.Cast(&lamp, light.Casters, &driver.Tables{}, &frame)
	fmt.Printf("%v: %.2f radii to the right, blocked to the left: %t\n", lamp.Bounds, shadows[raster.Rays/2], shadows[0] != raster.Unblocked)
	// Output: (10,10)-(90,90): 0.50 radii to the right, blocked to the left: false
}
