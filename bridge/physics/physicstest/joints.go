package physicstest

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func jointCases() []testCase {
	const rod = driver.CapDistanceJoints
	return slices.Concat(jointKindCases(), []testCase{
		{name: "goes with its bodies", needs: driver.CapRopeJoints, run: jointsGoWithBodies},
		{name: "waits for its bodies", needs: rod, run: jointWaitsForBodies},
		{name: "can be switched off and on", needs: rod, run: jointSwitchesOffAndOn},
		{name: "reaction is the weight", needs: rod, run: jointCarriesWeight},
		{name: "breaks above its force", needs: rod, run: jointBreaksByForce},
		{name: "breaks above its torque", needs: driver.CapWeldJoints | driver.CapRotation, run: jointBreaksByTorque},
		{name: "anchors follow scale", needs: rod, run: jointAnchorsFollowScale},
		{name: "holds on to colliders", needs: rod, run: jointHoldsColliders},
		{name: "keeps its bodies from colliding", needs: driver.CapRopeJoints, run: jointSuppressesContact},
		{name: "keeps its rest under a new backend", needs: driver.CapWeldJoints | driver.CapRotation, run: jointKeepsRest},
		{name: "turns the other way in a mirror", needs: driver.CapRevoluteJoints | driver.CapRotation, run: jointIsMirrored},
	})
}

// bobAt spawns a disc of 1 kg and radius 0.5, whose inertia is 1/8.
func bobAt(s *rig.Sim, x, y float64) ecs.Entity {
	return s.Spawn(transform.At(x, y), physics.Body{Mass: 1}, rig.Ball())
}

// hangingBob turns gravity on, and hangs a bob 2 m below the origin.
func hangingBob(s *rig.Sim, j physics.Joint) (bob, joint ecs.Entity) {
	s.Settings.Gravity = geom.V(0, -10)
	j.B = bobAt(s, 0, -2)
	return j.B, s.Spawn(j)
}

func editJoint(s *rig.Sim, e ecs.Entity) *physics.Joint {
	return ecs.Write[physics.Joint](s.World).Edit(e)
}

func reactionOf(s *rig.Sim, e ecs.Entity) physics.Reaction {
	return ecs.Read[physics.Reaction](s.World).MustGet(e)
}

func wantJoints(s *rig.Sim, when string, count int) {
	s.T.Helper()
	rig.Want(s, "the number of joints held "+when, len(s.Snapshot().Joints), count)
}

func jointsGoWithBodies(s *rig.Sim) {
	ropes := s.Spawn(transform.At(0, 0))
	var last ecs.Entity
	for i := range 12 {
		link := s.Under(ropes, transform.At(float64(2*(i%4)), float64(3*(i/4))), physics.Dynamic(), rig.Ball())
		if i%4 > 0 {
			s.Spawn(physics.Joint{Type: physics.RopeJoint, A: last, B: link})
		}
		last = link
	}
	s.Run(1)
	wantJoints(s, "at first", 9)
	s.Destroy(last)
	bobAt(s, 0, 20) // it must not inherit the joint
	s.Run(1)
	wantJoints(s, "without one end", 8)
	s.Destroy(ropes)
	s.Run(1)
	wantJoints(s, "without the ropes", 0)
}

func jointWaitsForBodies(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	hook, bob := s.Spawn(transform.At(0, 3)), bobAt(s, 0, 0)
	s.SetActive(bob, false)
	s.Spawn(physics.Joint{Type: physics.DistanceJoint, A: hook, B: bob})
	s.Run(2)
	s.Bodies.Add(hook, physics.Static())
	s.Run(2)
	wantJoints(s, "with one body", 0)
	s.SetActive(bob, true)
	s.Run(30)
	s.WantPointNear("the bob", s.Position(bob), 0, 0, rig.Resting)
	s.Bodies.SetEnabled(hook, false)
	s.Run(1)
	wantJoints(s, "with a body disabled", 0)
	s.Bodies.SetEnabled(hook, true)
	s.Run(1)
	wantJoints(s, "with it enabled again", 1)
}

func jointSwitchesOffAndOn(s *rig.Sim) {
	bob, joint := hangingBob(s, physics.Joint{Type: physics.DistanceJoint})
	for _, set := range []func(ecs.Entity, bool) bool{
		ecs.Component[physics.Joint](s.World).SetEnabled,
		s.SetActive,
	} {
		s.Run(90)
		set(joint, false)
		s.Run(12)
		s.WantPoint("the velocity once let go", s.Velocity(bob), 0, -2)
		rig.Want(s, "the reaction once let go", reactionOf(s, joint), physics.Reaction{})
		set(joint, true)
		s.Run(90)
		s.WantPointNear("the bob, back at the first length,", s.Position(bob), 0, -2, rig.Resting)
	}
}

func jointCarriesWeight(s *rig.Sim) {
	bob, joint := hangingBob(s, physics.Joint{Type: physics.DistanceJoint})
	s.Run(120)
	s.WantPointNear("the reaction", reactionOf(s, joint).Force, 0, 10, 0.1)
	s.Bodies.Edit(bob).Mass = 3
	s.Run(20)
	s.WantPointNear("the reaction to 3 kg", reactionOf(s, joint).Force, 0, 30, 0.3)
}

