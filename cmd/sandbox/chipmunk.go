//go:build chipmunk && cgo

package main

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// The null backend stays last.
func init() {
	physicsBackends = slices.Insert(physicsBackends, len(physicsBackends)-1, physicsBackend{
		name: "chipmunk", summary: "Chipmunk2D in C; has no bullets",
		open: func() (driver.Backend, error) { return chipmunk.New() },
	})
}
