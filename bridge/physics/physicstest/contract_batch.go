package physicstest

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs/geom"
)

func batchCases() []testCase {
	return []testCase{
		{name: "ids come in any order and with gaps", run: direct(idsComeInAnyOrder)},
		{name: "id is used again in the batch that destroys it", run: direct(idIsUsedAgainAtOnce)},
		{name: "joint id is used again in the batch that destroys it", needs: driver.CapDistanceJoints, run: direct(jointIDIsUsedAgainAtOnce)},
		{name: "fields apply in the order of their declaration", run: direct(fieldsApplyInOrder)},
		{name: "edit changes only the fields that it names", run: direct(editChangesOnlyNamedFields)},
		{name: "dynamic settings are kept by other types", run: direct(dynamicSettingsAreKept)},
		{name: "forces add up over batches and last one step", run: direct(forcesAddUpOverBatches)},
		{name: "loads and targets of other types are ignored", run: direct(misplacedRecordsAreIgnored)},
		{name: "target takes equal shares and then stops", run: direct(targetTakesEqualShares)},
		{name: "target gives way to another and to an edit", run: direct(targetGivesWay)},
		{name: "angles are never wrapped", needs: driver.CapRotation, run: direct(anglesAreNeverWrapped)},
		{name: "changes wake what they disturb", needs: driver.CapSleep, run: direct(changesWakeWhatTheyDisturb)},
		{name: "sensor wakes and touches nothing", run: direct(sensorWakesNothing)},
	}
}

func idsComeInAnyOrder(w *wire) {
	for _, id := range []driver.BodyID{70, 3, 41} {
		_, shape := w.box(id, driver.DynamicBody, float64(id), 0)
		shape.ID = driver.ShapeID(100 - id)
	}
	w.step(1)
	w.WantHeld(3, 3)
	for _, shape := range w.inspect().Shapes {
		rig.Want(w.Sim, "a shape's body", shape.Body, driver.BodyID(100-shape.ID))
		rig.Want(w.Sim, "its geometry", shape.Geometry, boxOf(1, 1))
		w.wantCandidate(pointProbe(float64(shape.Body), 0), shape.ID)
	}
}

func idIsUsedAgainAtOnce(w *wire) {
	w.crateOnFloor()
	w.batch.Forces = []driver.Load{{Body: crateID, Linear: geom.V(600, 0)}}
	w.apply()
	w.destroy(crateID)
	w.box(crateID, driver.DynamicBody, 5, 0.5)
	w.apply()
	w.wantEvents("when the old crate is destroyed", 0, 1)
	w.WantHeld(2, 2)
	w.step(30)
	w.wantEvents("when the new crate has settled", 1, 0)
	w.WantNear("x of the new crate, which the old one's force must not move", w.body(crateID).Pose.Position.X, 5, rig.Resting)
	w.destroy(crateID)
	w.destroy(floorID)
	w.step(1)
	w.wantEvents("when both are destroyed", 0, 1)
	w.WantHeld(0, 0)
}

func jointIDIsUsedAgainAtOnce(w *wire) {
	w.batch.SetWorld, w.batch.World.Gravity = true, geom.V(0, -10)
	w.box(1, driver.DynamicBody, 0, -2)
	w.box(2, driver.DynamicBody, 5, -2)
	w.batch.CreateJoints = []driver.Joint{{ID: 1, Kind: driver.DistanceJoint, B: 1, Length: 2}}
	w.step(5)
	w.batch.DestroyJoints = []driver.JointID{1}
	w.batch.CreateJoints = []driver.Joint{{ID: 1, Kind: driver.DistanceJoint, B: 2, AnchorA: geom.V(5, 0), Length: 2}}
	w.step(60)
	w.WantAbove("the fall of the body that lost its joint", -2-w.body(1).Pose.Position.Y, 4)
	w.WantPointNear("the body that gained it", w.body(2).Pose.Position, 5, -2, rig.Resting)
}

func fieldsApplyInOrder(w *wire) {
	w.box(1, driver.StaticBody, 0, 0)
	w.edit(1, driver.FieldType|driver.FieldLinearVelocity, func(b *driver.Body) { b.Type, b.Velocity.Linear = driver.DynamicBody, geom.V(1, 0) })
	w.resize(1, 8, 8)
	w.batch.Impulses = []driver.Load{{Body: 1, Linear: geom.V(0, 2)}, {Body: 1, Linear: geom.V(0, 1)}}
	w.apply()
	w.WantPoint("the velocity before any step", w.body(1).Velocity.Linear, 1, 3)
	w.WantNear("the mass, which shapes do not affect", w.body(1).Mass.Total, 1, rounding)
	w.wantCandidate(pointProbe(3.9, 3.9), 1)
	w.step(1)
}

