package box2d_test

import (
	"math"
	"testing"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// hang joins a box of 1 kg at the origin to the world.
func hang(t *testing.T, gravity float64, j driver.Joint) (*rig, driver.Joint) {
	t.Helper()
	r := newRig(t, gravity)
	j.B = r.add(driver.DynamicBody, at(0, 0), unitBox)
	r.newBody().NeverSleep = true
	return r, r.join(j)
}

var holders = []driver.Joint{
	{Kind: driver.RevoluteJoint},
	{Kind: driver.PrismaticJoint, Axis: geom.V(1, 0)},
	{Kind: driver.DistanceJoint, AnchorA: geom.V(0, 2), Length: 2},
	{Kind: driver.RopeJoint, AnchorA: geom.V(0, 2), Length: 2},
	{Kind: driver.WeldJoint},
	{Kind: driver.WheelJoint, Axis: geom.V(1, 0)},
	{Kind: driver.MotorJoint, MaxForce: 100, MaxTorque: 100, Correction: 0.3},
	{Kind: driver.MouseJoint, MaxForce: 100}, // no spring, at which the port would panic
}

func TestEveryJointHoldsReportsAndBreaks(t *testing.T) {
	for _, def := range holders {
		t.Run(def.Kind.String(), func(t *testing.T) {
			def.BreakForce = 15
			r, j := hang(t, -10, def)
			r.step(60)
			r.near("the height", r.position(j.B).Y, 0, 0.01)
			r.check(len(r.results.Joints) == 1 && !r.results.Joints[0].Broken, "reported %v", r.results.Joints)
			r.near("the reaction", r.results.Joints[0].Force.Y, 10, 1e-3)

			r.batch.Forces = []driver.Load{{Body: j.B, Linear: geom.V(0, -20)}}
			r.step(1)
			r.check(r.results.Joints[0].Broken && len(r.inspect().Joints) == 0, "reported %v", r.results.Joints)
			r.step(30)
			r.check(len(r.results.Joints) == 0 && r.position(j.B).Y < -1, "the box is at %v", r.position(j.B))
		})
	}
}

func TestJointWaitsForADynamicBody(t *testing.T) {
	for _, def := range holders {
		t.Run(def.Kind.String(), func(t *testing.T) {
			r, j := hang(t, -10, def)
			for _, kind := range []driver.BodyType{driver.KinematicBody, driver.DynamicBody, driver.StaticBody, driver.DynamicBody} {
				r.edit(j.B, driver.FieldType, driver.Body{Type: kind})
				r.step(30)
				r.near("the height", r.position(j.B).Y, 0, 0.01)
				r.check((len(r.results.Joints) == 1) == (kind == driver.DynamicBody), "a %v body reported %v", kind, r.results.Joints)
			}
		})
	}
}

func TestJointSettingsActWhenCreatedAndWhenEdited(t *testing.T) {
	up, drive := geom.V(0, 1), driver.Motor{Enabled: true, Speed: 2, Max: 1000}
	spring, sag := driver.Spring{Hz: 1, DampingRatio: 1}, 10/(4*math.Pi*math.Pi)
	for name, c := range map[string]struct {
		joint driver.Joint
		want  geom.Pose // after 3 s
	}{
		"revolute motor":   {driver.Joint{Kind: driver.RevoluteJoint, Motor: drive}, geom.Pose{Rotation: 6}},
		"revolute limit":   {driver.Joint{Kind: driver.RevoluteJoint, Motor: drive, Angle: 0.25, Limit: driver.Limit{Enabled: true, Lower: -1, Upper: 1}}, geom.Pose{Rotation: 1.25}},
		"revolute anchors": {driver.Joint{Kind: driver.RevoluteJoint, AnchorA: geom.V(0, 3), AnchorB: up}, at(0, 2)},
		"prismatic motor":  {driver.Joint{Kind: driver.PrismaticJoint, Axis: up, Motor: drive}, at(0, 6)},
		"prismatic limit":  {driver.Joint{Kind: driver.PrismaticJoint, Axis: up, Limit: driver.Limit{Enabled: true, Lower: -2, Upper: 1}}, at(0, -2)},
		"prismatic pinned": {driver.Joint{Kind: driver.PrismaticJoint, Axis: up, Limit: driver.Limit{Enabled: true, Lower: 3, Upper: 3}}, at(0, 3)},
		"distance spring":  {driver.Joint{Kind: driver.DistanceJoint, AnchorA: geom.V(0, 2), Length: 2, Spring: spring}, at(0, -sag)},
		"slack rope":       {driver.Joint{Kind: driver.RopeJoint, AnchorA: up, Length: 4}, at(0, -3)},
		"weld angle":       {driver.Joint{Kind: driver.WeldJoint, Angle: 1, Spring: spring}, geom.Pose{Rotation: 1}},
		"wheel":            {driver.Joint{Kind: driver.WheelJoint, Axis: up.Mul(3), Spring: spring, Motor: drive}, geom.Pose{Position: geom.V(0, -sag), Rotation: 6}},
		"motor":            {driver.Joint{Kind: driver.MotorJoint, Target: geom.V(1, 2), Angle: 1, MaxForce: 500, MaxTorque: 500, Correction: 0.1}, geom.Pose{Position: geom.V(1, 2), Rotation: 1}},
		"mouse":            {driver.Joint{Kind: driver.MouseJoint, AnchorB: up, Target: geom.V(0, 4), MaxForce: 500, Spring: spring}, at(0, 3-sag)},
	} {
		for _, way := range []string{"created", "edited"} {
			t.Run(name+" "+way, func(t *testing.T) {
				r, j := hang(t, -10, c.joint)
				if way == "edited" {
					plain := &r.batch.CreateJoints[0]
					*plain = holders[j.Kind-driver.RevoluteJoint]
					plain.ID, plain.B, r.newBody().NeverSleep = j.ID, j.B, false
					r.settle(j.B)
					r.check(len(r.results.Joints) == 0, "a sleeping joint reported %v", r.results.Joints)
					r.batch.EditJoints = []driver.Joint{j}
				}
				r.step(180)
				got := r.body(j.B).Pose
				r.near("the distance from its place", got.Position.Sub(c.want.Position).Len(), 0, 0.02)
				r.near("the rotation", got.Rotation, c.want.Rotation, 0.04)
			})
		}
	}
}

func TestReactionTorqueCountsTheMotor(t *testing.T) {
	r, j := hang(t, -10, driver.Joint{
		Kind: driver.RevoluteJoint, AnchorA: geom.V(-0.5, 0), AnchorB: geom.V(-0.5, 0), Motor: driver.Motor{Enabled: true, Max: 100},
	})
	r.step(30)
	r.near("the torque", r.results.Joints[0].Torque, 5, 0.01)
	j.BreakTorque = 4
	r.batch.EditJoints = []driver.Joint{j}
	r.step(1)
	r.check(r.results.Joints[0].Broken, "reported %v", r.results.Joints)
}

func TestContactsReturnWhenAJointStopsSuppressingThem(t *testing.T) {
	for name, allow := range map[string]func(r *rig, j driver.Joint){
		"destroyed": func(r *rig, j driver.Joint) { r.batch.DestroyJoints = []driver.JointID{j.ID} },
		"edited":    func(r *rig, j driver.Joint) { j.CollideConnected = true; r.batch.EditJoints = []driver.Joint{j} },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 0)
			a, b := r.add(driver.DynamicBody, at(0, 0), unitBox), r.add(driver.DynamicBody, at(0.9, 0), unitBox)
			j := r.join(driver.Joint{Kind: driver.RopeJoint, A: a, B: b, Length: 5})
			r.settle(a)
			r.check(len(r.touching) == 0, "joined bodies collide")
			allow(r, j)
			r.step(1)
			r.events(1, 0)
		})
	}
}

