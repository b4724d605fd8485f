package audio

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// The timeline knows how far every sound has got, heard or not, without visiting it. Each bus
// has a clock, and each playback remembers where it was at one reading of that. Those that will
// end wait in their bus's heap. Nothing here depends on a backend, a listener or a voice.

// slack keeps the rounding in a sum of steps from ending a sound one step late.
const slack = 1e-9

// playback is a Source or a one-shot, from its start to the push after its end.
type playback struct {
	id     uint32
	entity ecs.Entity // zero for a one-shot
	serial uint64     // it orders the playbacks of one entity, and the one-shots
	source Source     // as last synced
	place  geom.Vec2
	sound  *sound // nil if the source names none
	bus    *bus

	at, since float64 // it was at this second of the sound when the bus's clock read since
	end       float64
	queued    int // its index in the bus's heap, plus one

	faulty            string // the field that has been reported
	again             bool   // a restore or a repeated frame started it, so it may have been heard already
	restart           bool   // another is to take its place
	stopped, finished bool   // it is over: cut short, or at its end
	voice             int    // its index among the voices, plus one
}

// speed is how fast it moves through the sound, by its bus's clock.
func (p *playback) speed() float64 {
	if p.source.Paused || p.faulty != "" {
		return 0
	}
	return p.source.Pitch
}

// playhead returns the second of the sound for a reading of the bus's clock.
func (p *playback) playhead(clock float64) float64 {
	at := p.at + max(clock-p.since, 0)*p.speed()
	if p.source.Loop && p.sound != nil && p.sound.file != nil {
		return math.Mod(at, p.sound.seconds())
	}
	return at
}

// bus is a clock, and the playbacks that end by it.
type bus struct {
	Bus  // as last synced
	name string
	busClock
	pushed  float64 // the clock at the last push
	resumed float64 // and where the last restore, with the frames repeated since, has left it
	endings endings
}

// busClock runs from when a sound first names its bus.
type busClock struct {
	clock   float64
	running bool
}

// timeline is the resource that holds the playbacks.
type timeline struct {
	ecs.Wiring
	playbacks storage.Array[playback]
	ids       storage.IDs
	byEntity  storage.Array[*playback]
	buses     []*bus
	busByName map[string]*bus
	started   uint64
	log       *history.Log[progress] // by entity index; nil without a history
}

// Playhead returns how many seconds into its sound e's [Source] was at the last step or frame,
// and false if it was neither playing nor paused then.
func Playhead(w *ecs.World, e ecs.Entity) (seconds float64, ok bool) {
	p := ecs.ReadResource[timeline](w).Peek().find(e)
	if p == nil {
		return 0, false
	}
	return p.playhead(p.bus.clock), true
}

func (t *timeline) find(e ecs.Entity) *playback {
	if p := t.byEntity.Get(uint32(e.Index())); p != nil && p.entity == e {
		return p
	}
	return nil
}

func (t *timeline) busNamed(name string) *bus {
	b := t.busByName[name]
	if b == nil {
		b = &bus{name: name}
		t.busByName[name], t.buses = b, append(t.buses, b)
	}
	b.running = true
	return b
}

func (t *timeline) mark(p *playback) {
	if !p.entity.IsZero() {
		t.log.Mark(uint32(p.entity.Index()))
	}
}

// add returns a playback that has yet to be given its source.
func (t *timeline) add(e ecs.Entity) *playback {
	id := t.ids.Take()
	p := t.playbacks.Make(id)
	t.started++
	if *p = (playback{id: id, entity: e, serial: t.started}); !e.IsZero() {
		*t.byEntity.Make(uint32(e.Index())) = p
	}
	return p
}

// set has a playback go on from where it is, with another source.
func (t *timeline) set(p *playback, s *Source, faulty string) {
	if p.bus == nil || s.Pitch != p.source.Pitch || s.Paused != p.source.Paused || s.Loop != p.source.Loop || s.Bus != p.source.Bus || faulty != p.faulty {
		if p.unschedule(); p.bus != nil {
			p.at = p.playhead(p.bus.clock)
		}
		p.bus = t.busNamed(s.Bus)
		p.since = p.bus.clock
	}
	p.source, p.faulty = *s, faulty
	t.mark(p)
	p.schedule()
}

// schedule works out when a playback will end, if it will.
func (p *playback) schedule() {
	if p.unschedule(); p.sound != nil && !p.source.Loop && p.speed() > 0 {
		p.end = p.since + (p.sound.seconds()-p.at)/p.speed()
		heap.Push(&p.bus.endings, p)
	}
}

func (p *playback) unschedule() {
	if p.queued > 0 {
		heap.Remove(&p.bus.endings, p.queued-1)
	}
}

// due appends the playbacks that have reached their ends, oldest first.
func (t *timeline) due(ended []*playback) []*playback {
	for _, b := range t.buses {
		for len(b.endings) > 0 && b.endings[0].end <= b.clock+slack {
			ended = append(ended, b.endings[0])
			b.endings[0].unschedule()
		}
	}
	slices.SortFunc(ended, oldestFirst)
	return ended
}

// detach parts a playback from its entity, which may then start another.
func (t *timeline) detach(p *playback) {
	if p.unschedule(); t.find(p.entity) == p {
		*t.byEntity.Make(uint32(p.entity.Index())) = nil
		t.mark(p)
	}
}

func (t *timeline) free(p *playback) {
	t.ids.Free(p.id)
	*p = playback{}
}

// all yields every playback.
func (t *timeline) all(yield func(*playback) bool) {
	for id := range uint32(t.ids.End()) {
		if t.ids.Has(id) && !yield(t.playbacks.At(id)) {
			return
		}
	}
}

func (t *timeline) trim() {
	t.playbacks.Trim()
	t.byEntity.Trim()
}

// endings is a heap of playbacks, the first to end on top.
type endings []*playback

func (h endings) Len() int           { return len(h) }
func (h endings) Less(i, j int) bool { return h[i].end < h[j].end }

func (h endings) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].queued, h[j].queued = i+1, j+1
}

func (h *endings) Push(p any) {
	*h = append(*h, p.(*playback))
	p.(*playback).queued = len(*h)
}

func (h *endings) Pop() any {
	last := len(*h) - 1
	(*h)[last].queued, (*h)[last] = 0, nil
	*h = (*h)[:last]
	return nil
}

// oldestFirst is an order that owes nothing to storage or to the mode. An entity has
// several playbacks if some have finished since the last push.
func oldestFirst(a, b *playback) int {
	return cmp.Or(a.entity.Compare(b.entity), cmp.Compare(a.serial, b.serial))
}
