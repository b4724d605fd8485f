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
	"github.com/tandem2d/tandem/bridge/physics/internal/merge"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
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
	colliders *colliderMirror
	count     int
	idle      patchQueue
	spare     []*patch
	dirty     []*patch

	// Scratch.
	parts   partReader
	merger  merge.Merger
	outline []merge.Shape
	old     []driver.ShapeID
}

type patch struct {
	terrain *terrainRecord
	key     image.Point
	bounds  geom.Rect // holds its square and its parts
	shapes  []patchShape
	pins    int

	dirty       bool
	dirtyRegion geom.Rect // the shapes of the parts that meet it must be made again

	next, prev *patch // in the idle queue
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

// appendOutline appends the shapes of all the patches.
func (t *terrainRecord) appendOutline(ids []driver.ShapeID) []driver.ShapeID {
	for _, p := range t.sortedPatches() {
		for _, shape := range p.shapes {
			ids = append(ids, shape.id)
		}
	}
	return ids
}

func (t *terrainRecord) sortedPatches() []*patch {
	return slices.SortedFunc(maps.Values(t.patches), comparePatches)
}

func comparePatches(a, b *patch) int {
	return cmp.Or(olderTerrain(a.terrain, b.terrain), cmp.Compare(a.key.Y, b.key.Y), cmp.Compare(a.key.X, b.key.X))
}

func (m *patchMirror) markDirty(p *patch, region geom.Rect) {
	if !p.dirty {
		p.dirty, p.dirtyRegion, m.dirty = true, region, append(m.dirty, p)
	}
	p.dirtyRegion = p.dirtyRegion.Union(region)
}

func (m *patchMirror) invalidate(t *terrainRecord) {
	for _, p := range t.patches {
		m.markDirty(p, p.bounds)
	}
}

// invalidateRegion marks the patches whose outlines may differ after an edit within a region.
func (m *patchMirror) invalidateRegion(t *terrainRecord, region geom.Rect) {
	region = region.Grow(t.tolerance())
	mark := func(p *patch) {
		if p != nil && p.bounds.Overlaps(region) {
			m.markDirty(p, region)
		}
	}
	if area := t.patchesAt(region); float64(area.Dx())*float64(area.Dy()) < float64(len(t.patches)) {
		for key := range pointsOf(area) {
			mark(t.patches[key])
		}
		return
	}
	for _, p := range t.patches {
		mark(p)
	}
}

// pin keeps some patches in the backend until unpin.
func (m *patchMirror) pin(t *terrainRecord, area image.Rectangle) {
	for key := range pointsOf(area) {
		p := t.patches[key]
		if p == nil {
			p = m.load(t, key)
		} else if p.pins == 0 {
			m.idle.remove(p)
		}
		p.pins++
	}
}

func (m *patchMirror) unpin(t *terrainRecord, area image.Rectangle) {
	for key := range pointsOf(area) {
		if p := t.patches[key]; p != nil { // or else the terrain is gone
			if p.pins--; p.pins == 0 {
				m.idle.push(p)
			}
		}
	}
}

func (m *patchMirror) load(t *terrainRecord, key image.Point) (p *patch) {
	if last := len(m.spare) - 1; last >= 0 {
		p, m.spare = m.spare[last], m.spare[:last]
	} else {
		p = &patch{}
	}
	p.terrain, p.key, p.bounds, t.patches[key] = t, key, t.squareOf(key), p
	m.count++
	m.markDirty(p, p.bounds)
	return p
}

func (m *patchMirror) unload(p *patch) {
	if p.pins == 0 {
		m.idle.remove(p)
	}
	for _, shape := range p.shapes {
		m.colliders.retireShapes(shape.id)
	}
	delete(p.terrain.patches, p.key)
	m.count--
	*p = patch{shapes: p.shapes[:0]}
}

// flush puts the dirty patches' shapes in the batch, and takes out those of the longest idle.
func (m *patchMirror) flush() {
	for m.idle.count > max(idlePatches, m.count-m.idle.count) {
		p := m.idle.first
		if m.unload(p); len(m.spare) < idlePatches {
			m.spare = append(m.spare, p)
		}
	}
	m.dirty = slices.DeleteFunc(m.dirty, func(p *patch) bool { return p.terrain == nil })
	slices.SortFunc(m.dirty, comparePatches)
	for _, p := range m.dirty {
		m.rebuild(p)
	}
	clear(m.dirty)
	m.dirty = m.dirty[:0]
}

// outlineOf returns what the solver needs of a patch's dirty parts. That is valid until the next call.
func (m *patchMirror) outlineOf(p *patch) []merge.Shape {
	t := p.terrain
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
		part, check, piece := &m.parts.parts[i], m.silentCheck(ecs.Entity{}), &m.parts.piece
		for _, piece.Geometry = range m.parts.cut(&check, &part.Part, t.toBody) {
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
	c, old := p.terrain.collider, m.old[:0]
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
		shape.Body = c.body
		if at := slices.IndexFunc(old, func(id driver.ShapeID) bool { return m.colliders.shapes.At(id).Geometry.SameOutline(&shape.Geometry) }); at >= 0 {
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
	first, last *patch
	count       int
}

func (q *patchQueue) push(p *patch) {
	if p.prev, p.next = q.last, nil; q.last != nil {
		q.last.next = p
	} else {
		q.first = p
	}
	q.last = p
	q.count++
}

func (q *patchQueue) remove(p *patch) {
	if p.prev != nil {
		p.prev.next = p.next
	} else {
		q.first = p.next
	}
	if p.next != nil {
		p.next.prev = p.prev
	} else {
		q.last = p.prev
	}
	q.count--
}

// pointsOf yields the points of an area, row by row.
func pointsOf(area image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}
