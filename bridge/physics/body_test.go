package physics

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestBareLiteralsFallAndLand(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		*s.settings = DefaultSettings()
		s.Spawn(Collider{Shape: geom.Box(10, 1)})
		ball := s.Spawn(transform.Transform{Position: geom.V(0, 3)}, Body{}, Collider{Shape: geom.Circle(0.5)})
		s.run(120)
		s.wantNear("the ball's height", s.position(ball).Y, 1, resting)
		s.wantNear("its mass", s.mass(ball).Total, 1, 0)
		s.wantNear("its inertia", s.mass(ball).Inertia, 0.125, exact)
	})
}

func TestGravityScale(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		s.settings.Gravity = geom.V(0, -10)
		plain, floating, heavy := s.Spawn(Dynamic()), s.Spawn(Dynamic(), GravityScale{}), s.Spawn(Dynamic(), GravityScale{2})
		s.run(60)
		s.wantNear("the plain body's height", s.position(plain).Y, -5, 0.1)
		s.wantPoint("the weightless body", s.position(floating), 0, 0)
		s.wantPoint("the heavy body's velocity", s.velocities.MustGet(heavy).Linear, 0, -20)

		ecs.Component[GravityScale](s.World).SetEnabled(floating, false)
		s.run(60)
		s.wantPoint("its velocity with the scale disabled", s.velocities.MustGet(floating).Linear, 0, -10)
	})
}

func TestEveryFieldReachesTheBackend(t *testing.T) {
	body := Body{Mass: 3, LinearDamping: 0.1, AngularDamping: 0.2, FixedRotation: true, Bullet: true, NeverSleep: true}
	collider := Collider{
		Shape: geom.Box(2, 4), Density: 5, Friction: 0.3, Restitution: 0.4, SurfaceSpeed: 2,
		Layers: 6, Ignore: 1, Group: -2, OneWay: true,
	}
	onEachBackend(t, func(s *sim) {
		spawned, edited := s.Spawn(body, collider), s.Spawn(Static(), Sensor(geom.Circle(1)))
		s.pausedFrame()
		s.bodies.Set(edited, body)
		s.colliders.Set(edited, collider)
		s.pausedFrame()
		for i, e := range []ecs.Entity{spawned, edited} {
			got := s.held(e)
			s.wantNear("the inertia", got.Mass.Inertia, 5, exact)
			want(s, "the body", got, driver.Body{
				ID: got.ID, Type: driver.Dynamic, FixedRotation: true, Bullet: true, NeverSleep: true,
				Mass: driver.Mass{Mass: 3, Inertia: got.Mass.Inertia}, LinearDamping: 0.1, AngularDamping: 0.2, GravityScale: 1,
			})
			shape := s.snapshot().Shapes[i]
			want(s, "the shape", shape, driver.Shape{
				ID: shape.ID, Body: got.ID, Filter: driver.Filter{Layers: 6, Mask: ^uint32(1), Group: -2},
				Material: driver.Material{Friction: 0.3, Restitution: 0.4, SurfaceSpeed: 2}, OneWay: geom.V(0, 1),
				Geometry: driver.BoxGeometry(geom.RectAround(geom.Vec2{}, geom.V(2, 4))),
			})
		}
	})
}

func TestTypeAndVelocityInAnyOrder(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		first, second, early := s.Spawn(Static()), s.Spawn(Static()), s.Spawn(Static(), moving(3, 0))
		s.run(5)
		s.bodies.Edit(first).Type = DynamicBody
		s.velocities.Set(first, moving(3, 0))
		s.velocities.Set(second, moving(3, 0))
		s.bodies.Edit(second).Type = DynamicBody
		s.bodies.Edit(early).Type = DynamicBody
		s.run(60)
		for _, e := range []ecs.Entity{first, second, early} {
			s.wantPoint(e.String(), s.position(e), 3, 0)
		}
	})
}

func TestVelocityReadsBackWhatWasUsed(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		e := s.Spawn(Dynamic(), unitBox(), moving(180, 0))
		s.run(60)
		s.wantNear("the distance in one second", s.position(e).X, s.velocities.MustGet(e).Linear.X, exact)
		want(s, "whether it is fast", s.position(e).X > 100, true)
	})
}

