package sync_test

import (
	"errors"
	"iter"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// closable is a backend that counts its closings.
type closable struct {
	physicsdriver.Null
	closed int
}

func (b *closable) Close() error {
	b.closed++
	return nil
}

func TestCloseFromASystemWaitsForTheFrameToEnd(t *testing.T) {
	backend := &closable{}
	g := newGame(t, sync.Config{Physics: backend})
	g.w.Spawn(transform.At(0, 0), physics.Dynamic())
	g.on(schedule.PrePhysics, func(*schedule.Context) {
		g.must(g.Close())
		want(t, "closings inside the frame", backend.closed, 0)
	})
	g.run(1)
	want(t, "closings after it", backend.closed, 1)
	want(t, "the system is there", g.Systems().Has("test PrePhysics"), false)
}

func TestSetFullFromASystemActsFromTheNextFrame(t *testing.T) {
	g := newGame(t, sync.Config{})
	g.w.Spawn(transform.At(0, 0))
	g.run(1)
	g.on(schedule.PostPhysics, func(*schedule.Context) { g.SetFull(true) })
	g.run(1)
	want(t, "visited in that frame", g.recorder.Last("transform.propagate").Visited, 0)
	g.run(1)
	want(t, "the next is full", g.recorder.Last("transform.propagate").Visited > 0, true)
}

func TestNoStepFollowsASwitchToEditMode(t *testing.T) {
	for phase, steps := range map[schedule.Phase]int{schedule.PrePhysics: 0, schedule.Fixed: 1} {
		g := newGame(t, sync.Config{})
		g.on(phase, func(*schedule.Context) { schedule.SetMode(g.w, schedule.Edit) })
		want(t, "steps after a switch in "+phase.String(), g.tick(3*step), steps)
		want(t, "steps in the profile", g.recorder.Report().Frame.Steps, float64(steps))
	}
}

func TestFrameGoesOnAfterTheErrorHandlerPanics(t *testing.T) {
	g := newGame(t, sync.Config{})
	heard, bad := 0, errors.New("bad data")
	g.w.SetErrorHandler(func(err error) {
		heard++
		panic(err)
	})
	g.w.Report(bad)
	g.w.Report(errors.New("more of it"))
	want(t, "Tick returns the panic", errors.Is(g.Tick(step, nil, g.size), bad), true)
	want(t, "errors heard", heard, 2)
	want(t, "frames run to the end", g.time().Frames, 1)
	want(t, "steps in the next frame", g.tick(step), 1)
}

func TestFixedTimeCarriesOnInAWorldsNextFrame(t *testing.T) {
	g := newGame(t, sync.Config{})
	g.run(1)
	g.must(g.Close())
	var err error
	g.Frame, err = sync.New(g.w, sync.Config{})
	g.must(err)
	var elapsed float64
	g.on(schedule.Fixed, func(c *schedule.Context) { elapsed = c.Time.Elapsed })
	g.run(1)
	want(t, "elapsed before the second step", elapsed, ecs.ReadResource[schedule.Time](g.w).Get().Step)
}

func TestMirrorPhaseSeesWhatPostPhysicsMoved(t *testing.T) {
	g := newGame(t, sync.Config{})
	e := g.w.Spawn(transform.At(0, 0))
	var seen float64
	g.on(schedule.PostPhysics, func(*schedule.Context) { ecs.Write[transform.Transform](g.w).Edit(e).Position.X = 3 })
	g.on(schedule.Mirror, func(*schedule.Context) { seen = ecs.Read[transform.World](g.w).MustGet(e).Origin.X })
	g.run(1)
	want(t, "x in the world", seen, 3)
}

func TestPressDuringAPauseReachesNoStep(t *testing.T) {
	g := newGame(t, sync.Config{})
	keys, presses := ecs.ReadResource[input.State](g.w).Peek(), 0
	g.on(schedule.Fixed, func(*schedule.Context) {
		if keys.Pressed(input.KeySpace) {
			presses++
		}
	})
	g.SetPaused(true)
	g.input.Press(input.KeySpace)
	g.run(1)
	g.SetPaused(false)
	g.run(1)
	want(t, "presses", presses, 0)
}

func TestABodyDestroyedInMidStepPassesItsPoseToNoOther(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		g := newGame(t, sync.Config{Physics: create()})
		doomed := g.w.Spawn(transform.At(0, 0), physics.Dynamic())
		g.w.Spawn(ecs.Name("other"), transform.At(10, 0), physics.Dynamic())
		g.Physics().OnPush(func(iter.Seq[ecs.Entity]) { g.w.Destroy(doomed) })
		g.run(1)
		want(t, "the other's x", g.positionOf("other").X, 10)
	})
}
