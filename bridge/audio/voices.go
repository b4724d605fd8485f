package audio

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/bridge/audio/driver"
)

// hysteresis is how much louder a playback must be to take another's voice, so that two do not take turns.
const hysteresis = 1.25

// voices shares the limited voices among the playbacks that can be heard, and
// writes into a batch how that differs from what the backend has.
type voices struct {
	active []voice // as last sent, by ID
	lastID driver.VoiceID

	candidates []candidate
	batch      driver.Batch
}

type voice struct {
	driver.Voice
	playback *playback
	renewed  bool // in this push
	// playhead is the playback's at the last push, and drift how far restores have moved that from the voice.
	playhead, drift float64
}

// candidate is a playback that can be heard, and may get a voice.
type candidate struct {
	playback    *playback
	pitch       float64
	left, right float32
	rank        float32 // the highest get the voices
}

// begin starts a push. With reset, the backend is to forget its voices.
func (vs *voices) begin(reset bool) {
	b := &vs.batch
	clear(b.Start)
	clear(b.Change)
	*b = driver.Batch{Reset: reset, Stop: b.Stop[:0], Start: b.Start[:0], Change: b.Change[:0], Release: b.Release[:0]}
	vs.candidates = vs.candidates[:0]
	if reset {
		vs.keep(func(*voice) bool { return false })
	}
}

// offer takes a playback that is within earshot. One that is paused keeps any voice
// that it has, outside the limit, so that a paused game leaves room for its menu.
func (vs *voices) offer(c candidate) {
	p := c.playback
	if p.voice > 0 && (vs.active[p.voice-1].Sound != &p.sound.file.Sound || vs.active[p.voice-1].Loop != p.source.Loop) {
		p.voice = 0 // a voice cannot change these
	}
	switch c.rank = max(c.left, c.right); {
	case c.rank == 0:
	case c.pitch > 0:
		if p.voice > 0 {
			c.rank *= hysteresis
		}
		vs.candidates = append(vs.candidates, c)
	case p.voice > 0:
		v := &vs.active[p.voice-1]
		vs.renew(v, candidate{left: v.Left, right: v.Right})
	}
}

// assign gives voices to the loudest, and stops the rest.
func (vs *voices) assign(limit int) {
	if len(vs.candidates) > limit {
		slices.SortFunc(vs.candidates, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(b.rank, a.rank), oldestFirst(a.playback, b.playback))
		})
		vs.candidates = vs.candidates[:limit]
	}
	starting := vs.candidates[:0]
	for _, c := range vs.candidates {
		if at := c.playback.voice; at > 0 {
			vs.renew(&vs.active[at-1], c)
		} else {
			starting = append(starting, c)
		}
	}
	slices.SortFunc(vs.batch.Change, func(a, b driver.Voice) int { return cmp.Compare(a.ID, b.ID) })
	vs.keep(func(v *voice) bool {
		if !v.renewed {
			vs.batch.Stop = append(vs.batch.Stop, v.ID)
		}
		return v.renewed
	})
	slices.SortFunc(starting, func(a, b candidate) int { return oldestFirst(a.playback, b.playback) })
	for _, c := range starting {
		vs.start(c)
	}
}

// releaseFinished lets go of the voices of the playbacks that have reached their ends.
func (vs *voices) releaseFinished() {
	vs.keep(func(v *voice) bool {
		if v.playback.finished {
			vs.batch.Release = append(vs.batch.Release, v.ID)
		}
		return !v.playback.finished
	})
}

func (vs *voices) renew(v *voice, c candidate) {
	if v.renewed = true; v.Pitch != c.pitch || v.Left != c.left || v.Right != c.right {
		v.Pitch, v.Left, v.Right = c.pitch, c.left, c.right
		vs.batch.Change = append(vs.batch.Change, v.Voice)
	}
}

// start begins where the playback was at the last push, since the backend has yet to play
// the time between. So a new one loses nothing of its attack, even if it is already over.
func (vs *voices) start(c candidate) {
	p := c.playback
	sound := &p.sound.file.Sound
	offset := p.playhead(p.bus.pushed)*float64(sound.Rate) + 0.5
	if p.source.Loop && offset >= float64(sound.Frames) {
		offset = 0
	} else if offset >= float64(sound.Frames) {
		return
	}
	vs.lastID++
	v := driver.Voice{ID: vs.lastID, Sound: sound, Offset: int64(offset), Loop: p.source.Loop, Pitch: c.pitch, Left: c.left, Right: c.right}
	vs.active, vs.batch.Start = append(vs.active, voice{Voice: v, playback: p}), append(vs.batch.Start, v)
	p.voice = len(vs.active)
}

// keep drops the voices that fail a test.
func (vs *voices) keep(test func(*voice) bool) {
	kept := 0
	for i := range vs.active {
		v := &vs.active[i]
		if v.playback.voice = 0; test(v) {
			v.renewed, v.playback.voice = false, kept+1
			vs.active[kept] = *v
			kept++
		}
	}
	clear(vs.active[kept:])
	vs.active = vs.active[:kept]
}
