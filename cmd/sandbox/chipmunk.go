//go:build chipmunk && cgo

package main

import (
	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/sync/sandbox"
)

// engines names Box2D so that it stays the default.
func engines() []sandbox.Physics {
	return []sandbox.Physics{
		{Name: "box2d"},
		{Name: "chipmunk", Summary: "Chipmunk2D in C; has no bullets", Open: func() (driver.Backend, error) { return chipmunk.New() }},
	}
}