func jointBreaksByForce(s *rig.Sim) {
	bob, joint := hangingBob(s, physics.Joint{Type: physics.DistanceJoint, BreakForce: 15})
	var events []physics.JointBroke
	ecs.SubscribeTo(s.World, joint, func(event physics.JointBroke) { events = append(events, event) })
	s.Run(60)
	rig.Want(s, "the number of events under 10 N", len(events), 0)
	s.Bodies.Edit(bob).Mass = 2
	s.Run(10)
	if len(events) != 1 {
		s.T.Fatalf("got the events %v under 20 N, want one", events)
	}
	rig.Want(s, "the event's body", events[0].B, bob)
	s.WantPointNear("the event's force", events[0].Force, 0, 20, 1)
	rig.Want(s, "Joint.Broken", editJoint(s, joint).Broken, true)
	s.Reconnect()
	s.Run(1)
	wantJoints(s, "once broken", 0)

	editJoint(s, joint).Broken, editJoint(s, joint).BreakForce = false, 0
	s.Run(90)
	s.WantPointNear("the bob once mended", s.Position(bob), 0, -2, rig.Resting)
}

func jointBreaksByTorque(s *rig.Sim) {
	bob := bobAt(s, 0, 0)
	s.Spawn(physics.Joint{Type: physics.WeldJoint, B: bob, BreakTorque: 5})
	torques := ecs.Component[physics.ConstantForce](s.World)
	torques.Set(bob, physics.ConstantForce{Torque: 4})
	s.Run(10)
	wantJoints(s, "under 4 N m", 1)
	torques.Set(bob, physics.ConstantForce{Torque: 6})
	s.Run(10)
	wantJoints(s, "under 6 N m", 0)
}

func jointAnchorsFollowScale(s *rig.Sim) {
	hook := s.Spawn(transform.At(0, 2).Scaled(1, 2), physics.Static())
	bob, _ := hangingBob(s, physics.Joint{Type: physics.DistanceJoint, A: hook, AnchorA: geom.V(0, -1), Length: 2})
	s.Run(60)
	s.WantPointNear("the bob", s.Position(bob), 0, -2, rig.Resting)
	s.Locals.Edit(hook).Scale = geom.V(1, 3)
	s.Run(90)
	s.WantPointNear("the bob under a taller hook", s.Position(bob), 0, -3, rig.Resting)
}

func jointHoldsColliders(s *rig.Sim) {
	bare := s.Spawn(transform.At(0, 0), rig.UnitBox())
	bob, joint := hangingBob(s, physics.Joint{Type: physics.DistanceJoint, A: bare})
	s.Run(30)
	s.WantPointNear("the bob under a collider with no body", s.Position(bob), 0, -2, rig.Resting)

	crane := s.Spawn(transform.At(7, 0), physics.Static())
	hook := s.Under(crane, transform.At(-7, 2), rig.UnitBox())
	editJoint(s, joint).A = hook
	s.Run(90)
	s.Destroy(bare)
	s.Run(90)
	s.WantPointNear("the bob under a child collider", s.Position(bob), 0, 0, rig.Resting)
	s.Locals.Edit(hook).Position.Y = 1
	s.Run(90)
	s.WantPointNear("the bob once that is lowered", s.Position(bob), 0, -1, rig.Resting)
}

func jointSuppressesContact(s *rig.Sim) {
	block := s.Spawn(transform.At(0, -4), physics.Static(), rig.UnitBox())
	bob, joint := hangingBob(s, physics.Joint{Type: physics.RopeJoint, A: block, Length: 3})
	s.Run(120)
	s.WantPointNear("the bob, having fallen through,", s.Position(bob), 0, -7, rig.Resting)
	editJoint(s, joint).CollideConnected = true
	s.Locals.Edit(bob).Position = geom.V(0, -2.8)
	s.Run(120)
	s.WantPointNear("the bob with CollideConnected", s.Position(bob), 0, -3+rig.OneSkin, rig.Resting)
}

func jointKeepsRest(s *rig.Sim) {
	bob := s.Spawn(transform.At(1, 0).Turned(0.5), physics.Body{Mass: 1}, rig.Ball())
	s.Spawn(physics.Joint{Type: physics.WeldJoint, B: bob, Spring: physics.Spring{Hz: 2, DampingRatio: 1}})
	s.Run(1)
	s.Locals.Edit(bob).Rotation = 1.5
	s.Run(1)
	s.Reconnect()
	s.Run(120)
	s.WantNear("the angle that it springs back to", s.Locals.MustGet(bob).Rotation, 0.5, rig.Resting)
}

func jointIsMirrored(s *rig.Sim) {
	for _, facing := range []float64{1, -1} {
		root := s.Spawn(transform.At(10*facing, 0).Scaled(facing, 1))
		hip := s.Under(root, physics.Static())
		leg := s.Under(root, transform.At(2, 0), physics.Dynamic(), rig.Ball())
		s.Spawn(physics.Joint{
			A: hip, B: leg, AnchorB: geom.V(-2, 0),
			Limit: physics.Limit{Upper: math.Pi / 2}, Motor: physics.Motor{Speed: 2, Max: 50},
		})
		s.Run(120)
		s.WantPointNear("the raised leg", s.Position(leg), 10*facing, 2, 0.1)
	}
}
