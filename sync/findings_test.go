package sync_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

type stunned struct{}

// crowd returns a game with n sprites, beside enough others that most of the world is at rest.
func crowd(t *testing.T, n int) (*game, []ecs.Entity) {
	t.Helper()
	g := newGame(t, sync.Config{Workers: 2})
	all := make([]ecs.Entity, n)
	for i := range all {
		all[i] = g.w.Spawn(transform.At(float64(i), 0), render.Fill(geom.Box(1, 1), render.Hex(0x808080)))
		g.w.Spawn(ecs.Name("bystander"))
	}
	return g, all
}

// runTimeless runs a subtest in which the clock moves only for a sleep. So a finding that
// rests on counts is never too cheap to show, and a busy machine causes no hitch.
func runTimeless(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// wantFindings checks the report and the live view, each finding given as "kind system component".
func (g *game) wantFindings(wanted ...string) {
	g.t.Helper()
	for view, findings := range map[string][]profile.Finding{"report": g.recorder.Report().Findings, "recent": g.recorder.Recent().Findings} {
		var got []string
		for _, f := range findings {
			got = append(got, strings.Join(strings.Fields(fmt.Sprint(f.Kind, " ", f.System, " ", f.Component)), " "))
			if f.Advice == "" || !strings.Contains(f.Problem, f.System) || !strings.Contains(f.Problem, f.Component) {
				g.t.Errorf("%+v does not say who is at fault and what to do", f)
			}
		}
		want(g.t, "the findings of the "+view, strings.Join(got, "; "), strings.Join(wanted, "; "))
	}
}

// eachRow returns a system that asks for every T, spread over the workers.
func eachRow[T any](name string, change func(*T)) schedule.System {
	return schedule.System{Name: name, Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		column := ecs.Write[T](q)
		body := func(batch ecs.Batch, _ *ecs.Commands) {
			for i, rows := 0, column.Of(batch); i < len(rows); i++ {
				change(&rows[i])
			}
		}
		return func(c *schedule.Context) { c.Spread(q, body) }
	}}
}

func TestIdleWritesAreLaidAtTheRightDoor(t *testing.T) {
	move := eachRow("move", func(p *transform.Transform) { p.Position.Y++ })
	for name, c := range map[string]struct {
		add  func(*game, []ecs.Entity)
		want []string
	}{
		"a system that changes what it marks": {func(*game, []ecs.Entity) {}, nil},
		"one beside it": {func(g *game, _ []ecs.Entity) {
			g.must(g.Systems().Add(eachRow("paint", func(s *render.Sprite) { s.Color = render.Hex(0x808080) })))
		}, []string{"idle-writes paint Sprite"}},
		"one after it, on the same rows": {func(g *game, _ []ecs.Entity) {
			g.must(g.Systems().Add(eachRow("clamp", func(p *transform.Transform) { p.Position.Y = max(p.Position.Y, 0) })))
		}, []string{"idle-writes clamp Transform"}},
		"a command": {func(g *game, all []ecs.Entity) {
			g.on(schedule.Fixed, func(c *schedule.Context) {
				for _, e := range all {
					ecs.QueueSet(c.Commands, e, ecs.Read[render.Sprite](g.w).MustGet(e))
				}
			})
		}, []string{"idle-writes test Fixed Sprite"}},
		"a script class": {func(g *game, all []ecs.Entity) {
			idler := g.cast("Idler", actor{update: func(a *actor) { a.Transform().Rotation = 0 }})
			spinner := g.cast("Spinner", actor{update: func(a *actor) { a.Transform().Rotation++ }})
			for range all {
				g.w.Spawn(transform.At(0, 0), idler)
				g.w.Spawn(transform.At(0, 0), spinner)
			}
		}, []string{"idle-writes script.Idler Transform"}},
		"a single burst": {func(g *game, all []ecs.Entity) {
			g.on(schedule.Fixed, func(c *schedule.Context) {
				for i := 0; c.Time.Frames == 1 && i < len(all); i++ {
					ecs.Write[render.Sprite](g.w).Edit(all[i])
				}
			})
		}, nil},
	} {
		runTimeless(t, name, func(t *testing.T) {
			g, all := crowd(t, 300)
			g.must(g.Systems().Add(move))
			c.add(g, all)
			g.run(6)
			g.wantFindings(c.want...)
		})
	}
}

func TestChurnIsFoundButNotTogglingOrSpawning(t *testing.T) {
	for name, c := range map[string]struct {
		act  func(s ecs.Store[stunned], w *ecs.World, e ecs.Entity, even bool)
		want []string
	}{
		"within a frame": {func(s ecs.Store[stunned], _ *ecs.World, e ecs.Entity, _ bool) {
			s.Add(e, stunned{})
			s.Remove(e)
		}, []string{"churn stunned"}},
		"in alternate frames": {func(s ecs.Store[stunned], _ *ecs.World, e ecs.Entity, even bool) {
			if s.Remove(e); even {
				s.Add(e, stunned{})
			}
		}, []string{"churn stunned"}},
		"toggled": {func(s ecs.Store[stunned], _ *ecs.World, e ecs.Entity, even bool) {
			s.Add(e, stunned{})
			s.SetEnabled(e, even)
		}, nil},
		"spawned and destroyed": {func(s ecs.Store[stunned], w *ecs.World, _ ecs.Entity, _ bool) {
			e := w.Spawn(ecs.Name("spark"))
			s.Add(e, stunned{})
			w.Destroy(e)
		}, nil},
	} {
		runTimeless(t, name, func(t *testing.T) {
			g, all := crowd(t, 100)
			store := ecs.Component[stunned](g.w)
			g.on(schedule.PrePhysics, func(context *schedule.Context) {
				for _, e := range all {
					c.act(store, g.w, e, context.Time.Frames%2 == 0)
				}
			})
			g.run(125) // the live view has only the sparse samples by now
			g.wantFindings(c.want...)
		})
	}
}

func TestDroppedStepsAreFoundButNotCatchingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, sync.Config{MaxSteps: 4})
		g.tick(4 * step)
		g.wantFindings()
		g.tick(10 * step)
		g.wantFindings("dropped-steps")
		if problem := g.recorder.Report().Findings[0].Problem; !strings.Contains(problem, "6 of the 14") {
			t.Error(problem)
		}
		g.run(120)
		want(t, "live findings two seconds later", len(g.recorder.Recent().Findings), 0)
	})
}

func TestFullIsSuggestedOnlyWhenNearlyAllChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		play := func(moving int, full bool) *game {
			g := newGame(t, sync.Config{Full: full}).build(scenes.Field(), 600, moving)
			g.run(5)
			return g
		}
		play(600, false).wantFindings("full-as-fast")
		play(200, false).wantFindings()
		play(600, true).wantFindings()
	})
}
