package sync_test

import (
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// overGround returns a game of two workers and one collider, whose physics has its price.
func overGround(t *testing.T) *game {
	t.Helper()
	g := newGame(t, sync.Config{Physics: pricedPhysics{box2d.New(), time.Sleep}, Workers: 2})
	g.w.Spawn(transform.At(0, -1), physics.Solid(geom.Box(10, 1)))
	g.run(1)
	return g
}

func castDown(q physics.Queries, rays int) {
	for range rays {
		if _, hit, err := q.Ray(geom.V(0, 5), geom.V(0, -5), physics.Filter{}); !hit {
			panic(err)
		}
	}
}

type guard struct {
	script.Parallel
	queries physics.Queries
	rays    int
}

func (g *guard) Update(float64) { castDown(g.queries, g.rays) }

func rowOf(report profile.Report, name string) profile.PassReport {
	return report.Passes[slices.IndexFunc(report.Passes, func(p profile.PassReport) bool { return p.Name == name })]
}

func parallel(name string, setup func(*schedule.Setup) schedule.Run) schedule.System {
	return schedule.System{Name: name, Setup: setup}
}

func TestQueriesLeaveTheRowOfWhoeverAsks(t *testing.T) {
	const rays, ms = 400, time.Millisecond // which take 2 ms on one worker
	asking := func(name string, rays int, scope ecs.Scope) schedule.System {
		return parallel(name, func(s *schedule.Setup) schedule.Run {
			q := physics.QueriesOf(s)
			if scope != nil {
				q = physics.QueriesOf(scope)
			}
			return func(*schedule.Context) { castDown(q, rays) }
		})
	}
	for name, c := range map[string]struct {
		add          func(*game, physics.Queries)
		asker        string
		own, queries time.Duration
	}{
		"a serial system": {func(g *game, q physics.Queries) {
			g.on(schedule.Fixed, func(*schedule.Context) { castDown(q, rays); time.Sleep(ms) })
		}, "test Fixed", ms, 2 * ms},
		"a batch": {func(g *game, q physics.Queries) {
			batch := slices.Repeat([]physics.Ray{{From: geom.V(0, 5), To: geom.V(0, -5)}}, rays)
			g.on(schedule.Fixed, func(*schedule.Context) { _, _ = q.Rays(nil, batch) })
		}, "test Fixed", 0, 2 * ms},
		"the pieces of a Spread": {func(g *game, q physics.Queries) {
			g.on(schedule.Fixed, func(c *schedule.Context) {
				c.SpreadRange(2, func(int, int, *ecs.Commands) { castDown(q, rays/2) })
				time.Sleep(ms)
			})
		}, "test Fixed", ms, ms},
		"systems side by side": {func(g *game, _ physics.Queries) {
			g.must(g.Systems().Add(asking("few", rays/4, nil)))
			g.must(g.Systems().Add(asking("many", 3*rays/4, nil)))
		}, "many", 0, 3 * ms / 2},
		"systems side by side with the world's handle": {func(g *game, _ physics.Queries) {
			g.must(g.Systems().Add(asking("few", rays/4, g.w)))
			g.must(g.Systems().Add(asking("many", 3*rays/4, g.w)))
		}, "many", 0, 3 * ms / 2},
		"a script": {func(g *game, q physics.Queries) {
			g.w.Spawn(g.cast("Guard", actor{update: func(*actor) { castDown(q, rays) }}))
		}, "script.Guard", 0, 2 * ms},
		"parallel scripts": {func(g *game, q physics.Queries) {
			g.must(script.Register(g.w, script.NewClass("Guard", func() *guard { return &guard{queries: q, rays: rays / 2} })))
			g.w.Spawn(script.Use("Guard"))
			g.w.Spawn(script.Use("Guard"))
		}, "script.Guard", 0, ms},
		"a handler": {func(g *game, q physics.Queries) {
			ecs.Subscribe(g.w, func(ecs.Entity, stunned) { castDown(q, rays); time.Sleep(ms) })
			g.on(schedule.Fixed, func(*schedule.Context) { ecs.SenderOf[stunned](g.w).Send(stunned{}) })
		}, profile.Other, ms, 2 * ms},
	} {
		runTimeless(t, name, func(t *testing.T) {
			g := overGround(t)
			c.add(g, physics.QueriesOf(g.w))
			g.run(1)
			g.recorder.Reset()
			castDown(physics.QueriesOf(g.w), 7) // between frames, and so in none
			g.run(6)

			report := g.recorder.Report()
			asker, queries := rowOf(report, c.asker), rowOf(report, "physics.query")
			want(t, "the counts", g.recorder.Last("physics.query"), profile.Counts{Visited: rays, Sent: rays})
			want(t, "the mean queries", queries.Sent, rays)
			want(t, "their time", queries.Mean, report.Total(profile.Bridge)-rowOf(report, profile.Other).Mean)
			want(t, "the asker's time", asker.Mean.Round(time.Microsecond), c.own)
			all := report.Total(profile.Bridge) + report.Total(profile.Backend) + report.Total(profile.User)
			want(t, "the sum of the rows less the frame", (all - report.Frame.Mean).Round(time.Microsecond), 0)
			var last profile.Moment // which is no sample, and so runs no system apart
			for _, m := range g.recorder.History() {
				last = m
				want(t, "the sum of a frame's kinds", m.Bridge+m.Backend+m.User+m.Other, m.Duration)
			}
			want(t, "their time in a frame", last.Bridge.Round(time.Microsecond), c.queries)
			at := slices.IndexFunc(report.Findings, func(f profile.Finding) bool { return f.Kind == profile.QueryBound })
			if at < 0 || !strings.Contains(report.Findings[at].Problem, strings.Replace(c.asker, profile.Other, "handlers", 1)) {
				t.Errorf("no finding names who asked: %+v", report.Findings)
			}
		})
	}
}

func TestQueriesOfAGamesOwnScheduleCountForTheSystemThatRunsIt(t *testing.T) {
	runTimeless(t, "side by side and spread", func(t *testing.T) {
		g := overGround(t)
		own := schedule.New(g.w, schedule.Config{Workers: 4})
		defer own.Close()
		for _, name := range []string{"left", "right"} {
			g.must(own.Add(schedule.System{Name: name, Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
				q := physics.QueriesOf(s)
				return func(c *schedule.Context) {
					c.SpreadRange(2, func(int, int, *ecs.Commands) { castDown(q, 100) })
				}
			}}))
		}
		g.on(schedule.Fixed, func(*schedule.Context) { g.must(own.Run(schedule.Fixed)) })
		g.recorder.Reset()
		g.run(3)
		want(t, "queries", rowOf(g.recorder.Report(), "test Fixed").Queries, 400)
	})
}

