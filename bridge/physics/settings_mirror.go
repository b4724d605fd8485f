package physics

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// settingsMirror follows the Settings resource. An invalid gravity leaves the
// last valid one in force.
type settingsMirror struct {
	source            *Settings
	sent              driver.World
	badGravity, badHz bool
	// upsetAt is Bridge.clock as of the last change that may wake any body at all.
	upsetAt uint64
}

func (b *Bridge) reconcileSettings() {
	m := &b.settings
	now := *m.source
	badGravity := !inRange(now.Gravity)
	badHz := now.Hz != 0 && !now.hasValidHz()
	if badGravity && !m.badGravity {
		b.world.Report(fmt.Errorf("physics: Settings.Gravity is %v; it must be within %g of 0", now.Gravity, maxMagnitude))
	}
	if badHz && !m.badHz {
		b.world.Report(fmt.Errorf("physics: Settings.Hz is %v; it must be from %d to %d", now.Hz, minHz, maxHz))
	}
	m.badGravity, m.badHz = badGravity, badHz

	world := driver.World{Gravity: now.Gravity, NeverSleep: now.NeverSleep}
	if badGravity {
		world.Gravity = m.sent.Gravity
	}
	if world != m.sent {
		m.sent, b.batch.World, b.batch.SetWorld = world, world, true
		if b.bodies.Len() > 0 {
			m.upsetAt = b.clock
		}
	}
}
