package physicstest

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs/geom"
)

func resultCases() []testCase {
	return []testCase{
		{name: "only moved bodies are reported", needs: driver.CapSleep, run: direct(onlyMovedBodiesAreReported)},
		{name: "body created asleep stays so and reports its contacts", needs: driver.CapSleep, run: direct(bodyCreatedAsleepStaysSo)},
		{name: "heap keeps every promise", run: direct(heapKeepsEveryPromise)},
		{name: "normal runs from the lower id to the higher", run: direct(normalRunsFromAToB)},
		{name: "next step reports the contacts that a batch breaks", run: direct(nextStepReportsBrokenContacts)},
		{name: "pair that touches through an edit has no events", run: direct(pairTouchesThroughEdits)},
		{name: "only pairs that may collide do", run: direct(onlyPairsThatMayCollideDo)},
		{name: "broken joint is gone and its id is free", needs: driver.CapDistanceJoints, run: direct(brokenJointIsGone)},
	}
}

func onlyMovedBodiesAreReported(w *wire) {
	w.crateOnFloor()
	w.step(1)
	rig.Want(w.Sim, "the number of bodies listed while all sleep", len(w.out.Bodies), 0)
	w.box(3, driver.DynamicBody, 9, 50)
	w.step(5)
	rig.Want(w.Sim, "the number of bodies listed while one falls", len(w.out.Bodies), 1)
	w.edit(3, driver.FieldAsleep, func(b *driver.Body) { b.Asleep = true })
	at := w.told(3).Pose
	w.step(5)
	rig.Want(w.Sim, "the body that was put to sleep", w.told(3), driver.BodyState{ID: 3, Asleep: true, Pose: at})
	w.wantEvents("while the crate sleeps", 0, 0)
}

func bodyCreatedAsleepStaysSo(w *wire) {
	w.queueCrateOnFloor()
	w.batch.CreateBodies[0].Asleep, w.batch.CreateBodies[1].Asleep = true, true
	restless, _ := w.box(3, driver.DynamicBody, 9, 50)
	restless.Asleep, restless.NeverSleep = true, true
	w.step(1)
	w.wantEvents("in the first step", 1, 0)
	w.step(5)
	rig.Want(w.Sim, "the crate", w.told(crateID), driver.BodyState{ID: crateID, Asleep: true, Pose: poseAt(0, 0.5)})
	rig.Want(w.Sim, "Asleep of the static floor", w.body(floorID).Asleep, false)
	rig.Want(w.Sim, "Asleep of a body that never sleeps", w.body(3).Asleep, false)
}

func heapKeepsEveryPromise(w *wire) {
	w.queueHeap()
	w.step(120)
	for id := range driver.BodyID(8) {
		w.destroy(8 - id)
		w.step(5)
	}
	w.WantAbove("the number of begins among seven falling boxes", float64(len(w.began)), 6)
	rig.Want(w.Sim, "the number of ends", len(w.ended), len(w.began))
}

func normalRunsFromAToB(first *wire) {
	for _, c := range []struct {
		wall, mover driver.BodyID
		normal      float64
	}{{1, 2, -1}, {2, 1, 1}} {
		w := wireOf(first.Twin())
		w.box(c.wall, driver.StaticBody, 2, 0)
		mover, _ := addBody(&w.batch, c.mover, driver.DynamicBody, 0, 0, driver.CircleGeometry(geom.Vec2{}, 0.5))
		mover.Velocity.Linear = geom.V(2, 0)
		w.step(40)
		w.require(len(w.began) == 1, "%+v began; want one contact", w.began)
		w.WantPoint("the normal", w.began[0].Normal, c.normal, 0)
		w.WantNear("the closing speed", w.began[0].Speed, 2, rig.Exact)
		w.WantPointNear("the point", w.began[0].Point, 1.5, 0, 2*stepLength)
	}
}

func nextStepReportsBrokenContacts(first *wire) {
	for _, change := range []struct {
		name  string
		queue func(w *wire)
	}{
		{"a teleport", func(w *wire) { w.teleport(crateID, 0, 9) }},
		{"a filter", func(w *wire) { w.refilter(crateID, driver.Filter{}) }},
		{"a change to a sensor", func(w *wire) { w.editShape(floorID, driver.FieldSensor, func(s *driver.Shape) { s.Sensor = true }) }},
		{"a change to static", func(w *wire) { w.retype(crateID, driver.StaticBody) }},
	} {
		w := wireOf(first.Twin())
		w.crateOnFloor()
		change.queue(w)
		w.apply()
		w.apply()
		w.step(1)
		w.wantEvents("in the step after "+change.name, 0, 1)
	}
}

