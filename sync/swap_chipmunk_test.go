//go:build chipmunk && cgo

package sync_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
)

func chipmunkFor(t *testing.T) engine {
	return func() physicsdriver.Backend {
		backend, err := chipmunk.New()
		if err != nil {
			t.Fatal(err)
		}
		return backend
	}
}

func TestPyramidStandsThroughSwapsOfEngine(t *testing.T) {
	swapUnderPyramid(t, newBox2D, chipmunkFor(t))
}

func TestScenesRunOnBothEngines(t *testing.T) { swapUnderScenes(t, newBox2D, chipmunkFor(t)) }
