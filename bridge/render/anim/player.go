package anim

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// playing comes with an Animator, and is enabled while a step would change that. It
// is a cache: all that a run depends on is in the Animator.
type playing struct {
	ecs.Wiring
	sheet, clip string
	version     int    // of the library
	track       *track // of those, or nil
	fault       string // the field that was last reported
}

// player is the resource that the two systems share. No run depends on what it holds.
type player struct {
	ecs.Wiring
	world     *ecs.World
	library   *library
	version   int // of the library, when all animators were last bound
	all       *ecs.Query
	edits     *ecs.Changes
	animators ecs.Writer[Animator]
	sprites   ecs.Writer[render.Sprite]
	playing   ecs.Store[playing]
	outbox    outbox
}

// Both systems are serial, since a sheet may have to be read.
func advancing(s *schedule.Setup) schedule.Run {
	p, moving := playerOf(s.World()), animated(s)
	ecs.WithEnabled[playing](moving)
	return func(c *schedule.Context) {
		p.edits.Mute(func() {
			p.catchUp()
			p.advance(moving, c.Time.Delta)
		})
	}
}

func showing(s *schedule.Setup) schedule.Run {
	p := playerOf(s.World())
	return func(*schedule.Context) { p.edits.Mute(p.catchUp) }
}

func animated(s ecs.Scope) *ecs.Query {
	q := ecs.NewQuery(s)
	ecs.WithEnabled[Animator](q)
	ecs.With[render.Sprite](q)
	return q
}

func playerOf(w *ecs.World) *player {
	p := ecs.WriteResource[player](w)
	if p.world != nil {
		return p
	}
	*p = player{
		world: w, library: ecs.WriteResource[library](w), all: animated(w),
		animators: ecs.Write[Animator](w), sprites: ecs.Write[render.Sprite](w), playing: ecs.Component[playing](w), outbox: newOutbox(w),
	}
	p.edits = p.all.Changes(p.animators, p.sprites)
	ecs.Internals(plumbing.Key{}, w).Rewinds(p.edits)
	return p
}

// catchUp follows what the game has edited. It writes no Animator, since it runs at the frame rate.
func (p *player) catchUp() {
	if p.version != p.library.version {
		p.version = p.library.version
		for batch := range p.all.Batches() {
			for i := range batch.Len() {
				p.bind(batch, i)
			}
		}
	}
	for change, batch := range p.edits.Drain() {
		for i := 0; change != ecs.Removed && i < batch.Len(); i++ {
			p.bind(batch, i)
		}
	}
}

// bind finds an animator's track, shows its frame, and decides whether steps visit it.
func (p *player) bind(batch ecs.Batch, i int) {
	e, a, cache, moves := batch.Entities()[i], p.animators.Reader.Of(batch)[i], p.playing.At(batch, i), false
	field, value, want := p.resolve(e, &a, cache)
	if field != "" && field != cache.fault {
		p.world.Report(&ecs.FieldError{Entity: e, Name: p.world.Name(e), Component: "Animator", Field: field, Value: value, Want: want})
	}
	if cache.fault = field; field == "" && cache.track != nil {
		a = cache.track.placed(a)
		p.show(batch, i, cache.track, a.Frame)
		moves = cache.track.moves(&a)
	}
	p.playing.SetEnabled(e, moves)
}

// resolve brings the cache up to date, and says what is wrong with the animator, if anything.
func (p *player) resolve(e ecs.Entity, a *Animator, cache *playing) (field string, value any, want string) {
	if a.Sheet != cache.sheet || a.Clip != cache.clip {
		*cache = playing{sheet: a.Sheet, clip: a.Clip}
	}
	if (cache.track == nil || cache.version != p.version) && a.Sheet != "" {
		cache.version = p.version
		tracks, err := p.library.find(p.world, a.Sheet)
		if err != nil {
			p.world.Report(fmt.Errorf("%s: Animator: %w", p.world.Describe(e), err))
		}
		if cache.track = tracks[a.Clip]; cache.track == nil && tracks != nil && a.Clip != "" {
			return "Clip", fmt.Sprintf("%q", a.Clip), fmt.Sprintf("be one of %q, the clips of %q", sortedKeys(tracks), a.Sheet)
		}
	}
	switch {
	case a.Sheet == "" && a.Clip != "":
		return "Sheet", `""`, "be the path of Aseprite's JSON export, or a name given to anim.Define"
	case !(math.Abs(a.Speed) <= maxSpeed):
		return "Speed", a.Speed, fmt.Sprintf("be within ±%d", maxSpeed)
	case a.Frame < 0:
		return "Frame", a.Frame, "be 0 or more"
	case !(a.Time >= 0 && a.Time <= math.MaxFloat64):
		return "Time", a.Time, "be finite, and 0 or more"
	}
	return "", nil, ""
}

func (p *player) advance(moving *ecs.Query, seconds float64) {
	for batch := range moving.Batches() {
		animators, caches := p.animators.Of(batch), p.playing.Reader.Of(batch)
		for i, e := range batch.Entities() {
			a, t := &animators[i], caches[i].track
			p.outbox.to = e
			if t.advance(a, seconds, &p.outbox) {
				p.show(batch, i, t, a.Frame)
			}
			if !t.moves(a) {
				p.playing.SetEnabled(e, false)
			}
		}
	}
	p.outbox.send()
}

// show marks a sprite only if it shows something else.
func (p *player) show(batch ecs.Batch, i int, t *track, frame int) {
	region := t.frames[frame].Region
	if now := &p.sprites.Reader.Of(batch)[i]; now.Region != region || now.Texture != t.texture {
		sprite := p.sprites.At(batch, i)
		sprite.Texture, sprite.Region = t.texture, region
	}
}
