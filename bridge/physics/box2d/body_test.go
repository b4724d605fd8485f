package box2d_test

import (
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func TestSleeperFallsWhenItsSupportChanges(t *testing.T) {
	for name, change := range map[string]func(r *rig, floor, crate driver.BodyID){
		"floor destroyed": func(r *rig, floor, _ driver.BodyID) { r.destroy(floor) },
		"floor lowered":   func(r *rig, floor, _ driver.BodyID) { r.edit(floor, driver.FieldPose, driver.Body{Pose: at(0, -10)}) },
		"crate lifted":    func(r *rig, _, crate driver.BodyID) { r.edit(crate, driver.FieldPose, driver.Body{Pose: at(0, 5)}) },
		"floor shrunk away": func(r *rig, floor, _ driver.BodyID) {
			r.editShape(floor, driver.FieldGeometry, driver.Shape{Geometry: driver.CircleGeometry(geom.V(9, 0), 1)})
		},
		"floor masked out": func(r *rig, floor, _ driver.BodyID) {
			r.editShape(floor, driver.FieldFilter, driver.Shape{Filter: driver.Filter{Layers: 1, Mask: 2}})
		},
		"floor made a sensor": func(r *rig, floor, _ driver.BodyID) {
			r.editShape(floor, driver.FieldSensor, driver.Shape{Sensor: true})
		},
		"floor made solid from below only": func(r *rig, floor, _ driver.BodyID) {
			r.editShape(floor, driver.FieldOneWay, driver.Shape{OneWay: geom.V(0, -1)})
		},
		"joined to the floor": func(r *rig, floor, crate driver.BodyID) {
			r.join(driver.Joint{Kind: driver.RopeJoint, A: floor, B: crate, Length: 50})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, floor, crate := sleeper(t)
			change(r, floor, crate)
			r.apply()
			from := r.position(crate).Y
			r.step(1)
			r.events(0, 1)
			r.step(29)
			r.near("the fall", from-r.position(crate).Y, 10*dt*dt*30*31/2, 1e-6)
		})
	}
}

func TestSleeperRisesWhenPulledUp(t *testing.T) {
	for name, change := range map[string]func(r *rig, crate driver.BodyID){
		"gravity":       func(r *rig, _ driver.BodyID) { r.batch.SetWorld, r.batch.World.Gravity = true, geom.V(0, 10) },
		"gravity scale": func(r *rig, id driver.BodyID) { r.edit(id, driver.FieldGravityScale, driver.Body{GravityScale: -1}) },
		"force":         func(r *rig, id driver.BodyID) { r.edit(id, driver.FieldForce, driver.Body{Force: geom.V(0, 20)}) },
		"velocity":      func(r *rig, id driver.BodyID) { r.edit(id, driver.FieldVelocity, driver.Body{Velocity: moving(0, 5)}) },
		"impulse":       func(r *rig, id driver.BodyID) { r.batch.Impulses = []driver.Load{{Body: id, Linear: geom.V(0, 5)}} },
		"new joint": func(r *rig, id driver.BodyID) {
			r.join(driver.Joint{Kind: driver.DistanceJoint, B: id, AnchorA: geom.V(0, 5), Length: 1})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, _, crate := sleeper(t)
			change(r, crate)
			r.step(30)
			r.check(r.position(crate).Y > 1.5, "the crate is at %v", r.position(crate))
		})
	}
}

func TestStaticBodyNudgedIntoASleeperPushesIt(t *testing.T) {
	r := newRig(t, 0)
	wall, crate := r.add(driver.StaticBody, at(-1.05, 0), unitBox), r.add(driver.DynamicBody, at(0, 0), unitBox)
	r.settle(crate)
	r.edit(wall, driver.FieldPose, driver.Body{Pose: at(-0.97, 0)}) // too little for the broad phase to notice
	r.step(30)
	r.near("the crate's x", r.position(crate).X, 0.045, 0.01)
}

