//go:build ebiten

package sandbox

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/ebiten"
	"github.com/tandem2d/tandem/bridge/render/window"
)

// withEbiten adds Ebitengine to the built-in renderers: after opengl or, without cgo, in its place.
// That includes a browser, where Ebitengine fills the page with its canvas as soon as it is linked.
func withEbiten(builtIn []backend[driver.Backend]) []backend[driver.Backend] {
	added := backend[driver.Backend]{
		name: "ebiten", summary: "Ebitengine; needs a display, and has no post effects",
		open: func() (driver.Backend, error) { return ebiten.New(), nil }, onHost: true, host: &hostKind{around: ebiten.Main, open: openEbiten},
	}
	if withCgo {
		return append([]backend[driver.Backend]{builtIn[0], added}, builtIn[1:]...)
	}
	builtIn[0] = added
	return builtIn
}

func openEbiten(config window.Config) (Host, error) {
	opened, err := ebiten.Open(ebiten.Config(config))
	return ebitenHost{opened}, err
}

type ebitenHost struct{ *ebiten.Window }

func (h ebitenHost) SetCursorMode(mode window.CursorMode) {
	h.Window.SetCursorMode(ebiten.CursorMode(mode))
}