func TestSleeperFallsWhenItsSupportGoes(t *testing.T) {
	for name, disturb := range map[string]func(s *sim, box, floor ecs.Entity){
		"floor destroyed":   func(s *sim, _, floor ecs.Entity) { s.Destroy(floor) },
		"floor deactivated": func(s *sim, _, floor ecs.Entity) { s.SetActive(floor, false) },
		"floor disabled":    func(s *sim, _, floor ecs.Entity) { s.colliders.SetEnabled(floor, false) },
		"floor shrunk":      func(s *sim, _, floor ecs.Entity) { s.locals.Edit(floor).Scale.X = 0.01 },
		"floor lowered":     func(s *sim, _, floor ecs.Entity) { s.locals.Edit(floor).Position.Y -= 10 },
		"floor a sensor":    func(s *sim, _, floor ecs.Entity) { s.colliders.Edit(floor).Sensor = true },
		"floor ignored":     func(s *sim, box, _ ecs.Entity) { s.colliders.Edit(box).Ignore = DefaultLayer },
		"box lifted":        func(s *sim, box, _ ecs.Entity) { s.locals.Edit(box).Position.Y += 5 },
		"box lifted while disabled": func(s *sim, box, _ ecs.Entity) {
			s.bodies.SetEnabled(box, false)
			s.run(1)
			s.locals.Edit(box).Position.Y += 5
			s.bodies.SetEnabled(box, true)
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEachBackend(t, func(s *sim) {
				box, floor := s.sleeperOnFloor()
				disturb(s, box, floor)
				start := s.locals.MustGet(box).Position.Y
				s.run(30)
				s.wantNear("the fall", start-s.position(box).Y, 1.25, 0.1)
				want(s, "Asleep", s.bodies.MustGet(box).Asleep, false)
			})
		})
	}
}

func TestSleeperRisesWhenGravityTurns(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		box, _ := s.sleeperOnFloor()
		s.settings.Gravity.Y = 10
		s.run(30)
		s.wantNear("the height", s.position(box).Y, 1.75, 0.1)
	})
}

func TestAsleepCanBeWritten(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		s.settings.Gravity = geom.V(0, -10)
		e := s.Spawn(Body{Asleep: true}, unitBox())
		s.run(10)
		s.wantPoint("a body spawned asleep", s.position(e), 0, 0)
		s.bodies.Edit(e).Asleep = false
		s.run(6)
		s.wantPoint("its velocity once woken", s.velocities.MustGet(e).Linear, 0, -1)
		s.bodies.Edit(e).Asleep = true
		s.run(2)
		want(s, "its velocity once put to sleep", s.velocities.MustGet(e), Velocity{})
		s.settings.NeverSleep = true
		s.run(1)
		want(s, "Asleep in a world that never sleeps", s.bodies.MustGet(e).Asleep, false)
	})
}

func TestDestroyInAFrameWithNoStep(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		wall := s.Spawn(transform.At(5, 0), Static(), unitBox())
		s.run(1)
		s.Destroy(wall)
		heir := s.Spawn(transform.At(9, 0), Dynamic(), unitBox())
		s.frame(0)
		s.run(1)
		s.wantHeld(1, 1)
		want(s, "the owner where the wall was", s.ownerAt(5, 0), ecs.Entity{})
		want(s, "the owner at the newcomer", s.ownerAt(9, 0), heir)
		s.Destroy(heir)
		s.run(1)
		s.wantHeld(0, 0)
	})
}

func TestTeleportIsNotInterpolated(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		e := s.Spawn(Dynamic(), moving(0, 60))
		child := s.under(e, transform.At(1, 0))
		s.run(1)
		s.wantPoint("the child between steps", s.drawnAt(child, 0.5), 1, 0.5)

		s.locals.Edit(e).Position = geom.V(100, 0)
		s.velocities.Set(e, Velocity{})
		spawned := s.Spawn(transform.At(50, 0), Dynamic())
		for _, steps := range []int{0, 1} {
			s.frame(steps)
			s.wantPoint("the body", s.drawnAt(e, 0.5), 100, 0)
			s.wantPoint("the child", s.drawnAt(child, 0.5), 101, 0)
			s.wantPoint("the newcomer", s.drawnAt(spawned, 0.5), 50, 0)
		}
	})
}

func TestBodyThatStopsIsDrawnStill(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		e := s.Spawn(Dynamic(), moving(60, 0))
		s.run(1)
		s.velocities.Set(e, Velocity{})
		s.run(1)
		s.wantPoint("the body", s.drawnAt(e, 0), 1, 0)
	})
}

func TestBodyTypeText(t *testing.T) {
	for _, typ := range []BodyType{DynamicBody, KinematicBody, StaticBody, 9} {
		text, err := typ.MarshalText()
		back := BodyType(200)
		if err != nil || back.UnmarshalText(text) != nil || back != typ {
			t.Errorf("%v came back from %q as %v", typ, text, back)
		}
	}
	if err := new(BodyType).UnmarshalText([]byte("rigid")); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestSettingsAreSeededOnce(t *testing.T) {
	w := ecs.NewWorld()
	if got := *SettingsOf(w); got != DefaultSettings() {
		t.Errorf("a new world has %+v", got)
	}
	*SettingsOf(w) = Settings{}
	if got := *SettingsOf(w); got != (Settings{}) || got.Step() != 1.0/60 {
		t.Errorf("zero settings became %+v, with a step of %v", got, got.Step())
	}
}
