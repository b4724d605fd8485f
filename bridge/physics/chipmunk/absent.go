//go:build !chipmunk || !cgo

package chipmunk

import "github.com/tandem2d/tandem/bridge/physics/driver"

func open(options) (driver.Backend, error) { return nil, ErrUnavailable }
