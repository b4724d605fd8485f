//go:build !cgo && !js

package opengl

import (
	"errors"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// Backend is a [driver.Backend] that draws with OpenGL. This build cannot make one.
type Backend struct{ absent }

type absent = driver.Backend

// Restore has nothing to restore.
func (*Backend) Restore() (emptied bool, err error) { return false, nil }

// New fails, because OpenGL needs cgo.
func New() (*Backend, error) {
	return nil, errors.New("opengl: this program was built without cgo; " +
		"build it with CGO_ENABLED=1 and a C compiler, or use the soft renderer")
}
