// Package driver is the contract of an audio backend. It knows no ECS.
//
// The bridge decides what is heard, how loud and from which side. A backend gets that
// as one [Batch] a frame. Most need only hand it to a [Mixer], and play what that mixes.
package driver

import (
	"errors"
	"time"
)

// ErrNoDevice is wrapped by the error of a backend that cannot make a sound. The
// bridge reports it once, and carries on without that backend.
var ErrNoDevice = errors.New("there is no sound device, so the game is silent")

// Backend plays voices. One goroutine calls it.
type Backend interface {
	// Apply is called once a frame, and must not wait for the device. The batch is valid
	// until it returns. After an error the next batch has Reset.
	Apply(*Batch) error
	// Close ends all voices.
	Close() error
}

// Batch is what changed in one frame. It applies in the order of its fields.
type Batch struct {
	// Reset stops every voice.
	Reset bool
	// Stop holds the voices to fade out now.
	Stop []VoiceID
	// Start holds the new voices, and Change those with another Pitch, Left or Right.
	Start, Change []Voice
	// Release holds the voices that have ended by the game's clock. The device's
	// may be a little behind, so each plays on to its own end.
	Release []VoiceID
	// Elapsed is the real time that the frame was given.
	Elapsed time.Duration
}

// VoiceID names a voice from its start to its stop or release. They rise, and are never reused.
type VoiceID uint64

// MaxPitch is the highest pitch of a voice.
const MaxPitch = 16

// Voice is a sound that is being played.
type Voice struct {
	ID    VoiceID
	Sound *Sound
	// Offset is the frame of the sound at which the voice starts.
	Offset int64
	Loop   bool
	// Pitch multiplies the sound's rate. At 0 the voice is silent, and keeps its place.
	Pitch float64
	// Left and Right are the gains of the two channels.
	Left, Right float32
}

// Sound is a file, decoded or to be streamed. It never changes.
type Sound struct {
	// Rate is in frames a second. A frame has a sample for each of 1 or 2 Channels.
	Rate, Channels int
	// Frames is the length, which is 1 or more.
	Frames int64
	// Samples holds all of a short sound, interleaved.
	Samples []float32
	// Stream is nil for a short sound. For a long one it decodes from a frame onwards, and
	// yields whole frames, interleaved, in slices that it then reuses. It ends early if the
	// file fails, which the bridge reports. Any goroutine may call it, and it may be slow.
	Stream func(from int64, loop bool, yield func(samples []float32) bool)
}
