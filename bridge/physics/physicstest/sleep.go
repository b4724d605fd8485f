package physicstest

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func sleepCases() []testCase {
	return append([]testCase{
		{name: "sleeper rises when gravity turns", run: sleeperRisesWhenGravityTurns},
		{name: "asleep can be written", needs: driver.CapSleep, run: asleepCanBeWritten},
		{name: "never sleep wakes and keeps awake", needs: driver.CapSleep, run: neverSleepWakesAndKeepsAwake},
		{name: "impact wakes a sleeper", needs: driver.CapSleep, run: impactWakesASleeper},
		{name: "slow motor keeps turning", needs: driver.CapRotation | driver.CapRevoluteJoints | driver.CapWheelJoints, run: slowMotorKeepsTurning},
		{name: "weak motor spins up a flywheel", needs: driver.CapRotation | driver.CapRevoluteJoints, run: weakMotorSpinsUpAFlywheel},
		{name: "slow motor keeps sliding", needs: driver.CapPrismaticJoints | driver.CapPrismaticMotors, run: slowMotorKeepsSliding},
		{name: "stalled motor sleeps", needs: driver.CapSleep | driver.CapPrismaticJoints | driver.CapPrismaticMotors, run: stalledMotorSleeps},
		{name: "slow spin is rest only for a small body", needs: driver.CapSleep | driver.CapRotation, run: slowSpinIsRestOnlyForASmallBody},
	}, supportCases()...)
}

func sleeperRisesWhenGravityTurns(s *rig.Sim) {
	box, _ := s.SleeperOnFloor()
	s.Settings.Gravity.Y = 10
	s.Run(30)
	s.WantNear("the height", s.Position(box).Y, 1.75, 0.1)
}

func asleepCanBeWritten(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	e := s.Spawn(physics.Body{Asleep: true}, rig.UnitBox())
	s.Run(10)
	s.WantPoint("a body spawned asleep", s.Position(e), 0, 0)
	s.Bodies.Edit(e).Asleep = false
	s.Run(6)
	s.WantPoint("its velocity once woken", s.Velocity(e), 0, -1)
	s.Bodies.Edit(e).Asleep = true
	s.Run(2)
	rig.Want(s, "its velocity once put to sleep", s.Velocities.MustGet(e), physics.Velocity{})
	s.Settings.NeverSleep = true
	s.Run(1)
	rig.Want(s, "Asleep in a world that never sleeps", s.Bodies.MustGet(e).Asleep, false)
}

func neverSleepWakesAndKeepsAwake(s *rig.Sim) {
	box, _ := s.SleeperOnFloor()
	s.Bodies.Edit(box).NeverSleep = true
	s.Run(90)
	rig.Want(s, "Asleep with NeverSleep set", s.Bodies.MustGet(box).Asleep, false)
	s.Bodies.Edit(box).NeverSleep = false
	s.Run(90)
	rig.Want(s, "Asleep once it is cleared", s.Bodies.MustGet(box).Asleep, true)
}

func impactWakesASleeper(s *rig.Sim) {
	box, _ := s.SleeperOnFloor()
	s.Spawn(transform.At(3, 0.6), physics.Dynamic(), rig.UnitBox(), rig.Moving(10, 0))
	s.Run(15)
	rig.Want(s, "Asleep after the impact", s.Bodies.MustGet(box).Asleep, false)
	s.WantAbove("the sleeper's x", s.Position(box).X, 5.2)
}

const degree = math.Pi / 180

func slowMotorKeepsTurning(s *rig.Sim) {
	for _, kind := range []physics.JointType{physics.RevoluteJoint, physics.WheelJoint} {
		for _, c := range []struct{ radius, speed float64 }{{10, 1.5 * degree}, {2, -degree}, {0.2, 1.5 * degree}, {1, 0.1 * degree}} {
			s := s.Twin()
			wheel := s.Spawn(physics.Dynamic(), physics.Solid(geom.Circle(c.radius)))
			s.Spawn(physics.Joint{Type: kind, B: wheel, Motor: physics.Motor{Speed: c.speed}})
			s.Run(600)
			what := fmt.Sprintf("after 10 s on a %v joint, the turn of a wheel of radius %v", kind, c.radius)
			s.WantNear(what, s.Locals.MustGet(wheel).Rotation, 10*c.speed, math.Abs(c.speed)/10)
		}
	}
}

func weakMotorSpinsUpAFlywheel(s *rig.Sim) {
	wheel := s.Spawn(physics.Body{Mass: 2000}, physics.Solid(geom.Circle(1)))
	s.Spawn(physics.Joint{B: wheel, Motor: physics.Motor{Speed: 10, Max: 1}})
	s.Run(600)
	s.WantNear("the spin after 10 s", s.Velocities.MustGet(wheel).Angular, 0.01, rig.Exact)
}

func slowMotorKeepsSliding(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	lift := s.Spawn(physics.Dynamic(), physics.Solid(geom.Box(4, 1)))
	s.Spawn(physics.Joint{Type: physics.PrismaticJoint, B: lift, Axis: geom.V(0, 1), Motor: physics.Motor{Speed: 0.005}})
	s.Run(600)
	s.WantNear("the lift's height after 10 s", s.Position(lift).Y, 0.05, 0.001)
}

