package audio

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// mirror keeps the timeline, and the index of what can be heard where, in step with the
// sources and one-shots. It listens to sources and transforms apart, as a step needs only the first.
type mirror struct {
	world    *ecs.World
	time     ecs.Resource[schedule.Time]
	timeline *timeline
	hearing  *hearing
	cache    *cache
	history  *timelineHistory // nil without a history

	query        *ecs.Query
	sources      ecs.Reader[Source]
	worlds       ecs.Reader[transform.World]
	edits, moves *ecs.Changes
	shots        *ecs.Inbox[OneShot]
	shotFaults   map[[2]string]bool // by sound and field

	// Since the last push.
	over                        []*playback // stopped or finished, and freed when the push ends
	pendingShots                []OneShot
	startedPositional, restored bool

	ended []*playback // scratch
}

func newMirror(w *ecs.World, t *timeline, h *hearing, c *cache) *mirror {
	q := ecs.NewQuery(w)
	ecs.WithEnabled[Source](q)
	m := &mirror{
		world: w, time: ecs.ReadResource[schedule.Time](w), timeline: t, hearing: h, cache: c, query: q, sources: ecs.Read[Source](q), worlds: ecs.Read[transform.World](q.Optional()),
		shots: ecs.NewInbox[OneShot](w), shotFaults: map[[2]string]bool{},
	}
	m.edits, m.moves = q.Changes(m.sources), q.Changes(m.worlds)
	ecs.Internals(plumbing.Key{}, w).Rewinds(m.edits)
	ecs.Internals(plumbing.Key{}, w).OnHistory(m.newHistory)
	return m
}

func (m *mirror) close() {
	m.edits.Close()
	m.moves.Close()
	m.shots.Close()
	*m = mirror{}
}

// followEdits returns how many rows it looked at.
func (m *mirror) followEdits(full bool) (visited int) {
	if full {
		for p := range m.timeline.all {
			if m.timeline.find(p.entity) == p && !m.query.Matches(p.entity) {
				m.stop(p)
			}
		}
	}
	return m.follow(m.edits, full, func(change ecs.Change, batch ecs.Batch) {
		for i, e := range batch.Entities() {
			if change != ecs.Removed {
				m.sync(e, &m.sources.Of(batch)[i])
			} else if p := m.timeline.find(e); p != nil {
				m.stop(p)
			}
		}
	})
}

// followMoves comes after followEdits, when transforms are final.
func (m *mirror) followMoves(full bool) (visited int) {
	return m.follow(m.moves, full, func(_ ecs.Change, batch ecs.Batch) {
		for _, e := range batch.Entities() {
			if p := m.timeline.find(e); p != nil {
				m.move(p)
			}
		}
	})
}

// follow visits the marked rows, or in full mode all.
func (m *mirror) follow(marks *ecs.Changes, full bool, visit func(ecs.Change, ecs.Batch)) (visited int) {
	for change, batch := range marks.Drain() {
		if !full {
			visited += batch.Len()
			visit(change, batch)
		}
	}
	if full {
		for batch := range m.query.Batches() {
			visited += batch.Len()
			visit(ecs.Changed, batch)
		}
	}
	return visited
}

// sync brings an entity's playback up to date with its Source, which may start or replace it.
func (m *mirror) sync(e ecs.Entity, s *Source) {
	p, bad := m.timeline.find(e), s.fault()
	if p != nil && bad.field == p.faulty && (bad.field != "" || p.source == *s && !p.restart) {
		return
	}
	if bad.field != "" {
		m.report(e, "Source", bad.field, bad.value, bad.want())
		if s = new(Once("")); p != nil { // it keeps its place until it is corrected
			s = &p.source
		}
	}
	if p != nil && (s.Sound != p.source.Sound || s.Offset != p.source.Offset || p.restart) {
		m.stop(p)
		p = nil
	}
	if p == nil {
		p = m.start(e, s)
	}
	m.timeline.set(p, s, bad.field)
	m.move(p)
	m.hearing.update(p)
}

func (m *mirror) move(p *playback) {
	placed, _ := m.worlds.Get(p.entity)
	if !p.source.Positional || placed.Origin == p.place {
		return
	}
	if !placed.Origin.Finite() && p.place.Finite() {
		m.report(p.entity, "World", "Origin", placed.Origin, "be finite for the Source to be heard")
	}
	p.place = placed.Origin
	m.hearing.update(p)
}

func (m *mirror) report(e ecs.Entity, component, field string, value any, want string) {
	m.world.Report(&ecs.FieldError{Entity: e, Name: m.world.Name(e), Component: component, Field: field, Value: value, Want: want})
}

func (m *mirror) start(e ecs.Entity, s *Source) *playback {
	p := m.timeline.add(e)
	p.again = m.time.Peek().Repeated
	if p.at = s.Offset; s.Sound != "" {
		p.sound = m.cache.acquire(s.Sound)
		m.startedPositional = m.startedPositional || s.Positional
	}
	return p
}

func (m *mirror) stop(p *playback) {
	m.timeline.detach(p)
	p.stopped, m.over = true, append(m.over, p)
}

// finishDue ends the playbacks whose time has come. They can still be heard until the push is over.
func (m *mirror) finishDue() {
	m.ended = m.timeline.due(m.ended[:0])
	for _, p := range m.ended {
		m.timeline.detach(p)
		p.finished, m.over = true, append(m.over, p)
		if !p.entity.IsZero() {
			ecs.Component[Source](m.world).SetEnabled(p.entity, false)
			ecs.SenderOf[Finished](m.world).SendTo(p.entity, Finished{p.source.Sound})
		}
	}
}

// endPush frees the playbacks that are over, which by now have no voices.
func (m *mirror) endPush() {
	for _, p := range m.over {
		m.hearing.index.Remove(p.id)
		if p.sound != nil {
			m.cache.release(p.sound)
		}
		m.timeline.free(p)
	}
	if m.startedPositional {
		m.hearing.warnIfDeaf()
	}
	m.over, m.startedPositional = m.over[:0], false
}
