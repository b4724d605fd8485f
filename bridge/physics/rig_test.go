package physics_test

import (
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
)

// onBox2D returns an empty world for a test of the bridge's own logic. What every
// backend must do is tested in package physicstest.
func onBox2D(t rig.Reporter) *rig.Sim {
	return rig.New(t, func() driver.Backend { return box2d.New() })
}
