package schedule_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// meeting lets two goroutines through only if they are there at the same time.
type meeting chan struct{}

func (m meeting) attend() {
	select {
	case m <- struct{}{}:
	case <-m:
	case <-time.After(time.Minute):
		panic("nobody else came")
	}
}

func TestSystemsThatDoNotConflictRunSideBySide(t *testing.T) {
	r, met := newRig(t, schedule.Config{Workers: 2}), make(meeting)
	r.add(schedule.System{Name: "a", Setup: func(s *schedule.Setup) schedule.Run {
		ecs.Write[position](s)
		ecs.ReadResource[health](s)
		return func(*schedule.Context) { met.attend() }
	}}, schedule.System{Name: "b", Setup: func(s *schedule.Setup) schedule.Run {
		ecs.Write[health](s)
		ecs.ReadResource[health](s)
		return func(*schedule.Context) { met.attend() }
	}})
	r.run()
}

func TestOneSystemsBatchesRunSideBySide(t *testing.T) {
	r, met := newRig(t, schedule.Config{Workers: 2}), make(meeting)
	ecs.NewSpawner(r.w, position{}).SpawnMany(2, nil)
	r.add(schedule.System{Name: "a", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		return func(c *schedule.Context) { c.Spread(q, func(ecs.Batch, *ecs.Commands) { met.attend() }) }
	}})
	r.run()
}

func TestConflictingSystemsNeverOverlap(t *testing.T) {
	for name, claim := range map[string]func(*schedule.Setup){
		"component": func(s *schedule.Setup) { ecs.Write[position](ecs.NewQuery(s).Optional()) },
		"resource":  func(s *schedule.Setup) { ecs.WriteResource[health](s) },
		"world":     func(s *schedule.Setup) { s.World() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, schedule.Config{Workers: 4})
				var finished atomic.Bool
				r.add(schedule.System{Name: "writer", Setup: func(s *schedule.Setup) schedule.Run {
					claim(s)
					return func(*schedule.Context) {
						time.Sleep(time.Second) // ends only once every other goroutine has done all that it can
						finished.Store(true)
					}
				}}, schedule.System{Name: "reader", Setup: func(s *schedule.Setup) schedule.Run {
					ecs.Read[position](s)
					ecs.ReadResource[health](s)
					return func(*schedule.Context) { r.note(finished.Load()) }
				}})
				r.wantRun("true")
			})
		})
	}
}

type hit struct{ Damage int }

// churn runs systems that write, spawn, destroy and send from workers, and returns all that resulted.
func churn(t *testing.T, workers int) []string {
	t.Helper()
	r := newRig(t, schedule.Config{Workers: workers})
	for i := range 3000 {
		r.w.Spawn(position{float64(i)}, health{i % 7})
	}
	watcher := ecs.NewQuery(r.w)
	positions, healths := ecs.Read[position](watcher), ecs.Read[health](watcher)
	changes := watcher.Changes()
	ecs.Subscribe(r.w, func(to ecs.Entity, h hit) { r.note(to, h) })
	r.add(schedule.System{Name: "move", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		positions := ecs.Write[position](q)
		body := func(batch ecs.Batch, commands *ecs.Commands) {
			for i, e := range batch.Entities() {
				if e.Serial()%3 == 0 {
					continue
				}
				p := positions.At(batch, i)
				for range 20 {
					p.X += math.Sin(p.X + 1)
				}
				if int(p.X)%11 == 0 {
					commands.Destroy(e)
					commands.Spawn(position{p.X + 7}, health{3})
					ecs.QueueSend(commands, e, hit{int(p.X)})
				}
			}
		}
		return func(c *schedule.Context) { c.Spread(q, body) }
	}}, schedule.System{Name: "heal", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		healths, hits := ecs.Write[health](q), ecs.SenderOf[hit](s)
		return func(*schedule.Context) {
			for e := range q.Entities() {
				if e.Serial()%5 == 0 {
					healths.Edit(e).Points++
					hits.SendTo(e, hit{-1})
				}
			}
		}
	}})
	for range 10 {
		r.run()
		for change, batch := range changes.Drain() {
			r.note(change, batch.Entities(), positions.Of(batch), healths.Of(batch))
		}
	}
	return r.log
}

