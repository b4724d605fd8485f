package audio

import "github.com/tandem2d/tandem/ecs"

// Settings is the resource that holds what all sounds share. Get it from [SettingsOf], and edit it at any time.
// A restore takes it back with the world. [Attach] leaves it out of the hash, so peers may have their own volumes.
type Settings struct {
	// Volume multiplies that of every bus, by 0 to 100. It starts at 1.
	Volume float64
	// MaxVoices is how many sounds are heard at once; past that the quietest give way. It starts at 64.
	MaxVoices int
	// Buses holds the groups by name. One that is not there has the defaults.
	Buses map[string]*Bus
}

// Bus is a group of sounds, such as the music.
type Bus struct {
	// Volume multiplies that of its sounds, by 0 to 100. It starts at 1.
	Volume float64
	// Paused has them keep their places in silence.
	Paused bool
	// RealTime has them ignore the frame's pause and time scale, as a menu's must.
	RealTime bool
}

func defaultSettings() Settings { return Settings{Volume: 1, MaxVoices: 64} }

func defaultBus() Bus { return Bus{Volume: 1} }

// settingsSeeded is the resource that tells zero settings from untouched ones.
type settingsSeeded struct{ done bool }

// SettingsOf returns the scope's settings for writing. The pointer stays valid for the life of the world.
func SettingsOf(s ecs.Scope) *Settings {
	settings, seeded := ecs.WriteResource[Settings](s), ecs.WriteResource[settingsSeeded](s)
	if !seeded.done {
		*settings, seeded.done = defaultSettings(), true
	}
	return settings
}

// Bus returns a bus for writing, and adds it if it is new. Sources that name none are on "".
func (s *Settings) Bus(name string) *Bus {
	if s.Buses == nil {
		s.Buses = map[string]*Bus{}
	}
	if s.Buses[name] == nil {
		s.Buses[name] = new(defaultBus())
	}
	return s.Buses[name]
}
