// Package memory is an audio backend that mixes into memory, for tests and recordings.
// It has no clock: each frame adds as much sound as the time that the frame was given,
// so a run always gives the same samples.
package memory

import (
	"math"
	"slices"
	"time"

	"github.com/tandem2d/tandem/bridge/audio/driver"
)

// Rate is the frames in a second. Each is a left and a right sample.
const Rate = 48000

// Backend keeps all that it mixes, at 384 kB a second, until that is taken.
type Backend struct {
	mixer   *driver.Mixer
	samples []float32
	elapsed time.Duration
	frames  int // mixed so far
}

// New returns a backend with no samples.
func New() *Backend { return &Backend{mixer: driver.NewMixer(Rate, false)} }

// Take returns the samples mixed since the last call, from -1 to 1, left and right
// in turn. They are valid until the next frame.
func (b *Backend) Take() []float32 {
	taken := b.samples
	b.samples = b.samples[:0]
	return taken
}

// Apply implements [driver.Backend].
func (b *Backend) Apply(batch *driver.Batch) error {
	b.elapsed += batch.Elapsed
	due := int(math.Round(b.elapsed.Seconds()*Rate)) - b.frames
	b.frames += due
	start := len(b.samples)
	b.samples = slices.Grow(b.samples, 2*due)[:start+2*due]
	b.mixer.Apply(batch)
	b.mixer.Mix(b.samples[start:])
	return nil
}

// Close implements [driver.Backend].
func (b *Backend) Close() error {
	b.mixer.Close()
	return nil
}
