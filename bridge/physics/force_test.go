package physics_test

import (
	"iter"
	"math"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
)

func TestOnPushTellsOfTheBodiesThatAreLoaded(t *testing.T) {
	s := onBox2D(t)
	kicked, blown := ballAt(s, 0, 0), ballAt(s, 0, 5)
	s.Run(1)
	var pushed []ecs.Entity
	s.Bridge.OnPush(func(entities iter.Seq[ecs.Entity]) { pushed = slices.AppendSeq(pushed, entities) })
	forces := physics.ForcesOf(s.World)
	forces.Impulse(kicked, geom.V(1, 0))
	forces.Force(blown, geom.V(1, 0))
	s.Run(2)
	if want := []ecs.Entity{kicked, blown}; !slices.Equal(pushed, want) {
		t.Errorf("the observer was told of %v, want %v", pushed, want)
	}
}

func TestLoadsGiveTheSameBitsInAnyOrder(t *testing.T) {
	s := onBox2D(t)
	forces, amounts := physics.ForcesOf(s.World), []float64{0.1, 0.2, 0.3}
	first, second := ballAt(s, 0, 0), ballAt(s, 0, 5)
	for _, e := range []ecs.Entity{first, second} {
		for _, amount := range amounts {
			forces.Impulse(e, geom.V(amount, 0))
		}
		slices.Reverse(amounts)
	}
	s.Run(1)
	rig.Want(s, "the velocity", s.Velocity(second), s.Velocity(first))
	s.WantPoint("the sum", s.Velocity(first), 0.6, 0)
}

func TestLoadsComeFromParallelSystems(t *testing.T) {
	s := onBox2D(t)
	var balls []ecs.Entity
	for i := range 600 {
		balls = append(balls, ballAt(s, float64(2*i), 0))
	}
	systems := schedule.New(s.World, schedule.Config{Workers: 4})
	defer systems.Close()
	for _, name := range []string{"wind", "current"} {
		s.Check(systems.Add(schedule.System{Name: name, Phase: schedule.Fixed, Setup: func(setup *schedule.Setup) schedule.Run {
			forces, q := physics.ForcesOf(setup), ecs.NewQuery(setup)
			ecs.With[physics.Body](q)
			blow := func(batch ecs.Batch, commands *ecs.Commands) {
				for _, e := range batch.Entities() {
					forces.Via(commands).Force(e, geom.V(30, 0))
				}
			}
			return func(c *schedule.Context) {
				forces.Impulse(balls[0], geom.V(-1, 0))
				c.Spread(q, blow)
			}
		}}))
	}
	s.Fixed = func() { s.Check(systems.Run(schedule.Fixed)) }
	s.Run(3)
	s.WantPoint("the first ball's velocity", s.Velocity(balls[0]), -3, 0)
	for _, e := range balls[1:] {
		s.WantPoint("a ball's velocity", s.Velocity(e), 3, 0)
	}
}

func TestBadLoadIsLeftOutAndReportedOnce(t *testing.T) {
	s := onBox2D(t)
	forces, ball, nan := physics.ForcesOf(s.World), ballAt(s, 0, 0), math.NaN()
	for field, bad := range map[string]func(){
		"Force":          func() { forces.Force(ball, geom.V(nan, 0)) },
		"Torque":         func() { forces.Torque(ball, math.Inf(1)) },
		"Impulse":        func() { forces.Impulse(ball, geom.V(0, 1e30)) },
		"AngularImpulse": func() { forces.AngularImpulse(ball, nan) },
		"Point":          func() { forces.ForceAt(ball, geom.V(1, 0), geom.V(nan, 0)) },
	} {
		s.Fixed = func() {
			bad()
			forces.Impulse(ball, geom.V(1, 0))
		}
		s.Run(3)
		s.WantFault(ball, "Forces."+field)
		s.Fixed = nil
		s.Run(1)
	}
	s.WantPoint("the velocity", s.Velocity(ball), 15, 0)
}

func TestBadConstantForceLeavesItsBodyIn(t *testing.T) {
	s := onBox2D(t)
	e := s.Spawn(physics.Dynamic(), rig.Moving(1, 0), physics.ConstantForce{Force: geom.V(math.NaN(), 0)})
	s.Run(30)
	s.SetFull(true)
	s.Run(30)
	s.WantFault(e, "ConstantForce.Force")
	s.WantPoint("the body", s.Position(e), 1, 0)
}

func TestTorqueNeedsABackendThatRotates(t *testing.T) {
	s := rig.On(t, &rig.Recorder{Backend: driver.Null{}, Lacks: driver.CapRotation})
	physics.ForcesOf(s.World).Torque(ballAt(s, 0, 0), 1)
	s.Run(1)
	s.WantReport(1, "Forces.Torque is 1; it must do without rotation, which the null backend lacks")
}
