package physics_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// failOneStep runs a step in which the backend fails once.
func failOneStep(s *rig.Sim) {
	s.Backend.AfterStep = func(*driver.Results) error {
		s.Backend.AfterStep = nil
		return errors.New("solver panic")
	}
	s.Run(1)
	s.WantReport(1, "rebuilt: solver panic")
}

func TestRebuildKeepsJointsLoadsAndSleep(t *testing.T) {
	s := onBox2D(t)
	sleeper, _ := s.SleeperOnFloor()
	hung := ballAt(s, -5, 5)
	s.Spawn(physics.Joint{Type: physics.DistanceJoint, B: hung, AnchorA: geom.V(-5, 8)})
	flying := s.Spawn(physics.Dynamic(), physics.ConstantForce{Force: geom.V(0, 10)})
	forces := physics.ForcesOf(s.World)
	forces.Impulse(flying, geom.V(2, 0))
	forces.Force(flying, geom.V(60, 0))
	failOneStep(s)
	rig.Want(s, "whether the sleeper sleeps on", s.Held(sleeper).Asleep, true)
	s.Run(30)
	s.WantPoint("the velocity", s.Velocity(flying), 3, 0)
	s.WantPoint("the hung ball", s.Position(hung), -5, 5)
}

func TestLostBackendDoesNotLeaveSleepersHanging(t *testing.T) {
	for name, disturb := range map[string]func(s *rig.Sim, box, floor ecs.Entity){
		"floor destroyed": func(s *rig.Sim, _, floor ecs.Entity) { s.Destroy(floor) },
		"floor lowered":   func(s *rig.Sim, _, floor ecs.Entity) { s.Locals.Edit(floor).Position.Y = -9 },
		"floor masked":    func(s *rig.Sim, _, floor ecs.Entity) { s.Colliders.Edit(floor).Ignore = physics.AllLayers },
		"gravity turned":  func(s *rig.Sim, _, _ ecs.Entity) { s.Settings.Gravity.Y = 10 },
		"box lifted":      func(s *rig.Sim, box, _ ecs.Entity) { s.Locals.Edit(box).Position.Y = 9 },
		"box thrown":      func(s *rig.Sim, box, _ ecs.Entity) { s.Velocities.Set(box, rig.Moving(0, 9)) },
		"box grabbed": func(s *rig.Sim, box, _ ecs.Entity) {
			s.Spawn(physics.Joint{Type: physics.MouseJoint, B: box, Target: geom.V(5, 9)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, lose := range []func(*rig.Sim){failOneStep, (*rig.Sim).Reconnect, func(s *rig.Sim) { s.Swap(s.Create()) }} {
				s := onBox2D(t)
				box, floor := s.SleeperOnFloor()
				disturb(s, box, floor)
				s.PausedFrame()
				from := s.Position(box)
				lose(s)
				s.Run(30)
				if moved := s.Position(box).Sub(from).Len(); moved < 1 {
					t.Errorf("the box moved %v in 30 steps, want over 1", moved)
				}
			}
		})
	}
}

func TestJointThatBreaksTheBackendIsFound(t *testing.T) {
	s := onBox2D(t)
	var joints []ecs.Entity
	for i := range 10 {
		joints = append(joints, s.Spawn(physics.Joint{B: ballAt(s, float64(2*i), 0), CollideConnected: i == 4}))
	}
	s.Backend.AfterApply = func(batch *driver.Batch) error {
		if slices.ContainsFunc(batch.CreateJoints, func(j driver.Joint) bool { return j.CollideConnected }) {
			return errors.New("assertion")
		}
		return nil
	}
	s.Run(5)
	s.WantReport(2, joints[4].String()+" is out of the simulation until its Joint is edited")
	s.WantHeld(10, 10)
	rig.Want(s, "the joints held", len(s.Snapshot().Joints), 9)
	jointsOf(s).Edit(joints[4]).CollideConnected = false
	s.Run(1)
	rig.Want(s, "the joints held after an edit", len(s.Snapshot().Joints), 10)
}

// Left to itself the solver flings about half of these chains a thousand kilometres.
func TestExplodingWeldChainIsContained(t *testing.T) {
	random, exploded := rand.New(rand.NewPCG(1, 2)), 0
	within := func(size float64) geom.Vec2 { return geom.V(2*random.Float64()-1, 2*random.Float64()-1).Mul(size) }
	for range 20 {
		s := onBox2D(t)
		bystander := s.Spawn(transform.At(0, 9000), physics.Dynamic(), rig.Ball(), rig.Moving(1, 0))
		var chain []ecs.Entity
		var last geom.Vec2
		for i := range 8 {
			at, pin := within(10), within(10)
			chain = append(chain, s.Spawn(transform.Transform{Position: at}, physics.Dynamic(), rig.UnitBox()))
			if i > 0 {
				s.Spawn(physics.Joint{Type: physics.WeldJoint, A: chain[i-1], B: chain[i], AnchorA: pin.Sub(last), AnchorB: pin.Sub(at)})
			}
			last = at
		}
		s.Run(1)
		s.Locals.Set(chain[random.IntN(len(chain))], transform.Transform{Position: within(50), Rotation: 3 * random.Float64()})
		s.Run(119)
		for _, e := range chain {
			s.WantPointNear("a link", s.Position(e), 0, 0, 1000)
		}
		s.WantPoint("the bystander", s.Position(bystander), 2, 9000)
		exploded += min(len(s.TakeReports()), 1)
	}
	if exploded == 0 {
		t.Error("no chain exploded, so nothing was contained")
	}
}

func TestChainFollowsAFarTeleport(t *testing.T) {
	for _, kind := range []physics.JointType{physics.RevoluteJoint, physics.WeldJoint} {
		s := onBox2D(t)
		head := s.Spawn(physics.Static())
		tail := head
		for i := range 5 {
			link := ballAt(s, float64(i+1), 0)
			s.Spawn(physics.Joint{Type: kind, A: tail, B: link})
			tail = link
		}
		s.Run(1)
		s.Locals.Edit(head).Position.X = -5000
		s.Run(200)
		s.WantPointNear("the tail", s.Position(tail), -4995, 0, 0.1)
	}
}

func TestLostTransformIsReportedOnce(t *testing.T) {
	for _, full := range []bool{false, true} {
		s := onBox2D(t)
		s.SetFull(full)
		ball := ballAt(s, 0, 0)
		part := s.Under(ballAt(s, 5, 0), rig.UnitBox())
		for _, e := range []ecs.Entity{ball, part} {
			s.Run(1)
			s.Locals.Remove(e)
			s.Run(3)
			s.WantReport(1, e.String()+" has lost its Transform")
			s.Locals.Add(e, transform.At(0, 0))
		}
		s.Run(1)
		s.WantHeld(2, 3)
	}
}

func TestBackendThatPanicsIsRebuilt(t *testing.T) {
	s := onBox2D(t)
	ball := s.Spawn(physics.Dynamic(), rig.Ball(), rig.Moving(60, 0))
	s.Backend.AfterApply = func(*driver.Batch) error {
		s.Backend.AfterApply = nil
		panic("in Apply")
	}
	s.Run(1)
	s.WantReport(1, "rebuilt: Apply panicked: in Apply")
	s.Backend.AfterStep = func(*driver.Results) error {
		s.Backend.AfterStep = nil
		panic("in Step")
	}
	s.Run(1)
	s.WantReport(1, "rebuilt: Step panicked: in Step")
	s.WantPoint("the ball", s.Position(ball), 2, 0)
}

func TestPlatformWithoutAVelocityStopsAtItsTargetThroughARebuild(t *testing.T) {
	s := onBox2D(t)
	lift := s.Spawn(physics.Kinematic())
	s.Velocities.Remove(lift)
	s.Run(1)
	s.Locals.Edit(lift).Position.X = 1
	s.Run(1)
	failOneStep(s)
	s.WantPoint("the lift", s.Position(lift), 1, 0)
}
