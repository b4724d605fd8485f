//go:build !cgo && !js

package window

import (
	"errors"

	"github.com/tandem2d/tandem/ecs/input"
)

func openSurface(Config, *input.State, func()) (surface, error) {
	return nil, errors.New("this program was built without cgo; " +
		"build it for a desktop system with a C compiler and CGO_ENABLED=1, or draw off screen; bridge/render/ebiten, or -tags ebiten in a sandbox, has a window that needs no cgo")
}