func TestTeleportMakesContactInTheNextStep(t *testing.T) {
	r := newRig(t, 0)
	r.add(driver.DynamicBody, at(0, 0), unitBox)
	mover := r.add(driver.DynamicBody, at(50, 0), unitBox)
	r.settle(mover)
	r.edit(mover, driver.FieldPose, driver.Body{Pose: at(1, 0)})
	r.step(1)
	r.events(1, 0)
}

func TestTypeChangeKeepsAndFindsContacts(t *testing.T) {
	r, floor, crate := sleeper(t)
	become := func(id driver.BodyID, kind driver.BodyType) {
		r.edit(id, driver.FieldType, driver.Body{Type: kind})
		r.step(1)
	}
	become(floor, driver.KinematicBody)
	r.events(0, 0)
	become(crate, driver.StaticBody)
	r.events(0, 1)
	become(crate, driver.DynamicBody)
	r.events(1, 1)
	r.step(60)
	r.near("the crate's height", r.position(crate).Y, 0.5, resting)
}

func TestTypeAndVelocityInOneEdit(t *testing.T) {
	r := newRig(t, 0)
	id := r.add(driver.StaticBody, at(0, 0), unitBox)
	r.step(1)
	r.edit(id, driver.FieldType|driver.FieldLinearVelocity, driver.Body{Type: driver.DynamicBody, Velocity: moving(3, 0)})
	r.step(60)
	r.near("x", r.position(id).X, 3, exactly)
}

func TestStaticBodyIgnoresVelocityAndSleep(t *testing.T) {
	r := newRig(t, -10)
	floor := r.floor()
	r.newBody().Velocity, r.newBody().Asleep = moving(5, 0), true
	r.settle(r.add(driver.DynamicBody, at(0, 0.6), unitBox))
	got := r.body(floor)
	r.check(got.Pose == at(0, -0.5) && got.Velocity == driver.Velocity{} && !got.Asleep, "the floor is %+v", got)
}

func TestShapesLeaveMassAndVelocityAlone(t *testing.T) {
	r := newRig(t, 0)
	id := r.add(driver.DynamicBody, at(0, 0), unitBox)
	mass, velocity := driver.Mass{Total: 7, Center: geom.V(2, 0), Inertia: 3}, driver.Velocity{Linear: geom.V(1, 0), Angular: 2}
	r.newBody().Velocity = velocity
	r.apply()
	r.edit(id, driver.FieldMass, driver.Body{Mass: mass})
	r.attach(id, driver.CircleGeometry(geom.V(5, 0), 1))
	r.batch.DestroyShapes = []driver.ShapeID{driver.ShapeID(id)}
	r.apply()
	got := r.body(id)
	r.check(got.Mass == mass && got.Velocity == velocity && got.Pose == at(0, 0), "the body is %+v", got)
}

func TestLoads(t *testing.T) {
	r := newRig(t, 0)
	constant, once := r.add(driver.DynamicBody, at(0, 0), unitBox), r.add(driver.DynamicBody, at(0, 10), unitBox)
	struck, upright := r.add(driver.DynamicBody, at(0, 20), unitBox), r.add(driver.DynamicBody, at(0, 30), unitBox)
	r.newBody().FixedRotation = true
	r.edit(constant, driver.FieldForce, driver.Body{Force: geom.V(6, 0), Torque: 0.5})
	r.batch.Impulses = []driver.Load{
		{Body: struck, Linear: geom.V(2, 0), AtPoint: true, Point: geom.V(0, 20.5)},
		{Body: upright, Angular: 5},
	}
	for range 2 {
		r.batch.Forces = []driver.Load{{Body: once, Linear: geom.V(30, 0), Angular: 5}}
		r.apply()
	}
	r.step(60)
	r.near("speed under a constant force", r.speed(constant).X, 6, exactly)
	r.near("spin under a constant torque", r.body(constant).Velocity.Angular, 3, exactly)
	r.near("speed after two forces for one step", r.speed(once).X, 1, exactly)
	r.near("spin after two torques for one step", r.body(once).Velocity.Angular, 1, exactly)
	r.near("speed after an impulse", r.speed(struck).X, 2, exactly)
	r.near("spin after an impulse", r.body(struck).Velocity.Angular, -6, exactly)
	r.near("spin with fixed rotation", r.body(upright).Velocity.Angular, 0, 0)

	r.edit(constant, driver.FieldForce, driver.Body{})
	r.step(10)
	r.near("speed after the force is gone", r.speed(constant).X, 6, exactly)
}

