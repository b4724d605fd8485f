package driver_test

import (
	"fmt"
	"image/color"
	"log"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
)

// This is the bridge's side of the contract: upload a row once, then draw it by its index.
func Example() {
	var backend driver.Backend = soft.New()
	disc := driver.Instance{Local: driver.Identity(), Color: color.NRGBA{R: 255, A: 255}}
	disc.SetShape(geom.Circle(8))
	if _, err := backend.Upload(&driver.Batch{Instances: []driver.Instance{disc}, DirtyInstances: []driver.Range{{Count: 1}}}); err != nil {
		log.Fatal(err)
	}

	pass := driver.Pass{
		Viewport: driver.Viewport{Width: 32, Height: 32},
		View:     geom.Pose{Position: geom.V(16, 16)}.Affine(),
		Draws:    []driver.Draw{{Indices: []driver.Index{0}}},
	}
	if _, err := backend.Submit(&driver.Frame{Width: 32, Height: 32, Passes: []driver.Pass{pass}}); err != nil {
		log.Fatal(err)
	}
	picture, err := backend.ReadPixels(driver.Screen)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.At(16, 16), picture.At(0, 0))
	// Output: {255 0 0 255} {0 0 0 255}
}
