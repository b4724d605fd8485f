package physicstest

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs/geom"
)

// jointKindCases check each kind of joint against a closed form.
func jointKindCases() []testCase {
	const hinge, slider = driver.CapRevoluteJoints | driver.CapRotation, driver.CapPrismaticJoints
	const weld, wheel = driver.CapWeldJoints | driver.CapRotation, driver.CapWheelJoints | driver.CapRotation
	return []testCase{
		{name: "pendulum has its period", needs: hinge, run: pendulumHasItsPeriod},
		{name: "revolute motor has its torque and speed", needs: hinge, run: revoluteMotorTurns},
		{name: "revolute limit stops it", needs: hinge, run: revoluteLimitStops},
		{name: "prismatic slides to its limit", needs: slider, run: prismaticSlides},
		{name: "prismatic motor has its force and speed", needs: slider | driver.CapPrismaticMotors, run: prismaticMotorLifts},
		{name: "distance keeps its length", needs: driver.CapDistanceJoints, run: distanceKeepsLength},
		{name: "distance spring has its period and sag", needs: driver.CapDistanceJoints, run: distanceSpringSwings},
		{name: "rope is slack and then taut", needs: driver.CapRopeJoints, run: ropeGoesTaut},
		{name: "weld makes one body of two", needs: weld, run: weldJoinsMomentum},
		{name: "weld spring has its period", needs: weld, run: weldSpringSwings},
		{name: "wheel sags and spins", needs: wheel, run: wheelSagsAndSpins},
		{name: "motor reaches its target within its force", needs: driver.CapMotorJoints | driver.CapRotation, run: motorJointDrives},
		{name: "mouse drags within its force", needs: driver.CapMouseJoints, run: mouseJointDrags},
	}
}

// periodOf runs until offset has fallen through zero three times, and returns the
// mean time between them.
func periodOf(s *rig.Sim, offset func() float64) float64 {
	var crossings []float64
	s.Run(1)
	for step, last := 0.0, offset(); len(crossings) < 3; step++ {
		if step > 1200 {
			s.T.Fatalf("it swung through its rest %d times in 20 s, want 3", len(crossings))
		}
		s.Run(1)
		now := offset()
		if last > 0 && now <= 0 {
			crossings = append(crossings, step+last/(last-now))
		}
		last = now
	}
	return (crossings[2] - crossings[0]) / 2 * s.Settings.Step()
}

// sagUnder returns how far a gravity of 10 stretches a spring.
func sagUnder(hertz float64) float64 {
	rate := 2 * math.Pi * hertz
	return 10 / (rate * rate)
}

func pendulumHasItsPeriod(s *rig.Sim) {
	bob, _ := hangingBob(s, physics.Joint{AnchorB: geom.V(0, 2)})
	s.Velocities.Set(bob, physics.Velocity{Linear: geom.V(0.3, 0), Angular: 0.15})
	const inertia = 1.0/8 + 2*2 // about the pivot
	s.WantNear("the period", periodOf(s, func() float64 { return s.Position(bob).X }), 2*math.Pi*math.Sqrt(inertia/(10*2)), 0.01)
	s.WantNear("the distance from the pivot", s.Position(bob).Len(), 2, 0.005)
}

func revoluteMotorTurns(s *rig.Sim) {
	bob := bobAt(s, 3, 1)
	joint := s.Spawn(physics.Joint{B: bob, Motor: physics.Motor{Speed: 3, Max: 0.25}})
	s.Run(60)
	s.WantNear("the spin after 1 s at 0.25 N m", s.Velocities.MustGet(bob).Angular, 2, 0.04)
	s.WantNear("the reaction's torque", reactionOf(s, joint).Torque, 0.25, 0.01)
	s.Run(60)
	s.WantNear("the top speed", s.Velocities.MustGet(bob).Angular, 3, 0.001)
	editJoint(s, joint).Motor = physics.Motor{Speed: -5}
	s.Run(1)
	s.WantNear("the spin with no Max", s.Velocities.MustGet(bob).Angular, -5, 0.001)
	s.WantPoint("the bob", s.Position(bob), 3, 1)
}

func revoluteLimitStops(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	bob := bobAt(s, 2, 0)
	joint := s.Spawn(physics.Joint{B: bob, AnchorB: geom.V(-2, 0), Limit: physics.Limit{Lower: -0.3, Upper: 1}})
	const slop = 0.04 // engines let a limit give by about two degrees
	s.Run(120)
	s.WantNear("the angle", s.Locals.MustGet(bob).Rotation, -0.3, slop)
	editJoint(s, joint).Limit.Lower = -0.8
	s.Run(120)
	s.WantNear("the angle under a wider limit", s.Locals.MustGet(bob).Rotation, -0.8, slop)
}

func prismaticSlides(s *rig.Sim) {
	bob, _ := hangingBob(s, physics.Joint{Type: physics.PrismaticJoint, Axis: geom.V(4, -3), Limit: physics.Limit{Upper: 5}})
	s.Run(30)
	s.WantPointNear("the velocity after 0.5 s at 6 m/s²", s.Velocity(bob), 2.4, -1.8, 0.01)
	s.Run(150)
	s.WantPointNear("the bob at the limit", s.Position(bob), 4, -5, rig.Resting)
	s.WantNear("its rotation", s.Locals.MustGet(bob).Rotation, 0, rig.Exact)
}

