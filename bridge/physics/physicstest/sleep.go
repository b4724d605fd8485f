package physicstest

import (
	"maps"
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
	s.WantPoint("its velocity once woken", s.Velocities.MustGet(e).Linear, 0, -1)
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
