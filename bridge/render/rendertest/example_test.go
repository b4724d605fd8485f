package rendertest_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/rendertest"
	"github.com/tandem2d/tandem/bridge/render/soft"
)

func create() driver.Backend { return soft.New() }

// In a backend's own test file, these are TestConformance and BenchmarkStandard.
func Example() {
	_ = func(t *testing.T) { rendertest.TestBackend(t, create) }
	_ = func(b *testing.B) { rendertest.BenchmarkBackend(b, create) }
}
