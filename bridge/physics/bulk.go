package physics

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/internal/storage"
)

// A batch of bulkRecords or more is most often a level being loaded, and its memory
// is let go. It is kept if another came within bulkMemory steps, so that a game which
// sends that much all the time does not allocate.
const (
	bulkRecords = 1 << 14
	bulkMemory  = storage.Patience
)

func (m *mirror) resetBatch() {
	if m.batch.Len() >= bulkRecords {
		if m.bulkAt == 0 {
			m.releaseBatch()
		}
		m.bulkAt = m.step
	} else if m.bulkAt != 0 && m.step > m.bulkAt+bulkMemory {
		m.releaseBatch()
		m.bulkAt = 0
	}
	m.batch.Reset()
}

func (m *mirror) releaseBatch() {
	m.batch = driver.Batch{}
	storage.Shed(&m.dirty)
	storage.Shed(&m.steered)
	storage.Shed(&m.bodies.edited)
	storage.Shed(&m.joints.dirty)
}

// reserveForBulk makes room for many new records at once, which saves growing, and
// so copying, the batch dozens of times while a level loads.
func (m *mirror) reserveForBulk() {
	if len(m.dirty) < bulkRecords {
		return
	}
	var bodies, colliders int
	for _, e := range m.dirty {
		if m.bodies.PeekOf(e) == nil && m.components.bodies.Has(e) {
			bodies++
		}
		if m.colliders.PeekOf(e) == nil && m.components.colliders.Has(e) {
			colliders++
		}
	}
	m.batch.CreateBodies = slices.Grow(m.batch.CreateBodies, bodies)
	m.batch.CreateShapes = slices.Grow(m.batch.CreateShapes, colliders)
}

// trim gives back what a level that is long gone has left. It runs after an Apply, when the batch is empty.
func (b *pipeline) trim() {
	if b.mirror.trim() {
		b.queries.overlay.releaseScratch()
		b.writeBack.releaseScratch()
	}
}

// trim reports whether a large population has just been found gone for good.
func (m *mirror) trim() (ebbed bool) {
	bodies, colliders, joints := m.bodies.Trim(), m.colliders.Trim(), m.joints.Trim()
	m.colliders.shapes.Trim()
	m.colliders.contacts.Trim()
	m.joints.byEntity.Trim()
	m.terrains.records.Trim()
	m.terrains.patches.Trim()
	m.streamer.pinners.Trim()
	if ebbed = bodies || colliders || joints; ebbed {
		m.releaseBatch()
		m.streamer.releaseScratch()
		m.joints.poses = nil
		m.hierarchy.releaseScratch()
	}
	return ebbed
}
