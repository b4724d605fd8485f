package physics

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
)

// A terrain's collider has one shape, a sensor over its bounds, by which the backend finds it for
// queries and sensors. Those then read its parts. There is a terrain record for each such collider
// that is simulated. It has the Terrain of the last push, against which the next is compared.

// minSpacing, in metres, bounds the patches that one body pins. Solvers keep shapes this far apart anyway.
const minSpacing = 2 * driver.Skin

type terrainMirror struct {
	*shared
	bodies  *bodyMirror
	records dense.Pool[terrainID, terrainRecord] // only this file writes them, after asking the pool
	all     []*terrainRecord                     // oldest first
	patches patchMirror
	changed []terrainID // those that have moved or have edits

	// Scratch of one push.
	changes []terrainChange
	parts   partReader
}

type terrainID uint32

type terrainRecord struct {
	id terrainID
	placedTerrain
	collider *colliderRecord // nil once it is dropped
	terrainSurvey
	samples     []Part  // that were surveyed
	side        float64 // of a patch
	grid        *patchGrid
	worldBounds geom.Rect
	movedAt     uint64 // when it last moved

	// Since the changes were last taken.
	moved bool
	edits []geom.Rect
}

// terrainSurvey is what a terrain's samples tell.
type terrainSurvey struct {
	reach   float64 // from the middle of any part to its farthest point
	sensors bool
	fault   fault
}

// terrainChange is a region of the world to which a terrain has moved, or in which its parts were edited.
type terrainChange struct {
	region geom.Rect
	edited bool
}

func (m *terrainMirror) newHistory(depth int) history.Owner {
	return history.Owners{
		m.records.NewHistory(depth, dense.Records[terrainID, terrainRecord]{Copy: func(to, from *terrainRecord) {
			*to, to.edits = *from, append(to.edits[:0], from.edits...)
		}}),
		history.List(depth, &m.all), history.List(depth, &m.changed), m.patches.newHistory(depth),
	}
}

// terrainBounds requires a usable terrain, and returns the geometry of its collider's one shape.
func (c *check) terrainBounds(in *colliderInput, toBody geom.Affine) driver.Geometry {
	c.attachment(in, toBody)
	layout := in.terrain.Layout()
	bounds, spacing := layout.Bounds.Transform(toBody).Grow(driver.MinEdge), layout.Spacing*leastScale(toBody)
	spaced := spacing >= minSpacing && spacing <= maxMagnitude
	switch {
	case in.onDynamic && c.fails("Body", "Type"):
		c.report(DynamicBody, "be static or kinematic, to carry terrain such as tiles")
	case !spaced && c.fails("Terrain", "Spacing"):
		c.report(spacing, fmt.Sprintf("be from %g to %g m once scaled; it is the size of a tile's cell", minSpacing, maxMagnitude))
	case (!inRange(bounds.Min) || !inRange(bounds.Max)) && c.fails("Terrain", "Bounds"):
		c.report(bounds, fmt.Sprintf("lie within %g m of its body once scaled", maxMagnitude))
	}
	return driver.BoxGeometry(bounds)
}

// leastScale is the least factor by which a map stretches any length, exactly so unless it shears.
func leastScale(a geom.Affine) float64 { return math.Abs(a.Det()) / max(a.X.Len(), a.Y.Len()) }

