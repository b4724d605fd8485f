package arcade_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/physicstest"
	"github.com/tandem2d/tandem/examples/arcade"
)

func create() driver.Backend { return arcade.New() }

func TestConformance(t *testing.T) { physicstest.TestBackend(t, create) }

func TestAnyEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		physicstest.CheckEdits(t, create, rapid.SliceOfN(rapid.Uint64(), 0, 200).Draw(t, "script"))
	})
}

func BenchmarkStandard(b *testing.B) { physicstest.BenchmarkBackend(b, create) }
