package physics_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func jointsOf(s *rig.Sim) ecs.Store[physics.Joint] { return ecs.Component[physics.Joint](s.World) }

func ballAt(s *rig.Sim, x, y float64) ecs.Entity {
	return s.Spawn(transform.At(x, y), physics.Body{Mass: 1}, rig.Ball())
}

func TestInvalidJointIsLeftOutUntilCorrected(t *testing.T) {
	type joint = physics.Joint
	nan := math.NaN()
	for _, c := range []struct {
		field string
		spoil func(*rig.Sim, *joint)
	}{
		{"Type", func(_ *rig.Sim, j *joint) { j.Type = 9 }},
		{"A", func(s *rig.Sim, j *joint) { j.A = s.Spawn(); s.Destroy(j.A) }},
		{"A", func(_ *rig.Sim, j *joint) { j.A = ecs.NewWorld().Spawn() }},
		{"B", func(_ *rig.Sim, j *joint) { j.B = ecs.Entity{} }},
		{"B", func(_ *rig.Sim, j *joint) { j.B = j.A }},
		{"B", func(s *rig.Sim, j *joint) { j.B = s.Under(j.A, rig.Ball()) }},
		{"AnchorA", func(_ *rig.Sim, j *joint) { j.AnchorA.X = nan }},
		{"AnchorB", func(_ *rig.Sim, j *joint) { j.AnchorB.Y = 1e9 }},
		{"Axis", func(_ *rig.Sim, j *joint) { j.Axis.X = 1e-300 }},
		{"Length", func(_ *rig.Sim, j *joint) { j.Length = -1 }},
		{"Limit.Lower", func(_ *rig.Sim, j *joint) { j.Limit.Lower = 1 }},
		{"Limit.Upper", func(_ *rig.Sim, j *joint) { j.Limit.Upper = nan }},
		{"Limit", func(_ *rig.Sim, j *joint) { j.Type, j.Limit.Upper = physics.WeldJoint, 1 }},
		{"Motor.Speed", func(_ *rig.Sim, j *joint) { j.Motor.Speed = math.Inf(1) }},
		{"Motor.Max", func(_ *rig.Sim, j *joint) { j.Motor.Max = -1 }},
		{"Motor", func(_ *rig.Sim, j *joint) { j.Type, j.Motor.Speed = physics.RopeJoint, 1 }},
		{"Spring.Hz", func(_ *rig.Sim, j *joint) { j.Spring.Hz = -1 }},
		{"Spring.DampingRatio", func(_ *rig.Sim, j *joint) { j.Spring.DampingRatio = nan }},
		{"Spring", func(_ *rig.Sim, j *joint) { j.Spring.Hz = 1 }},
		{"Target", func(_ *rig.Sim, j *joint) { j.Target.X = nan }},
		{"MaxForce", func(_ *rig.Sim, j *joint) { j.MaxForce = 1e30 }},
		{"MaxTorque", func(_ *rig.Sim, j *joint) { j.MaxTorque = -1 }},
		{"Correction", func(_ *rig.Sim, j *joint) { j.Correction = 2 }},
		{"BreakForce", func(_ *rig.Sim, j *joint) { j.BreakForce = -1 }},
		{"BreakTorque", func(_ *rig.Sim, j *joint) { j.BreakTorque = nan }},
		{"Rest.Angle", func(_ *rig.Sim, j *joint) { j.Rest.Angle = nan }},
	} {
		t.Run(c.field, func(t *testing.T) {
			s := onBox2D(t)
			good := joint{A: ballAt(s, 0, 0), B: ballAt(s, 2, 0)}
			e := s.Spawn()
			for _, full := range []bool{false, true} { // first a new joint, then an edit
				s.SetFull(full)
				bad := good
				c.spoil(s, &bad)
				jointsOf(s).Set(e, bad)
				s.Run(3)
				s.WantFault(e, "Joint."+c.field)
				rig.Want(s, "the joints held", len(s.Snapshot().Joints), 0)
				jointsOf(s).Set(e, good)
				s.Run(1)
				rig.Want(s, "the joints held once corrected", len(s.Snapshot().Joints), 1)
			}
		})
	}
}

func TestJointThatTheBackendLacksIsNamed(t *testing.T) {
	s := rig.On(t, &rig.Recorder{Backend: driver.Null{}, Lacks: driver.CapRopeJoints | driver.CapPrismaticMotors})
	ball := ballAt(s, 0, 0)
	s.Spawn(ecs.Name("line"), physics.Joint{Type: physics.RopeJoint, B: ball})
	s.Run(2)
	s.WantReport(1, `"line": Joint.Type is rope; it must do without rope joints, which the null backend lacks`)
	s.Spawn(physics.Joint{Type: physics.PrismaticJoint, B: ball, Motor: physics.Motor{Speed: 1}})
	s.Run(2)
	s.WantReport(1, "prismatic motors, which the null backend lacks")
}

func TestRetypedJointIsMeasuredAgain(t *testing.T) {
	s := onBox2D(t)
	ball := ballAt(s, 1, 0)
	e := s.Spawn(physics.Joint{B: ball})
	s.Velocities.Edit(ball).Angular = 1
	s.Run(60)
	jointsOf(s).Edit(e).Type = physics.WeldJoint
	s.Run(60)
	s.WantNear("the angle at which it is welded", s.Locals.MustGet(ball).Rotation, 1, rig.Exact)
}