func TestConstantForceLetsARestingBodySleepAndOutlastsIt(t *testing.T) {
	r := newRig(t, 0)
	floor, crate := r.floor(), r.add(driver.DynamicBody, at(0, 0.52), unitBox)
	r.newBody().Force = geom.V(0, -6)
	r.settle(crate)
	r.destroy(floor)
	r.step(60)
	r.near("speed", r.speed(crate).Y, -6, exactly)
}

func TestCappedSpeedIsReported(t *testing.T) {
	r := newRig(t, 0)
	r.add(driver.DynamicBody, at(0, 0), ball)
	r.newBody().Velocity = moving(180, 0)
	r.step(1)
	r.near("the reported speed", r.results.Bodies[0].Velocity.Linear.X, 120, exactly)
}

func TestSlowKinematicBodyKeepsMoving(t *testing.T) {
	r := newRig(t, 0)
	id := r.add(driver.KinematicBody, at(0, 0), unitBox)
	r.newBody().Velocity = moving(0.001, 0)
	r.step(600)
	r.near("x", r.position(id).X, 0.01, exactly)
	r.edit(id, driver.FieldVelocity, driver.Body{})
	r.settle(id)
}

func TestTargetCarriesCargoAndStops(t *testing.T) {
	r := newRig(t, -10)
	platform := r.add(driver.KinematicBody, at(0, -0.5), box(10, 1))
	r.newShape().Material.Friction = 1
	crate := r.add(driver.DynamicBody, at(0, 0.52), box(2, 1))
	r.newShape().Material.Friction = 1
	r.settle(crate)
	for frame := 1; frame <= 30; frame++ {
		r.batch.Targets = []driver.Target{{Body: platform, Steps: 2, Pose: at(float64(frame)/10, -0.5)}}
		r.step(2)
	}
	r.near("the platform's x", r.position(platform).X, 3, 0)
	r.near("the platform's speed on arrival", r.speed(platform).X, 3, exactly)
	r.near("the crate's speed", r.speed(crate).X, 3, 0.01)

	r.step(1)
	stopped := driver.BodyState{ID: platform, Pose: at(3, -0.5)}
	r.check(slices.Contains(r.results.Bodies, stopped), "the stop is not in %v", r.results.Bodies)
	r.settle(platform)
	r.near("the platform's final x", r.position(platform).X, 3, 0)
}

func TestTargetBeyondTheSpeedCapIsReached(t *testing.T) {
	r := newRig(t, 0)
	id, goal := r.add(driver.KinematicBody, at(0, 0), unitBox), geom.Pose{Position: geom.V(50, 0), Rotation: 7}
	r.batch.Targets = []driver.Target{{Body: id, Steps: 2, Pose: goal}}
	r.step(2)
	r.check(r.results.Bodies[0].Pose == goal, "reported %v", r.results.Bodies)
	r.check(len(r.probe(point(50, 0), geom.Vec2{})) == 1, "a query does not find it there")
}

func TestTeleportCancelsATarget(t *testing.T) {
	r := newRig(t, 0)
	id := r.add(driver.KinematicBody, at(0, 0), unitBox)
	r.batch.Targets = []driver.Target{{Body: id, Steps: 10, Pose: at(10, 0)}}
	r.step(3)
	r.near("x on the way", r.position(id).X, 3, exactly)
	r.edit(id, driver.FieldPose, driver.Body{Pose: at(-1, 0)})
	r.step(10)
	r.near("x", r.position(id).X, -1, 0)
}

