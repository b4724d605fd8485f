package physicstest

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func forceCases() []testCase {
	return []testCase{
		{name: "force does not depend on the frame rate", run: forceIgnoresFrameRate},
		{name: "pause drops forces and keeps impulses", run: pauseDropsForces},
		{name: "constant force is retained", run: constantForceIsRetained},
		{name: "impulse acts once, after edits", run: impulseActsOnce},
		{name: "loads at a point turn the body", needs: driver.CapRotation, run: loadsTurnTheBody},
		{name: "loads wake a sleeper", needs: driver.CapSleep, run: loadsWakeSleepers},
		{name: "loads move only dynamic bodies", run: loadsNeedDynamicBodies},
	}
}

func forceIgnoresFrameRate(s *rig.Sim) {
	forces := physics.ForcesOf(s.World)
	for i, pace := range [][]int{{2}, {1}, {0, 0, 0, 1}} { // 30, 60 and 240 frames a second
		pushed, constant := bobAt(s, 0, float64(4*i)), bobAt(s, 0, float64(4*i+2))
		ecs.Component[physics.ConstantForce](s.World).Set(constant, physics.ConstantForce{Force: geom.V(6, 0)})
		steps := 0
		s.Fixed = func() {
			steps++
			forces.Force(pushed, geom.V(6, 0))
		}
		for frame := 0; steps < 60; frame++ {
			s.Frame(pace[frame%len(pace)])
			if frame == 10 {
				for range 100 {
					s.PausedFrame()
				}
			}
		}
		s.WantPoint("the velocity under a force in each step", s.Velocity(pushed), 6, 0)
		s.WantPoint("the velocity under a constant force", s.Velocity(constant), 6, 0)
	}
}

func pauseDropsForces(s *rig.Sim) {
	forces, bob := physics.ForcesOf(s.World), bobAt(s, 0, 0)
	forces.Impulse(bob, geom.V(0, 2))
	for range 100 {
		forces.Force(bob, geom.V(6, 0))
		s.PausedFrame()
	}
	s.Reconnect()
	s.Run(2)
	s.WantPoint("the velocity", s.Velocity(bob), 0, 2)
}

func constantForceIsRetained(s *rig.Sim) {
	constant := ecs.Component[physics.ConstantForce](s.World)
	bob := s.Spawn(physics.Body{Mass: 2}, physics.ConstantForce{Force: geom.V(6, 0)})
	s.Run(1)
	rig.Want(s, "the records sent", s.SentBy(func() { s.Run(59) }), 0)
	s.WantPoint("the velocity", s.Velocity(bob), 3, 0)
	constant.Edit(bob).Force = geom.V(0, 2)
	s.Run(60)
	s.WantPoint("the velocity after an edit", s.Velocity(bob), 3, 1)
	constant.SetEnabled(bob, false)
	s.Run(60)
	s.WantPoint("the velocity while disabled", s.Velocity(bob), 3, 1)
	constant.SetEnabled(bob, true)
	s.Run(60)
	constant.Remove(bob)
	s.Run(60)
	s.WantPoint("the velocity once removed", s.Velocity(bob), 3, 2)
}

func impulseActsOnce(s *rig.Sim) {
	forces := physics.ForcesOf(s.World)
	for _, steps := range []int{1, 3} {
		e := s.Spawn(physics.Static())
		forces.Impulse(e, geom.V(0, 8))
		s.Frame(0)
		s.Bodies.Set(e, physics.Body{Mass: 4})
		s.Fixed = func() { s.Velocities.Edit(e).Linear.X = 1 }
		s.Frame(steps)
		s.Run(10)
		s.WantPoint("the velocity", s.Velocity(e), 1, 2)
	}
}

func loadsTurnTheBody(s *rig.Sim) {
	forces, up := physics.ForcesOf(s.World), geom.V(0, 1)
	for i, c := range []struct {
		name  string
		speed float64
		load  func(e ecs.Entity, rim geom.Vec2)
	}{
		{"ImpulseAt", 1, func(e ecs.Entity, rim geom.Vec2) { forces.ImpulseAt(e, up, rim) }},
		{"ForceAt", 1, func(e ecs.Entity, rim geom.Vec2) { forces.ForceAt(e, up.Mul(60), rim) }},
		{"AngularImpulse", 0, func(e ecs.Entity, _ geom.Vec2) { forces.AngularImpulse(e, 0.5) }},
		{"Torque", 0, func(e ecs.Entity, _ geom.Vec2) { forces.Torque(e, 30) }},
	} {
		x := float64(3 * i)
		bob := bobAt(s, x, 0)
		c.load(bob, geom.V(x+0.5, 0))
		s.Run(5)
		s.WantPoint("the velocity after "+c.name, s.Velocity(bob), 0, c.speed)
		s.WantNear("the spin after "+c.name, s.Velocities.MustGet(bob).Angular, 4, rig.Exact)
	}
}

func loadsWakeSleepers(s *rig.Sim) {
	forces := physics.ForcesOf(s.World)
	box, _ := s.SleeperOnFloor()
	forces.Force(box, geom.Vec2{})
	rig.Want(s, "the records sent for no force", s.SentBy(func() { s.Run(1) }), 0)
	forces.Impulse(box, geom.V(0, 5))
	s.Run(12)
	s.WantPointNear("the velocity", s.Velocity(box), 0, 3, 0.2)
}

func loadsNeedDynamicBodies(s *rig.Sim) {
	forces := physics.ForcesOf(s.World)
	platform, gone, body := s.Spawn(physics.Kinematic()), bobAt(s, 0, 0), s.Spawn(physics.Dynamic())
	part := s.Under(body, transform.At(5, 0), rig.UnitBox())
	for _, e := range []ecs.Entity{platform, gone, part, s.Spawn(), {}} {
		forces.Impulse(e, geom.V(1, 0))
	}
	s.Destroy(gone)
	heir := bobAt(s, 0, 9)
	s.Run(1)
	s.WantPoint("a kinematic body's velocity", s.Velocity(platform), 0, 0)
	s.WantPoint("the velocity of a body spawned in a dead one's place", s.Velocity(heir), 0, 0)
	s.WantPoint("the velocity of a body struck on its collider", s.Velocity(body), 1, 0)
}