func TestJointsCostNothingUntilEdited(t *testing.T) {
	s := onBox2D(t)
	ground := s.Spawn(physics.Static())
	var last ecs.Entity
	for i := range 100 {
		last = s.Spawn(physics.Joint{A: ground, B: ballAt(s, float64(2*i), 0)})
	}
	s.Run(1)
	rig.Want(s, "the records sent", s.SentBy(func() { s.Run(1) }), 0)
	rig.Want(s, "the rows pushed while awake", s.Visited.Pushed, 0)
	s.Run(60)
	rig.Want(s, "the rows visited at rest", s.Visited, rig.Visits{})
	jointsOf(s).Edit(last).Target.X = 1 // which a hinge ignores
	rig.Want(s, "the records sent for no real change", s.SentBy(func() { s.Run(1) }), 0)
	jointsOf(s).Edit(last).Motor.Speed = 1
	rig.Want(s, "the records sent for an edit", s.SentBy(func() { s.Run(1) }), 1)
	rig.Want(s, "the rows pushed for it", s.Visited.Pushed, 1)
}

func TestSteeringAndPushingAllocateNothing(t *testing.T) {
	s := rig.On(t, driver.Null{})
	ball, joints, forces := ballAt(s, 0, 0), jointsOf(s), physics.ForcesOf(s.World)
	e := s.Spawn(physics.Joint{B: ball})
	frame := func() {
		joints.Edit(e).Motor.Speed++
		forces.Force(ball, geom.V(1, 0))
		forces.AngularImpulse(ball, 1)
		s.Run(1)
	}
	rig.Want(s, "the allocations in a frame", testing.AllocsPerRun(20, frame), 0)
}

// jointEdit changes one thing, given a few bodies and joints and two numbers.
func jointEdit(s *rig.Sim, bodies, joints []ecs.Entity, kind, i, k int) {
	body, joint, store := bodies[i%len(bodies)], joints[i%len(joints)], jointsOf(s)
	switch kind {
	case 0, 1, 2:
		store.Set(joint, physics.Joint{Type: physics.JointType(k), A: bodies[k%len(bodies)], B: body, BreakForce: float64(i%2) * 5})
	case 3:
		store.SetEnabled(joint, k%2 == 0)
	case 4:
		store.Remove(joint)
	case 5:
		s.SetActive(body, k%2 == 0)
	case 6:
		s.Destroy(body)
		bodies[i%len(bodies)] = ballAt(s, float64(2*i), float64(k))
	case 7:
		s.Bodies.Set(body, physics.Body{Type: physics.BodyType(k % 3), Mass: float64(k)})
	case 8:
		s.Bodies.Remove(body)
	case 9:
		s.Locals.Set(body, transform.At(float64(2*i), 1).Scaled(float64(k)-2.5, 1))
	case 10:
		_ = s.SetParent(body, bodies[k%len(bodies)]) // a cycle is refused in both worlds
	case 11:
		ecs.Component[physics.ConstantForce](s.World).Set(body, physics.ConstantForce{Torque: float64(k)})
	}
}

func TestJointsAreTheSameInFullModeAndUnderANewBridge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		script := rapid.SliceOfN(rapid.IntRange(0, 14*64-1), 20, 80).Draw(t, "script")
		play := func(full bool) *rig.Sim {
			s := onBox2D(t)
			s.SetFull(full)
			s.Settings.Gravity, s.Backend.Logging = geom.V(0, -10), true
			var bodies, joints []ecs.Entity
			for i := range 5 {
				bodies, joints = append(bodies, ballAt(s, float64(2*i), 0)), append(joints, s.Spawn())
			}
			for _, n := range script {
				if jointEdit(s, bodies, joints, n/64, n%8, n/8%8); n%3 == 0 {
					s.Run(1)
				}
			}
			s.PausedFrame()
			s.TakeReports()
			return s
		}
		dirty, full := play(false), play(true)
		dirty.WantSame("the batches in full mode", full.Backend.Log, dirty.Backend.Log)

		held := func() string { return fmt.Sprint(len(dirty.Snapshot().Joints), " joints") }
		before := held()
		dirty.Reconnect()
		dirty.PausedFrame()
		dirty.TakeReports()
		rig.Want(dirty, "what a new bridge sends", held(), before)
	})
}

func TestEditingALevelsColliderLeavesItsJointsAlone(t *testing.T) {
	s := onBox2D(t)
	level := s.Spawn(physics.Static())
	kept, dug := s.Under(level, transform.At(0, -5), rig.UnitBox()), s.Under(level, transform.At(2, -5), rig.UnitBox())
	for i := range 100 {
		s.Spawn(physics.Joint{A: level, B: ballAt(s, float64(2*i), 0)})
	}
	s.Run(2)
	s.Colliders.Edit(kept).Friction = 0.1
	s.Destroy(dug)
	s.Run(1)
	rig.Want(s, "the rows pushed", s.Visited.Pushed, 2)

	s.Locals.Edit(level).Position.Y = 1
	s.Run(1)
	rig.Want(s, "whether a move of the level reaches its joints", s.Visited.Pushed > 100, true)
}
