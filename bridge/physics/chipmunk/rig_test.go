//go:build chipmunk && cgo

package chipmunk_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

const dt = 1.0 / 60

// A rig drives a backend directly. Its body and shape 1 are the ground.
type rig struct {
	driver.Rewinder
	t   testing.TB
	out driver.Results
}

func newRig(tb testing.TB, batch *driver.Batch) *rig {
	r := &rig{Rewinder: create().(driver.Rewinder), t: tb}
	tb.Cleanup(func() { r.must(r.Close()) })
	r.apply(batch)
	return r
}

func (r *rig) must(err error) {
	if err != nil {
		r.t.Helper()
		r.t.Fatal(err)
	}
}

func (r *rig) apply(batch *driver.Batch) { r.must(r.Apply(batch, &r.out)) }

func (r *rig) run(steps int) {
	for range steps {
		r.must(r.Step(dt, &r.out))
	}
}

func (r *rig) snapshot() (held driver.Snapshot) {
	r.must(r.Inspect(&held))
	return held
}

func (r *rig) body(id int) driver.Body { return r.snapshot().Bodies[id-1] }

func (r *rig) wantNear(what string, got, wanted, tolerance float64) {
	r.t.Helper()
	if !(math.Abs(got-wanted) <= tolerance) {
		r.t.Errorf("%s is %v, want %v within %v", what, got, wanted, tolerance)
	}
}

func add(batch *driver.Batch, kind driver.BodyType, at geom.Vec2, outline driver.Geometry) {
	id := len(batch.CreateBodies) + 1
	batch.CreateBodies = append(batch.CreateBodies, driver.Body{
		ID: driver.BodyID(id), Type: kind, Pose: geom.Pose{Position: at}, Mass: outline.Mass(1), GravityScale: 1,
	})
	batch.CreateShapes = append(batch.CreateShapes, driver.Shape{
		ID: driver.ShapeID(id), Body: driver.BodyID(id), Geometry: outline,
		Filter: driver.Filter{Layers: 1, Mask: 1}, Material: driver.Material{Friction: 0.6},
	})
}

// box is 1 m high.
func box(width float64) driver.Geometry {
	return driver.BoxGeometry(geom.RectAround(geom.Vec2{}, geom.V(width, 1)))
}

// row is so many boxes of 1 kg, which rest apart on the ground.
func row(count int) *driver.Batch {
	batch := &driver.Batch{SetWorld: true, World: driver.World{Gravity: geom.V(0, -10)}}
	add(batch, driver.StaticBody, geom.V(0, -0.5), box(4*float64(count)+100))
	for i := range count {
		add(batch, driver.DynamicBody, geom.V(2*float64(i), 0.515), box(1))
	}
	return batch
}

// removal destroys all that a batch creates.
func removal(of *driver.Batch) *driver.Batch {
	var batch driver.Batch
	for _, j := range of.CreateJoints {
		batch.DestroyJoints = append(batch.DestroyJoints, j.ID)
	}
	for _, s := range of.CreateShapes {
		batch.DestroyShapes = append(batch.DestroyShapes, s.ID)
	}
	for _, b := range of.CreateBodies {
		batch.DestroyBodies = append(batch.DestroyBodies, b.ID)
	}
	return &batch
}

// zoo has every kind of shape, in a heap, and every kind of joint.
func zoo() *driver.Batch {
	batch := row(0)
	var octagon []geom.Vec2
	for i := range 8 {
		octagon = append(octagon, geom.V(0.5, 0).Rotate(float64(i)*math.Pi/4))
	}
	outlines := []driver.Geometry{
		box(1), driver.CircleGeometry(geom.Vec2{}, 0.5), driver.PolygonGeometry(octagon...),
		driver.CapsuleGeometry(geom.V(-0.5, 0), geom.V(0.5, 0), 0.25),
	}
	for i := range 9 {
		add(batch, driver.DynamicBody, geom.V(float64(i%3), 0.5+float64(i/3)), outlines[i%len(outlines)])
	}
	add(batch, driver.KinematicBody, geom.V(0, 1), driver.LinkGeometry(octagon, 0, true))
	for kind := driver.RevoluteJoint; kind <= driver.MouseJoint; kind++ {
		batch.CreateJoints = append(batch.CreateJoints, driver.Joint{
			ID: driver.JointID(kind), Kind: kind, A: driver.BodyID(kind + 1), B: driver.BodyID(kind + 2), CollideConnected: true,
			AnchorA: geom.V(1, 0), Axis: geom.V(1, 0), Length: 1, MaxForce: 10, MaxTorque: 10, Correction: 0.3,
			Limit: driver.Limit{Enabled: true, Upper: 1}, Motor: driver.Motor{Enabled: true, Speed: 1, Max: 1},
			Spring: driver.Spring{Hz: 2, DampingRatio: 0.5},
		})
	}
	batch.Targets = []driver.Target{{Body: 11, Steps: 3, Pose: geom.Pose{Position: geom.V(1, 1)}}}
	batch.Impulses = []driver.Load{{Body: 2, AtPoint: true, Linear: geom.V(1, 0)}}
	batch.Forces = []driver.Load{{Body: 3, Angular: 1}}
	return batch
}
