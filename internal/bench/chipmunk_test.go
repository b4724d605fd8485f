//go:build chipmunk && cgo

package bench

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/internal/scenes"
)

func newChipmunk(b *testing.B) driver.Backend {
	backend, err := chipmunk.New()
	must(b, err)
	return backend
}

func BenchmarkPyramidBridgeAgainstChipmunk(b *testing.B) { bridgeAgainstSolver(b, newChipmunk(b)) }

func BenchmarkSleepersOnChipmunkAgainstPlainLoop(b *testing.B) {
	g, plain := againstPlainLoop(b, setup{scene: scenes.Sleepers(), n: 10_000, moving: 10, physics: newChipmunk(b)}, nil)
	compare(b, meanOf(300, g.tick), meanOf(10, plain))
}
