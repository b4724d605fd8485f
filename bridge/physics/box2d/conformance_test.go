package box2d_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/physicstest"
)

func create() driver.Backend { return box2d.New() }

func TestConformance(t *testing.T) { physicstest.TestBackend(t, create) }
