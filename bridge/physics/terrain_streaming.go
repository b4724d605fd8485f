package physics

import (
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// Every dynamic body, asleep too, pins the patches of terrain that it could meet in a step. Its pins
// are renewed when it is edited or has moved by more than a margin, and when a terrain near it moves
// or changes. So a step costs a comparison for each body that moved, and a world without terrain nothing.

const (
	// stepReach is the farthest that Box2D moves a body in a step, and its skin. What
	// another engine takes farther, and into terrain, is put back by the depenetrator.
	stepReach = 2.1
	// pinMargin is how far any point of a body moves before its pins are renewed.
	pinMargin = 1.0
	// nearTerrain is the distance beyond which a body renews its pins before it can meet a terrain.
	nearTerrain = stepReach + 2*pinMargin
)

type terrainStreamer struct {
	*shared
	terrains     *terrainMirror
	bodies       *bodyMirror
	colliders    *colliderMirror
	depenetrator depenetrator
	query        contacts.Query

	pinners dense.Table[uint32, pinner]
	dirty   []ecs.Entity // bodies whose pins must be renewed

	// Scratch.
	probes []driver.Probe
	found  driver.Candidates
	pins   []pin
}

// pinner is a dynamic body, as of when its pins were last renewed.
type pinner struct {
	pins   []pin
	pose   geom.Pose
	radius float64 // from its origin to its farthest point
	// safeStep is a move too short to take the middle of its thinnest piece through an outline.
	safeStep float64
	latest   geom.Vec2 // its position after the last step
}

// pin keeps an area of patches in the backend.
type pin struct {
	grid *patchGrid
	area image.Rectangle
}

func newTerrainStreamer(m *mirror) *terrainStreamer {
	return &terrainStreamer{
		shared: m.shared, terrains: m.terrains, bodies: m.bodies, colliders: m.colliders,
		depenetrator: depenetrator{shared: m.shared, terrains: m.terrains, bodies: m.bodies, colliders: m.colliders, joints: m.joints},
	}
}

func (m *terrainStreamer) newHistory(depth int) history.Owner {
	return history.Owners{
		m.pinners.NewHistory(depth, dense.Records[uint32, pinner]{Copy: func(to, from *pinner) {
			*to, to.pins = *from, append(to.pins[:0], from.pins...)
		}}),
		history.List(depth, &m.dirty), history.List(depth, &m.depenetrator.dirty),
	}
}

// stepped takes the bodies that a step has moved.
func (m *terrainStreamer) stepped(moved []driver.BodyID) {
	if len(m.terrains.all) == 0 {
		return
	}
	sweeps, carrying := m.info.Capabilities.Has(driver.CapBullets), false
	for _, id := range moved {
		r := m.bodies.Peek(id)
		switch p := m.pinners.Of(r.entity); {
		case r.Type != driver.DynamicBody:
			carrying = true
		case p == nil:
			m.dirty = append(m.dirty, r.entity)
		default:
			at := r.Pose.Position
			distance := at.Sub(p.pose.Position).Len() + p.radius*math.Abs(r.Pose.Rotation-p.pose.Rotation)
			if distance > pinMargin || !sweeps && at.Sub(p.latest).Len() > p.safeStep {
				m.dirty = append(m.dirty, r.entity)
			}
			p.latest = at
		}
	}
	if carrying {
		m.terrains.followBodies()
	}
}

// reconcile comes when the bodies' and colliders' records are up to date, and the backend is not yet.
func (m *terrainStreamer) reconcile(stepping bool) {
	m.takeEdited()
	m.markNearChanges()
	m.dirty = inCreationOrder(m.dirty)
	if m.depenetrator.markDirty(m.dirty); stepping {
		m.dirty = m.depenetrator.run(m.dirty[:0])
	}
	for _, e := range m.dirty {
		if r := m.bodies.PeekOf(e); r.is(driver.DynamicBody) {
			m.renewPins(r)
		}
	}
	m.dirty = m.dirty[:0]
	m.terrains.patches.flush()
}

func (m *terrainStreamer) takeEdited() {
	carrying, anyTerrain := false, len(m.terrains.all) > 0
	if !anyTerrain && m.pinners.Len() == 0 {
		return
	}
	for _, id := range m.bodies.edited {
		switch r := m.bodies.Peek(id); {
		case !r.is(driver.DynamicBody):
			m.forget(r.entity)
			carrying = carrying || r.changed.HasAny(driver.FieldPose)
		case anyTerrain && (r.massDirty || r.changed.HasAny(driver.FieldPose)):
			m.dirty = append(m.dirty, r.entity)
		}
	}
	if carrying {
		m.terrains.followBodies()
	}
}

// forget releases a body's pins, if it has any.
func (m *terrainStreamer) forget(body ecs.Entity) {
	if p := m.pinners.Of(body); p != nil {
		m.setPins(p, nil)
		m.pinners.Remove(body)
	}
}

// markNearChanges asks the backend who is near the terrains that have moved, and the parts that have changed.
func (m *terrainStreamer) markNearChanges() {
	changes := m.terrains.takeChanges()
	if len(changes) == 0 {
		return
	}
	m.probes = m.probes[:0]
	for _, change := range changes {
		m.probes = append(m.probes, driver.Probe{Bounds: change.region.Grow(nearTerrain)})
	}
	if m.query(m.probes, &m.found) != nil { // the backend is lost, so no one can be ruled out
		for _, r := range m.bodies.PeekAll() {
			m.dirty = append(m.dirty, r.entity)
		}
		return
	}
	for i := range changes {
		for _, id := range m.found.Of(i) {
			m.markNear(m.colliders.shapes.Peek(id), &changes[i])
		}
	}
}

// markNear tests a candidate exactly, so that nothing depends on the backend's tree.
func (m *terrainStreamer) markNear(shape *contacts.Shape, change *terrainChange) {
	if shape.Role != contacts.Piece {
		return
	}
	c := m.colliders.PeekOf(shape.Collider)
	if c == nil || c.body == 0 {
		return
	}
	r := m.bodies.Peek(c.body)
	bounds := shape.Geometry.Bounds(r.Pose.Affine())
	if r.Type == driver.DynamicBody && bounds.Overlaps(change.region.Grow(nearTerrain)) {
		m.dirty = append(m.dirty, r.entity)
	}
	if change.edited && bounds.Overlaps(change.region.Grow(2*driver.Skin)) {
		m.colliders.tellContacts(c)
		if r.Type == driver.DynamicBody && !shape.Sensor {
			m.bodies.wakes.wake(r)
		}
	}
}

// renewPins has a body pin the patches around it, and no others.
func (m *terrainStreamer) renewPins(r *bodyRecord) {
	p := m.pinners.Of(r.entity)
	if p == nil {
		_, p = m.pinners.Insert(r.entity) // a forgotten one has no pins
	}
	bounds, solid := m.measure(r, p)
	m.pins, bounds = m.pins[:0], bounds.Grow(stepReach+pinMargin)
	for i := 0; solid && i < len(m.terrains.all); i++ {
		if t := m.terrains.all[i]; t.worldBounds.Overlaps(bounds) {
			m.pins = append(m.pins, pin{t.grid, t.patchesAt(bounds.Transform(t.toLocal)).Intersect(t.patchesAt(t.Layout().Bounds))})
		}
	}
	m.setPins(p, m.pins)
}

// measure fills in a pinner's place and size, and returns the bounds of its solid shapes if it has any.
func (m *terrainStreamer) measure(r *bodyRecord, p *pinner) (bounds geom.Rect, solid bool) {
	at := r.Pose.Affine()
	p.pose, p.latest, p.radius, p.safeStep = r.Pose, r.Pose.Position, 0, math.Inf(1)
	for shape := range m.colliders.solidsOn(r) {
		g := &shape.Geometry
		if placed := g.Bounds(at); solid {
			bounds = bounds.Union(placed)
		} else {
			bounds, solid = placed, true
		}
		for _, point := range g.Points[:g.Count] {
			p.radius = max(p.radius, point.Len())
		}
		size := g.Bounds(geom.Identity()).Size()
		p.safeStep = min(p.safeStep, size.X/4, size.Y/4)
	}
	return bounds, solid
}

func (m *terrainStreamer) setPins(p *pinner, pins []pin) {
	if slices.Equal(p.pins, pins) {
		return
	}
	for _, added := range pins {
		m.terrains.patches.pin(added.grid, added.area, areaIn(p.pins, added.grid))
	}
	for _, old := range p.pins {
		m.terrains.patches.unpin(old.grid, old.area, areaIn(pins, old.grid))
	}
	p.pins = append(p.pins[:0], pins...)
}

// areaIn returns the area that some pins have in a grid.
func areaIn(pins []pin, grid *patchGrid) image.Rectangle {
	for _, p := range pins {
		if p.grid == grid {
			return p.area
		}
	}
	return image.Rectangle{}
}

// releaseScratch follows the end of a large population.
func (m *terrainStreamer) releaseScratch() {
	storage.Shed(&m.dirty)
	storage.Shed(&m.depenetrator.dirty)
	m.found = driver.Candidates{}
}
