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

// restoredCases are about a world that a backend was given whole, and has not yet stepped.
func restoredCases() (cases []testCase) {
	for _, name := range slices.Sorted(maps.Keys(restorations)) {
		cases = append(cases, testCase{name: "stack falls if " + name, needs: driver.CapSleep, run: func(s *rig.Sim) {
			sleepersFall(s, restorations[name], spawnStack, stackEdits)
		}}, testCase{name: "lamp falls if " + name, needs: driver.CapSleep | driver.CapDistanceJoints, run: func(s *rig.Sim) {
			sleepersFall(s, restorations[name], spawnLamp, lampEdits)
		}})
	}
	for _, kind := range []physics.JointType{
		physics.RevoluteJoint, physics.PrismaticJoint, physics.DistanceJoint, physics.RopeJoint, physics.WeldJoint, physics.WheelJoint, physics.MotorJoint,
	} {
		needs := driver.CapRotation | driver.CapRevoluteJoints<<kind
		cases = append(cases, testCase{name: "chain of " + kind.String() + " joints keeps its load", needs: needs, run: func(s *rig.Sim) {
			loadIsKept(s, physics.Joint{Type: kind, Correction: 0.05}, 10, geom.V(0, -1))
		}})
	}
	return append(cases, testCase{name: "arm keeps its load", needs: driver.CapRotation | driver.CapWeldJoints | driver.CapRevoluteJoints, run: func(s *rig.Sim) {
		for _, joint := range []physics.Joint{{Type: physics.WeldJoint}, {Motor: physics.Motor{Max: 500}}, {Limit: physics.Limit{Upper: 1}}} {
			loadIsKept(s, joint, 2, geom.V(1, 0))
		}
	}})
}

// loadIsKept lets a row of 1 kg links come to rest, and has the first joint break at a little more than it then bears.
func loadIsKept(first *rig.Sim, joint physics.Joint, links int, along geom.Vec2) {
	s := first.Twin()
	s.Settings.Gravity, s.Settings.NeverSleep = geom.V(0, -10), true
	for i := range links {
		joint.A, joint.B = joint.B, s.Spawn(transform.Transform{Position: along.Mul(float64(i + 1))},
			physics.Body{Mass: 1, LinearDamping: 2, AngularDamping: 2}, physics.Solid(geom.Box(0.8, 0.8)))
		if joint.Type == physics.WheelJoint {
			joint.Axis = geom.V(1, 0)
		}
		s.AddTag(s.Spawn(joint), "joint")
	}
	s.Frame(400)
	top := func() ecs.Entity { return slices.MinFunc(s.FindTagged("joint"), ecs.Entity.Compare) }
	load := reactionOf(s, top())
	s.WantNear("the load on the first joint", load.Force.Len(), 10*float64(links), 0.5*float64(links))
	limited := editJoint(s, top())
	limited.BreakForce, limited.BreakTorque = 1.1*load.Force.Len(), 1+1.1*math.Abs(load.Torque)
	wantBroken := func(after string, broken bool) {
		s.Frame(30)
		rig.Want(s, fmt.Sprintf("Broken of a %v joint after %s", joint.Type, after), ecs.Read[physics.Joint](s.World).MustGet(top()).Broken, broken)
	}
	wantBroken("a while", false)
	s = s.Reloaded()
	wantBroken("a load", false)
	s.Swap(s.Create())
	wantBroken("a swap", false)
	s.Reconnect()
	wantBroken("a new frame", false)
	s.Settings.NeverSleep = false
	s.Frame(60)
	s = s.Reloaded()
	s.Frame(5)
	s.Settings.NeverSleep = true
	wantBroken("a load in its sleep", false)
	s = s.Reloaded()
	s.Settings.Gravity.Y *= 1.2
	wantBroken("a load, with a fifth more weight", true)
}

// A restoration gives a world to a new backend, makes an edit on the way, and returns the Sim that carries on.
type restoration func(s *rig.Sim, edit func(*rig.Sim)) *rig.Sim

var restorations = map[string]restoration{
	"edited after a load": func(s *rig.Sim, edit func(*rig.Sim)) *rig.Sim {
		s = s.Reloaded()
		edit(s)
		return s
	},
	"edited after a load and a pause": func(s *rig.Sim, edit func(*rig.Sim)) *rig.Sim {
		s = s.Reloaded()
		s.PausedFrame()
		edit(s)
		return s
	},
	"edited just before a save": func(s *rig.Sim, edit func(*rig.Sim)) *rig.Sim {
		edit(s)
		return s.Reloaded()
	},
	"edited between a load and a save": func(s *rig.Sim, edit func(*rig.Sim)) *rig.Sim {
		s = s.Reloaded()
		edit(s)
		return s.Reloaded()
	},
	"edited after a swap": func(s *rig.Sim, edit func(*rig.Sim)) *rig.Sim {
		s.Swap(s.Create())
		edit(s)
		return s
	},
	"edited between two frames": func(s *rig.Sim, edit func(*rig.Sim)) *rig.Sim {
		s.Check(s.Runner.Close())
		edit(s)
		s.Reconnect()
		return s
	},
}

