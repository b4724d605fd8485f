package audio

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/bridge/audio/driver"
)

// headStart is how much louder a playback must be to take another's voice, so that two do not take turns.
const headStart = 1.25

// voices shares the limited voices among the playbacks that can be heard, and
// writes into a batch how that differs from what the backend has.
type voices struct {
	active []voice // as last sent, by ID
	lastID driver.VoiceID

	bids  []bid
	batch driver.Batch
}

type voice struct {
	driver.Voice
	playback *playback
	renewed  bool // in this push
	// playhead is the playback's at the last push, and drift how far restores have moved that from the voice.
	playhead, drift float64
}

// bid is a playback's claim to a voice.
type bid struct {
	playback    *playback
	pitch       float64
	left, right float32
	rank        float32
}

// begin starts a push. With reset, the backend is to forget its voices.
func (vs *voices) begin(reset bool) {
	b := &vs.batch
	clear(b.Start)
	clear(b.Change)
	*b = driver.Batch{Reset: reset, Stop: b.Stop[:0], Start: b.Start[:0], Change: b.Change[:0], Release: b.Release[:0]}
	vs.bids = vs.bids[:0]
	if reset {
		vs.keep(func(*voice) bool { return false })
	}
}

// offer takes a playback that is within earshot. One that is paused keeps any voice
// that it has, outside the limit, so that a paused game leaves room for its menu.
func (vs *voices) offer(b bid) {
	p := b.playback
	if p.voice > 0 && (vs.active[p.voice-1].Sound != &p.sound.file.Sound || vs.active[p.voice-1].Loop != p.source.Loop) {
		p.voice = 0 // a voice cannot change these
	}
	switch b.rank = max(b.left, b.right); {
	case b.rank == 0:
	case b.pitch > 0:
		if p.voice > 0 {
			b.rank *= headStart
		}
		vs.bids = append(vs.bids, b)
	case p.voice > 0:
		v := &vs.active[p.voice-1]
		vs.renew(v, bid{left: v.Left, right: v.Right})
	}
}

// settle gives voices to the loudest, and stops the rest.
func (vs *voices) settle(limit int) {
	if len(vs.bids) > limit {
		slices.SortFunc(vs.bids, func(a, b bid) int { return cmp.Or(cmp.Compare(b.rank, a.rank), oldestFirst(a.playback, b.playback)) })
		vs.bids = vs.bids[:limit]
	}
	starting := vs.bids[:0]
	for _, b := range vs.bids {
		if at := b.playback.voice; at > 0 {
			vs.renew(&vs.active[at-1], b)
		} else {
			starting = append(starting, b)
		}
	}
	slices.SortFunc(vs.batch.Change, func(a, b driver.Voice) int { return cmp.Compare(a.ID, b.ID) })
	vs.keep(func(v *voice) bool {
		if !v.renewed {
			vs.batch.Stop = append(vs.batch.Stop, v.ID)
		}
		return v.renewed
	})
	slices.SortFunc(starting, func(a, b bid) int { return oldestFirst(a.playback, b.playback) })
	for _, b := range starting {
		vs.start(b)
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

func (vs *voices) renew(v *voice, b bid) {
	if v.renewed = true; v.Pitch != b.pitch || v.Left != b.left || v.Right != b.right {
		v.Pitch, v.Left, v.Right = b.pitch, b.left, b.right
		vs.batch.Change = append(vs.batch.Change, v.Voice)
	}
}

// start begins where the playback was at the last push, since the backend has yet to play
// the time between. So a new one loses nothing of its attack, even if it is already over.
func (vs *voices) start(b bid) {
	p := b.playback
	sound := &p.sound.file.Sound
	offset := p.playhead(p.bus.pushed)*float64(sound.Rate) + 0.5
	if p.source.Loop && offset >= float64(sound.Frames) {
		offset = 0
	} else if offset >= float64(sound.Frames) {
		return
	}
	vs.lastID++
	v := driver.Voice{ID: vs.lastID, Sound: sound, Offset: int64(offset), Loop: p.source.Loop, Pitch: b.pitch, Left: b.left, Right: b.right}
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
