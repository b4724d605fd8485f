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

func (b *Bridge) resetBatch() {
	if b.batch.Len() >= bulkRecords {
		if b.bulkAt == 0 || b.clock-b.bulkAt > bulkMemory {
			b.batch, b.suspects, b.touched = driver.Batch{}, nil, nil
		}
		b.bulkAt = b.clock
	}
	b.batch.Reset()
}

// reserveForBulk makes room for many new records at once, which saves growing, and
// so copying, the mirror dozens of times while a level loads.
func (b *Bridge) reserveForBulk() {
	if len(b.suspects) < bulkRecords {
		return
	}
	var bodies, colliders int
	for _, e := range b.suspects {
		if b.bodies.Of(e) == nil && b.components.bodies.Has(e) {
			bodies++
		}
		if b.colliders.Of(e) == nil && b.components.colliders.Has(e) {
			colliders++
		}
	}
	b.bodies.Reserve(bodies)
	b.colliders.Reserve(colliders)
	b.shapes.Reserve(colliders)
	b.batch.CreateBodies = slices.Grow(b.batch.CreateBodies, bodies)
	b.batch.CreateShapes = slices.Grow(b.batch.CreateShapes, colliders)
}
