package physicstest

import (
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
)

// limited is Box2D cut down to a small engine, whose bodies may neither turn nor sleep.
type limited struct {
	driver.Rewinder
	can   driver.Capability
	world driver.World
	saved []driver.World
}

func limitedTo(can driver.Capability) *limited {
	if can.Has(driver.CapBullets) {
		return &limited{Rewinder: box2d.New(), can: can}
	}
	return &limited{Rewinder: box2d.New(box2d.WithoutContinuous()), can: can}
}

func (l *limited) Info() driver.Info { return driver.Info{Name: "limited", Capabilities: l.can} }

func (l *limited) Apply(batch *driver.Batch, out *driver.Results) error {
	cut := *batch
	if cut.SetWorld {
		l.world = cut.World
	}
	if !l.can.Has(driver.CapSleep) {
		cut.SetWorld, cut.World = true, driver.World{Gravity: l.world.Gravity, NeverSleep: true}
	}
	if !l.can.Has(driver.CapRotation) {
		cut.CreateBodies, cut.EditBodies = slices.Clone(cut.CreateBodies), slices.Clone(cut.EditBodies)
		for i := range cut.CreateBodies {
			cut.CreateBodies[i].Mass.Inertia = 0
		}
		for i := range cut.EditBodies {
			cut.EditBodies[i].Mass.Inertia = 0
		}
	}
	return l.Rewinder.Apply(&cut, out)
}

func (l *limited) Reset() error {
	l.world = driver.World{}
	return l.Rewinder.Reset()
}

func (l *limited) SaveState() (driver.Copied, error) {
	l.saved = append(l.saved, l.world)
	return l.Rewinder.SaveState()
}

func (l *limited) RestoreState(back int) (driver.Copied, error) {
	copied, err := l.Rewinder.RestoreState(back)
	if err == nil {
		l.saved = l.saved[:len(l.saved)-back]
		l.world = l.saved[len(l.saved)-1]
	}
	return copied, err
}

func (l *limited) Inspect(out *driver.Snapshot) error {
	err := l.Rewinder.Inspect(out)
	out.World = l.world
	return err
}

// The bridge reports the use of a capability that the backend lacks, and a report
// fails the case. So this shows that a small engine can run every case it is given.
func TestCasesUseOnlyWhatTheyDeclare(t *testing.T) {
	for _, area := range areas() {
		for _, c := range area.cases {
			t.Run(area.name+"/"+c.name, func(t *testing.T) {
				c.run(rig.New(t, func() driver.Backend { return limitedTo(c.needs) }))
			})
		}
	}
}

func TestRandomEditsDoWithoutAnyOneCapability(t *testing.T) {
	for lacking := driver.Capability(1); (driver.Null{}).Info().Capabilities.Has(lacking); lacking <<= 1 {
		t.Run(lacking.String(), func(t *testing.T) {
			CheckEdits(t, func() driver.Backend { return limitedTo((driver.Null{}).Info().Capabilities &^ lacking) }, scriptOf(uint64(lacking)))
		})
	}
}
