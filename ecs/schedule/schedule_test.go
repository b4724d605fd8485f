package schedule_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/plumbing"
)

type (
	position struct{ X float64 }
	health   struct{ Points int }
)

// rig is a world with a schedule, and a log that systems write.
type rig struct {
	*testing.T
	w        *ecs.World
	s        *schedule.Schedule
	log      []string
	reported []error
}

func newRig(t *testing.T, config schedule.Config) *rig {
	r := &rig{T: t, w: ecs.NewWorld()}
	r.s = schedule.New(r.w, config)
	r.w.SetErrorHandler(func(err error) { r.reported = append(r.reported, err) })
	t.Cleanup(r.s.Close)
	return r
}

func (r *rig) note(words ...any) { r.log = append(r.log, fmt.Sprint(words...)) }

// logging returns a serial system that logs its name.
func (r *rig) logging(name string) schedule.System {
	return schedule.Serial(name, schedule.PrePhysics, func(*ecs.World, *schedule.Context) { r.note(name) })
}

func (r *rig) add(systems ...schedule.System) {
	r.Helper()
	if err := r.s.AddAll(systems...); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) run() {
	r.Helper()
	if err := r.s.Run(schedule.PrePhysics); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) wantLog(want string) {
	r.Helper()
	if got := strings.Join(r.log, " "); got != want {
		r.Errorf("log = %q, want %q", got, want)
	}
	r.log = nil
}

func (r *rig) wantRun(want string) {
	r.Helper()
	r.run()
	r.wantLog(want)
}

func (r *rig) wantError(err error, fragments ...string) {
	r.Helper()
	for _, fragment := range fragments {
		if err == nil || !strings.Contains(err.Error(), fragment) {
			r.Errorf("error %v does not mention %q", err, fragment)
		}
	}
}

func TestOrderOfAddingYieldsToConstraints(t *testing.T) {
	r := newRig(t, schedule.Config{})
	a, d, late := r.logging("a"), r.logging("d"), r.logging("late")
	a.After, d.Before, late.Phase = []string{"c"}, []string{"b"}, schedule.PostPhysics
	r.add(late, a, r.logging("b"), r.logging("c"), d, r.logging("e"))
	r.wantRun("c a d b e")
	if len(r.reported) > 0 {
		t.Errorf("reported %v", r.reported)
	}
}

func TestBadSystemsAreRefusedByName(t *testing.T) {
	r := newRig(t, schedule.Config{})
	a, b, c, late := r.logging("a"), r.logging("b"), r.logging("c"), r.logging("late")
	a.Before, b.Before, c.Before = []string{"b"}, []string{"c"}, []string{"a"}
	late.Phase, late.Before = schedule.PostPhysics, []string{"a"}
	r.add(a, b)
	r.wantError(r.s.Add(c), "cycle", `"a" before "b" before "c" before "a"`)
	r.wantError(r.s.Add(late), `"late" cannot run before "a"`, "PostPhysics")
	r.wantError(r.s.Add(a), `already a system named "a"`)
	r.wantError(r.s.Add(schedule.System{Name: "empty"}), `"empty"`, "Setup")
	r.wantError(r.s.Add(schedule.System{Name: "bad", Setup: func(*schedule.Setup) schedule.Run { panic("oops") }}), `"bad"`, "oops")
	r.wantRun("a b")
	r.wantRun("a b")
	if len(r.reported) != 1 {
		t.Fatalf("reported %v, want one error", r.reported)
	}
	r.wantError(r.reported[0], `"b"`, `"c"`, "no system has that name")
}

func TestAddAllAddsAllOrNone(t *testing.T) {
	r := newRig(t, schedule.Config{})
	r.add(r.logging("old"))
	err := r.s.AddAll(r.logging("first"), r.logging("second"), r.logging("old"), r.logging("last"))
	if err == nil || !strings.Contains(err.Error(), `"old"`) || !r.s.Has("old") || r.s.Len(schedule.PrePhysics) != 1 {
		t.Errorf("%d systems are left after the error %v", r.s.Len(schedule.PrePhysics), err)
	}
}

func TestSystemsComeAndGoWhileRunning(t *testing.T) {
	r := newRig(t, schedule.Config{})
	weather := schedule.System{Name: "weather", Setup: func(s *schedule.Setup) schedule.Run {
		s.World()
		r.note("added")
		s.OnRemoved(func() { r.note("removed") })
		return func(*schedule.Context) { r.note("rain") }
	}}
	r.add(schedule.Serial("switch", schedule.PrePhysics, func(*ecs.World, *schedule.Context) {
		if !r.s.Remove("weather") {
			r.add(weather)
		}
	}), r.logging("last"))
	r.wantRun("added last")
	r.wantRun("last removed")
	r.wantRun("added last")
	r.s.Remove("switch")
	r.wantRun("last rain")
	r.s.Close()
	r.wantLog("removed")
}

