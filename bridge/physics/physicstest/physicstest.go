// Package physicstest checks that a physics backend behaves as games expect. A
// backend's own tests need one call:
//
//	func TestConformance(t *testing.T) {
//		physicstest.TestBackend(t, func() driver.Backend { return mine.New() })
//	}
//
// Every case drives the backend through the bridge, with the components that a
// game uses, and runs alone with go test -run 'TestConformance/area/name'.
package physicstest

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
)

// A testCase is one behaviour. It gets an empty world without gravity.
type testCase struct {
	name  string
	needs driver.Capability
	run   func(s *rig.Sim)
}

type area struct {
	name  string
	cases []testCase
}

func areas() []area {
	return []area{
		{"bodies", bodyCases()},
		{"edits", editCases()},
		{"sleep", sleepCases()},
		{"kinematic", kinematicCases()},
		{"hierarchy", hierarchyCases()},
		{"shapes", shapeCases()},
		{"surfaces", surfaceCases()},
		{"laws", lawCases()},
		{"joints", jointCases()},
		{"forces", forceCases()},
		{"contacts", contactCases()},
		{"sensors", sensorCases()},
		{"queries", queryCases()},
		{"mover", moverCases()},
		{"swap", swapCases()},
		{"cost", costCases()},
		{"repeatable", repeatCases()},
	}
}

// TestBackend runs every case as a subtest of t, on backends from create, which
// returns a new one each time. A case is skipped only if it needs a capability
// that the backend does not declare, and the skip names that capability.
func TestBackend(t *testing.T, create func() driver.Backend) {
	probe := create()
	info := probe.Info()
	if err := probe.Close(); err != nil {
		t.Errorf("closing an empty backend: %v", err)
	}
	for _, area := range areas() {
		t.Run(area.name, func(t *testing.T) {
			for _, c := range area.cases {
				t.Run(c.name, func(t *testing.T) {
					if lacking := c.needs &^ info.Capabilities; lacking != 0 {
						t.Skipf("left out: the %s backend declares that it lacks %v", info.Name, lacking)
					}
					c.run(rig.New(t, create))
				})
			}
		})
	}
}
