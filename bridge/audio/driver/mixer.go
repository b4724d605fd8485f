package driver

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// linger is how long a released voice may play on.
const linger = 250 * time.Millisecond

// Mixer turns batches into stereo samples. It resamples, ramps every start, stop and change
// of gain, and limits the sum to ±1.
//
// One goroutine may call Apply while another calls Mix or Close. They share only a list of
// commands, so neither waits for the other's work. Each stream is decoded on a goroutine of its own.
type Mixer struct {
	rate     int
	realTime bool

	mutex   sync.Mutex
	pending commands

	taken   commands
	voices  []voice // by ID, so that they are always summed in one order
	streams sync.WaitGroup
	limiter limiter
}

// commands is all that the batches have asked since the last mix. It has one entry
// for a voice, so it stays small however long a device stalls.
type commands struct {
	byID   map[VoiceID]command
	reset  bool
	waited time.Duration
}

type command struct {
	Voice
	start, change, stop, release bool
}

// NewMixer returns a mixer of so many frames a second. One that feeds a device is in real time: it
// fades a stream out while that is late. Any other waits for it, and so always gives the same samples.
func NewMixer(rate int, realTime bool) *Mixer {
	return &Mixer{
		rate: rate, realTime: realTime, limiter: newLimiter(rate),
		pending: commands{byID: map[VoiceID]command{}}, taken: commands{byID: map[VoiceID]command{}},
	}
}

// Apply takes a batch, which is heard from the next Mix on.
func (m *Mixer) Apply(batch *Batch) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	p := &m.pending
	if batch.Reset {
		p.reset = true
		clear(p.byID)
	}
	for _, id := range batch.Stop {
		if p.byID[id].start {
			delete(p.byID, id)
		} else {
			p.byID[id] = command{stop: true}
		}
	}
	for _, v := range batch.Start {
		p.byID[v.ID] = command{Voice: v, start: true}
	}
	for _, v := range batch.Change {
		p.byID[v.ID] = command{Voice: v, start: p.byID[v.ID].start, change: true}
	}
	for _, id := range batch.Release {
		if o := p.byID[id]; o.start && p.waited > linger {
			delete(p.byID, id) // its moment has passed
		} else {
			o.release = true
			p.byID[id] = o
		}
	}
	p.waited += batch.Elapsed
}

// Mix overwrites out with the next frames, each a left and a right sample.
func (m *Mixer) Mix(out []float32) {
	m.takeCommands()
	clear(out)
	kept := m.voices[:0]
	for i := range m.voices {
		if v := &m.voices[i]; v.mix(out) {
			kept = append(kept, *v)
		} else {
			v.stream.close()
		}
	}
	clear(m.voices[len(kept):])
	m.voices = kept
	m.limiter.apply(out)
}

// Close drops the voices, and waits for their streams to end.
func (m *Mixer) Close() {
	for i := range m.voices {
		m.voices[i].stream.close()
	}
	m.voices = nil
	m.streams.Wait()
}

func (m *Mixer) takeCommands() {
	m.mutex.Lock()
	m.pending, m.taken = commands{byID: m.taken.byID}, m.pending
	m.mutex.Unlock()

	if m.taken.reset {
		for i := range m.voices {
			m.voices[i].stop()
		}
	}
	old := len(m.voices)
	for _, o := range m.taken.byID {
		if o.start {
			m.voices = append(m.voices, m.newVoice(o.Voice))
		}
	}
	slices.SortFunc(m.voices[old:], func(a, b voice) int { return cmp.Compare(a.id, b.id) })
	for i := range m.voices {
		v := &m.voices[i]
		o := m.taken.byID[v.id]
		switch {
		case o.stop:
			v.stop()
		case o.change && !o.start:
			v.set(o.Voice, changeRamp)
		}
		if o.release {
			v.release()
		}
	}
	clear(m.taken.byID)
}

// limiter turns the mix down at once when it would clip, and slowly up again.
type limiter struct{ level, decay float32 }

func newLimiter(rate int) limiter {
	const recovery = 0.25 // seconds
	return limiter{level: 1, decay: 1 - 1/(recovery*float32(rate))}
}

func (l *limiter) apply(out []float32) {
	for i := 0; i+1 < len(out); i += 2 {
		left, right := out[i], out[i+1]
		if l.level = max(l.level*l.decay, 1, left, -left, right, -right); l.level > 1 {
			out[i], out[i+1] = left/l.level, right/l.level
		}
	}
}
