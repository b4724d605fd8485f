//go:build chipmunk && cgo

package chipmunk_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/physicstest"
)

func create() driver.Backend {
	backend, err := chipmunk.New()
	if err != nil {
		panic(err)
	}
	return backend
}

func TestConformance(t *testing.T) { physicstest.TestBackend(t, create) }