func pairTouchesThroughEdits(w *wire) {
	w.crateOnFloor()
	w.resize(floorID, 50, 1)
	w.step(3)
	w.wantEvents("after the floor is widened", 0, 0)
	w.editShape(crateID, driver.FieldFilter|driver.FieldMaterial, func(s *driver.Shape) { s.Filter.Layers, s.Material.Friction = 2, 1 })
	w.step(3)
	w.wantEvents("after an edit of filter and material", 0, 0)
	w.retype(floorID, driver.KinematicBody)
	w.step(3)
	w.wantEvents("after the floor is made kinematic", 0, 0)
	w.refilter(crateID, driver.Filter{})
	w.apply()
	w.refilter(crateID, driver.Filter{Layers: 1, Mask: 1})
	w.step(3)
	w.wantEvents("after an edit that is undone before the step", 0, 0)
}

func onlyPairsThatMayCollideDo(w *wire) {
	all := driver.Filter{Layers: 1, Mask: 1}
	for i, c := range []struct {
		name     string
		kind     driver.BodyType
		a, b     driver.Filter
		collides bool
	}{
		{"a shared layer", driver.DynamicBody, all, all, true},
		{"the last layer", driver.DynamicBody, driver.Filter{Layers: 1 << 31, Mask: 1}, driver.Filter{Layers: 1, Mask: 1 << 31}, true},
		{"the zero filter", driver.DynamicBody, all, driver.Filter{}, false},
		{"one side unwilling", driver.DynamicBody, all, driver.Filter{Layers: 1, Mask: 2}, false},
		{"a positive group", driver.DynamicBody, driver.Filter{Group: 70_000}, driver.Filter{Group: 70_000}, true},
		{"a negative group", driver.DynamicBody, driver.Filter{Layers: 1, Mask: 1, Group: -1}, driver.Filter{Layers: 1, Mask: 1, Group: -1}, false},
		{"different groups", driver.DynamicBody, driver.Filter{Group: 1}, driver.Filter{Group: 1 + 1<<16}, false},
		{"no dynamic body", driver.KinematicBody, all, all, false},
	} {
		id, x := driver.BodyID(2*i+1), 10*float64(i)
		_, shape := w.box(id, driver.StaticBody, x, 0)
		shape.Filter = c.a
		_, shape = w.box(id+1, c.kind, x, 0.99)
		shape.Filter = c.b
		w.step(1)
		rig.Want(w.Sim, "whether boxes touch with "+c.name, w.touching[driver.Pair{A: driver.ShapeID(id), B: driver.ShapeID(id + 1)}], c.collides)
	}
}

func brokenJointIsGone(w *wire) {
	w.batch.SetWorld, w.batch.World.Gravity = true, geom.V(0, -10)
	w.box(1, driver.DynamicBody, 0, -2)
	rod := driver.Joint{ID: 1, Kind: driver.DistanceJoint, B: 1, Length: 2}
	w.batch.CreateJoints = []driver.Joint{rod}
	w.step(10)
	w.require(len(w.out.Joints) == 1, "the joints listed are %+v, want the one that acted", w.out.Joints)
	w.WantPointNear("the reaction on a kilogram", w.out.Joints[0].Force, 0, 10, 0.1)
	weak := rod
	weak.BreakForce = 5
	w.batch.EditJoints = []driver.Joint{weak}
	w.step(1)
	w.require(len(w.out.Joints) == 1 && w.out.Joints[0].Broken, "the joints listed are %+v, want one that broke", w.out.Joints)
	w.step(1)
	rig.Want(w.Sim, "the joints listed or held a step later", len(w.out.Joints)+len(w.inspect().Joints), 0)
	w.batch.CreateJoints = []driver.Joint{rod}
	w.step(60)
	w.WantPointNear("the body on a new joint of that id", w.body(1).Pose.Position, 0, -2, rig.Resting)
}
