//go:build cgo || js

package opengl

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/rendertest"
	"github.com/tandem2d/tandem/internal/gltest"
)

func TestConformance(t *testing.T) {
	const texels = 1 << 18 // few enough that the kit reaches the limits
	rendertest.TestBackend(t, func() driver.Backend { return must(newWithin(texels)) }, rendertest.OnThread(gltest.Do))
}