func TestAMoveIsOneQueryAndMeasuringAllocatesNothing(t *testing.T) {
	g := newGame(t, sync.Config{Physics: box2d.New()})
	g.w.Spawn(transform.At(0, -1), physics.Solid(geom.Box(10, 1)))
	q, walker := physics.QueriesOf(g.w), physics.Mover{Shape: geom.Box(1, 1)}
	g.on(schedule.Fixed, func(c *schedule.Context) {
		castDown(q, 100)
		_, _ = q.Move(&walker, ecs.Entity{}, geom.V(0, 0), c.Time.Delta)
	})
	want(t, "allocations in 70 frames", alloctest.Count(func() { g.run(70) }), 0)
	want(t, "queries", g.recorder.Last("physics.query").Sent, 101)
	want(t, "whether the mover's candidates count", g.recorder.Last("physics.query").Visited > 100, true)
}

func TestAllocationsGoToTheSystemThatMakesThemEvenBesideOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const objects = 20_000
		g, kept := overGround(t), make([]*[64]byte, objects)
		busy := func(name string, allocate bool) {
			g.must(g.Systems().Add(parallel(name, func(*schedule.Setup) schedule.Run {
				return func(*schedule.Context) {
					time.Sleep(time.Millisecond)
					for i := 0; allocate && i < objects; i++ {
						kept[i] = new([64]byte)
					}
					time.Sleep(time.Millisecond)
				}
			})))
		}
		busy("before", false)
		busy("litter", true)
		busy("after", false)
		for range 4 { // the first frames are all counted, so each system gets its turns alone
			g.run(4)
			g.recorder.Reset()
		}
		g.run(30)

		report := g.recorder.Report()
		for _, row := range report.Passes {
			wanted := 0.0
			if row.Name == "litter" {
				wanted = objects
			}
			if off := row.Allocs - wanted; max(off, -off) > objects/10 || row.AllocBytes < 0.9*64*wanted {
				t.Errorf("%s has %v allocations of %v bytes, want about %v", row.Name, row.Allocs, row.AllocBytes, wanted)
			}
		}
	})
}

