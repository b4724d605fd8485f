package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/bridge/physics/internal/supervisor"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
)

// pipeline holds the parts of a [Bridge]. Package seam describes its passes, which only the frame gets.
type pipeline struct {
	mirror    *mirror
	forces    forceMirror
	backend   *supervisor.Supervisor
	writeBack writeBack
	contacts  *contacts.Tracker
	teleports teleportPreview
	queries   queryServer
	observers observers
	meter     *plumbing.Meter
	paused    bool // the push in hand is that of a frame that stands still
}

// New is for Tandem's own packages; not part of the API. The bridge owns the backend, which must be empty.
func New(key plumbing.Key, w *ecs.World, backend driver.Backend) (*Bridge, seam.Physics[driver.Backend]) {
	m := newMirror(w)
	b := &pipeline{mirror: m, forces: newForceMirror(m), writeBack: newWriteBack(m), teleports: newTeleportPreview(m)}
	b.meter = ecs.Internals(key, w).Meter()
	b.backend = supervisor.New(w, rebuildView{m, b.backendReset}, backend)
	b.contacts = contacts.NewTracker(pairsOf(w), contactView{m}, b.backend.Query)
	m.info, m.colliders.contacts, m.streamer.query = b.backend.Info(), b.contacts, b.backend.Query
	b.queries = queryServer{mirror: m, backend: b.backend, overlay: newOverlay(m), meter: b.meter}
	if b.queries.attach() { // the parallel systems of a world that has run before must not find it empty
		b.report(b.flush())
	}
	return &Bridge{pipeline: b}, b
}

func (b *pipeline) backendReset() {
	b.contacts.BackendReset()
	b.meter.Events.Note(plumbing.BackendRebuilt, 1, "")
}

func (b *pipeline) Backend() driver.Backend { return b.backend.Backend() }

func (b *pipeline) BodyID(e ecs.Entity) driver.BodyID {
	if !b.mirror.world.Concurrent() && b.queries.overlay.involves(e) {
		b.pushPending()
	}
	if r := b.mirror.bodies.peekSimulated(e); r != nil {
		return r.ID
	}
	return 0
}

// flush brings the backend up to date between frames. Kinematic targets wait for a step.
func (b *pipeline) flush() error {
	transform.PropagatorOf(b.mirror.world).Run()
	b.mirror.collect()
	b.reconcile(keepTargets)
	_, err := b.apply()
	return err
}

// pushPending pushes the edits that queries have seen, and those of joints.
func (b *pipeline) pushPending() {
	b.queries.overlay.markDirty()
	b.mirror.collectEarly()
	b.reconcile(keepTargets)
	_, err := b.apply()
	b.report(err)
}

func (b *pipeline) report(err error) {
	if err != nil {
		b.mirror.world.Report(err)
	}
}

// reconcile turns the dirty entities into a batch.
func (b *pipeline) reconcile(targets targetAction) {
	b.paused = targets == jumpToTargets
	b.teleports.end()
	b.queries.overlay.reset()
	b.mirror.reconcile(targets)
}

func (b *pipeline) apply() (seam.Counts, error) {
	batch := &b.mirror.batch
	counts := countsOf(batch)
	if counts.Sent > 0 {
		b.meter.Events.Note(plumbing.BodyCreated, len(batch.CreateBodies), "")
		b.meter.Events.Note(plumbing.BodyDestroyed, len(batch.DestroyBodies), "")
		b.observers.pushing(batch)
		b.contacts.Pushing(batch)
	}
	ended, err := b.backend.Apply(batch)
	b.contacts.ShapesDestroyed(ended)
	b.mirror.colliders.forgetDestroyed()
	b.mirror.resetBatch()
	return counts, err
}
