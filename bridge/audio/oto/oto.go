// Package oto is the audio backend for the machine's own speakers, on
// github.com/ebitengine/oto. It needs no cgo.
//
// The device opens in the background at the first sound, and stays open for all later backends of
// the process. If there is none, the first frame to learn of that reports it.
//
// A browser is silent until the first click or key, and while its tab is hidden.
package oto

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/tandem2d/tandem/bridge/audio/driver"
)

const (
	rate       = 48000
	sampleSize = 4
)

// openDevice runs once, because oto allows a process one context.
var openDevice = sync.OnceValues(func() (*oto.Context, error) {
	device, _, err := oto.NewContext(&oto.NewContextOptions{SampleRate: rate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: bufferTime})
	if err == nil {
		pauseWhileHidden(device)
	}
	return device, err
})

// failureReported is set once a backend has returned the device's failure, so that a process says it once.
var failureReported atomic.Bool

// Backend plays on the default device. Several can at once.
type Backend struct {
	mixer  *driver.Mixer
	player *oto.Player // nil until the first voice
}

// New returns a backend. It leaves the device alone until there is something to play.
func New() *Backend { return &Backend{mixer: driver.NewMixer(rate, true)} }

// Apply implements [driver.Backend].
func (b *Backend) Apply(batch *driver.Batch) error {
	if b.player == nil && len(batch.Start) == 0 {
		return nil
	}
	device, err := openDevice()
	if err == nil {
		err = device.Err()
	}
	if err != nil {
		if failureReported.Swap(true) {
			return nil
		}
		return fmt.Errorf("%w: %w", driver.ErrNoDevice, err)
	}
	if b.mixer.Apply(batch); b.player == nil {
		b.player = device.NewPlayer(&reader{mixer: b.mixer})
		b.player.SetBufferSize(int(rate*bufferTime/time.Second) * 2 * sampleSize)
		b.player.Play()
	}
	return nil
}

// Close implements [driver.Backend]. The voices fade out after it has returned.
func (b *Backend) Close() error {
	if player := b.player; player != nil {
		b.player = nil
		b.mixer.Apply(&driver.Batch{Reset: true})
		time.AfterFunc(10*bufferTime, func() {
			player.PauseAndStopReading()
			b.mixer.Close()
		})
	}
	return nil
}

// reader is the mix as the bytes that oto pulls, on its own goroutine.
type reader struct {
	mixer   *driver.Mixer
	samples []float32
}

func (r *reader) Read(out []byte) (int, error) {
	n := len(out) / (2 * sampleSize) * 2
	r.samples = slices.Grow(r.samples[:0], n)[:n]
	r.mixer.Mix(r.samples)
	for i, sample := range r.samples {
		binary.LittleEndian.PutUint32(out[i*sampleSize:], math.Float32bits(sample))
	}
	return n * sampleSize, nil
}
