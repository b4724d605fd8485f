//go:build chipmunk && cgo

package tiled_test

import (
	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

func init() {
	engines["chipmunk"] = func() (driver.Backend, error) { return chipmunk.New() }
}
