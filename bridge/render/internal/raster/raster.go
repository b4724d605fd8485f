// Package raster stands in for bridge/render/raster until opengl imports that.
package raster

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
)

type (
	Stage = raster.Stage
	Lamp  = raster.Lamp
)

const Rays, Unblocked = raster.Rays, raster.Unblocked

var ErrClosed, NewStage, Premultiply = driver.ErrClosed, raster.NewStage, raster.Premultiply
