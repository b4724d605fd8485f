package schedule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/random"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

type (
	fuel  struct{ Litres int }
	alarm struct{}
)

func ExampleState() {
	w := ecs.NewWorld()
	s := schedule.New(w, schedule.Config{})
	defer s.Close()
	type waves struct {
		count int
		dice  random.Source
	}
	_ = s.Add(schedule.System{Name: "waves", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		state := schedule.State[waves](s)
		state.dice = random.New(7)
		return func(*schedule.Context) {
			state.count++
			fmt.Println("wave", state.count, "has", 1+state.dice.IntN(6))
		}
	}})
	_ = s.Run(schedule.Fixed)
	// Output: wave 1 has 6
}

// rewinder runs frames of a schedule, and goes back.
type rewinder struct {
	*schedule.Schedule
	world  *ecs.World
	past   history.Owner
	hasher plumbing.Hasher
	errs   []error
}

func newRewinder(systems ...schedule.System) *rewinder {
	r := &rewinder{world: ecs.NewWorld()}
	r.Schedule = schedule.New(r.world, schedule.Config{Workers: 1})
	r.world.SetErrorHandler(func(err error) { r.errs = append(r.errs, err) })
	for _, system := range systems {
		r.note(r.Add(system))
	}
	in := ecs.Internals(plumbing.Key{}, r.world)
	r.past, r.hasher = in.NewHistory(4), in.NewHasher()
	r.past.Save()
	return r
}

func (r *rewinder) note(err error) {
	if err != nil {
		r.errs = append(r.errs, err)
	}
}

func (r *rewinder) frame(repeated bool) uint64 {
	ecs.WriteResource[schedule.Time](r.world).Repeated = repeated
	r.note(r.Run(schedule.Fixed))
	r.note(r.Run(schedule.Mirror))
	r.past.Save()
	return r.hasher.Sum()
}

// counter counts its runs in a State, and logs them.
func counter(name string, log *[]string) schedule.System {
	return schedule.System{Name: name, Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		runs := schedule.State[[]int](s)
		s.OnRemoved(func() { *log = append(*log, "-"+name) })
		return func(*schedule.Context) {
			*runs = append(*runs, 0)
			*log = append(*log, fmt.Sprint(name, len(*runs)))
		}
	}}
}

func TestProcessorsGoBackWithNoCallback(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var p *schedule.Processor[[]int]
		calls := 0
		r := newRewinder(schedule.System{Name: "trails", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
			q := ecs.NewQuery(s)
			fuels := ecs.Read[fuel](q)
			p = schedule.NewProcessor(s, q, schedule.Tracking[[]int]{
				Generate: func(e ecs.Entity) []int { calls++; return []int{fuels.MustGet(e).Litres} },
				Valid:    func(e ecs.Entity, d *[]int) bool { calls++; return (*d)[0] == fuels.MustGet(e).Litres },
				Stopped:  func(ecs.Entity, *[]int) { calls++ },
			})
			return nil
		}})
		defer r.Close()
		describe := func() (text string) {
			for e, data := range p.All() {
				text += fmt.Sprint(e, *data, p.Data(e) == data)
			}
			return text + fmt.Sprint(r.hasher.Sum())
		}
		all, states := []ecs.Entity{r.world.Spawn(fuel{})}, []string(nil)
		pick := func(t *rapid.T) ecs.Entity { return rapid.SampledFrom(all).Draw(t, "entity") }
		t.Repeat(map[string]func(*rapid.T){
			"spawn":   func(*rapid.T) { all = append(all, r.world.Spawn(fuel{})) },
			"destroy": func(t *rapid.T) { r.world.Destroy(pick(t)) },
			"refuel":  func(t *rapid.T) { ecs.Component[fuel](r.world).Set(pick(t), fuel{calls}) },
			"write": func(t *rapid.T) {
				if data := p.Data(pick(t)); data != nil {
					*data = append(*data, calls)
				}
			},
			"frame": func(*rapid.T) {
				r.frame(false)
				states = append(states[max(len(states)-3, 0):], describe())
				r.past.Restore(0) // forgets the marks of describe, which would hide a missing one
			},
			"restore": func(t *rapid.T) {
				if len(states) > 0 {
					back, before := rapid.IntRange(0, len(states)-1).Draw(t, "back"), calls
					r.past.Restore(back)
					states = states[:len(states)-back]
					if got := describe(); got != states[len(states)-1] || calls != before {
						t.Fatalf("after %d callbacks: %s, want %s", calls-before, got, states[len(states)-1])
					}
					r.past.Restore(0)
				}
			},
		})
	})
}

func TestWhatFramesDoToTheSystemsIsUndone(t *testing.T) {
	var log []string
	var r *rewinder
	r = newRewinder(counter("a", &log), counter("b", &log), schedule.System{Name: "director", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		s.World()
		frames := schedule.State[int](s)
		return func(*schedule.Context) {
			if *frames++; *frames == 2 {
				r.Remove("a")
				r.note(r.Add(counter("c", &log)))
			}
		}
	}})
	defer r.Close()
	const want = "a1 b1 a2 b2 -a b3 c1"
	var sums [2][3]uint64
	for run := range sums {
		log = nil
		for i := range sums[run] {
			sums[run][i] = r.frame(run > 0)
		}
		if r.past.Restore(3); strings.Join(log, " ") != want || len(r.errs) > 0 {
			t.Errorf("run %d: %v, want %s; errors %v", run, log, want, r.errs)
		}
	}
	if sums[0] != sums[1] || sums[0][0] == sums[0][1] {
		t.Errorf("the hashes are %x", sums)
	}
}

