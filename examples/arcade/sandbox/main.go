// Sandbox runs the stock scenes on the arcade engine. F2 moves the running scene to Box2D and back.
package main

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/examples/arcade"
	"github.com/tandem2d/tandem/sync/sandbox"
	"github.com/tandem2d/tandem/sync/sandbox/stock"
)

func main() {
	open := func() (driver.Backend, error) { return arcade.New(), nil }
	sandbox.Main(sandbox.Config{
		Scenes:  stock.Scenes(),
		Physics: []sandbox.Physics{{Name: "arcade", Summary: "boxes and circles that never turn", Open: open}},
	})
}
