package schedule_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// spreading adds a system that spreads the body that it is given over 1,000 positions.
func (r *rig) spreading(makeBody func(*schedule.Setup, ecs.Writer[position]) func(ecs.Batch, *ecs.Commands)) {
	ecs.NewSpawner(r.w, position{}).SpawnMany(1000, nil)
	r.add(schedule.System{Name: "spread", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		body := makeBody(s, ecs.Write[position](q))
		return func(c *schedule.Context) { c.Spread(q, body) }
	}})
}

func TestPanicPartWayThroughSpreadLeavesTheSameAtAnyWorkerCount(t *testing.T) {
	written := func(workers int) (n int) {
		r := newRig(t, schedule.Config{Workers: workers})
		r.spreading(func(_ *schedule.Setup, positions ecs.Writer[position]) func(ecs.Batch, *ecs.Commands) {
			return func(b ecs.Batch, _ *ecs.Commands) {
				for i, e := range b.Entities() {
					if e.Serial() == 300 {
						panic("oops")
					}
					positions.At(b, i).X = 1
				}
			}
		})
		if r.s.Run(schedule.PrePhysics) == nil {
			t.Error("the panic was lost")
		}
		for e := range ecs.NewQuery(r.w).Entities() {
			n += int(ecs.Read[position](r.w).MustGet(e).X)
		}
		return n
	}
	if one, two, eight := written(1), written(2), written(8); one != two || one != eight {
		t.Errorf("1, 2 and 8 workers wrote %d, %d and %d rows", one, two, eight)
	}
}

func TestSystemsOwnSenderInsideSpreadIsAnErrorAtAnyWorkerCount(t *testing.T) {
	for _, workers := range []int{1, 4} {
		r := newRig(t, schedule.Config{Workers: workers})
		r.spreading(func(s *schedule.Setup, _ ecs.Writer[position]) func(ecs.Batch, *ecs.Commands) {
			sender := ecs.SenderOf[health](s)
			return func(ecs.Batch, *ecs.Commands) { sender.Send(health{}) }
		})
		if err := r.s.Run(schedule.PrePhysics); !strings.Contains(fmt.Sprint(err), "QueueSend") {
			t.Fatalf("%d workers: got %v, want the way out", workers, err)
		}
	}
}

func TestSerialSystemSpreadsShortBatchesOverFewBuffersInRowOrder(t *testing.T) {
	r := newRig(t, schedule.Config{Workers: 4})
	var applied []ecs.Entity
	var buffers [1001]*ecs.Commands
	r.spreading(func(s *schedule.Setup, _ ecs.Writer[position]) func(ecs.Batch, *ecs.Commands) {
		s.World()
		return func(b ecs.Batch, commands *ecs.Commands) {
			e := b.Entities()[0]
			buffers[e.Serial()] = commands
			commands.Do(func(*ecs.World) { applied = append(applied, e) })
		}
	})
	for e := range ecs.NewQuery(r.w).Entities() {
		r.w.SetActive(e, e.Serial()%2 == 0)
	}
	r.run()
	if len(applied) != 500 || !slices.IsSortedFunc(applied, ecs.Entity.Compare) {
		t.Errorf("commands were applied as %v", applied)
	}
	distinct := map[*ecs.Commands]bool{}
	for _, buffer := range buffers {
		distinct[buffer] = true
	}
	if len(distinct) > 100 {
		t.Errorf("500 batches took %d buffers", len(distinct))
	}
}

func TestProcessorSkipsWhatItsOwnCallbacksTookAway(t *testing.T) {
	r := newRig(t, schedule.Config{})
	first, destroyed, dozing := r.w.Spawn(health{1}), r.w.Spawn(health{2}), r.w.Spawn(health{3})
	r.add(schedule.System{Name: "processor", Setup: func(s *schedule.Setup) schedule.Run {
		w, q := s.World(), ecs.NewQuery(s)
		healths := ecs.Read[health](q)
		schedule.NewProcessor(s, q, schedule.Tracking[int]{
			Generate: func(e ecs.Entity) int { return healths.MustGet(e).Points },
			Started: func(e ecs.Entity, points *int) {
				if r.note(*points); e == first {
					w.Destroy(destroyed)
					w.SetActive(dozing, false)
				}
			},
		})
		return nil
	}})
	r.run()
	r.w.SetActive(dozing, true)
	r.note("then")
	r.run()
	r.wantLog("1 then 3")
}

func TestPanickingRemovalHookDoesNotSkipTheOthers(t *testing.T) {
	r := newRig(t, schedule.Config{})
	r.add(schedule.System{Name: "audio", Setup: func(s *schedule.Setup) schedule.Run {
		s.OnRemoved(func() { r.note("closed") })
		s.OnRemoved(func() { panic("oops") })
		return nil
	}})
	r.s.Remove("audio")
	r.w.Deliver()
	r.wantLog("closed")
	if err := errors.Join(r.reported...); !strings.Contains(fmt.Sprint(err), `"audio"`) {
		t.Errorf("reported %v, want the system's name", err)
	}
}

func TestChangingTheScheduleFromAParallelSystemIsAnError(t *testing.T) {
	for _, change := range []func(*rig){
		func(r *rig) { _ = r.s.Add(r.logging("other")) },
		func(r *rig) { r.s.Remove("parallel") },
	} {
		r := newRig(t, schedule.Config{Workers: 1})
		r.add(schedule.System{Name: "parallel", Setup: func(*schedule.Setup) schedule.Run {
			return func(*schedule.Context) { change(r) }
		}})
		if err := r.s.Run(schedule.PrePhysics); !strings.Contains(fmt.Sprint(err), "Commands.Do") || r.s.Has("other") || !r.s.Has("parallel") {
			t.Errorf("got %v, want the way out and no change", err)
		}
	}
}

func TestConstraintKeepsApartSystemsThatDoNotConflict(t *testing.T) {
	r := newRig(t, schedule.Config{Workers: 2})
	parallel := func(name string, after []string, use func(*schedule.Setup)) schedule.System {
		return schedule.System{Name: name, After: after, Setup: func(s *schedule.Setup) schedule.Run {
			use(s)
			return func(*schedule.Context) { r.note(name) }
		}}
	}
	write := func(s *schedule.Setup) { ecs.Write[health](s) }
	r.add(parallel("a", nil, write), parallel("b", nil, write), parallel("c", []string{"b"}, func(*schedule.Setup) {}))
	r.run()
	r.wantLog("a b c")
}
