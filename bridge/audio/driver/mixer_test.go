package driver_test

import (
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tandem2d/tandem/bridge/audio/driver"
)

const rate = 8000

func mix(m *driver.Mixer, frames int) []float32 {
	out := make([]float32, 2*frames)
	m.Mix(out)
	return out
}

func steady(id driver.VoiceID, frames int) driver.Voice {
	sound := &driver.Sound{Rate: rate, Channels: 1, Frames: int64(frames), Samples: slices.Repeat([]float32{0.25}, frames)}
	return driver.Voice{ID: id, Sound: sound, Pitch: 1, Left: 1, Right: 1}
}

func TestALateStreamFadesAndHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, disk := driver.NewMixer(rate, true), make(chan []float32)
		defer m.Close()
		defer close(disk)
		v := steady(1, 100)
		chunk := v.Sound.Samples
		v.Sound.Samples, v.Sound.Stream = nil, func(_ int64, _ bool, yield func([]float32) bool) {
			for samples := range disk {
				yield(samples)
			}
		}
		m.Apply(&driver.Batch{Start: []driver.Voice{v}})
		if slices.Max(mix(m, 100)) != 0 {
			t.Error("there was sound before any was decoded")
		}
		for range 2 {
			disk <- chunk
			synctest.Wait()
			out := append([]float32{0, 0}, mix(m, 200)...)
			for i := 2; i < len(out); i++ {
				if math.Abs(float64(out[i]-out[i-2])) > 0.02 {
					t.Fatalf("sample %d jumps from %v to %v", i, out[i-2], out[i])
				}
			}
			if slices.Max(out) != 0.25 || out[len(out)-1] != 0 {
				t.Errorf("the peak is %v, and the last sample %v", slices.Max(out), out[len(out)-1])
			}
		}
	})
}

func TestADeviceThatStalledPlaysOnlyWhatIsStillOn(t *testing.T) {
	m := driver.NewMixer(rate, true)
	m.Apply(&driver.Batch{Start: []driver.Voice{steady(1, 100)}, Elapsed: time.Second})
	for id := driver.VoiceID(2); id < 100; id += 2 {
		m.Apply(&driver.Batch{Start: []driver.Voice{steady(id, 100), steady(id+1, 100)}})
		m.Apply(&driver.Batch{Stop: []driver.VoiceID{id}, Release: []driver.VoiceID{id + 1}})
	}
	if peak := slices.Max(mix(m, 100)); peak != 0.25 {
		t.Errorf("the peak is %v, want that of one voice", peak)
	}
}

func TestAReleasedVoicePlaysOnButNotForLong(t *testing.T) {
	m := driver.NewMixer(rate, true)
	m.Apply(&driver.Batch{Start: []driver.Voice{steady(1, rate)}, Release: []driver.VoiceID{1}})
	if out := mix(m, rate/2); out[2*rate/5] != 0.25 || out[len(out)-1] != 0 {
		t.Errorf("it is at %v after 0.2 s, and at %v after 0.5 s", out[2*rate/5], out[len(out)-1])
	}
}
