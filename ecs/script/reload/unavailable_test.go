//go:build !cgo || !(linux || darwin || freebsd)

package reload

import (
	"errors"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

func TestWithoutPluginsLoadingSaysSo(t *testing.T) {
	if err := Load(t.Context(), ecs.NewWorld(), "."); !errors.Is(err, ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}
