package sync_test

import (
	"image"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

const step = time.Second / 60

// game is a profiled frame that fails the test on any error, reported ones too.
type game struct {
	*sync.Frame
	t        testing.TB
	w        *ecs.World
	recorder *profile.Recorder
	input    input.State
	size     image.Point
}

func newGame(tb testing.TB, config sync.Config) *game {
	tb.Helper()
	g := &game{t: tb, w: ecs.NewWorld(), recorder: profile.NewRecorder(), size: image.Pt(320, 180)}
	g.w.SetErrorHandler(func(err error) { tb.Error(err) })
	config.Profile = g.recorder
	var err error
	g.Frame, err = sync.New(g.w, config)
	g.must(err)
	tb.Cleanup(func() { g.must(g.Close()) })
	return g
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) build(scene scenes.Scene, n, moving int) *game {
	g.t.Helper()
	g.must(scene.Build(g.Frame, scenes.Params{N: n, Moving: moving, Seed: 1}))
	return g
}

func (g *game) on(phase schedule.Phase, run func(*schedule.Context)) {
	g.t.Helper()
	g.must(g.Systems().Add(schedule.Serial("test "+phase.String(), phase, func(_ *ecs.World, c *schedule.Context) { run(c) })))
}

func (g *game) time() schedule.Time { return ecs.ReadResource[schedule.Time](g.w).Get() }

// tick runs a frame and returns how many steps it had.
func (g *game) tick(elapsed time.Duration) int {
	before := g.time().Steps
	if err := g.Tick(elapsed, &g.input, g.size); err != nil {
		g.t.Helper()
		g.t.Fatal(err)
	}
	g.input.ClearEvents()
	return int(g.time().Steps - before)
}

func (g *game) run(frames int) {
	for range frames {
		g.tick(step)
	}
}

func want[T comparable](tb testing.TB, what string, got, wanted T) {
	tb.Helper()
	if got != wanted {
		tb.Errorf("%s = %v, want %v", what, got, wanted)
	}
}