func TestWhatIsDoneToTheSystemsBetweenFramesStays(t *testing.T) {
	var log []string
	r := newRewinder(counter("a", &log))
	defer r.Close()
	r.frame(false)
	r.Remove("a")
	r.note(r.Add(counter("b", &log)))
	r.frame(false)
	r.past.Restore(2)
	if r.frame(true); strings.Join(log, " ") != "a1 -a b1 b1" {
		t.Error(log)
	}
}

type ticking struct{}

func (ticking) Declare(t *ecs.Type) {
	schedule.SetDefaultSystem(t, schedule.Serial("tick", schedule.Fixed, func(w *ecs.World, _ *schedule.Context) { ecs.WriteResource[fuel](w).Litres++ }))
}

func TestADefaultSystemAndTheModeGoBack(t *testing.T) {
	r := newRewinder()
	defer r.Close()
	for run := range 2 {
		r.frame(run > 0)
		r.world.Spawn(ticking{})
		r.frame(run > 0)
		schedule.SetMode(r.world, schedule.Edit)
		if got := ecs.ReadResource[fuel](r.world).Get().Litres; got != 1 {
			t.Errorf("run %d: it ran %d times", run, got)
		}
		r.past.Restore(2)
	}
}

func TestAnObserverSkipsRepeatedFramesAndHearsTheNetChange(t *testing.T) {
	var log []string
	r := newRewinder(schedule.System{Name: "watch", Phase: schedule.Mirror, Setup: func(s *schedule.Setup) schedule.Run {
		q, alarms, runs := ecs.NewQuery(s), ecs.NewInbox[alarm](s), schedule.State[int](s)
		ecs.Read[fuel](q)
		schedule.NewProcessor(s, q, schedule.Tracking[int]{
			Started: func(e ecs.Entity, _ *int) { log = append(log, fmt.Sprint("+", e.Serial())) },
			Stopped: func(e ecs.Entity, _ *int) { log = append(log, fmt.Sprint("-", e.Serial())) },
		})
		return func(*schedule.Context) {
			*runs++
			log = append(log, fmt.Sprint("run", *runs))
			for range alarms.Read() {
				log = append(log, "alarm")
			}
		}
	}})
	defer r.Close()
	r.world.Spawn(fuel{})
	r.world.Spawn(fuel{})
	ecs.SenderOf[alarm](r.world).Send(alarm{})
	r.frame(false)
	r.past.Restore(1)
	r.world.Spawn(fuel{})
	ecs.SenderOf[alarm](r.world).Send(alarm{})
	repeated := r.frame(true)
	if sum := r.frame(false); !slices.Equal(log, []string{"+1", "+2", "run1", "alarm", "-2", "run2"}) || sum != repeated {
		t.Errorf("%v; hashes %x and %x", log, repeated, sum)
	}
}

func TestAnObserverThatQueuesCommandsIsReportedOnce(t *testing.T) {
	r := newRewinder(schedule.System{Name: "sly", Phase: schedule.Mirror, Setup: func(*schedule.Setup) schedule.Run {
		return func(c *schedule.Context) { c.Commands.Spawn() }
	}})
	defer r.Close()
	r.frame(false)
	if r.frame(false); len(r.errs) != 1 || !strings.Contains(r.errs[0].Error(), `system "sly" queues commands`) {
		t.Error(r.errs)
	}
}

func TestTheTraceNamesTheSystem(t *testing.T) {
	stray := 0
	r := newRewinder(counter("fair", new([]string)), schedule.System{Name: "leaky", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		tank := schedule.State[fuel](s)
		return func(*schedule.Context) { stray++; tank.Litres = stray }
	}})
	defer r.Close()
	tracer := ecs.Internals(plumbing.Key{}, r.world).NewTracer(new(uint64))
	var runs [2]plumbing.Trace
	for i := range runs {
		tracer.Begin(&runs[i])
		r.frame(i > 0)
		tracer.End()
		r.past.Restore(1)
	}
	const want = `step 0: system "leaky": fuel.Litres is 1 in the first run and 2 in the repeat; it was written by system "leaky"`
	if err := tracer.Compare(&runs[0], &runs[1]); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestASteadyFrameWithStateAllocatesNothing(t *testing.T) {
	r := newRewinder(schedule.System{Name: "burn", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		q, total := ecs.NewQuery(s), schedule.State[map[int]int](s)
		ecs.With[fuel](q)
		p := schedule.NewProcessor(s, q, schedule.Tracking[[]int]{Generate: func(ecs.Entity) []int { return []int{0} }})
		*total = map[int]int{}
		return func(*schedule.Context) {
			for _, data := range p.All() {
				(*data)[0]++
				(*total)[0]++
			}
		}
	}})
	defer r.Close()
	r.world.Spawn(fuel{})
	frame := func() { r.frame(false); r.past.Restore(1); r.frame(true) }
	for range 10 {
		frame()
	}
	if n := testing.AllocsPerRun(10, frame); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
