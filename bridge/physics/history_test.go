package physics_test

import (
	"errors"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/sync"
)

func withHistory(t rig.Reporter) *rig.Sim {
	return rig.With(t, func() driver.Backend { return box2d.New() }, sync.Config{History: 8})
}

func wantInexact(s *rig.Sim, frame uint64) {
	s.T.Helper()
	if err := s.Runner.Restore(frame); !errors.Is(err, sync.ErrInexact) {
		s.T.Fatalf("the restore returned %v, want ErrInexact", err)
	}
}

func countEvents(s *rig.Sim) *int {
	count := new(int)
	ecs.Subscribe(s.World, func(ecs.Entity, contact.Event) { *count++ })
	return count
}

func TestARestoreIsNoEditAndNoTeleport(t *testing.T) {
	s := withHistory(t)
	events := countEvents(s)
	sleeper, floor := s.SleeperOnFloor()
	ball := s.Spawn(transform.At(0, 20), physics.Dynamic(), rig.Ball())
	s.Run(5)
	then, drawn := s.Now(), s.DrawnAt(ball, 0.5)
	s.Destroy(floor)
	s.Run(4)

	*events = 0
	rig.Want(s, "the records sent", s.SentBy(func() {
		s.Check(s.Runner.Restore(then))
		rig.Want(s, "where the ball is drawn between steps", s.DrawnAt(ball, 0.5), drawn)
		s.Run(1)
	}), 0)
	rig.Want(s, "the rows that the next push looks at", s.Visited.Pushed, 0)
	rig.Want(s, "the events", *events, 0)
	rig.Want(s, "the sleeper's sleep", s.Bodies.MustGet(sleeper).Asleep, true)
	rig.Want(s, "what a query finds of the floor", s.OwnerAt(0, -0.5), floor)
}

func TestABackendThatDoesNotGoBackIsRebuiltWithoutFalseContacts(t *testing.T) {
	once := func(fail func() error) func() error {
		return func() error {
			first := fail
			fail = func() error { return nil }
			return first()
		}
	}
	broken := func() error { return errors.New("out of order") }
	for name, c := range map[string]struct {
		before, after func(*rig.Sim)
		report        string
		neverExact    bool
	}{
		"it cannot rewind": {before: func(s *rig.Sim) { s.Swap(struct{ driver.Backend }{box2d.New()}) }, neverExact: true},
		"it was replaced":  {after: func(s *rig.Sim) { s.Swap(box2d.New()) }},
		"it was rebuilt": {report: "failed and was rebuilt", after: func(s *rig.Sim) {
			fail := once(broken)
			s.Backend.AfterStep = func(*driver.Results) error { return fail() }
		}},
		"its restore fails":  {report: "failed to go back", after: func(s *rig.Sim) { s.Backend.AfterRestore = once(broken) }},
		"its restore panics": {report: "oops", after: func(s *rig.Sim) { s.Backend.AfterRestore = once(func() error { panic("oops") }) }},
		"its saves fail":     {report: "inexact from now on", after: func(s *rig.Sim) { s.Backend.AfterSave = broken }, neverExact: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := withHistory(t)
			events := countEvents(s)
			sleeper, _ := s.SleeperOnFloor()
			slider := s.Spawn(transform.At(-5, 0.51), physics.Dynamic(), rig.UnitBox(), rig.Moving(4, 0))
			s.Spawn(transform.At(-5, 1), physics.Sensor(geom.Box(9, 1)))
			lift := s.Spawn(transform.At(0, 9), physics.Kinematic(), rig.UnitBox())
			if c.before != nil {
				c.before(s)
			}
			s.Run(3)
			s.Locals.Edit(lift).Position.X = 1
			s.Run(1)
			then, hash := s.Now(), s.Runner.Hash()
			if c.after != nil {
				c.after(s)
			}
			s.Destroy(slider)
			s.Run(3)

			*events = 0
			wantInexact(s, then)
			rig.Want(s, "the hash", s.Runner.Hash(), hash)
			rig.Want(s, "the records sent afterwards", s.SentBy(func() { s.Run(5) }), 0)
			if c.report != "" {
				s.WantReport(1, c.report)
			}
			rig.Want(s, "the events", *events, 0)
			rig.Want(s, "the sleeper's sleep", s.Bodies.MustGet(sleeper).Asleep, true)
			s.WantAbove("the slider's place", s.Position(slider).X, -4.6)
			s.WantPoint("the velocity of a lift that had arrived", s.Velocity(lift), 0, 0)
			rig.Want(s, "whether a later state is inexact too", errors.Is(s.Runner.Restore(s.Now()-2), sync.ErrInexact), c.neverExact)
		})
	}
}

