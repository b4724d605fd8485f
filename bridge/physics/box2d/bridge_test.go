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

// crowd spawns balls that lie apart, and pushes them without a step.
func crowd(s *harness.Sim, count int) []ecs.Entity {
	balls := make([]ecs.Entity, count)
	for i := range balls {
		balls[i] = s.Spawn(transform.At(float64(i%200*2), float64(i/200*2)), physics.Dynamic(), harness.Ball())
	}
	s.PausedFrame()
	return balls
}

func TestDestroyingNewEntitiesIsLinear(t *testing.T) {
	const count = 40_000
	backend := box2d.New()
	s := harness.On(t, backend)
	s.Spawn(transform.At(-9, 0), physics.Dynamic(), harness.Ball())
	for _, e := range crowd(s, count) {
		s.Destroy(e)
	}

	batches := 0
	s.Backend.AfterApply = func(*driver.Batch) error {
		batches++
		return nil
	}
	harness.Want(s, "the records sent", s.SentBy(func() { s.Run(1) }), 2*count)
	harness.Want(s, "the batches", batches, 1)
	harness.Want(s, "the rows visited", s.Visited.Pushed, 2*count)
	harness.Want(s, "the fixtures that the step looked up", backend.Visits().Fixtures, 1)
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
