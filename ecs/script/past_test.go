package script_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

type (
	chime  struct{}
	ballot struct{ votes int }
)

// diarist logs each hook with all that it remembers.
type diarist struct {
	script.Base
	Fuse int `script:""`

	log     *[]string `ecs:"shared"`
	days    []int
	friend  *diarist
	ballot  *ballot // a resource
	chiming *ecs.Subscription
}

func (d *diarist) write(hook string) {
	d.days = append(d.days, len(d.days))
	d.ballot.votes++
	*d.log = append(*d.log, fmt.Sprint(hook, d.Entity().Serial(), len(d.days), d.ballot.votes, d.Fuse))
}

func (d *diarist) Attach() {
	d.ballot = ecs.WriteResource[ballot](d.World())
	d.write("attach")
}
func (d *diarist) Enabled()  { d.write("enabled") }
func (d *diarist) Disabled() { d.write("disabled") }
func (d *diarist) Detach()   { d.write("detach") }

func (d *diarist) FixedUpdate(float64) {
	if d.write("update"); d.friend != nil && d.World().Alive(d.friend.Entity()) {
		d.friend.days = append(d.friend.days, 0)
	}
	if d.chiming == nil || d.chiming.Canceled() {
		d.chiming = script.Subscribe(d, func(ecs.Entity, chime) { d.write("chime") })
	} else if len(d.days)%3 == 0 {
		d.chiming.Cancel()
	}
	if d.Fuse--; d.Fuse == 0 {
		panic("burnt out")
	}
}

type rewinder struct {
	*ecs.World
	schedule *schedule.Schedule
	past     history.Owner
	hasher   plumbing.Hasher
	log      []string
}

func newRewinder(classes ...script.Class) *rewinder {
	r := &rewinder{World: ecs.NewWorld()}
	r.SetErrorHandler(func(err error) { r.log = append(r.log, strings.SplitN(err.Error(), "\n", 2)[0]) })
	r.schedule = schedule.New(r.World, schedule.Config{Workers: 1})
	in := ecs.Internals(plumbing.Key{}, r.World)
	r.past, r.hasher = in.NewHistory(5), in.NewHasher()
	_ = script.Register(r.World, append(classes, script.NewClass("Diarist", func() *diarist { return &diarist{log: &r.log} }))...)
	r.past.Save()
	return r
}

func (r *rewinder) frame() history.Counts {
	_, _ = r.schedule.Run(schedule.PrePhysics), r.schedule.Run(schedule.Fixed)
	return r.past.Save()
}

// act does one of the things that a game may do to a script.
func (r *rewinder) act(what, index int) {
	browser := ecs.Internals(plumbing.Key{}, r.World).Browser()
	switch e := browser.At(index); what {
	case 0, 1:
		r.Spawn(script.Use("Diarist", script.Props{"fuse": 2 * index}))
	case 2:
		r.Destroy(e)
	case 3, 4:
		script.SetEnabled(r.World, e, "Diarist", what == 3)
	case 5:
		_ = script.Remove(r.World, e, "Diarist") || script.Add(r.World, e, "Diarist")
	case 6:
		r.SetActive(e, !r.Active(e))
	case 7:
		ecs.SenderOf[chime](r).Send(chime{})
	case 8:
		_ = script.SetProperty(r.World, e, "Diarist", "fuse", 2)
	case 9:
		if d, ok := script.Find[*diarist](r.World, e); ok {
			d.friend, _ = script.Find[*diarist](r.World, browser.At(index%3+1))
		}
	case 10:
		script.Add(r.World, e, "Unknown")
	}
}

func TestScriptsRepeatThemselvesAfterARestore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		acts := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 32), 0, 4), 8, 20).Draw(t, "acts")
		play := func(r *rewinder, acts []int) string {
			r.log = nil
			for _, act := range acts {
				r.act(act/3, act%3+1)
			}
			r.frame()
			return fmt.Sprint(r.log, r.hasher.Sum())
		}
		straight, wandering := newRewinder(), newRewinder()
		for i := range acts {
			detour := rapid.IntRange(0, 4).Draw(t, "detour")
			for j := range detour {
				play(wandering, acts[(i+j+1)%len(acts)])
			}
			wandering.log = nil
			if wandering.past.Restore(detour); len(wandering.log) > 0 {
				t.Fatalf("the restore ran %v", wandering.log)
			}
			if got, want := play(wandering, acts[i]), play(straight, acts[i]); got != want {
				t.Fatalf("frame %d:\ngot  %s\nwant %s", i, got, want)
			}
		}
		sum := wandering.hasher.Sum()
		if wandering.hasher.Close(); ecs.Internals(plumbing.Key{}, wandering.World).NewHasher().Sum() != sum {
			t.Fatal("a fresh hash differs")
		}
	})
}

type tally struct {
	script.Base
	count int
	stray *int `ecs:"shared"`
}

func (s *tally) FixedUpdate(float64) { *s.stray++; s.count = *s.stray }

func tallyClass() script.Class {
	stray := new(int)
	return script.NewClass("Tally", func() *tally { return &tally{stray: stray} })
}

func TestOnlyScriptsThatRanAreSaved(t *testing.T) {
	cost := func(disabled int) (history.Counts, float64) {
		r := newRewinder(tallyClass())
		r.Spawn(script.Use("Tally"))
		for range disabled {
			r.Spawn(script.Scripts{{Class: "Tally", Disabled: true}})
		}
		for range 12 {
			r.frame()
		}
		return r.frame(), testing.AllocsPerRun(10, func() { r.frame(); r.hasher.Sum(); r.past.Restore(1) })
	}
	few, _ := cost(1)
	if many, allocations := cost(200); many != few || allocations > 0 {
		t.Errorf("a save took %v, against %v, and %v allocations", many, few, allocations)
	}
}

func TestTheTraceNamesTheScript(t *testing.T) {
	r := newRewinder(tallyClass())
	r.Spawn(ecs.Name("clerk"), script.Use("Tally"))
	r.frame()
	tracer := ecs.Internals(plumbing.Key{}, r.World).NewTracer(new(uint64))
	var runs [2]plumbing.Trace
	for i := range runs {
		tracer.Begin(&runs[i])
		r.frame()
		tracer.End()
		r.past.Restore(1)
	}
	const want = `step 0: entity 1 "clerk": script Tally.count is 2 in the first run and 3 in the repeat; it was written by FixedUpdate of script Tally`
	if err := tracer.Compare(&runs[0], &runs[1]); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestGoingBackPastAReloadReplacesTheScriptsAgain(t *testing.T) {
	r := newRewinder()
	e := r.Spawn(script.Use("Diarist"))
	r.frame()
	old, _ := script.Find[*diarist](r.World, e)
	_ = script.Register(r.World, script.NewClass("Diarist", func() *tally { return &tally{stray: new(int)} }))
	r.frame()
	r.hasher.Sum()
	r.past.Restore(1)
	if back, _ := script.Find[*diarist](r.World, e); back != old || len(old.days) != 2 {
		t.Errorf("%p is back, not %p, with %d days", back, old, len(old.days))
	}
	r.log = nil
	r.frame()
	if replaced, ok := script.Find[*tally](r.World, e); !ok || replaced.count != 1 || !slices.Equal(r.log, []string{"detach1 3 3 -1"}) {
		t.Errorf("the script is %+v, after %v", replaced, r.log)
	}
}
