package schedule

import (
	"iter"
	"reflect"
	"sync"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// Tracking holds a [Processor]'s callbacks, all optional. They run as part of
// the system, just before its body, and may use its handles.
type Tracking[D any] struct {
	// Generate returns the data for an entity that has begun to match.
	Generate func(ecs.Entity) D
	// Started is told of an entity that has begun to match, and of its new data.
	Started func(ecs.Entity, *D)
	// Valid is asked when a watched component of an entity has changed. If it says
	// no, the data is regenerated: Stopped, Generate and Started run again.
	Valid func(ecs.Entity, *D) bool
	// Stopped is told of an entity that no longer matches, and may be dead by now,
	// and of all that remain when the system is removed.
	Stopped func(ecs.Entity, *D)
	// Watch is the components whose changes lead to Valid. The default is all that
	// the query reads or writes.
	Watch []ecs.Watchable
}

// Processor keeps a D for each entity that matches a query. It is brought up to
// date before each run of its system, at a cost that follows what changed.
// The data and its order are restored with the world, with no callback, and the data is hashed.
type Processor[D any] struct {
	tracking Tracking[D]
	query    *ecs.Query
	changes  *ecs.Changes
	entities []ecs.Entity
	data     []D
	places   []int32 // by entity index: position in entities, plus 1
	notices  []notice
	done     int

	name       string
	log        *history.Log[savedData[D]] // nil unless a history is kept
	unreported *history.Dirty             // nil unless the world is hashed
	marking    sync.Mutex
}

type notice struct {
	entity ecs.Entity
	change ecs.Change
}

// NewProcessor returns a processor for the query, which must have all its terms.
func NewProcessor[D any](s *Setup, q *ecs.Query, tracking Tracking[D]) *Processor[D] {
	p := &Processor[D]{tracking: tracking, query: q, name: s.system.nameFor(reflect.TypeFor[D]())}
	if tracking.Valid == nil {
		p.changes = q.Membership()
	} else {
		p.changes = q.Changes(tracking.Watch...)
	}
	s.system.processors, s.system.kept = append(s.system.processors, p), append(s.system.kept, p)
	s.OnRemoved(func() {
		for len(p.entities) > 0 {
			p.stop(p.entities[len(p.entities)-1])
		}
	})
	return p
}

func (p *Processor[D]) reader() *ecs.Changes { return p.changes }

// Len returns the number of entities that match.
func (p *Processor[D]) Len() int { return len(p.entities) }

// Data returns e's data, or nil if e does not match. It is valid until the system's next run.
func (p *Processor[D]) Data(e ecs.Entity) *D {
	if e.Index() < len(p.places) {
		if at := p.places[e.Index()] - 1; at >= 0 && p.entities[at] == e {
			p.touch(e)
			return &p.data[at]
		}
	}
	return nil
}

// All yields the matching entities with their data.
func (p *Processor[D]) All() iter.Seq2[ecs.Entity, *D] {
	return func(yield func(ecs.Entity, *D) bool) {
		for i, e := range p.entities {
			if p.touch(e); !yield(e, &p.data[i]) {
				return
			}
		}
	}
}

// update drains first and calls back afterwards, so that a callback that panics
// costs only its own notice.
func (p *Processor[D]) update() {
	for change, batch := range p.changes.Drain() {
		for _, e := range batch.Entities() {
			p.notices = append(p.notices, notice{e, change})
		}
	}
	for p.done < len(p.notices) {
		p.done++
		p.handle(p.notices[p.done-1])
	}
	p.notices, p.done = p.notices[:0], 0
}

func (p *Processor[D]) handle(n notice) {
	switch e, data := n.entity, p.Data(n.entity); {
	case n.change == ecs.Removed:
		if data != nil {
			p.stop(e)
		}
	case !p.query.Matches(e): // it has left since the drain, and the next will say what became of it
	case data == nil:
		p.start(e)
	case p.tracking.Valid != nil && !p.tracking.Valid(e, data):
		p.stop(e)
		if p.query.Matches(e) {
			p.start(e)
		}
	}
}

func (p *Processor[D]) start(e ecs.Entity) {
	var data D
	if p.tracking.Generate != nil {
		data = p.tracking.Generate(e)
	}
	p.places = storage.Lengthened(p.places, e.Index()+1)
	p.entities, p.data = append(p.entities, e), append(p.data, data)
	p.places[e.Index()] = int32(len(p.entities))
	p.touch(e)
	if p.tracking.Started != nil {
		p.tracking.Started(e, &p.data[len(p.data)-1])
	}
}

func (p *Processor[D]) stop(e ecs.Entity) {
	at := p.places[e.Index()] - 1
	defer func() {
		var zero D
		last := len(p.entities) - 1
		p.touch(e)
		p.touch(p.entities[last])
		p.places[p.entities[last].Index()] = at + 1
		p.places[e.Index()] = 0
		p.entities[at], p.data[at] = p.entities[last], p.data[last]
		p.data[last] = zero
		p.entities, p.data = p.entities[:last], p.data[:last]
	}()
	if p.tracking.Stopped != nil {
		p.tracking.Stopped(e, &p.data[at])
	}
}
