//go:build cgo

package opengl

import (
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/rendertest"
	"github.com/tandem2d/tandem/internal/gltest"
)

func TestConformance(t *testing.T) {
	const texels = 1 << 18 // few enough that the kit reaches the limits
	rendertest.TestBackend(t, func() driver.Backend { return must(newWithin(texels)) }, rendertest.OnThread(gltest.Do))
}

// finishing waits for the device, so that its work is timed too.
type finishing struct{ *Backend }

func (f finishing) Submit(frame *driver.Frame) (driver.Stats, error) {
	defer gl.Finish()
	return f.Backend.Submit(frame)
}

func BenchmarkBackend(b *testing.B) {
	rendertest.BenchmarkBackend(b, func() driver.Backend { return finishing{must(New())} }, rendertest.OnThread(gltest.Do))
}
