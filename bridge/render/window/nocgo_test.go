//go:build !cgo && !js

package window

import (
	"errors"
	"strings"
	"testing"
)

func TestOpenWithoutCgoSaysHowToBuild(t *testing.T) {
	_, err := Open(Config{})
	if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "CGO_ENABLED=1") {
		t.Errorf("got %v", err)
	}
}
