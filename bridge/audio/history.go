package audio

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/sync"
)

// When a Source finishes is part of a run, so its playback goes back with the world: the
// present one is stopped, and another starts as it was. What has been heard cannot go back.
// So the next push hands each voice on to the playback that has taken its entity's place,
// and a repeated frame's one-shots are played only if they were not the first time.

// maxDrift is how many seconds a voice may be from its playback before it starts afresh.
const maxDrift = 0.25

// timelineHistory saves and restores the timeline.
type timelineHistory struct {
	mirror *mirror
	frames history.Ring[frameState]
	shots  []string // the sounds of the one-shots since the newest state
	undone []string // those of the frames that restores have undone since the last push
}

type frameState struct {
	clocks []busClock // by bus
	shots  []string
}

// progress is what a run depends on of a Source's playback.
type progress struct {
	entity    ecs.Entity
	source    Source
	at, since float64
	faulty    string
	restart   bool
}

func (m *mirror) newHistory(depth int) history.Owner {
	t := m.timeline
	if t == nil { // its frame has closed, and the world has another
		return history.Value(depth, new(struct{}))
	}
	t.log, m.history = history.NewLog[progress](depth), &timelineHistory{mirror: m, frames: history.NewRing[frameState](depth)}
	for p := range t.all {
		t.mark(p)
	}
	return m.history
}

func (h *timelineHistory) Save() history.Counts {
	t, state := h.mirror.timeline, h.frames.Push()
	state.clocks, state.shots, h.shots = state.clocks[:0], h.shots, state.shots[:0]
	for _, b := range t.buses {
		state.clocks = append(state.clocks, b.busClock)
	}
	return t.log.Save(func(index uint32, into *progress) {
		if *into = (progress{}); t.byEntity.Get(index) != nil {
			p := t.byEntity.Get(index)
			*into = progress{p.entity, p.source, p.at, p.since, p.faulty, p.restart}
		}
	})
}

func (h *timelineHistory) Restore(back int) history.Counts {
	m, t := h.mirror, h.mirror.timeline
	h.undone, h.shots = append(h.undone, h.shots...), h.shots[:0]
	for i := range back {
		h.undone = append(h.undone, h.frames.At(i).shots...)
	}
	for _, p := range m.over { // one that has finished since may yet do so again
		p.stopped = p.stopped || !p.entity.IsZero()
	}
	for _, index := range t.log.Rewind(back) {
		if p := t.byEntity.Get(index); p != nil {
			m.stop(p)
		}
		if was := t.log.Saved(index); !was.entity.IsZero() {
			p := m.start(was.entity, &was.source)
			t.set(p, &was.source, was.faulty)
			p.at, p.since, p.restart, p.again = was.at, was.since, was.restart, true
			p.schedule()
			m.move(p)
			m.hearing.update(p)
		}
	}
	clocks := h.frames.Pop(back).clocks
	for i, b := range t.buses {
		if b.busClock = (busClock{}); i < len(clocks) {
			b.busClock = clocks[i]
		}
		b.resumed = b.clock
	}
	m.restored = true
	return t.log.Restored()
}

func (h *timelineHistory) Close() { h.mirror.history, h.mirror.timeline.log = nil, nil }

// heardBefore notes a one-shot, and reports whether it repeats one that has been played.
func (h *timelineHistory) heardBefore(sound string, repeated bool) bool {
	if h == nil {
		return false
	}
	h.shots = append(h.shots, sound)
	at := slices.Index(h.undone, sound)
	if at < 0 || !repeated {
		return false
	}
	h.undone = slices.Delete(h.undone, at, at+1)
	return true
}

// catchUp hands the voices on at the first push after a restore, once the edits have been followed.
func (b *bridge) catchUp(frame sync.MirrorState) {
	m := b.mirror
	if m.restored = false; m.history != nil {
		m.history.undone = m.history.undone[:0]
	}
	// The one-shots of frames that were scrubbed through in a pause would all sound when it ends.
	m.pendingShots = slices.DeleteFunc(m.pendingShots, func(shot OneShot) bool { return !b.running(shot.Bus, frame) })
	for i := range b.voices.active {
		v := &b.voices.active[i]
		if successor := m.successor(v.playback); successor != nil {
			v.drift += v.playhead - successor.playhead(successor.bus.resumed)
			if successor.source.Loop && successor.sound.file != nil {
				v.drift = math.Remainder(v.drift, successor.sound.seconds())
			}
			if v.playback.voice = 0; math.Abs(v.drift) <= maxDrift {
				v.playback, successor.voice = successor, i+1
			}
		}
	}
	for _, bus := range b.timeline.buses {
		if bus.resumed < bus.pushed-maxDrift { // time has been turned back, and its one-shots belong to no moment
			for _, p := range slices.Clone(bus.endings) {
				if p.entity.IsZero() {
					m.stop(p)
				}
			}
		}
		bus.pushed = bus.resumed
	}
}

// successor returns the playback that plays on for a Source's, which may be itself or have finished since, or nil.
func (m *mirror) successor(old *playback) *playback {
	if old.entity.IsZero() {
		return nil
	} else if !old.stopped {
		return old
	}
	fits := func(p *playback) bool {
		return p != nil && p.again && p.entity == old.entity && p.sound == old.sound && !p.stopped && p.voice == 0
	}
	if p := m.timeline.find(old.entity); fits(p) {
		return p
	}
	for _, p := range slices.Backward(m.over) {
		if fits(p) {
			return p
		}
	}
	return nil
}