func TestModes(t *testing.T) {
	r := newRig(t, schedule.Config{})
	edit, both, mirror := r.logging("edit"), r.logging("both"), r.logging("mirror")
	edit.Modes, both.Modes, mirror.Phase = schedule.Edit, schedule.Play|schedule.Edit, schedule.Mirror
	r.add(r.logging("play"), edit, both, mirror)
	r.wantRun("play both")
	schedule.SetMode(r.w, schedule.Edit)
	if err := r.s.Run(schedule.Mirror); err != nil || schedule.ModeOf(r.w) != schedule.Edit {
		t.Fatal(err)
	}
	r.wantRun("mirror edit both")
}

func TestPanicComesBackAsAnErrorAndTheWorldGoesOn(t *testing.T) {
	r := newRig(t, schedule.Config{Workers: 2})
	e := r.w.Spawn(position{})
	r.add(schedule.System{Name: "faulty", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		return func(c *schedule.Context) {
			c.Commands.Destroy(e)
			c.Spread(q, func(ecs.Batch, *ecs.Commands) { panic("oops") })
		}
	}}, r.logging("next"))
	for range 2 {
		err := r.s.Run(schedule.PrePhysics)
		r.wantError(err, `system "faulty" panicked: oops`)
		var caught *ecs.PanicError
		if !errors.As(err, &caught) || !strings.Contains(string(caught.Stack), "schedule_test.go") {
			t.Errorf("the error has no stack that leads to the panic")
		}
		r.wantLog("next")
	}
	if store := ecs.Component[health](r.w); !store.Add(e, health{}) || !store.Has(e) {
		t.Error("the entity is gone, or the world still queues changes")
	}
}

func TestUndeclaredAccessIsAnErrorAtAnyWorkerCount(t *testing.T) {
	r := newRig(t, schedule.Config{Workers: 1})
	r.add(schedule.System{Name: "captures", Setup: func(*schedule.Setup) schedule.Run {
		return func(*schedule.Context) { r.w.Spawn() }
	}}, schedule.System{Name: "late", Setup: func(s *schedule.Setup) schedule.Run {
		return func(*schedule.Context) { ecs.Write[health](s) }
	}})
	r.wantError(r.s.Run(schedule.PrePhysics), `"captures"`, "Commands", `"late"`, "health while running")
}

func TestAuditNamesTheSystemThatWroteThroughReadAccess(t *testing.T) {
	r := newRig(t, schedule.Config{Audit: true})
	e := r.w.Spawn(position{}, health{})
	r.add(schedule.System{Name: "honest", Setup: func(s *schedule.Setup) schedule.Run {
		healths := ecs.Write[health](s)
		return func(*schedule.Context) { healths.Edit(e).Points++ }
	}})
	r.run()
	r.add(schedule.System{Name: "sneaky", Setup: func(s *schedule.Setup) schedule.Run {
		positions := ecs.Read[position](s)
		return func(*schedule.Context) { positions.Peek(e).X++ }
	}})
	r.wantError(r.s.Run(schedule.PrePhysics), `system "sneaky"`, "position.X")
}

func TestObserverGetsEachRunWithItsCounts(t *testing.T) {
	r := newRig(t, schedule.Config{})
	schedule.Observe(plumbing.Key{}, r.s, plumbing.Observer{Ran: func(s plumbing.Span) { r.note(s.Name, ":", s.Visited, s.Sent, s.Bytes) }})
	dormant := r.logging("dormant")
	dormant.Modes = schedule.Edit
	r.add(dormant, schedule.Serial("audio", schedule.PrePhysics, func(_ *ecs.World, c *schedule.Context) {
		c.Count(1, 2, 3)
		c.Count(1, 0, 0)
	}))
	r.wantRun("audio:2 2 3")
	r.wantRun("audio:2 2 3")
}

func TestEveryModeHasAName(t *testing.T) {
	got := fmt.Sprintf("%v", []schedule.Mode{0, schedule.Play, schedule.Edit, schedule.Play | schedule.Edit, 4})
	if want := "[Mode(0) Play Edit Play|Edit Mode(4)]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestANameIsRememberedOnlyWhileSomeSystemMentionsIt(t *testing.T) {
	r := newRig(t, schedule.Config{})
	follower := r.logging("follower")
	follower.After = []string{"wave"}
	r.add(r.logging("wave"), follower)
	r.s.Remove("wave")
	r.wantRun("follower")
	if len(r.reported) != 0 {
		t.Fatalf("reported %v of a system that was there", r.reported)
	}
	r.s.Remove("follower")
	r.add(follower)
	r.wantRun("follower")
	r.wantError(errors.Join(r.reported...), `"wave"`, "no system has that name")
}
