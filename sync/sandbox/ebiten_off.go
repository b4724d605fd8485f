//go:build !ebiten

package sandbox

import "github.com/tandem2d/tandem/bridge/render/driver"

// Without the tag nothing of Ebitengine is linked.
func withEbiten(builtIn []backend[driver.Backend]) []backend[driver.Backend] { return builtIn }
