//go:build chipmunk && cgo

package bench

import (
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

func newChipmunk(b *testing.B) driver.Backend {
	backend, err := chipmunk.New()
	must(b, err)
	return backend
}

func BenchmarkPyramidBridgeAgainstChipmunk(b *testing.B) { bridgeAgainstSolver(b, newChipmunk(b)) }

func BenchmarkPyramidStepAgainstChipmunk(b *testing.B) {
	box2D, other := awakePyramid(nil).start(b), awakePyramid(newChipmunk(b)).start(b)
	compare(b, func() time.Duration { return stepTime(box2D.measure(50)) }, func() time.Duration { return stepTime(other.measure(50)) })
}

func BenchmarkLevelAgainstLessOnChipmunk(b *testing.B) {
	levelAgainstLess(b, func() driver.Backend { return newChipmunk(b) })
}
