package visibility

import (
	"unsafe"

	"github.com/tandem2d/tandem/internal/storage"
)

// table holds every object's entry at its id.
type table struct {
	entries storage.Array[entry]
	end     int // of the last block that was ever used
}

type page = [storage.PageLen]entry

func blocksOf(entries []entry) []block {
	return unsafe.Slice((*block)(entries), len(entries)/blockLen)
}

// size returns about how many entries a scan tests.
func (t *table) size() int { return min(t.end, t.entries.Cap()) }

func (t *table) has(id uint32) bool { return int(id) < t.end && t.at(id) != nil }

func (t *table) at(id uint32) *entry { return t.entries.At(id) }

func (t *table) admit(id uint32) {
	t.entries.Make(id)
	t.end = max(t.end, int(id/blockLen+1)*blockLen)
}

// storePortable writes objects to the table and adds them to written. It stops at
// the first id that the table has no room for, and returns how many it wrote.
func storePortable(t *table, written *idSet, objects []Object) int {
	for i := range objects {
		o := &objects[i]
		if !t.has(o.ID) {
			return i
		}
		written.add(o.ID)
		if e := t.at(o.ID); ordered(o.Bounds) {
			e.minX, e.minY = roundDown(o.Bounds.Min.X), roundDown(o.Bounds.Min.Y)
			e.maxX, e.maxY = roundUp(o.Bounds.Max.X), roundUp(o.Bounds.Max.Y)
			e.layers = o.Layers.orAll()
		} else {
			e.extent = extent{}
		}
	}
	return len(objects)
}
