package physics

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/internal/history"
)

// settingsMirror follows the Settings resource. An invalid gravity leaves the
// last valid one in force.
type settingsMirror struct {
	*shared
	source            *Settings
	sent              driver.World
	badGravity, badHz bool
}

func (m *settingsMirror) newHistory(depth int) history.Owner { return history.Value(depth, m) }

// reconcile reports whether it has put new settings in the batch.
func (m *settingsMirror) reconcile() (changed bool) {
	now := *m.source
	badGravity := !inRange(now.Gravity)
	badHz := now.Hz != 0 && !now.hasValidHz()
	if badGravity && !m.badGravity {
		m.world.Report(fmt.Errorf("physics: Settings.Gravity is %v; it must be within %g of 0", now.Gravity, maxMagnitude))
	}
	if badHz && !m.badHz {
		m.world.Report(fmt.Errorf("physics: Settings.Hz is %v; it must be from %d to %d", now.Hz, minHz, maxHz))
	}
	m.badGravity, m.badHz = badGravity, badHz

	world := driver.World{Gravity: now.Gravity, NeverSleep: now.NeverSleep}
	if badGravity {
		world.Gravity = m.sent.Gravity
	}
	if changed = world != m.sent; changed {
		m.sent, m.batch.World, m.batch.SetWorld = world, world, true
	}
	return changed
}
