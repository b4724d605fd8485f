package physics

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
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
		{"Body.Type", Body{Type: 7}},
		{"Body.Mass", Body{Mass: -1}},
		{"Body.LinearDamping", Body{LinearDamping: nan}},
		{"Body.AngularDamping", Body{AngularDamping: 1e30}},
		{"GravityScale.Factor", GravityScale{math.Inf(1)}},
		{"Velocity.Linear", moving(nan, 0)},
		{"Velocity.Angular", Velocity{Angular: -1e9}},
		{"Transform.Position", transform.At(1e9, 0)},
		{"Transform.Rotation", transform.At(0, 0).Turned(nan)},
		{"Transform.Scale", transform.At(0, 0).Scaled(1, 0)},
		{"Collider.Shape", Collider{}},
		{"Collider.Shape", Solid(bowTie)},
		{"Collider.Density", Collider{Shape: geom.Circle(1), Density: -1}},
		{"Collider.Friction", Collider{Shape: geom.Circle(1), Friction: nan}},
		{"Collider.Restitution", Collider{Shape: geom.Circle(1), Restitution: -1}},
		{"Collider.SurfaceSpeed", Collider{Shape: geom.Circle(1), SurfaceSpeed: nan}},
	} {
		t.Run(c.field, func(t *testing.T) {
			onEachBackend(t, func(s *sim) {
				e := s.Spawn(Dynamic(), unitBox(), GravityScale{1})
				for typ := range s.Types(e) {
					if !strings.HasPrefix(c.field, typ.String()+".") {
						continue
					}
					for _, full := range []bool{false, true} {
						s.setFull(full)
						good := typ.Get(e)
						typ.Set(e, c.bad)
						s.run(3)
						s.wantFault(e, c.field)
						want(s, "the shapes held", len(s.snapshot().Shapes), 0)
						typ.Set(e, good)
						s.run(1)
					}
				}
				s.wantHeld(1, 1)
			})
		})
	}
}

func TestFaultIsPutInPlainWords(t *testing.T) {
	s := newSim(t, driver.Null{})
	s.Spawn(ecs.Name("crate"), Collider{Shape: geom.Box(1, 1), Friction: -1})
	s.run(1)
	want(s, "the report", errors.Join(s.takeReports()...).Error(), `entity 1 "crate": Collider.Friction is -1; it must be 0 or more`)
	want(s, "the records sent", s.backend.sent, 0)
}

func TestFlatParentTakesABodyOutForAWhile(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		parent := s.Spawn(transform.At(0, 0))
		body := s.under(parent, transform.At(2, 0).Turned(0.7), Dynamic(), unitBox())
		s.under(body, transform.At(0, 1), unitBox())
		bystander := s.Spawn(transform.At(0, 9), Dynamic(), unitBox(), moving(1, 0))
		s.run(5)
		s.locals.Edit(parent).Scale = geom.V(0, 1)
		s.run(5)
		s.wantHeld(1, 1)
		s.locals.Edit(parent).Scale = geom.V(1, 1)
		s.run(50)
		s.wantFault(body, "Transform.Scale")
		want(s, "the owner", s.ownerAt(1.2, 1), body)
		s.wantPoint("the bystander", s.position(bystander), 1, 9)
	})
}

func TestMissingCapabilityIsNamed(t *testing.T) {
	s := newSim(t, &recorder{Backend: driver.Null{}, lacks: driver.CanPolygon | driver.CanRotate})
	s.Spawn(Solid(geom.Polygon(geom.V(0, 0), geom.V(1, 0), geom.V(0, 1))))
	s.run(2)
	want(s, "the report", errors.Join(s.takeReports()...).Error(),
		"entity 1: Collider.Shape is polygon of 3 points; it must do without polygons, which the null backend lacks")
	spinning := s.Spawn(Dynamic(), Velocity{Angular: 1})
	s.run(2)
	s.wantFault(spinning, "Velocity.Angular")
	want(s, "the records sent", s.backend.sent, 0)
}