func TestWhatANewBackendLacksIsLeftOutOfAnOlderState(t *testing.T) {
	s := withHistory(t)
	bullet := s.Spawn(physics.Body{Bullet: true}, rig.Ball(), rig.Moving(1, 0))
	ball := s.Spawn(transform.At(0, 5), physics.Dynamic(), rig.Ball(), rig.Moving(60, 0))
	s.Run(1)
	then := s.Now()
	s.Destroy(bullet)
	s.Swap(&rig.Recorder{Backend: box2d.New(), Lacks: driver.CapBullets})
	s.Run(2)

	wantInexact(s, then)
	s.Run(1)
	s.WantReport(1, "backend lacks")
	s.WantHeld(1, 1)
	s.WantPoint("the other body's place", s.Position(ball), 2, 5)
}

func TestARestoreTellsOfABackendThatCannotBeRebuilt(t *testing.T) {
	s := withHistory(t)
	s.Swap(struct{ driver.Backend }{box2d.New()})
	ball := s.Spawn(physics.Dynamic(), rig.Ball(), rig.Moving(60, 0))
	s.Run(3)
	s.Backend.AfterApply = func(*driver.Batch) error { return errors.New("out of order") }
	if err := s.Runner.Restore(1); err == nil || errors.Is(err, sync.ErrInexact) {
		t.Fatalf("the restore returned %v, want the backend's error", err)
	}
	s.Backend.AfterApply = nil
	s.Run(1)
	s.WantPoint("the ball's place once the backend works again", s.Position(ball), 2, 0)
}

// Parallel queries rely on that: a record that is marked is copied.
func TestLookingLeavesNothingToSave(t *testing.T) {
	s := withHistory(t)
	sleeper, floor := s.SleeperOnFloor()
	stairs := s.Spawn(transform.At(6, 0), Stairs{Steps: 9})
	lift := s.Spawn(transform.At(0, 5), physics.Kinematic(), rig.UnitBox())
	s.Run(3)
	idle := s.Last("snapshot.save").Bytes

	queries := physics.QueriesOf(s.World)
	_, rayErr := queries.RayAll(nil, geom.V(-9, 0.1), geom.V(20, -0.1), physics.Filter{})
	_, partsErr := queries.PartsOn(nil, stairs, sleeper)
	_, moveErr := queries.Move(&physics.Mover{Shape: geom.Box(1, 1), Velocity: geom.V(1, -9)}, ecs.Entity{}, geom.V(0, 6.02), 0.1)
	s.Check(errors.Join(rayErr, partsErr, moveErr))
	for pair := range physics.ContactsOf(s.World).Touching(floor) {
		rig.Want(s, "what touches the floor", pair.Other, sleeper)
	}
	s.Bridge.BodyID(lift)
	s.Run(1)
	rig.Want(s, "the bytes saved", s.Last("snapshot.save").Bytes, idle)
	s.WantAbove("the bytes of an idle save", float64(idle), 0)
}

func TestASteadyRollbackAllocatesNothing(t *testing.T) {
	s := withHistory(t)
	s.Settings.NeverSleep = true
	stackPyramid(s, 4, ecs.Entity{})
	s.Spawn(transform.At(5, 0), Stairs{Steps: 9})
	s.Spawn(transform.At(0, 1), physics.Sensor(geom.Box(2, 2)))
	s.Spawn(physics.Joint{B: s.Spawn(transform.At(-9, 5), physics.Dynamic(), rig.Ball())})
	lift, queries := s.Spawn(transform.At(0, 20), physics.Kinematic(), rig.UnitBox()), physics.QueriesOf(s.World)
	var failed error
	s.Fixed = func() {
		s.Colliders.Edit(lift).Friction += 0.01
		_, _, failed = queries.Ray(geom.V(0, 30), geom.V(0, 0), physics.Filter{})
	}
	rollback := func() {
		s.Run(3)
		s.Check(errors.Join(failed, s.Runner.Restore(s.Now()-2)))
	}
	s.Run(60)
	for range 20 {
		rollback()
	}
	rig.Want(s, "the allocations of a rollback", alloctest.Count(rollback), 0)
}

// rewindingDrift claims to go back, so that a restore costs only the world's and the bridge's share.
type rewindingDrift struct{ drift }

func (*rewindingDrift) SetHistory(int) {}

func (*rewindingDrift) SaveState() (driver.Copied, error) { return driver.Copied{}, nil }

func (*rewindingDrift) RestoreState(int) (driver.Copied, error) { return driver.Copied{}, nil }

// BenchmarkHistoryOfAwakePyramid times frames of 820 awake boxes with no solver: without a
// history, with one, and with a restore of eight frames after every eighth.
func BenchmarkHistoryOfAwakePyramid(b *testing.B) {
	run := func(name string, history int, restores bool) {
		b.Run(name, func(b *testing.B) {
			s := rig.With(b, func() driver.Backend { return &rewindingDrift{} }, sync.Config{History: history})
			stackPyramid(s, 40, ecs.Entity{})
			s.Run(20)
			b.ReportAllocs()
			for b.Loop() {
				if s.Frame(1); restores && s.Now() == 28 {
					s.Check(s.Runner.Restore(20))
				}
			}
		})
	}
	run("none", 0, false)
	run("saving", 8, false)
	run("restoring", 8, true)
}
