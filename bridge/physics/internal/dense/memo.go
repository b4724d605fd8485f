package dense

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// Memo remembers a value for some entities, and forgets them all in constant
// time. It lets a pass climb a deep hierarchy once rather than once for each entity in it.
type Memo[T any] struct {
	entities []ecs.Entity
	values   []T
	at       storage.Array[uint32] // by entity index; stale unless that place is the entity's
}

// Forget empties m.
func (m *Memo[T]) Forget() { m.entities, m.values = m.entities[:0], m.values[:0] }

// Shed gives back the memory of a memo that is empty.
func (m *Memo[T]) Shed() {
	if len(m.entities) == 0 {
		*m = Memo[T]{}
	}
}

// Find returns e's value, or nil. It is valid until the next Remember.
func (m *Memo[T]) Find(e ecs.Entity) *T {
	if at := int(m.at.Get(uint32(e.Index()))); at < len(m.entities) && m.entities[at] == e {
		return &m.values[at]
	}
	return nil
}

// Remember gives a value to an entity that has none.
func (m *Memo[T]) Remember(e ecs.Entity, value T) {
	*m.at.Make(uint32(e.Index())) = uint32(len(m.entities))
	m.entities, m.values = append(m.entities, e), append(m.values, value)
}

// Set gives an entity a value, in place of any that it has.
func (m *Memo[T]) Set(e ecs.Entity, value T) {
	if known := m.Find(e); known != nil {
		*known = value
	} else {
		m.Remember(e, value)
	}
}

// Entities returns those that were given a value, in that order. Find no longer knows
// one whose index a later entity has taken.
func (m *Memo[T]) Entities() []ecs.Entity { return m.entities }

// NewHistory returns the owner of the memo's past. Each state is a whole copy.
func (m *Memo[T]) NewHistory(depth int) history.Owner {
	return history.Owners{history.List(depth, &m.entities), history.List(depth, &m.values), history.AfterRestore(func() {
		for at, e := range m.entities {
			*m.at.Make(uint32(e.Index())) = uint32(at)
		}
	})}
}
