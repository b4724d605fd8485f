//go:build chipmunk && cgo

package sandbox

import (
	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

func taggedPhysics() []backend[driver.Backend] {
	return []backend[driver.Backend]{
		{name: "chipmunk", summary: "Chipmunk2D in C; has no bullets", open: func() (driver.Backend, error) { return chipmunk.New() }},
	}
}
