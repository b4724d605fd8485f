package sync_test

import (
	"bytes"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func TestSimulateAndDrawMakeWhatTickDoes(t *testing.T) {
	play := func(frame func(g *game)) (string, []byte) {
		g := newGame(t, sync.Config{Physics: box2d.New(), Render: soft.New()})
		g.size = image.Pt(64, 36)
		g.w.Spawn(render.Camera{Height: 10})
		g.w.Spawn(transform.At(0, -3), physics.Solid(geom.Box(20, 1)))
		crate(g.w, 0, 0)
		crate(g.w, 0.6, 2)
		for range 20 {
			frame(g)
		}
		return fmt.Sprint(g.state(), g.time()), g.picture()
	}
	const elapsed = 2 * step / 3
	state, picture := play(func(g *game) {
		for range 3 {
			g.tick(elapsed)
		}
	})
	gotState, gotPicture := play(func(g *game) {
		for range 3 {
			g.must(g.Simulate(elapsed, nil))
		}
		g.must(g.Draw(g.size))
	})
	want(t, "the state and the clock", gotState, state)
	want(t, "the same picture", bytes.Equal(gotPicture, picture), true)
}

func TestEachHalfLeavesTheOthersPassesAlone(t *testing.T) {
	g := newGame(t, sync.Config{Physics: box2d.New(), Render: soft.New()})
	g.w.Spawn(render.Camera{})
	box, systemRuns := crate(g.w, 0, 0), 0
	g.on(schedule.Mirror, func(*schedule.Context) { systemRuns++ })
	for range 5 {
		g.must(g.Simulate(step, nil))
	}
	for _, pass := range g.recorder.Report().Passes {
		if strings.HasPrefix(pass.Name, "render.") || pass.Name == "visibility.cull" {
			want(t, "the work of "+pass.Name, pass.Visited+pass.Sent, 0)
		}
	}
	ecs.Write[transform.Transform](g.w).Edit(box).Position = geom.V(2, 0)
	g.must(g.Draw(g.size))
	want(t, "sprites sent for five steps", g.recorder.Last("render.push").Sent, 1)
	want(t, "where an edit between the halves is drawn", transform.DrawnOf(g.w).Affine(box).Origin, geom.V(2, 0))
	want(t, "runs of a system, steps and frames", [3]uint64{uint64(systemRuns), g.time().Steps, g.time().Frames}, [3]uint64{5, 5, 5})
}

func TestAPictureHasWhatPensDrewInTheLatestSimulate(t *testing.T) {
	play := func(calls func(g *game)) []byte {
		g := newGame(t, sync.Config{Render: soft.New()})
		g.size = image.Pt(64, 36)
		g.w.Spawn(render.Camera{Height: 10})
		pen := render.WorldPen(g.w)
		g.on(schedule.PostPhysics, func(c *schedule.Context) {
			at := geom.V(2*float64(c.Time.Frames), 0)
			pen.Line(at, at.Add(geom.V(0, 3)), render.Ink{Color: render.Hex(0xffffff), Width: 1})
		})
		g.Render().BeforeGraph(func([]render.View) { // twice over, it would show brighter
			pen.Circle(geom.V(-3, 0), 2, render.Ink{Color: render.Hex(0xffffff).WithAlpha(60)})
		})
		calls(g)
		return g.picture()
	}
	wanted := play(func(g *game) { g.run(3) })
	want(t, "the pens' frames differ", bytes.Equal(play(func(g *game) { g.run(2) }), wanted), false)
	for draws := 1; draws <= 3; draws++ {
		got := play(func(g *game) {
			for range 3 {
				g.must(g.Simulate(step, nil))
			}
			for range draws {
				g.must(g.Draw(g.size))
			}
		})
		want(t, fmt.Sprint("the same picture after draw ", draws), bytes.Equal(got, wanted), true)
	}
}

func TestAPenCallBetweenDrawsAddsToWhatSimulateDrew(t *testing.T) {
	g := newGame(t, sync.Config{Render: soft.New()})
	pen := render.ScreenPen(g.w)
	dot := func(x float64) {
		pen.Rect(geom.Rect{Min: geom.V(x, 0), Max: geom.V(x+1, 1)}, render.Ink{Color: render.Hex(0x400000), Blend: render.BlendAdd})
	}
	timesDrawn := func() [2]byte {
		g.must(g.Draw(image.Pt(2, 1)))
		pixels := g.picture()
		return [2]byte{pixels[0] / 0x40, pixels[4] / 0x40}
	}
	g.w.Spawn(render.Camera{Background: render.Hex(0)})
	g.on(schedule.PostPhysics, func(*schedule.Context) { dot(0) })
	for range 2 {
		g.must(g.Simulate(step, nil))
		for range 3 {
			dot(1)
			want(t, "the system's dot and the main loop's", timesDrawn(), [2]byte{1, 1})
		}
		want(t, "the dots with no further call", timesDrawn(), [2]byte{1, 0})
	}
}

func TestAHandlerThatAnswersEveryEventDoesNotHangAStep(t *testing.T) {
	type ping struct{}
	g, pings := newGame(t, sync.Config{}), 0
	ecs.Subscribe(g.w, func(ecs.Entity, ping) {
		pings++
		ecs.SenderOf[ping](g.w).Send(ping{})
	})
	ecs.SenderOf[ping](g.w).Send(ping{})
	g.run(1)
	want(t, "the deliveries: 16 after the step, one for each phase and one at the end", pings, 21)
}
