package physics

import "github.com/tandem2d/tandem/ecs"

// memo remembers a value for some entities, and forgets them all in constant
// time. It lets a pass climb a deep hierarchy once rather than once for each entity in it.
type memo[T any] struct {
	entities []ecs.Entity
	values   []T
	at       []uint32 // by entity index; stale unless that place is the entity's
}

func (m *memo[T]) forget() { m.entities, m.values = m.entities[:0], m.values[:0] }

func (m *memo[T]) find(e ecs.Entity) *T {
	if e.Index() < len(m.at) {
		if at := int(m.at[e.Index()]); at < len(m.entities) && m.entities[at] == e {
			return &m.values[at]
		}
	}
	return nil
}

func (m *memo[T]) remember(e ecs.Entity, value T) {
	if missing := e.Index() + 1 - len(m.at); missing > 0 {
		m.at = append(m.at, make([]uint32, missing)...)
	}
	m.at[e.Index()] = uint32(len(m.entities))
	m.entities, m.values = append(m.entities, e), append(m.values, value)
}