func editChangesOnlyNamedFields(w *wire) {
	body, _ := w.box(1, driver.DynamicBody, 1, 2)
	body.Velocity.Linear = geom.V(3, 0)
	w.apply()
	w.batch.Impulses = []driver.Load{{Body: 1, Linear: geom.V(0, 1)}} // so that the caller's Velocity is out of date
	w.apply()
	before := w.inspect()
	w.edit(1, driver.FieldGravityScale, func(b *driver.Body) { b.GravityScale = 2 })
	w.editShape(1, driver.FieldMaterial, func(s *driver.Shape) { s.Material.Friction = 0.25 })
	w.batch.World.Gravity = geom.V(7, 7) // without SetWorld
	w.apply()
	before.Bodies[0].GravityScale, before.Shapes[0].Material.Friction = 2, 0.25
	after := w.inspect()
	rig.Want(w.Sim, "the body", after.Bodies[0], before.Bodies[0])
	rig.Want(w.Sim, "the shape", after.Shapes[0], before.Shapes[0])
	rig.Want(w.Sim, "the world", after.World, before.World)
}

func dynamicSettingsAreKept(w *wire) {
	w.batch.SetWorld, w.batch.World.Gravity = true, geom.V(0, -1)
	body, _ := w.box(1, driver.KinematicBody, 0, 0)
	body.Mass.Total, body.Force, body.GravityScale = 2, geom.V(8, 0), 3
	w.step(10)
	w.WantPoint("the kinematic body", w.body(1).Pose.Position, 0, 0)
	w.retype(1, driver.DynamicBody)
	w.step(60)
	w.WantPoint("the velocity after a second as a dynamic body", w.body(1).Velocity.Linear, 4, -3)
	w.edit(1, driver.FieldMass, func(b *driver.Body) { b.Mass = driver.Mass{Total: 9, Center: geom.V(0.5, 0), Inertia: 1} })
	at := w.body(1).Pose.Position
	w.apply()
	w.WantPoint("the position after an edit of the mass", w.body(1).Pose.Position, at.X, at.Y)
	w.WantPoint("the velocity after it", w.body(1).Velocity.Linear, 4, -3)
	w.retype(1, driver.StaticBody)
	w.step(1)
	rig.Want(w.Sim, "the velocity of a static body", w.body(1).Velocity, driver.Velocity{})
}

func forcesAddUpOverBatches(w *wire) {
	w.box(1, driver.DynamicBody, 0, 0)
	for range 3 {
		w.batch.Forces = []driver.Load{{Body: 1, Linear: geom.V(60, 0)}, {Body: 1, Linear: geom.V(0, 120)}}
		w.apply()
	}
	w.WantPoint("the velocity before the step", w.body(1).Velocity.Linear, 0, 0)
	w.step(5)
	w.WantPoint("the velocity after five steps", w.body(1).Velocity.Linear, 3, 6)
}

func misplacedRecordsAreIgnored(w *wire) {
	for i, kind := range []driver.BodyType{driver.StaticBody, driver.KinematicBody, driver.DynamicBody} {
		id := driver.BodyID(i + 1)
		w.box(id, kind, 0, 5*float64(i))
		if kind != driver.DynamicBody {
			w.batch.Impulses = append(w.batch.Impulses, driver.Load{Body: id, Linear: geom.V(9, 0)})
			w.batch.Forces = append(w.batch.Forces, driver.Load{Body: id, Linear: geom.V(900, 0)})
		}
		if kind != driver.KinematicBody {
			w.batch.Targets = append(w.batch.Targets, driver.Target{Body: id, Steps: 2, Pose: poseAt(1, 0)})
		}
	}
	w.step(3)
	for i, body := range w.inspect().Bodies {
		w.WantPoint("the "+body.Type.String()+" body", body.Pose.Position, 0, 5*float64(i))
	}
}

