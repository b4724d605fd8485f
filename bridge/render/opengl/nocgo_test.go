//go:build !cgo && !js

package opengl

import (
	"strings"
	"testing"
)

func TestNewWithoutCgoSaysWhatToDo(t *testing.T) {
	if _, err := New(); err == nil || !strings.Contains(err.Error(), "CGO_ENABLED=1") {
		t.Errorf("got error %v", err)
	}
}
