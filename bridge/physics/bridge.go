package physics

import (
	"errors"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/bridge/physics/internal/outline"
	"github.com/tandem2d/tandem/bridge/physics/internal/supervisor"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
)

// Bridge mirrors one world into one backend. A frame makes and runs it: see sync.Frame.Physics.
type Bridge struct {
	world   *ecs.World
	backend *supervisor.Supervisor
	closed  bool

	components components
	watch      watch

	// The mirror: what the world last showed, and what the backend holds of it.
	settings  settingsMirror
	bodies    dense.Table[driver.BodyID, bodyRecord]
	colliders dense.Table[contacts.ColliderID, colliderRecord]
	shapes    dense.Pool[driver.ShapeID, contacts.Shape]
	joints    jointMirror
	forces    forceMirror
	queries   queryState
	contacts  *contacts.Tracker
	teleports teleportState
	observers observers

	suspects []ecs.Entity    // may differ from the mirror
	touched  []driver.BodyID // bodies that the push in hand has changed
	aiming   []ecs.Entity    // kinematic bodies whose target is yet to be sent
	found    []ecs.Entity    // lent out by below
	lineages lineages
	cutter   outline.Cutter

	batch  driver.Batch
	clock  uint64 // 1 more than the number of steps written back
	bulkAt uint64 // the reading of clock when a bulk batch was last applied
	paused bool   // the push in hand is that of a frame that stands still

	moving, wasMoving []driver.BodyID // in the last step, and the one before
	free              freeBodies
	nest              []nestEntry
	spaces            dense.Memo[transform.World] // of the ancestors without a body, while the nest is written
}

// pipeline is the side of a Bridge that only the frame gets.
type pipeline struct{ *Bridge }

// New is for Tandem's own packages; not part of the API. The bridge owns the backend, which must be empty.
func New(_ plumbing.Key, w *ecs.World, backend driver.Backend) (*Bridge, seam.Physics) {
	b := &Bridge{world: w, components: componentsOf(w), clock: 1}
	b.backend = supervisor.New(w, rebuildView{b}, backend)
	b.settings.source = SettingsOf(w)
	b.watch.init(w, &b.components)
	b.contacts = contacts.NewTracker(pairsOf(w), contactView{b}, b.backend.Query)
	b.attachQueries() // last, since it may push
	return b, pipeline{b}
}

// Backend returns the present backend.
func (b *Bridge) Backend() driver.Backend { return b.backend.Backend() }

// BodyID returns the backend's id for e's body, as of the last push, or zero if
// it holds none. A collider with no [Body] above it has a static one of its own.
func (b *Bridge) BodyID(e ecs.Entity) driver.BodyID {
	if r := b.bodies.Of(e); r != nil && r.held {
		return r.ID
	}
	return 0
}

// SetFull chooses between following changes, which is the default, and comparing
// every row on every push. The backend gets the same batches either way. Set the
// world's [transform.Propagator] alike.
func (b pipeline) SetFull(full bool) { b.watch.setFull(full, &b.components) }

// Apply hands the backend the batch that Push gathered, unless it is empty. In a
// paused frame it also ends the contacts and overlaps that edits have ruled out.
func (b pipeline) Apply() (seam.Counts, error) {
	counts, err := b.apply()
	return counts, errors.Join(err, b.observers.takePanic())
}

func (b *Bridge) apply() (counts seam.Counts, err error) {
	if counts = b.batchCounts(); counts.Sent > 0 {
		b.observers.notify("an OnPush observer", &b.observers.pushed)
		b.contacts.Pushing(&b.batch)
	}
	ended, err := b.backend.Apply(&b.batch)
	b.resetBatch()
	b.contacts.ShapesDestroyed(ended)
	if b.paused {
		b.contacts.EndImpossible()
	}
	return counts, err
}

// Step advances the backend by dt seconds, normally [Settings.Step].
func (b pipeline) Step(dt float64) (seam.Counts, error) {
	b.takeLoads()
	err := b.backend.Step(dt, &b.forces.batch)
	out := b.backend.Results()
	return seam.Counts{
		Sent:  len(out.Bodies) + len(out.Began) + len(out.Ended) + len(out.Joints),
		Bytes: bytesOf(out.Bodies) + bytesOf(out.Began) + bytesOf(out.Ended) + bytesOf(out.Joints),
	}, err
}

// Close stops following the world and closes the backend. The components keep
// their values, so another bridge can carry on from them.
func (b pipeline) Close() error {
	b.detachQueries()
	b.watch.setFull(true, &b.components)
	b.wakeDisturbed()
	b.haltAll()
	b.closed = true
	return b.backend.Close()
}

func (b *Bridge) batchCounts() seam.Counts {
	batch := &b.batch
	counts := seam.Counts{Sent: batch.Len()}
	counts.Bytes = bytesOf(batch.DestroyJoints) + bytesOf(batch.DestroyShapes) + bytesOf(batch.DestroyBodies) +
		bytesOf(batch.CreateBodies) + bytesOf(batch.EditBodies) + bytesOf(batch.CreateShapes) + bytesOf(batch.EditShapes) +
		bytesOf(batch.CreateJoints) + bytesOf(batch.EditJoints) +
		bytesOf(batch.Targets) + bytesOf(batch.Impulses) + bytesOf(batch.Forces)
	if batch.SetWorld {
		counts.Bytes += int(unsafe.Sizeof(batch.World))
	}
	return counts
}

func bytesOf[T any](records []T) int { return len(records) * int(unsafe.Sizeof(records[0])) }

// Events sends the events of package contact for the step.
func (b pipeline) Events() seam.Counts {
	if b.backend.Lost() {
		return seam.Counts{}
	}
	return b.contacts.Step(b.backend.Results(), b.moving)
}
