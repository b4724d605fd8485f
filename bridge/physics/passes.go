package physics

import (
	"errors"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/internal/seam"
)

func (b *pipeline) TimeTargets(steps int) seam.Counts {
	visited := b.mirror.collect()
	b.mirror.bodies.timeTargets(steps)
	return seam.Counts{Visited: visited}
}

func (b *pipeline) Push(paused bool) seam.Counts {
	visited := b.mirror.collect()
	b.mirror.joints.followed = 0
	if paused {
		b.forces.dropForces()
		b.reconcile(jumpToTargets)
	} else {
		b.reconcile(sendTargets)
	}
	counts := countsOf(&b.mirror.batch)
	counts.Visited = visited + b.mirror.joints.followed
	return counts
}

func (b *pipeline) Apply() (seam.Counts, error) {
	counts, err := b.apply()
	if b.paused {
		b.contacts.EndImpossible()
	}
	b.trim()
	return counts, errors.Join(err, b.observers.takePanic())
}

func (b *pipeline) Step(dt float64) (seam.Counts, error) {
	loads := b.forces.take()
	if loads.Len() > 0 {
		b.observers.pushing(loads) // WriteBack returns any panic
	}
	err := b.backend.Step(dt, loads)
	out := b.backend.Results()
	return seam.Counts{
		Sent:  len(out.Bodies) + len(out.Began) + len(out.Ended) + len(out.Joints),
		Bytes: bytesOf(out.Bodies) + bytesOf(out.Began) + bytesOf(out.Ended) + bytesOf(out.Joints),
	}, err
}

func (b *pipeline) WriteBack() (seam.Counts, error) {
	// Without a step, targets and contacts must wait for one.
	if err := b.backend.Verify(); err != nil || b.backend.Lost() {
		return seam.Counts{}, err
	}
	b.mirror.endStep()
	counts := b.writeBack.run(b.backend.Results())
	b.mirror.streamer.stepped(b.writeBack.moved)
	b.observers.notify("an OnWriteBack observer", &b.observers.writtenBack)
	return counts, b.observers.takePanic()
}

func (b *pipeline) Events() seam.Counts {
	if b.backend.Lost() {
		return seam.Counts{}
	}
	return b.contacts.Step(b.backend.Results(), b.writeBack.moved)
}

func (b *pipeline) ShowTeleports() { b.teleports.show() }

func (b *pipeline) SetFull(full bool) { b.mirror.watch.setFull(full) }

// SetBackend pushes pending edits first, whether or not the new backend is then accepted.
func (b *pipeline) SetBackend(backend driver.Backend) error {
	_ = b.flush() // the mirror is up to date even if the old backend is past repair
	if err := b.backend.Replace(backend, b.mirror.settings.source.Step()); err != nil {
		return err
	}
	b.mirror.backendReplaced()
	b.report(b.flush())
	return nil
}

// Close leaves the components such that another bridge can carry on from them.
func (b *pipeline) Close() error {
	b.queries.detach()
	b.mirror.close()
	return b.backend.Close()
}

func countsOf(batch *driver.Batch) seam.Counts {
	counts := seam.Counts{Sent: batch.Len()}
	counts.Bytes = bytesOf(batch.DestroyJoints) + bytesOf(batch.DestroyShapes) + bytesOf(batch.DestroyBodies) +
		bytesOf(batch.CreateBodies) + bytesOf(batch.EditBodies) + bytesOf(batch.CreateShapes) + bytesOf(batch.EditShapes) +
		bytesOf(batch.CreateJoints) + bytesOf(batch.EditJoints) + bytesOf(batch.Reactions) +
		bytesOf(batch.Targets) + bytesOf(batch.Impulses) + bytesOf(batch.Forces)
	if batch.SetWorld {
		counts.Bytes += int(unsafe.Sizeof(batch.World))
	}
	return counts
}

func bytesOf[T any](records []T) int { return len(records) * int(unsafe.Sizeof(records[0])) }