func stalledMotorSleeps(s *rig.Sim) {
	s.Spawn(transform.At(1.1, 0), rig.UnitBox())
	for i, c := range []struct {
		name  string
		joint physics.Joint
	}{
		{"against a wall", physics.Joint{Motor: physics.Motor{Speed: 0.5, Max: 10}}},
		{"at its limit", physics.Joint{Motor: physics.Motor{Speed: -0.5, Max: 10}, Limit: physics.Limit{Lower: -0.1, Upper: 1}}},
		{"that is only a brake", physics.Joint{Motor: physics.Motor{Max: 10}}},
	} {
		c.joint.Type, c.joint.B = physics.PrismaticJoint, s.Spawn(transform.At(0, 5*float64(i)), physics.Dynamic(), rig.UnitBox())
		s.Spawn(c.joint)
		s.Run(120)
		rig.Want(s, "Asleep on a motor "+c.name, s.Bodies.MustGet(c.joint.B).Asleep, true)
	}
}

// A body rests when its farthest point does.
func slowSpinIsRestOnlyForASmallBody(s *rig.Sim) {
	spin := physics.Velocity{Angular: degree}
	small := s.Spawn(transform.At(0, 50), physics.Dynamic(), physics.Solid(geom.Box(0.2, 0.2)), spin)
	// Its shape is far from its origin, but it turns about its centre of mass.
	offset := s.Spawn(transform.At(0, 100), physics.Dynamic(), spin)
	s.Under(offset, transform.At(10, 0), physics.Solid(geom.Circle(0.1)))
	grown := s.Spawn(transform.At(50, 0), physics.Dynamic(), physics.Solid(geom.Circle(0.1)), spin)
	bar := s.Spawn(physics.Dynamic(), physics.Solid(geom.Box(20, 0.2)), spin)
	dumbbell := s.Spawn(transform.At(-50, 0), physics.Dynamic(), spin)
	ends := [2]ecs.Entity{}
	for i, x := range []float64{-5, 5} {
		ends[i] = s.Under(dumbbell, transform.At(x, 0), physics.Solid(geom.Circle(0.1)))
	}
	s.Run(10)
	s.Colliders.Edit(grown).Shape = geom.Circle(3)
	s.Run(590)
	s.WantNear("the turn of a long bar", s.Locals.MustGet(bar).Rotation, 10*degree, rig.Exact)
	s.WantNear("the turn of a ball that grew", s.Locals.MustGet(grown).Rotation, 10*degree, rig.Exact)
	s.WantNear("the turn of a dumbbell", s.Locals.MustGet(dumbbell).Rotation, 10*degree, rig.Exact)
	s.Destroy(ends[0])
	s.Run(1)
	s.Velocities.Set(dumbbell, spin)
	s.Velocities.Set(offset, spin)
	s.Run(60)
	rig.Want(s, "Asleep of a small box", s.Bodies.MustGet(small).Asleep, true)
	rig.Want(s, "Asleep of a small ball off its origin", s.Bodies.MustGet(offset).Asleep, true)
	rig.Want(s, "Asleep of one end of the dumbbell", s.Bodies.MustGet(dumbbell).Asleep, true)
}

// supportCases take the floor from under a sleeper in every way there is.
func supportCases() (cases []testCase) {
	disturbances := map[string]func(s *rig.Sim, box, floor ecs.Entity){
		"floor destroyed":   func(s *rig.Sim, _, floor ecs.Entity) { s.Destroy(floor) },
		"floor deactivated": func(s *rig.Sim, _, floor ecs.Entity) { s.SetActive(floor, false) },
		"floor disabled":    func(s *rig.Sim, _, floor ecs.Entity) { s.Colliders.SetEnabled(floor, false) },
		"floor shrunk":      func(s *rig.Sim, _, floor ecs.Entity) { s.Locals.Edit(floor).Scale.X = 0.01 },
		"floor lowered":     func(s *rig.Sim, _, floor ecs.Entity) { s.Locals.Edit(floor).Position.Y -= 10 },
		"floor a sensor":    func(s *rig.Sim, _, floor ecs.Entity) { s.Colliders.Edit(floor).Sensor = true },
		"floor ignored":     func(s *rig.Sim, box, _ ecs.Entity) { s.Colliders.Edit(box).Ignore = physics.DefaultLayer },
		"box lifted":        func(s *rig.Sim, box, _ ecs.Entity) { s.Locals.Edit(box).Position.Y += 5 },
		"box lifted while disabled": func(s *rig.Sim, box, _ ecs.Entity) {
			s.Bodies.SetEnabled(box, false)
			s.Run(1)
			s.Locals.Edit(box).Position.Y += 5
			s.Bodies.SetEnabled(box, true)
		},
	}
	for _, name := range slices.Sorted(maps.Keys(disturbances)) {
		cases = append(cases, testCase{name: "sleeper falls with " + name, run: func(s *rig.Sim) {
			box, floor := s.SleeperOnFloor()
			disturbances[name](s, box, floor)
			start := s.Locals.MustGet(box).Position.Y
			s.Run(30)
			s.WantNear("the fall", start-s.Position(box).Y, 1.25, 0.1)
			rig.Want(s, "Asleep", s.Bodies.MustGet(box).Asleep, false)
		}})
	}
	return cases
}
