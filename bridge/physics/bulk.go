package physics

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// A batch of bulkRecords or more is most often a level being loaded, and its memory
// is let go. It is kept if another came within bulkMemory steps, so that a game which
// sends that much all the time does not allocate.
const (
	bulkRecords = 1 << 14
	bulkMemory  = 120
)

func (m *mirror) resetBatch() {
	if m.batch.Len() >= bulkRecords {
		if m.bulkAt == 0 || m.step-m.bulkAt > bulkMemory {
			m.batch, m.dirty, m.bodies.edited = driver.Batch{}, nil, nil
		}
		m.bulkAt = m.step
	}
	m.batch.Reset()
}

// reserveForBulk makes room for many new records at once, which saves growing, and
// so copying, the mirror dozens of times while a level loads.
func (m *mirror) reserveForBulk() {
	if len(m.dirty) < bulkRecords {
		return
	}
	var bodies, colliders int
	for _, e := range m.dirty {
		if m.bodies.Of(e) == nil && m.components.bodies.Has(e) {
			bodies++
		}
		if m.colliders.Of(e) == nil && m.components.colliders.Has(e) {
			colliders++
		}
	}
	m.bodies.Reserve(bodies)
	m.colliders.Reserve(colliders)
	m.colliders.shapes.Reserve(colliders)
	m.batch.CreateBodies = slices.Grow(m.batch.CreateBodies, bodies)
	m.batch.CreateShapes = slices.Grow(m.batch.CreateShapes, colliders)
}
