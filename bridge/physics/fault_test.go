package physics_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestInvalidComponentIsLeftOutUntilCorrected(t *testing.T) {
	nan := math.NaN()
	bowTie := geom.Polygon(geom.V(0, 0), geom.V(1, 1), geom.V(1, 0), geom.V(0, 1))
	for _, c := range []struct {
		field string
		bad   any
	}{
		{"Body.Type", physics.Body{Type: 7}},
		{"Body.Mass", physics.Body{Mass: -1}},
		{"Body.LinearDamping", physics.Body{LinearDamping: nan}},
		{"Body.AngularDamping", physics.Body{AngularDamping: 1e30}},
		{"GravityScale.Factor", physics.GravityScale{Factor: math.Inf(1)}},
		{"Velocity.Linear", rig.Moving(nan, 0)},
		{"Velocity.Angular", physics.Velocity{Angular: -1e9}},
		{"Transform.Position", transform.At(1e9, 0)},
		{"Transform.Rotation", transform.At(0, 0).Turned(nan)},
		{"Transform.Scale", transform.At(0, 0).Scaled(1, 0)},
		{"Collider.Shape", physics.Collider{}},
		{"Collider.Shape", physics.Solid(bowTie)},
		{"Collider.Density", physics.Collider{Shape: geom.Circle(1), Density: -1}},
		{"Collider.Friction", physics.Collider{Shape: geom.Circle(1), Friction: nan}},
		{"Collider.Restitution", physics.Collider{Shape: geom.Circle(1), Restitution: -1}},
		{"Collider.SurfaceSpeed", physics.Collider{Shape: geom.Circle(1), SurfaceSpeed: nan}},
	} {
		t.Run(c.field, func(t *testing.T) {
			s := onBox2D(t)
			e := s.Spawn(physics.Dynamic(), rig.UnitBox(), physics.GravityScale{Factor: 1})
			for typ := range s.Types(e) {
				if !strings.HasPrefix(c.field, typ.String()+".") {
					continue
				}
				for _, full := range []bool{false, true} {
					s.SetFull(full)
					good := typ.Get(e)
					typ.Set(e, c.bad)
					s.Run(3)
					s.WantFault(e, c.field)
					rig.Want(s, "the shapes held", len(s.Snapshot().Shapes), 0)
					typ.Set(e, good)
					s.Run(1)
				}
			}
			s.WantHeld(1, 1)
		})
	}
}

func TestFaultIsPutInPlainWords(t *testing.T) {
	s := rig.On(t, driver.Null{})
	s.Spawn(ecs.Name("crate"), physics.Collider{Shape: geom.Box(1, 1), Friction: -1})
	s.Run(1)
	rig.Want(s, "the report", errors.Join(s.TakeReports()...).Error(), `entity 1 "crate": Collider.Friction is -1; it must be 0 or more`)
	rig.Want(s, "the records sent", s.Backend.Sent, 0)
}

func TestMissingCapabilityIsNamed(t *testing.T) {
	s := rig.On(t, &rig.Recorder{Backend: driver.Null{}, Lacks: driver.CapPolygons | driver.CapRotation})
	s.Spawn(physics.Solid(geom.Polygon(geom.V(0, 0), geom.V(1, 0), geom.V(0, 1))))
	s.Run(2)
	rig.Want(s, "the report", errors.Join(s.TakeReports()...).Error(),
		"entity 1: Collider.Shape is polygon of 3 points; it must do without polygons, which the null backend lacks")
	spinning := s.Spawn(physics.Dynamic(), physics.Velocity{Angular: 1})
	s.Run(2)
	s.WantFault(spinning, "Velocity.Angular")
	rig.Want(s, "the records sent", s.Backend.Sent, 0)
}

func TestInvalidSettingsKeepTheLastGoodOnes(t *testing.T) {
	s := onBox2D(t)
	s.Settings.Gravity = geom.V(0, -10)
	e := s.Spawn(physics.Dynamic())
	s.Run(30)
	s.Settings.Gravity.X, s.Settings.Hz = math.NaN(), -5
	s.Run(30)
	rig.Want(s, "the number of reports", len(s.TakeReports()), 2)
	s.WantPoint("the velocity", s.Velocities.MustGet(e).Linear, 0, -10)
}

func TestRunawayIsSetAsideUntilEdited(t *testing.T) {
	s := onBox2D(t)
	bystander := s.Spawn(transform.At(0, 9), physics.Dynamic(), rig.UnitBox(), rig.Moving(1, 0))
	runaway := s.Spawn(ecs.Name("rocket"), physics.Dynamic(), rig.UnitBox(), rig.Moving(6, 0))
	s.Run(10)
	s.Backend.AfterStep = func(out *driver.Results) error {
		for i := range out.Bodies {
			if out.Bodies[i].ID == s.Bridge.BodyID(runaway) {
				out.Bodies[i].Pose.Position.X = math.NaN()
			}
		}
		return nil
	}
	s.Run(50)
	s.WantReport(1, `"rocket" is out of the simulation`)
	s.WantHeld(1, 1)
	s.WantPoint("the runaway", s.Position(runaway), 1, 0)
	s.WantPoint("the bystander", s.Position(bystander), 1, 9)

	s.Backend.AfterStep = nil
	s.Velocities.Set(runaway, rig.Moving(1, 0))
	s.Run(60)
	s.WantPoint("the runaway once edited", s.Position(runaway), 2, 0)
}

func TestBackendThatFailsOnceLosesNothing(t *testing.T) {
	s := onBox2D(t)
	box, _ := s.SleeperOnFloor()
	platform := s.Spawn(transform.At(0, 9), physics.Kinematic(), rig.UnitBox())
	s.Run(1)
	steps := 0
	s.Backend.AfterStep = func(*driver.Results) error {
		if steps++; steps == 2 {
			return errors.New("solver panic")
		}
		return nil
	}
	s.Locals.Edit(platform).Position.X = 1
	s.Frame(4)
	s.WantPoint("the platform", s.Held(platform).Pose.Position, 1, 9)
	s.Run(60)
	s.WantReport(1, "rebuilt: solver panic")
	rig.Want(s, "the rebuilds", s.Backend.Resets, 1)
	s.WantPoint("the platform later", s.Position(platform), 1, 9)
	s.WantNear("the box's height", s.Position(box).Y, 0.5+rig.TwoSkins, rig.Resting)
}

func TestBodyThatBreaksTheBackendIsFound(t *testing.T) {
	s := onBox2D(t)
	var last ecs.Entity
	for i := range 20 {
		last = s.Spawn(transform.At(0, float64(2*i)), physics.Body{Bullet: i == 7}, rig.UnitBox(), rig.Moving(1, 0))
	}
	s.Backend.AfterApply = func(batch *driver.Batch) error {
		if slices.ContainsFunc(batch.CreateBodies, func(b driver.Body) bool { return b.Bullet }) {
			return errors.New("assertion")
		}
		return nil
	}
	s.Run(60)
	s.WantReport(2, "entity 8 is out of the simulation")
	s.WantHeld(19, 19)
	s.WantPoint("a bystander", s.Position(last), 1, 38)
}

func TestBackendBeyondRepairIsAnError(t *testing.T) {
	s := onBox2D(t)
	s.Spawn(physics.Dynamic(), rig.Moving(1, 0))
	s.Run(1)
	broken := errors.New("out of memory")
	s.Backend.AfterStep = func(*driver.Results) error { return broken }
	err := s.Runner.Simulate(time.Second/60, nil)
	rig.Want(s, "whether the error holds the cause", errors.Is(err, broken), true)
}
