//go:build cgo || ebiten || js

package sandbox

import (
	"github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/bridge/audio/oto"
)

func openSpeakers() (driver.Backend, error) { return oto.New(), nil }