func TestMovingAStaticAnchorWakesWhatHangsFromIt(t *testing.T) {
	r := newRig(t, -10)
	hook, bob := r.add(driver.StaticBody, at(0, 5), ball), r.add(driver.DynamicBody, at(0, 0), ball)
	r.join(driver.Joint{Kind: driver.DistanceJoint, A: hook, B: bob, Length: 5})
	r.settle(bob)
	r.edit(hook, driver.FieldPose, driver.Body{Pose: at(0, 7)})
	r.step(30)
	r.near("the height", r.position(bob).Y, 2, 0.01)
}

func TestIterationsStiffenAChain(t *testing.T) {
	stretch := func(options ...box2d.Option) float64 {
		r := newRig(t, -10, options...)
		var above driver.BodyID
		for i := range 20 {
			link := r.add(driver.DynamicBody, at(0, -float64(i+1)), box(0.1, 0.1))
			r.join(driver.Joint{Kind: driver.DistanceJoint, A: above, B: link, Length: 1})
			above = link
		}
		r.newBody().Mass.Total = 1
		r.step(30)
		return math.Abs(r.position(above).Y + 20)
	}
	if loose, stiff := stretch(), stretch(box2d.WithIterations(800, 300)); stiff > loose/10 {
		t.Errorf("the chain stretches by %g m with many iterations and %g m with few", stiff, loose)
	}
}

func TestNativeGearGoesWithItsCarrier(t *testing.T) {
	r, first := hang(t, 0, driver.Joint{Kind: driver.RevoluteJoint, Motor: driver.Motor{Enabled: true, Speed: 2, Max: 100}})
	driven := r.add(driver.DynamicBody, at(5, 0), unitBox)
	r.join(driver.Joint{Kind: driver.RevoluteJoint, B: driven, AnchorA: geom.V(5, 0)})
	r.apply()

	gear := b2.MakeB2GearJointDef()
	gear.BodyA, gear.BodyB = r.backend.Native(first.B), r.backend.Native(driven)
	gear.Joint1, gear.Joint2 = gear.BodyA.GetJointList().Joint, gear.BodyB.GetJointList().Joint
	gear.BodyA.GetWorld().CreateJoint(&gear)
	r.step(30)
	r.near("the driven spin", r.body(driven).Velocity.Angular, -2, 0.01)

	r.batch.DestroyJoints = []driver.JointID{first.ID}
	r.step(30)
	r.check(gear.BodyA.GetJointList() == nil, "the gear is still there")
}

func TestJointWithoutADynamicBodyWakesNoSleeper(t *testing.T) {
	r, floor, crate := sleeper(t)
	r.join(driver.Joint{Kind: driver.WeldJoint, A: floor, B: r.add(driver.KinematicBody, at(0, 9), unitBox)})
	r.step(1)
	r.check(r.body(crate).Asleep, "the crate is awake")
}
