package physicstest

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// faulty spoils what passes to and from a good backend.
type faulty struct {
	driver.Backend
	spoilBatch   func(*driver.Batch) // gets a copy
	spoilResults func(*driver.Results)

	// These stand in for a method.
	apply        func(driver.Backend, *driver.Batch, *driver.Results) error
	step         func(driver.Backend, float64, *driver.Results) error
	query        func(driver.Backend, []driver.Probe, *driver.Candidates) error
	reset, close func(driver.Backend) error
}

func (f faulty) create() driver.Backend {
	f.Backend = box2d.New()
	return &f
}

func (f *faulty) Apply(batch *driver.Batch, out *driver.Results) error {
	if f.apply != nil {
		return f.apply(f.Backend, batch, out)
	}
	if f.spoilBatch != nil {
		batch = cloneBatch(batch)
		f.spoilBatch(batch)
	}
	return f.Backend.Apply(batch, out)
}

func (f *faulty) Step(dt float64, out *driver.Results) error {
	if f.step != nil {
		return f.step(f.Backend, dt, out)
	}
	err := f.Backend.Step(dt, out)
	if f.spoilResults != nil {
		f.spoilResults(out)
	}
	return err
}

func (f *faulty) Query(probes []driver.Probe, out *driver.Candidates) error {
	if f.query != nil {
		return f.query(f.Backend, probes, out)
	}
	return f.Backend.Query(probes, out)
}

func (f *faulty) Reset() error {
	if f.reset != nil {
		return f.reset(f.Backend)
	}
	return f.Backend.Reset()
}

func (f *faulty) Close() error {
	if f.close != nil {
		return f.close(f.Backend)
	}
	return f.Backend.Close()
}

// verdict stands in for a test, and stops at the first failure.
type verdict struct {
	*testing.T
	failure string
}

func (*verdict) Cleanup(func()) {}

func (v *verdict) Errorf(format string, args ...any) { v.Fatalf(format, args...) }