func targetTakesEqualShares(w *wire) {
	w.box(1, driver.KinematicBody, 0, 0)
	w.batch.Targets = []driver.Target{{Body: 1, Steps: 3, Pose: poseAt(0.9, 0)}}
	for _, x := range []float64{0.3, 0.6, 0.9} {
		w.step(1)
		w.WantPoint("the position on the way", w.told(1).Pose.Position, x, 0)
		w.WantPoint("the velocity on the way", w.told(1).Velocity.Linear, 18, 0)
	}
	rig.Want(w.Sim, "the pose on arrival", w.told(1).Pose, poseAt(0.9, 0))
	w.step(1)
	rig.Want(w.Sim, "the pose a step later", w.told(1).Pose, poseAt(0.9, 0))
	rig.Want(w.Sim, "the velocity a step later", w.told(1).Velocity, driver.Velocity{})
}

func targetGivesWay(w *wire) {
	w.box(1, driver.KinematicBody, 0, 0)
	w.batch.Targets = []driver.Target{{Body: 1, Steps: 10, Pose: poseAt(5, 0)}}
	w.step(2)
	w.batch.Targets = []driver.Target{{Body: 1, Steps: 10, Pose: poseAt(1, 5)}}
	w.step(2)
	w.WantPoint("the position on the second course", w.body(1).Pose.Position, 1, 1)
	w.teleport(1, -3, 0)
	w.step(10)
	w.WantPoint("the position after a teleport", w.body(1).Pose.Position, -3, 0)
}

func anglesAreNeverWrapped(w *wire) {
	body, _ := w.box(1, driver.DynamicBody, 0, 0)
	body.Pose.Rotation, body.Velocity.Angular = 100, 10
	w.box(2, driver.KinematicBody, 9, 0)
	w.batch.Targets = []driver.Target{{Body: 2, Steps: 120, Pose: geom.Pose{Position: geom.V(9, 0), Rotation: -4 * math.Pi}}}
	w.step(60)
	w.WantNear("the spinner's rotation", w.body(1).Pose.Rotation, 110, rig.Exact)
	w.WantNear("the rotation half-way to a target two turns away", w.body(2).Pose.Rotation, -2*math.Pi, rig.Exact)
}

func changesWakeWhatTheyDisturb(first *wire) {
	for _, change := range []struct {
		name  string
		queue func(w *wire)
	}{
		{"new gravity", func(w *wire) { w.batch.SetWorld, w.batch.World.Gravity = true, geom.V(0, -9) }},
		{"NeverSleep", func(w *wire) {
			w.batch.SetWorld, w.batch.World = true, driver.World{Gravity: geom.V(0, -10), NeverSleep: true}
		}},
		{"an edit of Asleep", func(w *wire) { w.edit(crateID, driver.FieldAsleep, func(b *driver.Body) { b.Asleep = false }) }},
		{"an edit of its damping", func(w *wire) { w.edit(crateID, driver.FieldDamping, func(b *driver.Body) { b.LinearDamping = 1 }) }},
		{"a force", func(w *wire) { w.batch.Forces = []driver.Load{{Body: crateID, Linear: geom.V(1, 0)}} }},
		{"an impulse", func(w *wire) { w.batch.Impulses = []driver.Load{{Body: crateID, Linear: geom.V(0.1, 0)}} }},
		{"a teleport of the floor", func(w *wire) { w.teleport(floorID, 0, -9) }},
		{"an edit of the floor's material", func(w *wire) {
			w.editShape(floorID, driver.FieldMaterial, func(s *driver.Shape) { s.Material.Friction = 0 })
		}},
		{"the loss of the floor", func(w *wire) { w.destroy(floorID) }},
	} {
		w := wireOf(first.Twin())
		w.crateOnFloor()
		change.queue(w)
		w.step(1)
		w.require(!w.told(crateID).Asleep, "a crate on a floor sleeps on after %s", change.name)
	}
}

func sensorWakesNothing(w *wire) {
	w.crateOnFloor()
	asleep := w.told(crateID).Asleep
	_, shape := w.box(3, driver.StaticBody, 0, 0.7)
	shape.Sensor = true
	w.step(2)
	rig.Want(w.Sim, "Asleep in a new sensor", w.told(crateID).Asleep, asleep)
	w.batch.DestroyShapes = []driver.ShapeID{3}
	w.step(2)
	rig.Want(w.Sim, "Asleep once the sensor is gone", w.told(crateID).Asleep, asleep)
	w.wantEvents("with a sensor", 0, 0)
}