// reconcile follows a collider whose terrain is valid, and reports whether any of its parts may differ.
func (m *terrainMirror) reconcile(c *colliderRecord) (anew bool) {
	terrain := c.synced.terrain
	layout := terrain.Layout()
	if t := c.terrain; t != nil && t.side != spacingsPerPatch*layout.Spacing {
		m.drop(c)
	}
	if c.terrain == nil {
		id, t := m.records.Add()
		*t = terrainRecord{id: id, collider: c, side: spacingsPerPatch * layout.Spacing, grid: &patchGrid{t, map[image.Point]patchID{}}}
		at, _ := slices.BinarySearchFunc(m.all, t, olderTerrain)
		c.terrain, m.all = t, slices.Insert(m.all, at, t)
	}
	t := m.records.At(c.terrain.id)
	old, before, rescaled := t.Terrain, t.terrainSurvey, t.toBody != c.toBody
	t.Terrain, t.toBody = terrain, c.toBody
	if rescaled || !sameSlice(t.samples, layout.Samples) {
		m.survey(t)
	}
	if anew = rescaled || t.terrainSurvey != before; anew {
		m.invalidate(t)
	}
	if old != nil && old != terrain {
		terrain.Diff(old, func(region geom.Rect) {
			m.markChanged(t)
			t.edits = append(t.edits, region)
			m.patches.invalidateRegion(t, region)
		})
	}
	m.follow(t)
	return anew
}

func olderTerrain(a, b *terrainRecord) int { return a.collider.entity.Compare(b.collider.entity) }

func sameSlice[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// survey measures the kinds of part, and reports the first that is left out.
func (m *terrainMirror) survey(t *terrainRecord) {
	first := m.check(t.collider.entity, t.fault)
	t.samples, t.terrainSurvey = t.Layout().Samples, terrainSurvey{}
	for i := range t.samples {
		sample, own := &t.samples[i], m.silentCheck(ecs.Entity{})
		at := t.toBody.Mul(sample.At)
		if m.parts.cut(&own, sample.Kind, at); own.passed() {
			t.reach = max(t.reach, sample.bounds().Size().Len()/2)
			t.sensors = t.sensors || sample.Kind.Collider.Sensor
		} else {
			m.parts.cut(&first, sample.Kind, at)
		}
	}
	t.fault = first.found
}

// invalidate has all of a terrain made again.
func (m *terrainMirror) invalidate(t *terrainRecord) {
	m.markMoved(t)
	m.patches.invalidate(t)
}

// follow puts a terrain where its body is.
func (m *terrainMirror) follow(t *terrainRecord) {
	pose := m.bodies.Peek(t.collider.body).Pose
	if pose != t.pose {
		m.markMoved(t)
	}
	t.placedTerrain = placeTerrain(t.Terrain, t.toBody, pose)
	t.worldBounds = t.Layout().Bounds.Transform(t.toWorld())
}

func (m *terrainMirror) followBodies() {
	for _, t := range m.all {
		if m.bodies.Peek(t.collider.body).Pose != t.pose {
			m.follow(m.records.At(t.id))
		}
	}
}

func (m *terrainMirror) markMoved(t *terrainRecord) {
	m.markChanged(t)
	t.moved, t.movedAt = true, m.step
}

func (m *terrainMirror) markChanged(t *terrainRecord) {
	if !t.moved && len(t.edits) == 0 {
		m.changed = append(m.changed, t.id)
	}
}

// takeChanges returns those since the last call. They are valid until the next.
func (m *terrainMirror) takeChanges() []terrainChange {
	m.changes = m.changes[:0]
	for _, id := range m.changed {
		t := m.records.At(id)
		if t.moved {
			m.changes = append(m.changes, terrainChange{region: t.worldBounds})
		}
		for _, region := range t.edits {
			m.changes = append(m.changes, terrainChange{region.Transform(t.toWorld()), true})
		}
		t.moved, t.edits = false, t.edits[:0]
	}
	m.changed = m.changed[:0]
	return m.changes
}

// drop takes a collider's terrain out of the simulation.
func (m *terrainMirror) drop(c *colliderRecord) {
	t := m.records.At(c.terrain.id)
	for _, id := range m.patches.sorted(t) {
		m.patches.unload(id)
	}
	m.records.Retire(t.id)
	at := slices.Index(m.all, t)
	m.all = slices.Delete(m.all, at, at+1)
	*t, c.terrain = terrainRecord{}, nil
}

// backendReplaced has the next push make the most of the new backend's features.
func (m *terrainMirror) backendReplaced() {
	for _, t := range m.all {
		t = m.records.At(t.id)
		m.survey(t)
		m.invalidate(t)
	}
}
