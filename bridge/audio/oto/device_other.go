//go:build !js

package oto

import (
	"time"

	"github.com/ebitengine/oto/v3"
)

// bufferTime is that of the device's buffer, and of the player's before it.
const bufferTime = 30 * time.Millisecond

func pauseWhileHidden(*oto.Context) {}