func prismaticMotorLifts(s *rig.Sim) {
	bob, _ := hangingBob(s, physics.Joint{Type: physics.PrismaticJoint, Axis: geom.V(0, 1), Motor: physics.Motor{Speed: 3, Max: 12}})
	s.Run(60)
	s.WantPointNear("the velocity after 1 s with 2 N to spare", s.Velocity(bob), 0, 2, 0.04)
	s.Run(60)
	s.WantPointNear("the top speed", s.Velocity(bob), 0, 3, 0.001)
}

func distanceKeepsLength(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	bob := bobAt(s, 3, -4)
	joint := s.Spawn(physics.Joint{Type: physics.DistanceJoint, B: bob})
	for range 6 {
		s.Run(20)
		s.WantNear("the length", s.Position(bob).Len(), 5, rig.Resting)
	}
	editJoint(s, joint).Length = 4
	s.Run(60)
	s.WantNear("the edited length", s.Position(bob).Len(), 4, rig.Resting)
}

func distanceSpringSwings(s *rig.Sim) {
	bob, joint := hangingBob(s, physics.Joint{Type: physics.DistanceJoint, Spring: physics.Spring{Hz: 0.5}})
	rest := -2 - sagUnder(0.5)
	s.WantNear("the period", periodOf(s, func() float64 { return s.Position(bob).Y - rest }), 2, 0.02)
	editJoint(s, joint).Spring.DampingRatio = 1
	s.Run(240)
	s.WantPointNear("the bob once damped", s.Position(bob), 0, rest, rig.Resting)
}

func ropeGoesTaut(s *rig.Sim) {
	bob, joint := hangingBob(s, physics.Joint{Type: physics.RopeJoint, Length: 4})
	s.Run(30)
	s.WantPoint("the velocity while slack", s.Velocity(bob), 0, -5)
	s.WantPoint("the reaction while slack", reactionOf(s, joint).Force, 0, 0)
	s.Run(90)
	s.WantPointNear("the bob once taut", s.Position(bob), 0, -4, rig.Resting)
}

func weldJoinsMomentum(s *rig.Sim) {
	left, right := bobAt(s, -1, 0), bobAt(s, 1, 0)
	s.Spawn(physics.Joint{Type: physics.WeldJoint, A: left, B: right})
	s.Velocities.Set(right, rig.Moving(0, 1))
	s.Run(30)
	s.WantPointNear("the momentum", s.Velocity(left).Add(s.Velocity(right)), 0, 1, 0.001)
	s.WantNear("the spin", s.Velocities.MustGet(left).Angular, 1/(2*(1.0/8+1)), 0.01)
	s.WantNear("the angle between them", s.Locals.MustGet(right).Rotation-s.Locals.MustGet(left).Rotation, 0, 0.01)
	s.WantNear("the distance between them", s.Position(right).Sub(s.Position(left)).Len(), 2, 0.005)
}

func weldSpringSwings(s *rig.Sim) {
	bob := bobAt(s, 0, 0)
	s.Spawn(physics.Joint{Type: physics.WeldJoint, B: bob, Spring: physics.Spring{Hz: 1}})
	s.Velocities.Edit(bob).Angular = 3
	s.WantNear("the period", periodOf(s, func() float64 { return s.Locals.MustGet(bob).Rotation }), 1, 0.02)
}

func wheelSagsAndSpins(s *rig.Sim) {
	bob, _ := hangingBob(s, physics.Joint{
		Type: physics.WheelJoint, Spring: physics.Spring{Hz: 1, DampingRatio: 1}, Motor: physics.Motor{Speed: -4, Max: 0.125},
	})
	s.Velocities.Set(bob, rig.Moving(1, 0))
	s.Run(120)
	s.WantPointNear("the wheel", s.Position(bob), 0, -2-sagUnder(1), rig.Resting)
	s.WantNear("the spin after 2 s at 0.125 N m", s.Velocities.MustGet(bob).Angular, -2, 0.04)
	s.Run(180)
	s.WantNear("the top speed", s.Velocities.MustGet(bob).Angular, -4, 0.001)
}

func motorJointDrives(s *rig.Sim) {
	bob, joint := hangingBob(s, physics.Joint{Type: physics.MotorJoint})
	s.Run(60)
	s.WantPointNear("the bob, given no target,", s.Position(bob), 0, -2, rig.Resting)
	editJoint(s, joint).Target, editJoint(s, joint).Rest.Angle = geom.V(1, -1), 1
	s.Run(90)
	s.WantPointNear("the bob", s.Position(bob), 1, -1, rig.Resting)
	s.WantNear("its rotation", s.Locals.MustGet(bob).Rotation, 1, rig.Resting)
	editJoint(s, joint).MaxForce = 4
	s.Run(60)
	s.WantPointNear("the velocity after 1 s with 6 N too few", s.Velocity(bob), 0, -6, 0.15)
}

func mouseJointDrags(s *rig.Sim) {
	bob := bobAt(s, 0, 0)
	joint := s.Spawn(physics.Joint{Type: physics.MouseJoint, B: bob, Target: geom.V(2, 1)})
	s.Run(120)
	s.WantPointNear("the bob", s.Position(bob), 2, 1, rig.Resting)
	editJoint(s, joint).Target, editJoint(s, joint).MaxForce = geom.V(100, 1), 3
	s.Run(60)
	s.WantPointNear("the velocity after 1 s at 3 N", s.Velocity(bob), 3, 0, 0.06)
}
