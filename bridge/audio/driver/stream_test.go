package driver

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// The bridge may close the file in the next frame, and a stream that has not begun by then has no samples.
func TestAStreamBeginsInItsFirstMixEvenIfThatIsEmpty(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var closed atomic.Bool
		sound := &Sound{Rate: 1000, Channels: 1, Frames: 1000, Stream: func(_ int64, _ bool, yield func([]float32) bool) {
			if time.Sleep(time.Second); !closed.Load() {
				yield(slices.Repeat([]float32{0.5}, 1000))
			}
		}}
		m, out := NewMixer(1000, false), make([]float32, 20)
		defer m.Close()
		m.Apply(&Batch{Start: []Voice{{ID: 1, Sound: sound, Pitch: 1, Left: 1, Right: 1}}})
		m.Mix(nil)
		closed.Store(true)
		if m.Mix(out); out[19] != 0.5 {
			t.Errorf("it mixed %v, want it to end with 0.5", out)
		}
	})
}