type supportEdits map[string]func(s *rig.Sim, support, sleeper ecs.Entity)

var stackEdits = supportEdits{
	"destroyed":   func(s *rig.Sim, floor, _ ecs.Entity) { s.Destroy(floor) },
	"deactivated": func(s *rig.Sim, floor, _ ecs.Entity) { s.SetActive(floor, false) },
	"disabled":    func(s *rig.Sim, floor, _ ecs.Entity) { s.Colliders.SetEnabled(floor, false) },
	"lowered":     func(s *rig.Sim, floor, _ ecs.Entity) { s.Locals.Edit(floor).Position.Y -= 10 },
	"reshaped":    func(s *rig.Sim, floor, _ ecs.Entity) { s.Colliders.Edit(floor).Shape = geom.Box(1, 1) },
	"a sensor":    func(s *rig.Sim, floor, _ ecs.Entity) { s.Colliders.Edit(floor).Sensor = true },
	"masked":      func(s *rig.Sim, floor, _ ecs.Entity) { s.Colliders.Edit(floor).Ignore = physics.AllLayers },
	"dynamic":     func(s *rig.Sim, floor, _ ecs.Entity) { s.Bodies.Edit(floor).Type = physics.DynamicBody },
	"left":        func(s *rig.Sim, _, top ecs.Entity) { s.Locals.Edit(top).Position.X += 20 },
	"under a gap": func(s *rig.Sim, _, _ ecs.Entity) {
		s.Destroy(s.Find("bottom"))
		s.Destroy(s.Find("middle"))
	},
}

var lampEdits = supportEdits{
	"destroyed": func(s *rig.Sim, beam, _ ecs.Entity) { s.Destroy(beam) },
	"lowered":   func(s *rig.Sim, beam, _ ecs.Entity) { s.Locals.Edit(beam).Position.Y -= 1.5 },
	"cut":       func(s *rig.Sim, _, _ ecs.Entity) { s.Destroy(s.Find("rod")) },
	"let out":   func(s *rig.Sim, _, _ ecs.Entity) { editJoint(s, s.Find("rod")).Length += 2 },
}

func spawnStack(s *rig.Sim) {
	s.Spawn(ecs.Name("support"), transform.At(0, -0.5), physics.Static(), physics.Solid(geom.Box(20, 1)))
	for i, name := range []ecs.Name{"bottom", "middle", "sleeper"} {
		s.Spawn(name, transform.At(5, 0.515+1.015*float64(i)), physics.Body{Asleep: true}, rig.UnitBox())
	}
}

func spawnLamp(s *rig.Sim) {
	beam := s.Spawn(ecs.Name("support"), transform.At(0, 5), rig.UnitBox())
	lamp := s.Spawn(ecs.Name("sleeper"), physics.Body{Asleep: true}, rig.Ball())
	s.Spawn(ecs.Name("rod"), physics.Joint{Type: physics.DistanceJoint, A: beam, B: lamp})
}

// sleepersFall also has a body that was put to sleep in mid-air, away from it all, which must stay.
func sleepersFall(first *rig.Sim, restore restoration, spawn func(*rig.Sim), edits supportEdits) {
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		s := first.Twin()
		s.Settings.Gravity = geom.V(0, -10)
		spawn(s)
		s.Spawn(ecs.Name("bystander"), transform.At(-50, 9), physics.Body{Asleep: true}, rig.UnitBox())
		s.Run(2)
		rig.Want(s, "Asleep before the edit", s.Bodies.MustGet(s.Find("sleeper")).Asleep, true)
		start := s.Position(s.Find("sleeper")).Y
		s = restore(s, func(s *rig.Sim) { edits[name](s, s.Find("support"), s.Find("sleeper")) })
		s.Run(30)
		s.WantAbove(fmt.Sprintf("with the support %s, the fall", name), start-s.Position(s.Find("sleeper")).Y, 1)
		s.WantPoint(fmt.Sprintf("with the support %s, the bystander", name), s.Position(s.Find("bystander")), -50, 9)
	}
}
