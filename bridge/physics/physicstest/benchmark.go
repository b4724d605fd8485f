package physicstest

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	pyramidBase = 40
	crowd       = 10_000 // the bodies of a large world
	changes     = 1_000  // the records of one operation in it
)

// BenchmarkBackend runs the standard benchmarks as sub-benchmarks of b, on backends
// from create. They call the driver directly, so the figures are the backend's own.
// One operation is:
//
//	pyramid   a step of 820 stacked boxes, all awake
//	sleepers  a step of 10,000 boxes, of which one is awake
//	chains    a step of 1,000 boxes that swing in chains of 20 revolute joints
//	churn     a batch that replaces 1,000 of 10,000 static boxes, and a step
//	teleport  a batch that moves 1,000 of them, and a step
//	rays      a query of 1,000 rays, 10 m long, among them
func BenchmarkBackend(b *testing.B, create func() driver.Backend) {
	for _, standard := range []struct {
		name  string
		needs driver.Capability
		setUp func(*bench) (operation func())
	}{
		{"pyramid", 0, benchPyramid},
		{"sleepers", driver.CapSleep, benchSleepers},
		{"chains", driver.CapRotation | driver.CapRevoluteJoints, benchChains},
		{"churn", 0, benchChurn},
		{"teleport", 0, benchTeleport},
		{"rays", 0, benchRays},
	} {
		b.Run(standard.name, func(b *testing.B) {
			r := &bench{B: b, backend: create()}
			defer func() { r.check(r.backend.Close()) }()
			skipIfLacking(b, r.backend.Info(), standard.needs)
			operation := standard.setUp(r)
			for range 30 { // so that contacts have formed and buffers have grown
				operation()
			}
			b.ReportAllocs()
			for b.Loop() {
				operation()
			}
		})
	}
}

type bench struct {
	*testing.B
	backend driver.Backend
	batch   driver.Batch
	out     driver.Results
}

func (r *bench) check(err error) {
	if err != nil {
		r.Fatal(err)
	}
}

// step applies the batch, unless it is empty, and takes a step.
func (r *bench) step() {
	if r.batch.Len() > 0 {
		r.check(r.backend.Apply(&r.batch, &r.out))
		r.batch.Reset()
	}
	r.check(r.backend.Step(stepLength, &r.out))
}

func (r *bench) box(kind driver.BodyType, x, y float64) *driver.Body {
	body, _ := addBody(&r.batch, driver.BodyID(len(r.batch.CreateBodies)+1), kind, x, y, boxOf(1, 1))
	return body
}

func benchPyramid(r *bench) func() {
	r.batch.SetWorld, r.batch.World = true, driver.World{Gravity: geom.V(0, -10), NeverSleep: true}
	addBody(&r.batch, 1, driver.StaticBody, 0, -0.5, boxOf(4*pyramidBase, 1))
	for row := range pyramidBase {
		for i := range pyramidBase - row {
			r.box(driver.DynamicBody, 1.1*(float64(i)-float64(pyramidBase-row)/2), 0.515+1.015*float64(row))
		}
	}
	return r.step
}

func benchSleepers(r *bench) func() {
	r.batch.SetWorld, r.batch.World.Gravity = true, geom.V(0, -10)
	const perFloor = 100
	for i := range crowd {
		x, y := 2*float64(i%perFloor), 4*float64(i/perFloor)
		if i%perFloor == 0 {
			addBody(&r.batch, driver.BodyID(len(r.batch.CreateBodies)+1), driver.StaticBody, perFloor, y-0.5, boxOf(2*perFloor+2, 1))
		}
		body := r.box(driver.DynamicBody, x, y+0.515)
		body.Asleep, body.NeverSleep = i > 0, i == 0
	}
	return r.step
}

func benchChains(r *bench) func() {
	r.batch.SetWorld, r.batch.World = true, driver.World{Gravity: geom.V(0, -10), NeverSleep: true}
	const links = 20
	for i := range changes {
		top := geom.V(50*float64(i/links), 0)
		body := r.box(driver.DynamicBody, top.X, -1-2*float64(i%links))
		body.Velocity.Linear.X = 0.2 * float64(i%links)
		joint := driver.Joint{ID: driver.JointID(body.ID), Kind: driver.RevoluteJoint, B: body.ID, AnchorA: top, AnchorB: geom.V(0, 1)}
		if i%links > 0 {
			joint.A, joint.AnchorA = body.ID-1, geom.V(0, -1)
		}
		r.batch.CreateJoints = append(r.batch.CreateJoints, joint)
	}
	return r.step
}

// placeOf is where a body of the crowd stands, on a grid of 100 by 100.
func placeOf(id driver.BodyID) geom.Vec2 { return geom.V(4*float64(id%100), 4*float64(id/100)) }

// changeCrowd builds the crowd, and returns an operation that changes the next of
// them in turn. Lap counts how often each has been changed before.
func (r *bench) changeCrowd(change func(id driver.BodyID, lap int)) func() {
	for id := driver.BodyID(1); id <= crowd; id++ {
		r.box(driver.StaticBody, placeOf(id).X, placeOf(id).Y)
	}
	r.step()
	done := 0
	return func() {
		for range changes {
			const stride = 37 // scatters them, and has no factor in common with crowd
			change(driver.BodyID(done%crowd*stride%crowd+1), done/crowd)
			done++
		}
		r.step()
	}
}

func benchChurn(r *bench) func() {
	return r.changeCrowd(func(id driver.BodyID, _ int) {
		r.batch.DestroyShapes = append(r.batch.DestroyShapes, driver.ShapeID(id))
		r.batch.DestroyBodies = append(r.batch.DestroyBodies, id)
		addBody(&r.batch, id, driver.StaticBody, placeOf(id).X, placeOf(id).Y, boxOf(1, 1))
	})
}

func benchTeleport(r *bench) func() {
	return r.changeCrowd(func(id driver.BodyID, lap int) {
		to := driver.Body{ID: id, Pose: poseAt(placeOf(id).X+float64(1-lap%2), placeOf(id).Y)}
		r.batch.EditBodies = append(r.batch.EditBodies, driver.BodyEdit{Changed: driver.FieldPose, Body: to})
	})
}

func benchRays(r *bench) func() {
	var probes []driver.Probe
	r.changeCrowd(func(id driver.BodyID, _ int) {
		probes = append(probes, driver.Probe{Bounds: pointProbe(placeOf(id).X+2, placeOf(id).Y).Bounds, Sweep: geom.V(8, 6)})
	})()
	var found driver.Candidates
	return func() { r.check(r.backend.Query(probes, &found)) }
}