func TestAFewAllocationsAreCountedExactly(t *testing.T) {
	// The runtime allocates too, when it starts a collection or a thread.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	synctest.Test(t, func(t *testing.T) {
		g, kept := overGround(t), make([]*[32]byte, 5)
		allocate := func(objects int) {
			for i := range objects {
				kept[i] = new([32]byte)
			}
		}
		g.on(schedule.PrePhysics, func(*schedule.Context) {})
		g.on(schedule.Fixed, func(c *schedule.Context) {
			allocate(5)
			c.Section("second half")
			allocate(2)
			ecs.SenderOf[stunned](g.w).Send(stunned{})
		})
		ecs.Subscribe(g.w, func(ecs.Entity, stunned) { allocate(3) })
		g.run(20)
		g.recorder.Reset()
		g.run(2600)
		for _, row := range g.recorder.Report().Passes {
			// Rounding leaves out what the runtime's own goroutines allocate now and then.
			want(t, "allocations of "+row.Name, math.Round(row.Allocs), map[string]float64{"test Fixed": 5, "second half": 2, profile.Other: 3}[row.Name])
		}
	})
}

func TestAHitchSaysWhatWasUnusualInIt(t *testing.T) {
	for name, c := range map[string]struct {
		act    func(*game)
		worst  string
		causes []string
	}{
		"a wave of bodies": {func(g *game) {
			for i := range 5000 {
				g.w.Spawn(transform.At(float64(2*i), 9), physics.Static(), physics.Solid(geom.Box(1, 1)))
			}
		}, "physics.apply", []string{"5,000 bodies created", "5,000 entities spawned", "tables grown", "MB allocated"}},
		"a collection": {func(*game) {
			runtime.GC()
			time.Sleep(9 * time.Millisecond)
		}, "test PrePhysics", []string{"a garbage collection"}},
		"a burst of rays": {func(g *game) { castDown(physics.QueriesOf(g.w), 2000) }, "physics.query", []string{"2,000 queries asked"}},
	} {
		runTimeless(t, name, func(t *testing.T) {
			g := overGround(t)
			g.on(schedule.PrePhysics, func(context *schedule.Context) {
				if time.Sleep(time.Millisecond); context.Time.Frames == 11 {
					c.act(g)
				}
			})
			g.recorder.Reset()
			g.run(20)
			for _, hitches := range [][]profile.Hitch{g.recorder.Report().Hitches, g.recorder.Recent().Hitches} {
				if len(hitches) != 1 || hitches[0].Frame != 10 || hitches[0].Usual != time.Millisecond || hitches[0].Passes[0].Name != c.worst {
					t.Fatalf("hitches = %+v", hitches)
				}
				for _, cause := range c.causes {
					want(t, cause+" among "+strings.Join(hitches[0].Causes, ", "), strings.Contains(strings.Join(hitches[0].Causes, ", "), cause), true)
				}
			}
		})
	}
}

func TestTheLiveHeapIncludesAWorldThatNothingElseHolds(t *testing.T) {
	recorder := profile.NewRecorder()
	func() {
		w := ecs.NewWorld()
		ecs.NewSpawner(w, transform.At(0, 0), render.Fill(geom.Box(1, 1), render.Hex(0x808080))).SpawnMany(20_000, nil)
		frame, err := sync.New(w, sync.Config{Profile: recorder})
		if recorder.Reset(); err != nil || frame.Simulate(step, nil) != nil {
			t.Fatal(err)
		}
	}()
	const world = 20_000 * 100 // bytes, at the least
	held := recorder.Report().HeapBytes
	recorder.Reset()
	if freed := recorder.Report().HeapBytes; held < freed+world {
		t.Errorf("the heap has %d bytes with the world and %d after a Reset", held, freed)
	}
}
