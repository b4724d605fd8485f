package physics

import (
	"cmp"
	"iter"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/seam"
)

// observers are told which bodies cross the seam, in each direction.
type observers struct {
	pushed, writtenBack seam.Hooks[func()]
	batch               *driver.Batch // the one that pushed is being told of
	panicked            error         // the first since a pass last returned one
}

func (b *pipeline) OnPush(observe func(pushed iter.Seq[ecs.Entity])) *ecs.Subscription {
	pushed := func(yield func(ecs.Entity) bool) {
		batch := b.observers.batch
		joint := func(j *driver.Joint) driver.BodyID { return j.B }
		load := func(l *driver.Load) driver.BodyID { return l.Body }
		_ = yieldBodies(b, yield, batch.CreateBodies, func(r *driver.Body) driver.BodyID { return r.ID }) &&
			yieldBodies(b, yield, batch.EditBodies, func(r *driver.BodyEdit) driver.BodyID { return r.ID }) &&
			yieldBodies(b, yield, batch.CreateShapes, func(r *driver.Shape) driver.BodyID { return r.Body }) &&
			yieldBodies(b, yield, batch.EditShapes, func(r *driver.ShapeEdit) driver.BodyID { return r.Body }) &&
			yieldBodies(b, yield, batch.CreateJoints, joint) && yieldBodies(b, yield, batch.EditJoints, joint) &&
			yieldBodies(b, yield, batch.Targets, func(r *driver.Target) driver.BodyID { return r.Body }) &&
			yieldBodies(b, yield, batch.Impulses, load) && yieldBodies(b, yield, batch.Forces, load)
	}
	return b.observers.pushed.Add(func() { observe(pushed) })
}

func (b *pipeline) OnWriteBack(observe func(written iter.Seq[ecs.Entity])) *ecs.Subscription {
	written := func(yield func(ecs.Entity) bool) {
		yieldBodies(b, yield, b.backend.Results().Bodies, func(r *driver.BodyState) driver.BodyID { return r.ID })
	}
	return b.observers.writtenBack.Add(func() { observe(written) })
}

// yieldBodies yields the entity of each record's body, and reports whether to go on.
func yieldBodies[T any](b *pipeline, yield func(ecs.Entity) bool, records []T, body func(*T) driver.BodyID) bool {
	for i := range records {
		if id := body(&records[i]); id != 0 && !yield(b.mirror.bodies.Peek(id).entity) {
			return false
		}
	}
	return true
}

// pushing comes before the backend gets a batch that is not empty.
func (o *observers) pushing(batch *driver.Batch) {
	o.batch = batch
	o.notify("an OnPush observer", &o.pushed)
}

func (o *observers) notify(who string, observers *seam.Hooks[func()]) {
	for observe := range observers.All {
		o.panicked = cmp.Or(o.panicked, callObserver(who, observe))
	}
}

func callObserver(who string, observe func()) (err error) {
	defer seam.Catch(who, &err)
	observe()
	return nil
}

func (o *observers) takePanic() (err error) {
	err, o.panicked = o.panicked, nil
	return err
}
