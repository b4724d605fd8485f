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
	outline []driver.Shape
	old     []driver.ShapeID
}

type patch struct {
	terrain *terrainRecord
	key     image.Point
	bounds  geom.Rect // of its square and its parts
	shapes  []driver.ShapeID
	pins    int
	dirty   bool

	next, prev *patch // in the idle queue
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

func (t *terrainRecord) sortedPatches() []*patch {
	return slices.SortedFunc(maps.Values(t.patches), comparePatches)
}

func comparePatches(a, b *patch) int {
	return cmp.Or(olderTerrain(a.terrain, b.terrain), cmp.Compare(a.key.Y, b.key.Y), cmp.Compare(a.key.X, b.key.X))
}

func (m *patchMirror) markDirty(p *patch) {
	if !p.dirty {
		p.dirty, m.dirty = true, append(m.dirty, p)
	}
}

func (m *patchMirror) invalidate(t *terrainRecord) {
	for _, p := range t.patches {
		m.markDirty(p)
	}
}

// invalidateRegion marks the patches whose outlines may differ after an edit within a region.
func (m *patchMirror) invalidateRegion(t *terrainRecord, region geom.Rect) {
	region = region.Grow(t.tolerance())
	mark := func(p *patch) {
		if p != nil && p.bounds.Overlaps(region) {
			m.markDirty(p)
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
	p.terrain, p.key, t.patches[key] = t, key, p
	m.count++
	m.markDirty(p)
	return p
}

func (m *patchMirror) unload(p *patch) {
	if p.pins == 0 {
		m.idle.remove(p)
	}
	m.colliders.retireShapes(p.shapes)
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
		p.dirty = false
		m.setShapes(p, m.outlineOf(p))
	}
	clear(m.dirty)
	m.dirty = m.dirty[:0]
}

// outlineOf measures a patch, and returns what the solver needs of it. That is valid until the next call.
func (m *patchMirror) outlineOf(p *patch) []driver.Shape {
	t := p.terrain
	corner := geom.V(float64(p.key.X), float64(p.key.Y)).Mul(t.side)
	p.bounds = geom.Rect{Min: corner, Max: corner.Add(geom.V(t.side, t.side))}
	gathered := p.bounds.Grow(t.side / spacingsPerPatch / 2)
	m.parts.gather(t.Terrain, gathered, math.MaxInt)
	for i := range m.parts.parts {
		if bounds := m.parts.parts[i].bounds(); t.patchAt(bounds.Center()) == p.key && inRange(bounds.Size()) {
			p.bounds = p.bounds.Union(bounds)
		}
	}
	if near := p.bounds.Grow(t.tolerance()); near.Union(gathered) != gathered {
		m.parts.gather(t.Terrain, near, math.MaxInt)
	}
	m.merger.Reset()
	for i := range m.parts.parts {
		part, check := &m.parts.parts[i], m.silentCheck(ecs.Entity{})
		if part.Kind.Collider.Sensor {
			continue
		}
		own, piece := t.patchAt(part.bounds().Center()) == p.key, &m.parts.piece
		for _, piece.Geometry = range m.parts.cut(&check, part, t.toBody) {
			m.merger.Add(&piece.Shape, i, own)
		}
	}
	if m.info.Capabilities.Has(driver.CapSegments) {
		m.outline = m.merger.AppendOutline(m.outline[:0])
	} else {
		m.outline = m.merger.AppendOuter(m.outline[:0])
	}
	return m.outline
}

// setShapes keeps each shape that is still in its place, and so all that touches it.
func (m *patchMirror) setShapes(p *patch, shapes []driver.Shape) {
	c, old := p.terrain.collider, append(m.old[:0], p.shapes...)
	p.shapes = p.shapes[:0]
	for i := range shapes {
		shape := &shapes[i]
		at := slices.IndexFunc(old, func(id driver.ShapeID) bool { return m.colliders.shapes.At(id).Geometry.SameOutline(&shape.Geometry) })
		if at < 0 {
			shape.Body = c.body
			p.shapes = append(p.shapes, m.colliders.createShape(c, shape, contacts.TerrainOutline))
			continue
		}
		m.colliders.editShape(old[at], shape)
		p.shapes, old = append(p.shapes, old[at]), slices.Delete(old, at, at+1)
	}
	m.colliders.retireShapes(old)
	m.old = old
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
