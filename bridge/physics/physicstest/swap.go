package physicstest

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func swapCases() []testCase {
	return []testCase{
		{name: "motion and waiting loads carry over", run: swapKeepsMotionAndLoads},
		{name: "target is reached on time", run: swapKeepsTargets},
		{name: "joint holds", needs: driver.CapDistanceJoints, run: swapKeepsJoints},
		{name: "sleeper sleeps on", needs: driver.CapSleep, run: swapKeepsSleep},
		{name: "lasting contacts raise no events", run: swapKeepsContacts},
	}
}

func swapKeepsMotionAndLoads(s *rig.Sim) {
	box := s.Spawn(physics.Dynamic(), rig.UnitBox(), rig.Moving(6, 0))
	s.Run(10)
	forces := physics.ForcesOf(s.World)
	forces.Impulse(box, geom.V(0, 2))
	forces.Force(box, geom.V(0, 60))
	s.Swap(s.Create())
	s.WantPoint("the position", s.Position(box), 1, 0)
	s.WantPoint("where it is drawn between its last two steps", s.DrawnAt(box, 0.5), 0.95, 0)
	rig.Want(s, "what a query finds", s.OwnerAt(1, 0), box)
	s.Run(10)
	s.WantPoint("the velocity", s.Velocity(box), 6, 3)
	s.WantNear("x", s.Position(box).X, 2, rig.Exact)
}

func swapKeepsTargets(s *rig.Sim) {
	lift := s.Spawn(physics.Kinematic(), rig.UnitBox())
	s.Run(1)
	s.Locals.Edit(lift).Position.X = 1
	s.Swap(s.Create())
	s.EachStep(4, func(step int) { s.WantPoint("the lift", s.Held(lift).Pose.Position, float64(step)/4, 0) })
	s.Swap(s.Create())
	s.Run(2)
	s.WantPoint("the lift, swapped as it arrived", s.Held(lift).Pose.Position, 1, 0)
}

func swapKeepsJoints(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	bob := s.Spawn(transform.At(2, 0), physics.Dynamic(), rig.Ball())
	s.Spawn(physics.Joint{Type: physics.DistanceJoint, B: bob})
	for range 4 {
		s.Run(10)
		s.Swap(s.Create())
	}
	s.WantNear("the length of the rod", s.Position(bob).Len(), 2, 0.02)
	s.WantAbove("how far the bob has swung down", -s.Position(bob).Y, 1)
}

func swapKeepsSleep(s *rig.Sim) {
	box, floor := s.SleeperOnFloor()
	before, events := s.Position(box), logEvents(s)
	s.Swap(s.Create())
	s.Run(5)
	rig.Want(s, "Asleep", s.Held(box).Asleep, true)
	rig.Want(s, "the position", s.Position(box), before)
	events.want("after the swap")
	s.Destroy(floor)
	s.Run(30)
	events.want("once the floor is gone", ended(floor, box))
	s.WantAbove("the fall", before.Y-s.Position(box).Y, 1)
}

func swapKeepsContacts(s *rig.Sim) {
	s.Settings.NeverSleep = true
	floor := s.Floor()
	zone := s.Spawn(transform.At(0, 3), physics.Sensor(geom.Box(4, 5)))
	box := s.Spawn(transform.At(0, 0.5), physics.Dynamic(), rig.UnitBox())
	s.Run(30)
	events := logEvents(s)
	for range 3 {
		s.Swap(s.Create())
		s.PausedFrame()
		s.Run(10)
	}
	events.want("after three swaps")
	s.Swap(s.Create())
	s.Locals.Edit(box).Position.Y = 50
	s.Run(2)
	events.want("once the box is lifted", ended(floor, box), exited(zone, box))
}
