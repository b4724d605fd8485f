package physics_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func lacking(features driver.Capability) *rig.Recorder {
	return &rig.Recorder{Backend: box2d.New(), Lacks: features}
}

// busyWorld is caught with one target just reached, another waiting and a sleeper just disturbed, which is
// when a swap has most to adjust.
func busyWorld(t *testing.T) (s *rig.Sim, entities []ecs.Entity) {
	s = onBox2D(t)
	sleeper, _ := s.SleeperOnFloor()
	lift := s.Spawn(transform.At(-9, 5), physics.Kinematic(), rig.UnitBox())
	shot := s.Spawn(ecs.Name("shot"), transform.At(0, 9), physics.Body{Bullet: true}, rig.Ball())
	pill := s.Under(shot, ecs.Name("pill"), physics.Solid(geom.Capsule(2, 1)))
	rope := s.Spawn(ecs.Name("rope"), physics.Joint{Type: physics.RopeJoint, B: shot, AnchorA: geom.V(2, 10)})
	s.Run(1)
	s.Locals.Edit(lift).Position.X = -8
	s.Run(1)
	s.Settings.Gravity.Y = -9
	s.PausedFrame()
	s.Locals.Edit(lift).Position.X = -7
	return s, []ecs.Entity{sleeper, lift, shot, pill, rope}
}

func TestRefusedSwapSaysWhyAndChangesNothing(t *testing.T) {
	broken := errors.New("assertion")
	for text, unfit := range map[string]*rig.Recorder{
		`"shot" needs bullets, which the box2d backend lacks`:     lacking(driver.CapBullets),
		`"pill" needs capsules, which the box2d backend lacks`:    lacking(driver.CapCapsules | driver.CapBullets),
		`"rope" needs rope joints, which the box2d backend lacks`: lacking(driver.CapRopeJoints),
		`fails even when empty: assertion`:                        {Backend: box2d.New(), AfterStep: func(*driver.Results) error { return broken }},
		`"rope": assertion`: {Backend: box2d.New(), AfterApply: func(batch *driver.Batch) error {
			if len(batch.CreateJoints) > 0 {
				return broken
			}
			return nil
		}},
		`the solver sent it to`: {Backend: box2d.New(), AfterStep: func(out *driver.Results) error {
			out.Bodies[0].Pose.Position.X = math.NaN()
			return nil
		}},
	} {
		s, entities := busyWorld(t)
		control, twins := busyWorld(t)
		sent := s.SentBy(func() {
			if err := s.Runner.SetPhysics(unfit); !strings.Contains(fmt.Sprint(err), text) {
				t.Errorf("the error is %v, want one with %q", err, text)
			}
		})
		rig.Want(s, "the records and resets that the old backend got", sent+s.Backend.Resets, 0)
		for range 20 {
			for i, e := range entities {
				rig.Want(s, "the state", stateOf(s, e), stateOf(control, twins[i]))
			}
			s.Run(1)
			control.Run(1)
		}
	}
}

func stateOf(s *rig.Sim, e ecs.Entity) string {
	local, _ := s.Locals.Get(e)
	body, _ := s.Bodies.Get(e)
	velocity, _ := s.Velocities.Get(e)
	return fmt.Sprint(local, body, velocity)
}

func TestSwapSeesPendingEdits(t *testing.T) {
	s, entities := busyWorld(t)
	s.Destroy(entities[4])
	s.Swap(lacking(driver.CapRopeJoints))
	rig.Want(s, "the joints held", len(s.Snapshot().Joints), 0)
}

func TestWhatWasLeftOutJoinsABackendThatCanTakeIt(t *testing.T) {
	for _, full := range []bool{false, true} {
		s := rig.On(t, lacking(driver.CapBullets|driver.CapCapsules|driver.CapRopeJoints|driver.CapRotation))
		s.SetFull(full)
		s.Spawn(physics.Body{Bullet: true}, rig.Ball())
		s.Spawn(transform.At(5, 0), physics.Solid(geom.Capsule(2, 1)))
		top := s.Spawn(transform.At(10, 0), physics.Dynamic(), rig.Ball(), physics.ConstantForce{Torque: 1})
		s.Spawn(physics.Joint{Type: physics.RopeJoint, B: top, AnchorA: geom.V(10, 5)})
		s.Spawn(physics.Collider{Shape: geom.Circle(1), Friction: -1}) // it is not reported again
		s.Run(1)
		rig.Want(s, "the reports", len(s.TakeReports()), 5)
		s.Swap(box2d.New())
		s.WantHeld(3, 3)
		rig.Want(s, "the joints held", len(s.Snapshot().Joints), 1)
		rig.Want(s, "the torque", s.Held(top).Torque, 1)
	}
}

func TestSwapFromNullFindsTheOverlapsThatItMissed(t *testing.T) {
	s := rig.On(t, driver.Null{})
	zone := s.Spawn(physics.Sensor(geom.Circle(2)))
	s.Spawn(rig.Ball())
	s.Run(2)
	s.Swap(box2d.New())
	s.Run(1)
	overlaps := slices.Collect[contact.Pair](physics.ContactsOf(s.World).Overlapping(zone))
	rig.Want(s, "the overlaps", len(overlaps), 1)
}

func TestSwapClosesTheOldBackendOnly(t *testing.T) {
	s := onBox2D(t)
	sleeper, _ := s.SleeperOnFloor()
	old := s.Backend
	s.Swap(lacking(driver.CapSleep))
	rig.Want(s, "whether the old backend is closed", old.Inspect(&driver.Snapshot{}) != nil, true)
	rig.Want(s, "Asleep on a backend that has no sleep", s.Bodies.MustGet(sleeper).Asleep, false)
}
