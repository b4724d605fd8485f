package physics

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	defaultHz    = 60
	minHz, maxHz = 1, 10_000
)

// Settings is the resource that holds what all bodies share. Get it from
// [SettingsOf], and edit it at any time.
type Settings struct {
	Gravity geom.Vec2
	// Hz is the number of fixed steps in a second, from 1 to 10,000. Zero means 60.
	Hz float64
	// NeverSleep keeps every body awake.
	NeverSleep bool
}

// DefaultSettings returns a gravity of (0, -10) and 60 steps a second.
func DefaultSettings() Settings { return Settings{Gravity: geom.V(0, -10), Hz: defaultHz} }

// settingsSeeded is the resource that tells zero settings from untouched ones.
type settingsSeeded struct{ done bool }

// SettingsOf returns the scope's settings for writing. They start as
// [DefaultSettings], and the pointer stays valid for the life of the world.
func SettingsOf(s ecs.Scope) *Settings {
	settings, seeded := ecs.WriteResource[Settings](s), ecs.WriteResource[settingsSeeded](s)
	if !seeded.done && *settings == (Settings{}) {
		*settings = DefaultSettings()
	}
	seeded.done = true
	return settings
}

// Step returns the length of a fixed step in seconds. If Hz is out of range, which
// the bridge reports, it is 1/60.
func (s Settings) Step() float64 {
	if s.hasValidHz() {
		return 1 / s.Hz
	}
	return 1.0 / defaultHz
}

func (s Settings) hasValidHz() bool { return s.Hz >= minHz && s.Hz <= maxHz }
