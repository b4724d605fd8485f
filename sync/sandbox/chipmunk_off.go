//go:build !chipmunk || !cgo

package sandbox

import "github.com/tandem2d/tandem/bridge/physics/driver"

func taggedPhysics() []backend[driver.Backend] { return nil }
