package audio

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/ecs"
)

const maxVolume = 100

// Source is the component that plays a sound, for as long as it is enabled on an active entity.
// Start from [Once] or [Loop]: in a bare literal the volume and pitch are 0.
//
// Edits take effect as it plays. One that does not loop disables itself at its end and
// sends [Finished]; enabling it, as [Restart] does, plays it again.
type Source struct {
	// Sound is the path of a file. Changing it while it plays starts the new one.
	Sound string `scene:",path"`
	// Bus names its group in the [Settings].
	Bus string
	// Volume multiplies the samples, by 0 to 100.
	Volume float64
	// Pitch is its speed, from 0 to 16. At 2 it is an octave higher and half as long.
	Pitch float64
	Loop  bool
	// Paused has it keep its place in silence.
	Paused bool
	// Offset is the second of the sound at which it starts. Changing it jumps there.
	Offset float64
	// Positional has it heard from where its entity is: at full volume within Near of
	// a [Listener], and not at all beyond Range.
	Positional  bool
	Near, Range float64
}

// Once returns a source that plays a file to its end, and is heard everywhere alike.
func Once(sound string) Source { return Source{Sound: sound, Volume: 1, Pitch: 1, Range: 20} }

// Loop is [Once] for a source that repeats.
func Loop(sound string) Source {
	s := Once(sound)
	s.Loop = true
	return s
}

// On returns s on a bus.
func (s Source) On(bus string) Source {
	s.Bus = bus
	return s
}

// Within returns s as a positional source with the given Range.
func (s Source) Within(distance float64) Source {
	s.Positional, s.Range = true, distance
	return s
}

// WithVolume returns s with the given volume.
func (s Source) WithVolume(volume float64) Source {
	s.Volume = volume
	return s
}

// WithPitch returns s with the given pitch.
func (s Source) WithPitch(pitch float64) Source {
	s.Pitch = pitch
	return s
}

// Declare implements [ecs.Declarer].
func (Source) Declare(t *ecs.Type) { t.SetDefault(Once("")) }

// fault is a field that cannot be used, or none if it is zero.
type fault struct {
	field string
	value float64
	most  float64
}

func (s *Source) fault() fault {
	for _, f := range [...]fault{
		{"Volume", s.Volume, maxVolume}, {"Pitch", s.Pitch, driver.MaxPitch},
		{"Offset", s.Offset, math.MaxFloat32}, {"Near", s.Near, math.MaxFloat32}, {"Range", s.Range, math.MaxFloat32},
	} {
		if !(f.value >= 0 && f.value <= f.most) {
			return f
		}
	}
	return fault{}
}

func (f fault) want() string {
	if f.most == math.MaxFloat32 {
		return "be finite, and 0 or more"
	}
	return fmt.Sprintf("be from 0 to %v", f.most)
}

// Restart has e's [Source] play from its Offset again, whether it is playing or has finished.
func Restart(w *ecs.World, e ecs.Entity) {
	t := ecs.WriteResource[timeline](w)
	if p := t.find(e); p != nil {
		p.restart = true
		t.mark(p)
	}
	if sources := ecs.Component[Source](w); sources.Edit(e) != nil { // the mark brings the mirror to it
		sources.SetEnabled(e, true)
	}
}

// Finished is the event that an entity gets when its [Source] has played to the end, heard or
// not. It comes with the events of that step or, on a [Bus] in real time, of that frame.
type Finished struct{ Sound string }

// Listener is the component that hears positional sources. Its entity's x axis points to
// its right ear, so put it on something that does not roll, such as the camera. Of several,
// the nearest to a source sets its volume.
type Listener struct{}
