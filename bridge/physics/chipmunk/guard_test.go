//go:build chipmunk && cgo

package chipmunk_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func TestBadRecordsAreErrorsAndResetRecovers(t *testing.T) {
	for wanted, spoil := range map[string]func(b *driver.Batch){
		"body 2 is dynamic and has no mass": func(b *driver.Batch) { b.CreateBodies[1].Mass.Total = 0 },
		"body 2: Pose.Position is NaN":      func(b *driver.Batch) { b.CreateBodies[1].Pose.Position.X = math.NaN() },
		"body 2: Mass.Inertia is -1":        func(b *driver.Batch) { b.CreateBodies[1].Mass.Inertia = -1 },
		"body 2: Bullet":                    func(b *driver.Batch) { b.CreateBodies[1].Bullet = true },
		"body 1 exists already":             func(b *driver.Batch) { b.CreateBodies[1].ID = 1 },
		"has the id 4000000000":             func(b *driver.Batch) { b.CreateBodies[1].ID = 4e9 },
		"body 99 does not exist":            func(b *driver.Batch) { b.CreateShapes[1].Body = 99 },
		"shape 7 does not exist":            func(b *driver.Batch) { b.DestroyShapes = []driver.ShapeID{7} },
		"shape 2: Friction is -1":           func(b *driver.Batch) { b.CreateShapes[1].Material.Friction = -1 },
		"shape 2: Geometry.Count is 200":    func(b *driver.Batch) { b.CreateShapes[1].Geometry.Count = 200 },
		"shape 2: two of its points":        func(b *driver.Batch) { b.CreateShapes[1].Geometry = box(0) },
		"shape 2: it is not convex":         func(b *driver.Batch) { b.CreateShapes[1].Geometry.Points[0] = geom.V(0.4, 0.4) },
		"joint 1: it joins a body to":       func(b *driver.Batch) { b.CreateJoints[0].A = b.CreateJoints[0].B },
		"joint 1: Limit.Lower is 2":         func(b *driver.Batch) { b.CreateJoints[0].Limit.Lower = 2 },
		"the kind or the bodies of joint 1": func(b *driver.Batch) { b.EditJoints = []driver.Joint{{ID: 1, B: 2, Kind: driver.RopeJoint}} },
	} {
		r, batch := newRig(t, &driver.Batch{}), zoo()
		spoil(batch)
		if err := r.Apply(batch, &r.out); err == nil || !strings.Contains(err.Error(), wanted) {
			t.Errorf("got the error %v, want one with %q", err, wanted)
		}
		r.must(r.Reset())
		r.apply(zoo())
		r.run(1)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	r := newRig(t, row(1))
	for _, step := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		if r.Step(step, &r.out) == nil {
			t.Errorf("a step of %v was taken", step)
		}
	}
	if r.Apply(&driver.Batch{DestroyBodies: []driver.BodyID{2}}, &r.out) == nil || r.Step(dt, &r.out) == nil {
		t.Error("the world runs on with a shape that has no body")
	}
	r.must(r.Close())
	for i, err := range []error{
		r.Apply(&driver.Batch{}, &r.out), r.Step(dt, &r.out), r.Reset(),
		second(r.SaveState()), second(r.RestoreState(0)),
		r.Query(make([]driver.Probe, 1), &driver.Candidates{}), r.Inspect(&driver.Snapshot{}),
	} {
		if err == nil {
			t.Errorf("call %d succeeded on a closed backend", i)
		}
	}
}

func second[T any](_ T, err error) error { return err }

func TestABodyThatBlowsUpIsReported(t *testing.T) {
	batch := row(2)
	batch.CreateBodies[1].Velocity.Linear = geom.V(0, 1e30)
	r := newRig(t, batch)
	r.run(1)
	for _, b := range r.out.Bodies {
		if wild := b.Pose.Position.Len() > 1e6; wild != (b.ID == 2) {
			t.Errorf("body %d is reported at %v", b.ID, b.Pose)
		}
	}
	if len(r.out.Bodies) != 2 || r.Step(dt, &r.out) == nil {
		t.Errorf("%d bodies were reported, want 2 and an error from the next step", len(r.out.Bodies))
	}
}

// leaves lists every number and flag in a value.
func leaves(v reflect.Value) (found []reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			found = append(found, leaves(v.Field(i))...)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			found = append(found, leaves(v.Index(i))...)
		}
	default:
		found = append(found, v)
	}
	return found
}

func corrupt(batch *driver.Batch, random *rand.Rand) {
	numbers := []float64{0, 0, 1, -1, 0.5, 1e-300, 1e-20, 1e-3, 1e3, 1e6, -1e9, 1e30, 1e300, math.NaN(), math.Inf(1)}
	fields := leaves(reflect.ValueOf(batch).Elem())
	for range 1 + random.IntN(6) {
		switch field := fields[random.IntN(len(fields))]; {
		case field.CanFloat():
			field.SetFloat(numbers[random.IntN(len(numbers))])
		case field.CanUint():
			field.SetUint(random.Uint64N(13))
		case field.Kind() == reflect.Bool:
			field.SetBool(!field.Bool())
		}
	}
}

// An assertion that fails either ends the process or gives an error that says the engine gave up.
func TestNoCorruptBatchReachesAnAssertion(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 2)), newRig(t, &driver.Batch{})
	refused, survived := 0, 0
	for round := range 1500 {
		batch := zoo()
		corrupt(batch, random)
		err := r.Apply(batch, &r.out)
		for step := 0; step < 10 && err == nil; step++ {
			err = r.Step([]float64{dt, dt, dt, 1e-9, 10}[round%5], &r.out)
		}
		switch {
		case err == nil:
			survived++
		case strings.Contains(err.Error(), "gave up"):
			t.Errorf("round %d: %v", round, err)
		default:
			refused++
		}
		r.must(r.Reset())
	}
	if refused < 100 || survived < 100 {
		t.Errorf("%d batches were refused and %d ran, want many of both", refused, survived)
	}
}