func TestOnlyChangedBodiesAreReported(t *testing.T) {
	r, _, _ := sleeper(t)
	r.add(driver.DynamicBody, at(0, 50), ball)
	r.newBody().GravityScale, r.newBody().NeverSleep = 0, true
	mover := r.add(driver.KinematicBody, at(0, 20), ball)
	r.newBody().Velocity = moving(1, 0)
	for range 60 {
		r.step(1)
		r.check(len(r.results.Bodies) == 1 && r.results.Bodies[0].ID == mover, "reported %v", r.results.Bodies)
	}
}

func TestTheStepOfFallingAsleepIsReported(t *testing.T) {
	r := newRig(t, 0)
	id := r.add(driver.DynamicBody, at(0, 0), ball)
	r.newBody().Velocity = moving(0.005, 0)
	var last driver.BodyState
	for r.step(1); len(r.results.Bodies) > 0; r.step(1) {
		last = r.results.Bodies[0]
	}
	r.check(last == driver.BodyState{ID: id, Asleep: true, Pose: r.body(id).Pose}, "last report %+v, body %+v", last, r.body(id))
}

func TestNeverSleepWakesAndKeepsAwake(t *testing.T) {
	for name, forbid := range map[string]func(r *rig, id driver.BodyID){
		"world": func(r *rig, _ driver.BodyID) {
			r.batch.SetWorld, r.batch.World = true, driver.World{Gravity: geom.V(0, -10), NeverSleep: true}
		},
		"body": func(r *rig, id driver.BodyID) { r.edit(id, driver.FieldNeverSleep, driver.Body{NeverSleep: true}) },
	} {
		t.Run(name, func(t *testing.T) {
			r, _, crate := sleeper(t)
			forbid(r, crate)
			r.step(120)
			r.edit(crate, driver.FieldAsleep, driver.Body{Asleep: true})
			r.apply()
			r.check(!r.body(crate).Asleep, "the crate sleeps")
		})
	}
}

func TestSleepCanBeSetAndCleared(t *testing.T) {
	r := newRig(t, -10)
	id := r.add(driver.DynamicBody, at(0, 0), ball)
	r.step(10)
	height := r.position(id).Y
	r.edit(id, driver.FieldAsleep, driver.Body{Asleep: true})
	r.step(10)
	r.near("the sleeper's height", r.position(id).Y, height, 0)
	r.edit(id, driver.FieldAsleep, driver.Body{})
	r.step(6)
	r.near("the speed after waking", r.speed(id).Y, -1, exactly)
}

func TestLoadedSleepersFallWhenTheirFloorGoesBeforeTheFirstStep(t *testing.T) {
	r := newRig(t, -10)
	floor := r.floor()
	r.add(driver.DynamicBody, at(0, 0.515), unitBox)
	r.newBody().Asleep = true
	top := r.add(driver.DynamicBody, at(0, 1.53), unitBox)
	r.newBody().Asleep = true
	r.apply()
	r.destroy(floor)
	r.step(30)
	r.near("the fall", 1.53-r.position(top).Y, 10*dt*dt*30*31/2, 1e-6)
}

func TestRebuildKeepsSleepAndReportsContacts(t *testing.T) {
	r, floor, bottom := sleeper(t)
	top, bob := r.add(driver.DynamicBody, at(0, 1.55), unitBox), r.add(driver.DynamicBody, at(9, 3), ball)
	r.join(driver.Joint{Kind: driver.DistanceJoint, B: bob, AnchorA: geom.V(9, 5), Length: 2})
	r.settle(top)
	before := r.inspect()

	r.must(r.backend.Reset())
	clear(r.touching)
	r.batch = driver.Batch{SetWorld: true, World: before.World, CreateBodies: before.Bodies, CreateShapes: before.Shapes, CreateJoints: before.Joints}
	r.step(1)
	r.events(2, 0)
	r.check(len(r.results.Bodies) == 0, "the rebuild disturbed %v", r.results.Bodies)

	r.batch = driver.Batch{}
	r.destroy(floor)
	r.step(30)
	r.check(r.position(bottom).Y < 0 && r.position(top).Y < 1 && r.body(bob).Asleep, "the stack did not fall alone: %+v", r.inspect().Bodies)
}
