//go:build !cgo && !ebiten && !js

package sandbox

import "github.com/tandem2d/tandem/bridge/audio/driver"

// With no window there is nobody to listen, and oto would keep the program from being linked statically.
func openSpeakers() (driver.Backend, error) { return nil, nil }