func TestResultsDoNotDependOnTheWorkerCount(t *testing.T) {
	want := churn(t, 1)
	for _, workers := range []int{2, 8} {
		if got := churn(t, workers); !slices.Equal(got, want) {
			t.Errorf("%d workers give other results than one", workers)
		}
	}
}

func spinning(name string, rounds int) schedule.System {
	return schedule.System{Name: name, Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		positions := ecs.Write[position](q)
		body := func(batch ecs.Batch, _ *ecs.Commands) {
			column := positions.Of(batch)
			for i := range column {
				for range rounds {
					column[i].X = math.Sin(column[i].X + 1)
				}
			}
		}
		return func(c *schedule.Context) { c.Spread(q, body) }
	}}
}

func TestSteadyPhaseAllocatesNothing(t *testing.T) {
	r := newRig(t, schedule.Config{Workers: 2})
	ecs.NewSpawner(r.w, position{}).SpawnMany(5000, nil)
	r.add(spinning("spin", 10), schedule.Serial("idle", schedule.PrePhysics, func(*ecs.World, *schedule.Context) {}))
	r.run()
	if allocations := testing.AllocsPerRun(50, r.run); allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}

// BenchmarkSpread alternates two workers with one, and reports how much faster they are.
func BenchmarkSpread(b *testing.B) {
	for _, rows := range []int{50, 20_000} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			var schedules [2]*schedule.Schedule
			var took [2]time.Duration
			for i := range schedules {
				w := ecs.NewWorld()
				ecs.NewSpawner(w, position{}).SpawnMany(rows, nil)
				schedules[i] = schedule.New(w, schedule.Config{Workers: i + 1})
				defer schedules[i].Close()
				if err := schedules[i].Add(spinning("spin", 20)); err != nil {
					b.Fatal(err)
				}
			}
			for b.Loop() {
				for i, s := range schedules {
					start := time.Now()
					if err := s.Run(schedule.PrePhysics); err != nil {
						b.Fatal(err)
					}
					took[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(took[0])/float64(took[1]), "x-faster")
		})
	}
}

func TestSpreadRangeQueuesInTheOrderOfTheIndices(t *testing.T) {
	for _, workers := range []int{1, 3} {
		r := newRig(t, schedule.Config{Workers: workers})
		r.add(schedule.Serial("list", schedule.PrePhysics, func(_ *ecs.World, c *schedule.Context) {
			c.SpreadRange(5, func(lo, hi int, commands *ecs.Commands) {
				for i := lo; i < hi; i++ {
					commands.Do(func(*ecs.World) { r.note(i) })
				}
			})
			c.Commands.Do(func(*ecs.World) { r.note("after") })
		}))
		r.wantRun("0 1 2 3 4 after")
	}
}

func TestReportsKeepOneOrderAtAnyWorkerCount(t *testing.T) {
	reporting := func(text string, serial bool) schedule.System {
		return schedule.System{Name: text, Setup: func(s *schedule.Setup) schedule.Run {
			view := ecs.ViewOf(s)
			if serial {
				s.World()
			}
			return func(*schedule.Context) { view.Report(errors.New(text)) }
		}}
	}
	for _, workers := range []int{1, 4} {
		r := newRig(t, schedule.Config{Workers: workers})
		r.add(reporting("e", false), reporting("d", false), reporting("z", true), reporting("c", true), reporting("b", false), reporting("a", false))
		r.run()
		if got, want := fmt.Sprint(r.reported), "[d e z c a b]"; got != want {
			t.Errorf("%d workers report %s, want %s", workers, got, want)
		}
	}
}
