package physicstest_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/physicstest"
)

func create() driver.Backend { return box2d.New() }

// In a backend's own test file, these are TestConformance and BenchmarkStandard.
func Example() {
	_ = func(t *testing.T) { physicstest.TestBackend(t, create) }
	_ = func(b *testing.B) { physicstest.BenchmarkBackend(b, create) }
}
