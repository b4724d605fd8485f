package box2d_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func TestPanicInTheSolverIsAnErrorUntilReset(t *testing.T) {
	r, _, crate := sleeper(t)
	r.join(driver.Joint{Kind: driver.MouseJoint, B: crate})
	r.apply()
	r.backend.Native(crate).GetJointList().Joint.(*b2.B2MouseJoint).M_frequencyHz = 0 // which the port asserts against
	err := r.backend.Step(dt, &r.results)
	r.check(err != nil && strings.Contains(err.Error(), "Step failed in (*B2"), "Step gave %v", err)
	r.check(r.backend.Apply(&r.batch, &r.results) != nil && r.backend.Native(crate) == nil, "the broken world is still in use")

	r.must(r.backend.Reset())
	held := r.inspect()
	r.check(len(held.Bodies) == 0 && held.World == driver.World{}, "after Reset it holds %+v", held)
	id := r.add(driver.DynamicBody, at(0, 0), ball)
	r.newBody().Velocity = moving(1, 0)
	r.step(60)
	r.near("x", r.position(id).X, 1, exactly)
}

func TestBrokenContractIsAnErrorThatNamesTheRecord(t *testing.T) {
	for want, batch := range map[string]driver.Batch{
		"ShapeID 2 does not exist":              {DestroyShapes: []driver.ShapeID{2, 2}},
		"JointID 9 does not exist":              {DestroyJoints: []driver.JointID{9}},
		"BodyID 1 is not free":                  {CreateBodies: []driver.Body{{ID: 1}}},
		"body 2 is destroyed without":           {DestroyBodies: []driver.BodyID{2}},
		"dynamic body 3 has mass 0":             {CreateBodies: []driver.Body{{ID: 3, Type: driver.DynamicBody}}},
		"shape 3 has geometry of kind":          {CreateShapes: []driver.Shape{{ID: 3, Body: 1}}},
		"Apply failed in MakeB2Joint: B2Assert": {CreateJoints: []driver.Joint{{ID: 1, Kind: driver.WeldJoint, A: 2, B: 2}}},
	} {
		r, _, _ := sleeper(t)
		if err := r.backend.Apply(&batch, &r.results); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBadTimeStepIsRefusedAndHarmless(t *testing.T) {
	r, _, _ := sleeper(t)
	for _, bad := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		r.check(r.backend.Step(bad, &r.results) != nil, "a step of %g was taken", bad)
	}
	r.step(1)
}

func TestTinyStepDoesNotLaunchBodies(t *testing.T) {
	r, _, crate := sleeper(t)
	top := r.add(driver.DynamicBody, at(0.2, 1.53), unitBox)
	r.step(10)
	r.edit(top, driver.FieldVelocity, driver.Body{Velocity: moving(0.5, -0.9)})
	r.apply()
	r.must(r.backend.Step(1e-7, &r.results))
	r.step(1)
	r.check(r.speed(top).Len() < 1 && r.speed(crate).Len() < 1, "the boxes fly at %v and %v", r.speed(top), r.speed(crate))
}

func TestClosedBackendRefusesCalls(t *testing.T) {
	r, _, crate := sleeper(t)
	r.must(r.backend.Close())
	r.must(r.backend.Close())
	for i, err := range []error{
		r.backend.Apply(&r.batch, &r.results), r.backend.Step(dt, &r.results), r.backend.Reset(),
		r.backend.Query(nil, &driver.Candidates{}), r.backend.Inspect(&driver.Snapshot{}),
	} {
		r.check(err != nil, "call %d succeeded", i)
	}
	r.check(r.backend.Native(crate) == nil && r.backend.Info().Name == "box2d", "Native or Info is wrong")
}

func TestProbes(t *testing.T) {
	r := newRig(t, 0)
	r.check(len(r.probe(point(0, 0), geom.Vec2{})) == 0, "an empty world has candidates")
	crate := r.add(driver.StaticBody, at(0, 0), unitBox)
	r.add(driver.StaticBody, at(10, 0), lyingCapsule)
	r.add(driver.StaticBody, at(10, 10), ball)
	r.apply()
	r.edit(crate, driver.FieldPose, driver.Body{Pose: at(0.099, 0.099)})
	r.apply()
	for name, c := range map[string]struct {
		probe driver.Probe
		want  []driver.ShapeID
	}{
		"the outermost corner":       {driver.Probe{Bounds: point(0.599, 0.599)}, []driver.ShapeID{1}},
		"a capsule, once":            {driver.Probe{Bounds: point(10, 0).Grow(3)}, []driver.ShapeID{2}},
		"a ray and not its bounds":   {driver.Probe{Bounds: point(11, 11), Sweep: geom.V(-12, -12)}, []driver.ShapeID{1, 3}},
		"a ray that falls short":     {driver.Probe{Bounds: point(5, 0), Sweep: geom.V(2, 0)}, nil},
		"a ray that passes by":       {driver.Probe{Bounds: point(-5, 2), Sweep: geom.V(20, 0)}, nil},
		"a box swept along that ray": {driver.Probe{Bounds: point(-5, 2).Grow(1.5), Sweep: geom.V(20, 0)}, []driver.ShapeID{1, 2}},
	} {
		if got := r.probe(c.probe.Bounds, c.probe.Sweep); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
