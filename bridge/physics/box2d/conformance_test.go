package box2d_test

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/physicstest"
)

// TestMain seeds the property test. For a longer search, pass -rapid.seed=0 -rapid.checks=1000.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "12", "rapid.steps": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func create() driver.Backend { return box2d.New() }

func TestConformance(t *testing.T) { physicstest.TestBackend(t, create) }

func BenchmarkStandard(b *testing.B) { physicstest.BenchmarkBackend(b, create) }

func TestAnyEditsLeaveTheBackendEqualToTheWorld(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var script []uint64
		t.Repeat(map[string]func(*rapid.T){
			"act": func(t *rapid.T) { script = append(script, rapid.Uint64().Draw(t, "action")) },
		})
		physicstest.CheckEdits(t, create, script)
	})
}