func (v *verdict) Fatalf(format string, args ...any) {
	v.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

// failureOf returns the first failure of a check, or "".
func failureOf(t *testing.T, check func(T)) string {
	result, done := &verdict{T: t}, make(chan struct{})
	go func() {
		defer close(done)
		check(result)
	}()
	<-done
	return result.failure
}

// wantCaught runs cases until one fails, which it must with the symptom and the last calls.
func wantCaught(t *testing.T, areas []area, create func() driver.Backend, symptom string) {
	t.Helper()
	for _, area := range areas {
		for _, c := range area.cases {
			failure := failureOf(t, func(result T) { c.runOn(result, create) })
			if failure == "" {
				continue
			}
			if complaint, history, _ := strings.Cut(failure, "the last calls"); !strings.Contains(complaint, symptom) || history == "" {
				t.Errorf("the first case to fail is %s/%s, with\n%s\nwant %q and the last calls", area.name, c.name, failure, symptom)
			}
			return
		}
	}
	t.Error("no case fails")
}

func each[R any](records []R, spoil func(*R)) {
	for i := range records {
		spoil(&records[i])
	}
}

// Each fault must fail the kit with these words, so that it fails for the right reason.
func TestKitCatchesFaultyBackends(t *testing.T) {
	for _, c := range []struct {
		name, symptom string
		fault         faulty
	}{
		{"drops a destroy", "the backend holds", faulty{spoilBatch: func(b *driver.Batch) {
			if len(b.DestroyBodies) > 1 {
				b.DestroyBodies = b.DestroyBodies[1:]
			}
		}}},
		{"loses an end", "have begun and not ended", faulty{spoilResults: func(r *driver.Results) { r.Ended = nil }}},
		{"loses the ends of destroyed shapes", "did not end", faulty{apply: func(b driver.Backend, batch *driver.Batch, out *driver.Results) error {
			defer out.Reset()
			return b.Apply(batch, out)
		}}},
		{"repeats a begin", "began again", faulty{spoilResults: func(r *driver.Results) { r.Began = append(r.Began, r.Began...) }}},
		{"forgets to wake", "sleeps on after", faulty{apply: applyWithoutWaking}},
		{"ignores a filter", "whether boxes touch", faulty{spoilBatch: func(b *driver.Batch) {
			each(b.CreateShapes, func(s *driver.Shape) { s.Filter.Group = 0 })
		}}},
		{"makes sensors solid", "sensor", faulty{spoilBatch: func(b *driver.Batch) {
			each(b.CreateShapes, func(s *driver.Shape) { s.Sensor = false })
		}}},
		{"turns normals round", "the normal", faulty{spoilResults: func(r *driver.Results) {
			each(r.Began, func(c *driver.Contact) { c.Normal = c.Normal.Neg() })
		}}},
		{"hurries to targets", "on the way", faulty{spoilBatch: func(b *driver.Batch) {
			each(b.Targets, func(t *driver.Target) { t.Steps = 1 })
		}}},
		{"keeps one force of a batch", "after five steps", faulty{spoilBatch: func(b *driver.Batch) { b.Forces = b.Forces[:min(len(b.Forces), 1)] }}},
		{"never breaks a joint", "one that broke", faulty{spoilBatch: func(b *driver.Batch) {
			each(b.EditJoints, func(j *driver.Joint) { j.BreakForce = 0 })
		}}},
		{"drops the restitution", "the shape is", faulty{spoilBatch: func(b *driver.Batch) {
			each(b.CreateShapes, func(s *driver.Shape) { s.Material.Restitution = 0 })
		}}},
		{"loses a body's state", "last sent or was told", faulty{spoilResults: func(r *driver.Results) { r.Bodies = r.Bodies[:max(len(r.Bodies)-1, 0)] }}},
		{"lists sleepers", "slept throughout", faulty{step: stepListingAll}},
		{"appends to its results", "did not reset", faulty{step: func(b driver.Backend, dt float64, out *driver.Results) error {
			var fresh driver.Results
			err := b.Step(dt, &fresh)
			out.Bodies, out.Began, out.Ended, out.Joints = fresh.Bodies, fresh.Began, fresh.Ended, append(out.Joints, fresh.Joints...)
			return err
		}}},
		{"writes to its batch", "changed its batch", faulty{apply: func(b driver.Backend, batch *driver.Batch, out *driver.Results) error {
			defer each(batch.CreateBodies, func(body *driver.Body) { body.Pose = geom.Pose{} })
			return b.Apply(batch, out)
		}}},
		{"ignores sweeps", "among them", faulty{query: func(b driver.Backend, probes []driver.Probe, out *driver.Candidates) error {
			var still []driver.Probe
			each(probes, func(p *driver.Probe) { still = append(still, driver.Probe{Bounds: p.Bounds}) })
			return b.Query(still, out)
		}}},
		{"does not reset", "a backend that was reset holds", faulty{reset: func(driver.Backend) error { return nil }}},
		{"cannot close twice", "closed already", faulty{close: func(b driver.Backend) error {
			if b.Reset() != nil {
				return errors.New("closed already")
			}
			return b.Close()
		}}},
		{"panics", "panic: oops", faulty{spoilResults: func(*driver.Results) { panic("oops") }}},
	} {
		t.Run(c.name, func(t *testing.T) { wantCaught(t, areas(), c.fault.create, c.symptom) })
	}
}

// applyWithoutWaking puts back to sleep whatever a change of the world woke.
func applyWithoutWaking(b driver.Backend, batch *driver.Batch, out *driver.Results) error {
	var before driver.Snapshot
	err := errors.Join(b.Inspect(&before), b.Apply(batch, out))
	var lull driver.Batch
	for _, body := range before.Bodies {
		if body.Asleep && batch.SetWorld {
			lull.EditBodies = append(lull.EditBodies, driver.BodyEdit{Changed: driver.FieldAsleep, Body: body})
		}
	}
	return errors.Join(err, b.Apply(&lull, &driver.Results{}))
}

func stepListingAll(b driver.Backend, dt float64, out *driver.Results) error {
	var held driver.Snapshot
	err := errors.Join(b.Step(dt, out), b.Inspect(&held))
	out.Bodies = nil
	for i := range held.Bodies {
		if held.Bodies[i].Type != driver.StaticBody {
			out.Bodies = append(out.Bodies, stateOf(&held.Bodies[i]))
		}
	}
	return err
}

func TestFailureTellsWhatWasSentAndWhatCameBack(t *testing.T) {
	c := testCase{run: direct(func(w *wire) {
		w.box(1, driver.DynamicBody, 0, 2)
		w.edit(1, driver.FieldLinearVelocity|driver.FieldNeverSleep, func(b *driver.Body) { b.Velocity.Linear.X, b.NeverSleep = 6, true })
		w.step(10)
		w.WantNear("the height", w.told(1).Pose.Position.Y, 3, 0.5)
	})}
	got := failureOf(t, func(result T) { c.runOn(result, faulty{}.create) })
	want := `the height is 2, want 3 within 0.5
the last calls to the box2d backend, oldest first, with zero fields left out:
  Apply
    sent CreateBodies {ID:1 Type:dynamic Pose:{Position:(0, 2)} Mass:{Total:1 Inertia:0.166667} GravityScale:1}
    sent EditBodies {Changed:LinearVelocity|NeverSleep ID:1 Type:dynamic NeverSleep:true Pose:{Position:(0, 2)} Velocity:{Linear:(6, 0)} Mass:{Total:1 Inertia:0.166667} GravityScale:1}
    sent CreateShapes {ID:1 Body:1 Filter:{Layers:0x1 Mask:0xffffffff Group:0} Material:{Friction:0.6} Geometry:{box (-0.5, -0.5) (0.5, 0.5)}}
  Steps 1 to 10, of 0.01667 s; from the last
    got  Bodies {ID:1 Pose:{Position:(1, 2)} Velocity:{Linear:(6, 0)}}`
	if got != want {
		t.Errorf("the failure is\n%s\nwant\n%s", got, want)
	}
}

func TestRandomEditsCatchFaultyBackends(t *testing.T) {
	for name, fault := range map[string]faulty{
		"drops body edits":     {spoilBatch: func(b *driver.Batch) { b.EditBodies = nil }},
		"drops shape edits":    {spoilBatch: func(b *driver.Batch) { b.EditShapes = nil }},
		"keeps dead bodies":    {spoilBatch: func(b *driver.Batch) { b.DestroyBodies = nil }},
		"keeps dead joints":    {spoilBatch: func(b *driver.Batch) { b.DestroyJoints = nil }},
		"ignores targets":      {spoilBatch: func(b *driver.Batch) { b.Targets = nil }},
		"ignores new gravity":  {spoilBatch: func(b *driver.Batch) { b.SetWorld = false }},
		"loses begins":         {spoilResults: func(r *driver.Results) { r.Began = nil }},
		"loses ends":           {spoilResults: func(r *driver.Results) { r.Ended = nil }},
		"loses a body's state": {spoilResults: func(r *driver.Results) { r.Bodies = r.Bodies[:max(len(r.Bodies)-1, 0)] }},
	} {
		t.Run(name, func(t *testing.T) {
			failure := failureOf(t, func(result T) {
				for seed := range uint64(scripts) {
					CheckEdits(result, fault.create, scriptOf(seed))
				}
			})
			if !strings.Contains(failure, "after these actions:") {
				t.Errorf("the failure is %q, want one that lists the actions", failure)
			}
		})
	}
}
