//go:build chipmunk

package docs_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
)

func TestChipmunkColumn(t *testing.T) {
	backend, err := chipmunk.New()
	if err != nil {
		t.Fatal(err)
	}
	checkPhysicsColumn(t, backend)
}
