package visibility

// table holds every object's entry at its id.
type table []block

func (t table) size() int { return len(t) * blockLen }

func (t table) has(id uint32) bool { return int(id/blockLen) < len(t) }

func (t table) at(id uint32) *entry { return &t[id/blockLen][id%blockLen] }

// storePortable writes objects to the table and adds them to written. It stops at
// the first id that the table has no room for, and returns how many it wrote.
func storePortable(t table, written *idSet, objects []Object) int {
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
