package render

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/storage"
	"github.com/tandem2d/tandem/visibility"
)

// viewerMirror keeps a record of each Viewer component, as of the latest picture. They
// draw nothing, so they stay out of the cull: a [Sight] searches for them when it is asked.
type viewerMirror struct {
	*host
	query   *ecs.Query
	viewers ecs.Reader[Viewer]
	worlds  ecs.Reader[transform.World]
	changes *ecs.Changes // nil in full mode

	ids     storage.IDs
	idOf    storage.Array[uint32]       // by entity index, plus one
	records storage.Array[viewerRecord] // by id
	index   visibility.Index            // all that each valid one may cover during the last step
	alpha   float64

	needsSweep bool     // entities may have left while there was no change reader
	byAge      []uint32 // the valid ones; empty until asked for, once they have changed
}

type viewerRecord struct {
	Viewpoint // with the volume at the end of the step
	viewer    Viewer
	from, to  geom.Pose
	local     geom.Affine
	rejected  string // the field at fault
}

func newViewerMirror(h *host) *viewerMirror {
	q := ecs.NewQuery(h.world)
	ecs.WithEnabled[Viewer](q)
	m := &viewerMirror{host: h, query: q, viewers: ecs.Read[Viewer](q), worlds: ecs.Read[transform.World](q.Optional())}
	m.listen(true)
	return m
}

// listen opens or closes the change reader. A new one reports every entity as added.
func (m *viewerMirror) listen(on bool) {
	switch {
	case on && m.changes == nil:
		m.changes, m.needsSweep = m.query.Changes(m.viewers, m.worlds), true
	case !on && m.changes != nil:
		m.changes.Close()
		m.changes = nil
	}
}

// push brings the records up to date, and returns how many rows it looked at.
func (m *viewerMirror) push(alpha float64) (visited int) {
	m.idOf.Trim()
	m.records.Trim()
	m.index.Cull() // which is when an index gives back memory
	if m.alpha = alpha; m.needsSweep || m.changes == nil {
		m.sweep()
	}
	if m.changes == nil {
		for batch := range m.query.Batches() {
			visited += m.mirror(batch)
		}
		return visited
	}
	for change, batch := range m.changes.Drain() {
		if change != ecs.Removed {
			visited += m.mirror(batch)
			continue
		}
		visited += batch.Len()
		for _, e := range batch.Entities() {
			m.remove(e)
		}
	}
	return visited
}

func (m *viewerMirror) sweep() {
	m.needsSweep = false
	for id := range uint32(m.ids.End()) {
		if e := m.records.Get(id).Entity; !e.IsZero() && !m.query.Matches(e) {
			m.remove(e)
		}
	}
}

func (m *viewerMirror) mirror(batch ecs.Batch) (visited int) {
	viewers, worlds, unplaced := m.viewers.Of(batch), m.worlds.Of(batch), transform.Identity()
	for i, e := range batch.Entities() {
		placed := &unplaced
		if worlds != nil {
			placed = &worlds[i]
		}
		m.set(e, viewers[i], placed)
	}
	return batch.Len()
}

// set records a viewer, or leaves it out and says once why.
func (m *viewerMirror) set(e ecs.Entity, v Viewer, placed *transform.World) {
	id, r := m.record(e)
	if r == nil {
		id, m.byAge = m.ids.Take(), m.byAge[:0]
		r = m.records.Make(id)
		r.Entity, *m.idOf.Make(uint32(e.Index())) = e, id+1
	}
	r.from, r.to, r.local = m.drawn.Span(placed)
	component, f := "Viewer", v.flaw()
	if _, _, _, ok := placementOf(&m.drawn, placed); !ok && !f.found() {
		component, f = "Transform", transformFlaw(placed)
	}
	if f.field != r.rejected {
		if r.rejected, m.byAge = f.field, m.byAge[:0]; f.found() {
			m.index.Remove(id)
			m.reportFlaw(e, component, f)
		}
	}
	if r.rejected == "" {
		r.viewer, r.Layers, r.Volume = v, v.Layers, v.volume(r.to.Affine().Mul(r.local))
		m.index.Set(visibility.Object{ID: id, Layers: v.Layers, Bounds: r.sweptBounds()})
	}
}

// record returns e's record, or nil.
func (m *viewerMirror) record(e ecs.Entity) (id uint32, r *viewerRecord) {
	id = m.idOf.Get(uint32(e.Index())) - 1
	if r = m.records.At(id); r == nil || r.Entity != e {
		return 0, nil
	}
	return id, r
}

func (m *viewerMirror) remove(e ecs.Entity) {
	if id, r := m.record(e); r != nil {
		m.index.Remove(id)
		m.ids.Free(id)
		*m.records.Make(id), *m.idOf.Make(uint32(e.Index())), m.byAge = viewerRecord{}, 0, m.byAge[:0]
	}
}

func (r *viewerRecord) sweptBounds() geom.Rect {
	bounds, _ := r.Volume.Bounds()
	if r.from == r.to {
		return bounds
	}
	// However it turns, it stays as near to its body as the farthest of these corners.
	low, high := bounds.Min.Sub(r.to.Position), bounds.Max.Sub(r.to.Position)
	path := geom.Rect{Min: r.from.Position, Max: r.from.Position}.Union(geom.Rect{Min: r.to.Position, Max: r.to.Position})
	return path.Grow(math.Hypot(max(-low.X, high.X), max(-low.Y, high.Y)))
}

// at returns a valid viewer as it is drawn.
func (m *viewerMirror) at(id uint32) Viewpoint {
	r := m.records.At(id)
	if r.from == r.to {
		return r.Viewpoint
	}
	return Viewpoint{r.Entity, r.viewer.volume(r.from.Lerp(r.to, m.alpha).Affine().Mul(r.local)), r.Layers}
}

// find returns e's viewer, if it has a valid one.
func (m *viewerMirror) find(e ecs.Entity) (Viewpoint, bool) {
	if id, r := m.record(e); r != nil && r.rejected == "" {
		return m.at(id), true
	}
	return Viewpoint{}, false
}

// oldestFirst returns the ids of the valid ones.
func (m *viewerMirror) oldestFirst() []uint32 {
	if len(m.byAge) == 0 {
		for id := range uint32(m.ids.End()) {
			if r := m.records.At(id); r != nil && !r.Entity.IsZero() && r.rejected == "" {
				m.byAge = append(m.byAge, id)
			}
		}
		slices.SortFunc(m.byAge, m.compare)
		storage.Shed(&m.byAge)
	}
	return m.byAge
}

// rank returns a valid one's place in oldestFirst.
func (m *viewerMirror) rank(id uint32) int {
	rank, _ := slices.BinarySearchFunc(m.oldestFirst(), id, m.compare)
	return rank
}

func (m *viewerMirror) compare(a, b uint32) int {
	return m.records.At(a).Entity.Compare(m.records.At(b).Entity)
}
