// Package physicstest checks that a physics backend behaves as games expect. A
// backend's own tests need one call:
//
//	func TestConformance(t *testing.T) {
//		physicstest.TestBackend(t, func() driver.Backend { return mine.New() })
//	}
//
// Start with the area "contract", which calls the backend directly and holds it to
// what package driver says. The other areas go through the bridge, with the
// components that a game uses. A failure gives what was expected and what came
// back, and then the last batches and results. A case runs alone with
// go test -run 'TestConformance/area/name'.
//
// [BenchmarkBackend] runs the standard benchmarks, and [CheckEdits] serves a fuzzer.
package physicstest

import (
	"runtime/debug"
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
		{"contract", contractCases()},
		{"bodies", bodyCases()},
		{"edits", editCases()},
		{"sleep", sleepCases()},
		{"restored", restoredCases()},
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
		{"rewind", rewindCases()},
	}
}

// TestBackend runs every case as a subtest of t, on backends from create, which
// returns a new one each time. A case is skipped only if it needs a capability
// that the backend does not declare, and the skip names that capability. As for the
// bridge, [driver.CapRewind] counts only with its methods.
func TestBackend(t *testing.T, create func() driver.Backend) {
	probe := create()
	info := probe.Info()
	_, rewinds := driver.RewinderOf(probe)
	if err := probe.Close(); err != nil {
		t.Errorf("closing an empty backend: %v", err)
	}
	for _, area := range areas() {
		t.Run(area.name, func(t *testing.T) {
			for _, c := range area.cases {
				t.Run(c.name, func(t *testing.T) {
					skipIfLacking(t, info, c.needs)
					if c.needs.Has(driver.CapRewind) && !rewinds {
						t.Skipf("left out: the %s backend declares %v, but is no driver.Rewinder", info.Name, driver.CapRewind)
					}
					c.runOn(t, create)
				})
			}
		})
	}
}

func skipIfLacking(tb testing.TB, info driver.Info, needs driver.Capability) {
	tb.Helper()
	if lacking := needs &^ info.Capabilities; lacking != 0 {
		tb.Skipf("left out: the %s backend declares that it lacks %v", info.Name, lacking)
	}
}

// runOn turns a panic into a failure, so that it has its history and the other cases still run.
func (c *testCase) runOn(t T, create func() driver.Backend) {
	traced := &tracer{T: t}
	defer func() {
		if cause := recover(); cause != nil {
			traced.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	c.run(rig.New(traced, traced.watch(create)))
}
