package physics

import (
	"cmp"
	"image"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/bridge/physics/internal/merge"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
)

// For the solver a terrain is divided into square patches, and a part belongs to the patch that has
// its middle. Only a patch that a dynamic body pins, or lately did, exists and has shapes. Which
// those are follows from the pushes and steps alone, never from a query or the sync mode.

const (
	spacingsPerPatch = 4
	// So many idle patches are kept, or as many as are pinned, so that going to and fro makes no shapes.
	idlePatches = 256
)

type patchMirror struct {
	*shared
	dense.Pool[patchID, patch]
	colliders *colliderMirror
	idle      patchQueue
	dirty     []patchID

	// Scratch.
	parts   partReader
	merger  merge.Merger
	outline []merge.Shape
	old     []driver.ShapeID
}

type patchID uint32

// patchGrid finds the patches of one terrain. It is never another's, as the record may be, so
// a pin that has outlived its terrain finds none.
type patchGrid struct {
	terrain *terrainRecord
	byKey   map[image.Point]patchID
}

type patch struct {
	grid   *patchGrid // nil once it is unloaded
	key    image.Point
	bounds geom.Rect // holds its square and its parts
	shapes []patchShape
	pins   int

	dirty       bool
	dirtyRegion geom.Rect // the shapes of the parts that meet it must be made again

	next, prev patchID // in the idle queue
}

type patchShape struct {
	id         driver.ShapeID
	partBounds geom.Rect
}

// tolerance is at least that of the merge, in the terrain's own space.
func (t *terrainRecord) tolerance() float64 { return 4 * merge.Tolerance / leastScale(t.toBody) }

// patchesAt returns the patches whose parts may meet a region of the terrain's space.
func (t *terrainRecord) patchesAt(region geom.Rect) image.Rectangle {
	region = region.Grow(t.reach)
	return image.Rectangle{t.patchAt(region.Min), t.patchAt(region.Max).Add(image.Pt(1, 1))}
}

func (t *terrainRecord) patchAt(point geom.Vec2) image.Point {
	floor := func(x float64) int { return int(math.Floor(min(max(x/t.side, -1<<29), 1<<29))) }
	return image.Pt(floor(point.X), floor(point.Y))
}

// squareOf returns a patch's square, and a little more for rounding.
func (t *terrainRecord) squareOf(key image.Point) geom.Rect {
	corner := geom.V(float64(key.X), float64(key.Y)).Mul(t.side)
	return geom.Rect{Min: corner, Max: corner.Add(geom.V(t.side, t.side))}.Grow(t.tolerance())
}

func (m *patchMirror) newHistory(depth int) history.Owner {
	records := dense.Records[patchID, patch]{
		Copy: func(to, from *patch) { *to, to.shapes = *from, append(to.shapes[:0], from.shapes...) },
		Restoring: func(id patchID, now, then *patch) {
			if now.grid != nil && now.grid.byKey[now.key] == id { // or else another is back in its place
				delete(now.grid.byKey, now.key)
			}
			if then.grid != nil {
				then.grid.byKey[then.key] = id
			}
		},
	}
	return history.Owners{m.NewHistory(depth, records), history.Value(depth, &m.idle), history.List(depth, &m.dirty)}
}

// appendOutline appends the shapes of all a terrain's patches.
func (m *patchMirror) appendOutline(ids []driver.ShapeID, t *terrainRecord) []driver.ShapeID {
	for _, id := range m.sorted(t) {
		for _, shape := range m.Peek(id).shapes {
			ids = append(ids, shape.id)
		}
	}
	return ids
}

func (m *patchMirror) sorted(t *terrainRecord) []patchID {
	return slices.SortedFunc(maps.Values(t.grid.byKey), m.compare)
}

func (m *patchMirror) compare(x, y patchID) int {
	a, b := m.Peek(x), m.Peek(y)
	return cmp.Or(olderTerrain(a.grid.terrain, b.grid.terrain), cmp.Compare(a.key.Y, b.key.Y), cmp.Compare(a.key.X, b.key.X))
}

func (m *patchMirror) markDirty(id patchID, region geom.Rect) {
	p := m.At(id)
	if !p.dirty {
		p.dirty, p.dirtyRegion, m.dirty = true, region, append(m.dirty, id)
	}
	p.dirtyRegion = p.dirtyRegion.Union(region)
}

func (m *patchMirror) invalidate(t *terrainRecord) {
	for _, id := range t.grid.byKey {
		m.markDirty(id, m.Peek(id).bounds)
	}
}

// invalidateRegion marks the patches whose outlines may differ after an edit within a region.
func (m *patchMirror) invalidateRegion(t *terrainRecord, region geom.Rect) {
	region = region.Grow(t.tolerance())
	mark := func(id patchID) {
		if id != 0 && m.Peek(id).bounds.Overlaps(region) {
			m.markDirty(id, region)
		}
	}
	if area := t.patchesAt(region); float64(area.Dx())*float64(area.Dy()) < float64(len(t.grid.byKey)) {
		for key := range pointsOf(area, image.Rectangle{}) {
			mark(t.grid.byKey[key])
		}
		return
	}
	for _, id := range t.grid.byKey {
		mark(id)
	}
}

// pin keeps the patches of an area in the backend until unpin. Both leave out another area.
func (m *patchMirror) pin(grid *patchGrid, area, except image.Rectangle) {
	for key := range pointsOf(area, except) {
		id := grid.byKey[key]
		if id == 0 {
			id = m.load(grid, key)
		} else if m.Peek(id).pins == 0 {
			m.dequeue(id)
		}
		m.At(id).pins++
	}
}