func TestInvalidSettingsKeepTheLastGoodOnes(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		s.settings.Gravity = geom.V(0, -10)
		e := s.Spawn(Dynamic())
		s.run(30)
		s.settings.Gravity.X, s.settings.Hz = math.NaN(), -5
		s.run(30)
		want(s, "the number of reports", len(s.takeReports()), 2)
		s.wantPoint("the velocity", s.velocities.MustGet(e).Linear, 0, -10)
	})
}

// wantReport takes the reports, of which there must be count, the first with text in it.
func (s *sim) wantReport(count int, text string) {
	s.t.Helper()
	if reported := s.takeReports(); len(reported) != count || !strings.Contains(reported[0].Error(), text) {
		s.t.Errorf("got the reports %q, want %d, the first with %q", reported, count, text)
	}
}

func TestRunawayIsSetAsideUntilEdited(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		bystander := s.Spawn(transform.At(0, 9), Dynamic(), unitBox(), moving(1, 0))
		runaway := s.Spawn(ecs.Name("rocket"), Dynamic(), unitBox(), moving(6, 0))
		s.run(10)
		s.backend.afterStep = func(out *driver.Results) error {
			for i := range out.Bodies {
				if out.Bodies[i].ID == s.bridge.BodyID(runaway) {
					out.Bodies[i].Pose.Position.X = math.NaN()
				}
			}
			return nil
		}
		s.run(50)
		s.wantReport(1, `"rocket" is out of the simulation`)
		s.wantHeld(1, 1)
		s.wantPoint("the runaway", s.position(runaway), 1, 0)
		s.wantPoint("the bystander", s.position(bystander), 1, 9)

		s.backend.afterStep = nil
		s.velocities.Set(runaway, moving(1, 0))
		s.run(60)
		s.wantPoint("the runaway once edited", s.position(runaway), 2, 0)
	})
}

func TestBackendThatFailsOnceLosesNothing(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		box, _ := s.sleeperOnFloor()
		platform := s.Spawn(transform.At(0, 9), Kinematic(), unitBox())
		s.run(1)
		steps := 0
		s.backend.afterStep = func(*driver.Results) error {
			if steps++; steps == 2 {
				return errors.New("solver panic")
			}
			return nil
		}
		s.locals.Edit(platform).Position.X = 1
		s.frame(4)
		s.wantPoint("the platform", s.held(platform).Pose.Position, 1, 9)
		s.run(60)
		s.wantReport(1, "rebuilt: solver panic")
		want(s, "the rebuilds", s.backend.resets, 1)
		s.wantPoint("the platform later", s.position(platform), 1, 9)
		s.wantNear("the box's height", s.position(box).Y, 0.5, resting)
	})
}

func TestBodyThatBreaksTheBackendIsFound(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		var last ecs.Entity
		for i := range 20 {
			last = s.Spawn(transform.At(0, float64(2*i)), Body{Bullet: i == 7}, unitBox(), moving(1, 0))
		}
		s.backend.afterApply = func(batch *driver.Batch) error {
			if slices.ContainsFunc(batch.CreateBodies, func(b driver.Body) bool { return b.Bullet }) {
				return errors.New("assertion")
			}
			return nil
		}
		s.run(60)
		s.wantReport(2, "entity 8 is out of the simulation")
		s.wantHeld(19, 19)
		s.wantPoint("a bystander", s.position(last), 1, 38)
	})
}

func TestBackendBeyondRepairIsAnError(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		s.Spawn(Dynamic(), moving(1, 0))
		s.run(1)
		broken := errors.New("out of memory")
		s.backend.afterStep = func(*driver.Results) error { return broken }
		_, err := s.bridge.Step(1.0 / 60)
		want(s, "whether the error holds the cause", errors.Is(err, broken), true)
	})
}
