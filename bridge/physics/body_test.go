package physics_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

func TestBodyTypeText(t *testing.T) {
	for _, typ := range []physics.BodyType{physics.DynamicBody, physics.KinematicBody, physics.StaticBody, 9} {
		text, err := typ.MarshalText()
		back := physics.BodyType(200)
		if err != nil || back.UnmarshalText(text) != nil || back != typ {
			t.Errorf("%v came back from %q as %v", typ, text, back)
		}
	}
	if err := new(physics.BodyType).UnmarshalText([]byte("rigid")); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestSettingsAreSeededOnce(t *testing.T) {
	w := ecs.NewWorld()
	if got := *physics.SettingsOf(w); got != physics.DefaultSettings() {
		t.Errorf("a new world has %+v", got)
	}
	*physics.SettingsOf(w) = physics.Settings{}
	if got := *physics.SettingsOf(w); got != (physics.Settings{}) || got.Step() != 1.0/60 {
		t.Errorf("zero settings became %+v, with a step of %v", got, got.Step())
	}
}

func TestDegenerateShapeIsReportedAndDisturbsNothing(t *testing.T) {
	origin, one := geom.Vec2{}, geom.V(1, 1)
	for _, shape := range []geom.Shape{
		geom.Box(0, 1), geom.Box(1e9, 1), geom.Circle(-1), geom.Circle(math.NaN()), geom.Circle(1e-9), geom.Capsule(1, math.Inf(1)),
		geom.Polygon(origin, one), geom.Polygon(origin, one, one.Mul(2)), geom.Polygon(one, one, one),
		geom.Segment(one, one), geom.Chain(one), geom.Loop(origin, one),
	} {
		t.Run(shape.String(), func(t *testing.T) {
			s := onBox2D(t)
			bystander := s.Spawn(physics.Dynamic(), rig.UnitBox(), rig.Moving(1, 0))
			e := s.Spawn(physics.Solid(shape))
			s.Run(60)
			s.WantFault(e, "Collider.Shape")
			s.WantHeld(1, 1)
			s.WantPoint("the bystander", s.Position(bystander), 1, 0)
		})
	}
}

func TestEveryJointFieldCanBeEdited(t *testing.T) {
	spring, motor := physics.Spring{Hz: 2, DampingRatio: 0.5}, physics.Motor{Speed: 1, Max: 9}
	for _, edited := range []physics.Joint{
		{Type: physics.PrismaticJoint, Axis: geom.V(0, 1), Limit: physics.Limit{Lower: -1, Upper: 2}, Motor: motor},
		{Type: physics.DistanceJoint, Length: 3, Spring: spring, BreakForce: 500, BreakTorque: 600, CollideConnected: true},
		{Type: physics.MotorJoint, Target: geom.V(1, 2), MaxForce: 3, MaxTorque: 4, Correction: 0.5},
	} {
		s := onBox2D(t)
		edited.B = s.Spawn(physics.Dynamic(), rig.Ball())
		edited.AnchorA, edited.AnchorB, edited.Rest = geom.V(1, 0), geom.V(0, 1), physics.Rest{Angle: 0.2, Known: true}
		joint := s.Spawn(physics.Joint{Type: edited.Type, B: edited.B})
		s.Run(1)
		ecs.Component[physics.Joint](s.World).Set(joint, edited)
		s.Spawn(edited)
		s.PausedFrame()
		held := s.Snapshot().Joints
		held[0].ID = held[1].ID
		rig.Want(s, "an edited joint, against one spawned so", held[0], held[1])
	}
}
