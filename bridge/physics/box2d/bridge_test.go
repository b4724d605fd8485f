package box2d_test

import (
	"fmt"
	"testing"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	harness "github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestPyramidOfEntitiesIsBitIdenticalToPlainBox2D(t *testing.T) {
	for _, neverSleep := range []bool{false, true} {
		s, direct := harness.New(t, create), b2.MakeB2World(b2.MakeB2Vec2(0, -10))
		s.Settings.Gravity, s.Settings.NeverSleep = geom.V(0, -10), neverSleep
		direct.SetAllowSleeping(!neverSleep)

		twins := map[ecs.Entity]*b2.B2Body{}
		add := func(body physics.Body, kind uint8, x, y, width float64) {
			def, outline := b2.MakeB2BodyDef(), b2.MakeB2PolygonShape()
			def.Type, def.Position = kind, b2.MakeB2Vec2(x, y)
			outline.SetAsBox(width/2, 0.5)
			native := direct.CreateBody(&def)
			native.CreateFixture(&outline, 1).SetFriction(0.6)
			twins[s.Spawn(transform.At(x, y), body, physics.Solid(geom.Box(width, 1)))] = native
		}
		add(physics.Static(), b2.B2BodyType.B2_staticBody, 0, -0.5, 40)
		for row := range 10 {
			for i := range 10 - row {
				add(physics.Dynamic(), b2.B2BodyType.B2_dynamicBody, 1.05*(float64(i)+float64(row-10)/2), 0.55+1.05*float64(row), 1)
			}
		}

		for step := range 600 {
			direct.Step(dt, 8, 3)
			s.Run(1)
			for e, native := range twins {
				local, velocity := s.Locals.MustGet(e), s.Velocities.MustGet(e)
				got, want := geom.Pose{Position: local.Position, Rotation: local.Rotation}, geom.Pose{Position: geom.Vec2(native.GetPosition()), Rotation: native.GetAngle()}
				if bits(got) != bits(want) || velocity.Linear != geom.Vec2(native.GetLinearVelocity()) || velocity.Angular != native.GetAngularVelocity() {
					t.Fatalf("step %d: %v is at %v with velocity %v; directly, at %v with %v", step, e, got, velocity, want, native.GetLinearVelocity())
				}
			}
		}
	}
}

// crowd spawns balls that lie apart, and pushes them without a step.
func crowd(s *harness.Sim, count int) []ecs.Entity {
	balls := make([]ecs.Entity, count)
	for i := range balls {
		balls[i] = s.Spawn(transform.At(float64(i%200*2), float64(i/200*2)), physics.Dynamic(), harness.Ball())
	}
	s.PausedFrame()
	return balls
}

// The port searches its buffer of new and moved proxies for each one that it
// destroys, and leaves the buffer as long as it was. Here it is swept once.
func TestDestroyingNewEntitiesIsLinear(t *testing.T) {
	const count = 40_000
	backend := box2d.New()
	s := harness.On(t, backend)
	kept := s.Spawn(transform.At(-9, 0), physics.Dynamic(), harness.Ball())
	for _, e := range crowd(s, count) {
		s.Destroy(e)
	}
	broad := &backend.Native(s.Bridge.BodyID(kept)).GetWorld().M_contactManager.M_broadPhase
	harness.Want(s, "the moves buffered before", broad.M_moveCount, count+1)

	batches := 0
	s.Backend.AfterApply = func(*driver.Batch) error {
		batches++
		harness.Want(s, "the moves buffered after", broad.M_moveCount, 1)
		return nil
	}
	harness.Want(s, "the records sent", s.SentBy(func() { s.Run(1) }), 2*count)
	harness.Want(s, "the batches", batches, 1)
	harness.Want(s, "the rows visited", s.Visited.Pushed, 2*count)
	s.WantHeld(1, 1)
}

// BenchmarkDestroyNewEntities shows linear time as an equal cost for each body.
func BenchmarkDestroyNewEntities(b *testing.B) {
	for _, count := range []int{4_000, 40_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := harness.New(b, create)
			for b.Loop() {
				b.StopTimer()
				balls := crowd(s, count)
				b.StartTimer()
				for _, e := range balls {
					s.Destroy(e)
				}
				s.Run(1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/body")
		})
	}
}

func TestNativeBodyFollowsItsEntity(t *testing.T) {
	backend := box2d.New()
	s := harness.On(t, backend)
	box, _ := s.SleeperOnFloor()
	native := func() *b2.B2Body { return backend.Native(s.Bridge.BodyID(box)) }
	native().ApplyLinearImpulseToCenter(b2.MakeB2Vec2(0, 5), true)
	s.Run(6)
	s.WantPointNear("the Velocity after a native impulse", s.Velocity(box), 0, 4, 0.01)
	harness.Want(s, "the native position", geom.Vec2(native().GetPosition()), s.Position(box))

	s.SetActive(box, false)
	s.Run(1)
	harness.Want(s, "the native body of an inactive entity", native(), nil)
	s.Destroy(box)
	s.Spawn(physics.Dynamic())
	s.Run(1)
	harness.Want(s, "the native body of a dead entity", native(), nil)
}
