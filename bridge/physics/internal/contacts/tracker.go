// Package contacts turns the touching pairs of shapes that a backend reports, and the
// overlaps of sensors, into events about pairs of colliders.
//
// Edits, results and sensors only mark pair records dirty. The events come from comparing
// each dirty record with what was last emitted, so what was undone in between raises none,
// and every begin gets one end. They are emitted oldest pair first, whatever the backend's order.
//
// What lasts from step to step is [Pairs], and which colliders are sensors or have moved.
package contacts

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/seam"
)

// ColliderID is the bridge's dense id for a collider. Zero names none.
type ColliderID uint32

// Mirror is what the tracker reads of the bridge's records.
type Mirror interface {
	// ColliderOf returns the id of e's collider, or zero.
	ColliderOf(e ecs.Entity) ColliderID
	Collider(ColliderID) Collider
	// AppendColliders appends the colliders that are on a body.
	AppendColliders([]ColliderID, driver.BodyID) []ColliderID
	// Shape also knows the shapes that the last batch destroyed.
	Shape(driver.ShapeID) *Shape
	// FindPiece reports whether a terrain has a piece that a probe may meet and a test accepts.
	FindPiece(bounds *Shape, probe driver.Probe, test PieceTest) bool
	Body(driver.BodyID) Body
	// Path returns how a body moved in the last step.
	Path(driver.BodyID) Path
	// JointFilters reports whether a joint keeps two bodies from colliding.
	JointFilters(a, b driver.BodyID) bool
}

// Collider is a collider as the backend has it.
type Collider struct {
	Entity ecs.Entity
	// Shapes differ in their geometry only. There are none while it is out of the simulation.
	Shapes []driver.ShapeID
	// Reshaped says that their geometry was set just before the last step.
	Reshaped bool
	// Senses says that it is a sensor, or a terrain with parts that are.
	Senses bool
}

// Shape is one piece of a collider.
type Shape struct {
	Collider ecs.Entity
	Role     Role
	driver.Shape
}

// Role says what a shape is to its collider.
type Role uint8

// The roles.
const (
	Piece          Role = iota // of an ordinary collider
	TerrainBounds              // the one among a terrain's Shapes: a sensor that stands for its parts
	TerrainOutline             // for the solver alone
)

// Body is a body as the backend has it.
type Body struct {
	Entity  ecs.Entity
	Dynamic bool
}

// Tracker follows the contacts and overlaps of one bridge.
type Tracker struct {
	mirror  Mirror
	pairs   *Pairs
	sensors sensors
	edited  bool // an edit has marked pairs since they were last compared

	// Scratch.
	emitter                        emitter
	resting                        resting
	contactChanges, overlapChanges []transition
}

// Query asks the backend for candidates, as driver.Backend.Query does.
type Query func([]driver.Probe, *driver.Candidates) error

// NewTracker returns a tracker that carries on from pairs, with an empty backend.
func NewTracker(pairs *Pairs, mirror Mirror, query Query) *Tracker {
	t := &Tracker{
		mirror: mirror, pairs: pairs, emitter: emitterOf(pairs.world),
		sensors: sensors{world: pairs.world, mirror: mirror, query: query, overlaps: &pairs.overlaps},
	}
	t.BackendReset()
	pairs.overlaps.clearTouching()
	return t
}

// NewHistory returns the owner of the tracker's past, and of its pairs'.
func (t *Tracker) NewHistory(depth int) history.Owner {
	return history.Owners{
		t.pairs.contacts.newHistory(depth), t.pairs.overlaps.newHistory(depth),
		t.sensors.newHistory(depth), history.Value(depth, &t.edited),
	}
}

// BackendReset must follow every Reset of the backend. The contacts stay open until it
// reports them again, or their colliders move apart.
func (t *Tracker) BackendReset() {
	t.pairs.contacts.clearTouching()
	t.edited = true
}

// ColliderEdited must follow every change of a collider, its removal included.
func (t *Tracker) ColliderEdited(id ColliderID, e ecs.Entity, sensor bool) {
	t.sensors.set(id, sensor)
	t.sensors.markMoved(id)
	t.markDirtyAround(e)
}

// Pushing is told of a batch before the backend is, for its teleports and changes of type.
func (t *Tracker) Pushing(batch *driver.Batch) {
	for i := range batch.EditBodies {
		edit := &batch.EditBodies[i]
		if edit.Changed.HasAny(driver.FieldPose | driver.FieldType) {
			t.markDirtyAround(t.mirror.Body(edit.ID).Entity)
		}
		if edit.Changed.HasAny(driver.FieldPose) {
			t.sensors.markBodyMoved(edit.ID)
		}
	}
}

// ShapesDestroyed takes the pairs that a batch ended. That is no parting: their
// colliders may be back in the same place with other shapes.
func (t *Tracker) ShapesDestroyed(ended []driver.Pair) {
	for _, shapes := range ended {
		p := t.recordOf(shapes)
		p.touching = max(p.touching-1, 0)
	}
}

// Step takes the results of a step and the bodies that it moved, and emits its events.
func (t *Tracker) Step(results *driver.Results, moved []driver.BodyID) seam.Counts {
	contacts, overlaps := &t.pairs.contacts, &t.pairs.overlaps
	visited := t.countTouching(results) + t.markAssumed(moved) + t.sensors.update(moved, results.Waypoints)
	visited += len(contacts.dirty) + len(overlaps.dirty)
	t.diff(t.testContact, t.testOverlap)
	counts := t.emit(ends, begins, briefEnds)
	contacts.endStep()
	overlaps.endStep()
	counts.Visited = visited
	return counts
}

// EndImpossible ends the pairs that edits have ruled out, for a paused frame. All else
// waits for a step, so that dragging things about in an editor sets nothing off.
func (t *Tracker) EndImpossible() {
	if !t.edited {
		return
	}
	t.diff(func(p *pairRecord) (contact.Pair, bool) {
		s, ok := t.sidesOf(p)
		return p.Pair, p.open && ok && s.solid()
	}, func(p *pairRecord) (contact.Pair, bool) {
		s, ok := t.sidesOf(p)
		return p.Pair, p.open && ok && s.sensed()
	})
	t.emit(ends)
}

func (t *Tracker) markDirtyAround(e ecs.Entity) {
	contacts, overlaps := t.pairs.contacts.markDirtyAround(e), t.pairs.overlaps.markDirtyAround(e)
	t.edited = t.edited || contacts || overlaps
}

func (t *Tracker) diff(contacts, overlaps pairTest) {
	t.edited = false
	t.contactChanges = appendTransitions(t.contactChanges[:0], &t.pairs.contacts, contacts)
	t.overlapChanges = appendTransitions(t.overlapChanges[:0], &t.pairs.overlaps, overlaps)
}

func (t *Tracker) emit(stages ...stage) seam.Counts {
	t.emitter.start()
	for _, now := range stages {
		t.emitter.emit(now, &t.pairs.contacts, t.contactChanges, contact.KindBegin, contact.KindEnd)
		t.emitter.emit(now, &t.pairs.overlaps, t.overlapChanges, contact.KindEnter, contact.KindExit)
	}
	return t.emitter.counts
}

// Trim gives back memory that has gone unused. Call it once a step.
func (t *Tracker) Trim() {
	if t.pairs.contacts.trim() {
		t.contactChanges = nil
	}
	if t.pairs.overlaps.trim() {
		t.overlapChanges = nil
	}
	t.sensors.all.Trim()
	t.sensors.states.Trim()
}
