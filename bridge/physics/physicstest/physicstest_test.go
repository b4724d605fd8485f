package physicstest

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
)

// limited is Box2D cut down to a small engine, whose bodies may neither turn nor sleep.
type limited struct {
	driver.Backend
	can   driver.Capability
	world driver.World
}

func limitedTo(can driver.Capability) *limited {
	if can.Has(driver.CanBullet) {
		return &limited{Backend: box2d.New(), can: can}
	}
	return &limited{Backend: box2d.New(box2d.WithoutContinuous()), can: can}
}

func (l *limited) Info() driver.Info { return driver.Info{Name: "limited", Capabilities: l.can} }

func (l *limited) Apply(batch *driver.Batch, out *driver.Results) error {
	cut := *batch
	if cut.SetWorld {
		l.world = cut.World
	}
	if !l.can.Has(driver.CanSleep) {
		cut.SetWorld, cut.World = true, driver.World{Gravity: l.world.Gravity, NeverSleep: true}
	}
	if !l.can.Has(driver.CanRotate) {
		cut.CreateBodies, cut.EditBodies = slices.Clone(cut.CreateBodies), slices.Clone(cut.EditBodies)
		for i := range cut.CreateBodies {
			cut.CreateBodies[i].Mass.Inertia = 0
		}
		for i := range cut.EditBodies {
			cut.EditBodies[i].Mass.Inertia = 0
		}
	}
	return l.Backend.Apply(&cut, out)
}

func (l *limited) Inspect(out *driver.Snapshot) error {
	err := l.Backend.Inspect(out)
	out.World = l.world
	return err
}

// The bridge reports the use of a capability that the backend lacks, and a report
// fails the case. So this shows that a small engine can run every case it is given.
func TestCasesUseOnlyWhatTheyDeclare(t *testing.T) {
	for _, area := range areas() {
		for _, c := range area.cases {
			t.Run(area.name+"/"+c.name, func(t *testing.T) {
				c.run(rig.New(t, func() driver.Backend { return limitedTo(c.needs) }))
			})
		}
	}
}

func TestRandomEditsDoWithoutAnyOneCapability(t *testing.T) {
	for lacking := driver.Capability(1); driver.AllCapabilities.Has(lacking); lacking <<= 1 {
		t.Run(lacking.String(), func(t *testing.T) {
			CheckEdits(t, func() driver.Backend { return limitedTo(driver.AllCapabilities &^ lacking) }, scriptOf(uint64(lacking)))
		})
	}
}

// faulty spoils what passes to and from a good backend.
type faulty struct {
	driver.Backend
	spoilBatch   func(*driver.Batch)
	spoilResults func(*driver.Results)
}

func (f faulty) Apply(batch *driver.Batch, out *driver.Results) error {
	spoiled := *batch
	if f.spoilBatch != nil {
		f.spoilBatch(&spoiled)
	}
	return f.Backend.Apply(&spoiled, out)
}

func (f faulty) Step(dt float64, out *driver.Results) error {
	err := f.Backend.Step(dt, out)
	if f.spoilResults != nil {
		f.spoilResults(out)
	}
	return err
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
			result, done := &verdict{T: t}, make(chan struct{})
			go func() {
				defer close(done)
				for seed := range uint64(scripts) {
					CheckEdits(result, func() driver.Backend { fault.Backend = box2d.New(); return fault }, scriptOf(seed))
				}
			}()
			<-done
			if !strings.Contains(result.failure, "after these actions:") {
				t.Errorf("the failure is %q, want one that lists the actions", result.failure)
			}
		})
	}
}