func (m *patchMirror) unpin(grid *patchGrid, area, except image.Rectangle) {
	for key := range pointsOf(area, except) {
		if id := grid.byKey[key]; id != 0 { // or else the terrain is gone
			p := m.At(id)
			if p.pins--; p.pins == 0 {
				m.enqueue(id)
			}
		}
	}
}

func (m *patchMirror) load(grid *patchGrid, key image.Point) patchID {
	id, p := m.Add()
	p.grid, p.key, p.bounds, grid.byKey[key] = grid, key, grid.terrain.squareOf(key), id
	m.markDirty(id, p.bounds)
	return id
}

func (m *patchMirror) unload(id patchID) {
	p := m.At(id)
	if p.pins == 0 {
		m.dequeue(id)
	}
	for _, shape := range p.shapes {
		m.colliders.retireShapes(shape.id)
	}
	delete(p.grid.byKey, p.key)
	*p = patch{shapes: p.shapes[:0]}
	m.Retire(id)
}

// flush puts the dirty patches' shapes in the batch, and takes out those of the longest idle.
func (m *patchMirror) flush() {
	for m.idle.count > max(idlePatches, m.Len()-m.idle.count) {
		m.unload(m.idle.first)
	}
	m.dirty = slices.DeleteFunc(m.dirty, func(id patchID) bool { return m.Peek(id).grid == nil })
	slices.SortFunc(m.dirty, m.compare)
	for _, id := range m.dirty {
		m.rebuild(m.At(id))
	}
	m.dirty = m.dirty[:0]
	m.Recycle()
}

// outlineOf returns what the solver needs of a patch's dirty parts. That is valid until the next call.
func (m *patchMirror) outlineOf(p *patch) []merge.Shape {
	t := p.grid.terrain
	isOwn := func(part *gatheredPart) bool {
		return part.bounds.Overlaps(p.dirtyRegion) && t.patchAt(part.bounds.Center()) == p.key && inRange(part.bounds.Size())
	}
	// First the patch's own parts, each of which meets its square, and then all that touch them.
	near, found := t.squareOf(p.key), false
	if near.Overlaps(p.dirtyRegion) {
		near = clipped(near, p.dirtyRegion)
	}
	m.parts.gather(t.Terrain, near, math.MaxInt)
	for i := range m.parts.parts {
		if part := &m.parts.parts[i]; isOwn(part) {
			near, found = near.Union(part.bounds), true
		}
	}
	if !found {
		return nil
	}
	p.bounds = p.bounds.Union(near)
	m.parts.gather(t.Terrain, near.Grow(t.tolerance()), math.MaxInt)
	m.merger.Reset()
	for i := range m.parts.parts {
		part := &m.parts.parts[i]
		for piece := range m.parts.pieces(m.shared, &part.Part, &t.toBody) {
			m.merger.Add(&piece.Shape, i, isOwn(part))
		}
	}
	if m.info.Capabilities.Has(driver.CapSegments) {
		m.outline = m.merger.AppendOutline(m.outline[:0])
	} else {
		m.outline = m.merger.AppendOuter(m.outline[:0])
	}
	return m.outline
}

// clipped returns what two rectangles share. A third that overlaps both overlaps that.
func clipped(a, b geom.Rect) geom.Rect {
	return geom.Rect{Min: geom.V(max(a.Min.X, b.Min.X), max(a.Min.Y, b.Min.Y)), Max: geom.V(min(a.Max.X, b.Max.X), min(a.Max.Y, b.Max.Y))}
}

// rebuild replaces the shapes of a patch's dirty parts. It keeps each that is still in its place, and so all that touches it.
func (m *patchMirror) rebuild(p *patch) {
	c, old := p.grid.terrain.collider, m.old[:0]
	p.shapes = slices.DeleteFunc(p.shapes, func(s patchShape) bool {
		dirty := s.partBounds.Overlaps(p.dirtyRegion)
		if dirty {
			old = append(old, s.id)
		}
		return dirty
	})
	outline := m.outlineOf(p)
	for i := range outline {
		shape, kept := &outline[i].Shape, patchShape{partBounds: m.parts.parts[outline[i].Part].bounds}
		shape.Body, shape.SolverOnly = c.body, true
		if at := slices.IndexFunc(old, func(id driver.ShapeID) bool { return m.colliders.shapes.Peek(id).Geometry.SameOutline(&shape.Geometry) }); at >= 0 {
			kept.id = old[at]
			old = slices.Delete(old, at, at+1)
			m.colliders.editShape(kept.id, shape)
		} else {
			kept.id = m.colliders.createShape(c, shape, contacts.TerrainOutline)
		}
		p.shapes = append(p.shapes, kept)
	}
	m.colliders.retireShapes(old...)
	m.old, p.dirty = old, false
}

// patchQueue is a linked list, oldest first.
type patchQueue struct {
	first, last patchID
	count       int
}

// enqueue makes a patch the latest of the idle ones.
func (m *patchMirror) enqueue(id patchID) {
	q, p := &m.idle, m.At(id)
	if p.prev, p.next = q.last, 0; q.last != 0 {
		m.At(q.last).next = id
	} else {
		q.first = id
	}
	q.last = id
	q.count++
}

func (m *patchMirror) dequeue(id patchID) {
	q, p := &m.idle, m.Peek(id)
	if p.prev != 0 {
		m.At(p.prev).next = p.next
	} else {
		q.first = p.next
	}
	if p.next != 0 {
		m.At(p.next).prev = p.prev
	} else {
		q.last = p.prev
	}
	q.count--
}

// pointsOf yields the points of an area that are not in another, row by row.
func pointsOf(area, except image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if point := image.Pt(x, y); !point.In(except) && !yield(point) {
					return
				}
			}
		}
	}
}
