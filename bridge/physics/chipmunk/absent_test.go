//go:build !chipmunk || !cgo

package chipmunk_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
)

func TestABuildWithoutTheEngineSaysHowToGetIt(t *testing.T) {
	backend, err := chipmunk.New()
	if backend != nil || !errors.Is(err, chipmunk.ErrUnavailable) || !strings.Contains(err.Error(), "-tags chipmunk") {
		t.Errorf("New returned %v and %q, want no backend and an error that names the tag", backend, err)
	}
}
