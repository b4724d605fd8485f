//go:build cgo

package soak_test

import (
	"errors"
	"flag"
	"log/slog"
	"os"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/internal/gltest"
)

var (
	frames = flag.Int("frames", 360, "how many frames to play on each physics backend")
	seed   = flag.Uint64("seed", 1, "the seed of the random games")

	explain = flag.Bool("explain", false, "keep each frame as a scene file, to show what differs in a desync")
)

func TestMain(m *testing.M) {
	_ = os.Setenv("LP_NUM_THREADS", "0")           // for so small a picture, Mesa's threads only wait for one another
	slog.SetDefault(slog.New(slog.DiscardHandler)) // where the panics of the error handler go
	if onEbitengine() {
		os.Exit(ebitenMain(m))
	}
	gltest.Main(m)
}

// outcome is what a soak found.
type outcome struct {
	options
	tally   map[string]int
	gauges  []*gauge
	failure error
}

// play runs a soak, on the thread that has the GL context. The last third has no swaps,
// so that what a backend leaks is not freed with it.
func play(o options, frames int) outcome {
	g, gauges := newGame(o), newGauges(o)
	for reading := 1; reading <= readings && g.failure == nil; reading++ {
		if g.swapping { // so that even a short soak has each renderer
			g.must(g.frame.SetRender(g.newRenderer(o.renderers[reading%len(o.renderers)])))
		}
		g.play()
		g.travel(frames*reading/readings-g.frames, g.turn)
		g.check()
		if g.swapping {
			g.comeHome()
			g.swapping = reading < calmFrom
		}
		g.hush()
		g.awaitFiles()
		for _, gauge := range gauges {
			gauge.readings = append(gauge.readings, gauge.read())
		}
	}
	g.close()
	found := outcome{o, g.tally, gauges, g.failure}
	for _, gauge := range gauges {
		if g.failure == nil {
			found.failure = errors.Join(found.failure, gauge.check())
		}
	}
	return found
}

// comeHome returns to the first backends, so that readings can be compared.
func (g *game) comeHome() {
	g.swapping = false
	g.tick(0) // for a swap that a system has asked for
	for g.engine().Rewinder.Info().Name != g.options.engine && g.failure == nil {
		g.setEngine(g.options.engine)
		g.play()
	}
	g.must(g.frame.SetRender(g.newRenderer(g.renderers[0])))
	g.play()
	g.check()
}

func TestSoak(t *testing.T) {
	for _, engine := range engineNames() {
		t.Run(engine, func(t *testing.T) {
			renderers := []string{"opengl", "soft", "null"}
			if engine == "chipmunk" { // so that in the calm the C heap is Chipmunk's alone
				renderers = []string{"soft", "opengl", "null"}
			}
			runSoak(t, options{seed: *seed, engine: engine, renderers: renderers})
		})
	}
}

func TestSoakWithRestores(t *testing.T) {
	for _, engine := range engineNames() {
		t.Run(engine, func(t *testing.T) {
			tally := runSoak(t, options{seed: *seed, engine: engine, renderers: []string{"null", "soft"}, history: historyFrames})
			if tally["frames compared"] == 0 {
				t.Error("no frame was played again and compared")
			}
		})
	}
}

func runSoak(t *testing.T, o options) (tally map[string]int) {
	gltest.Do(t, func() {
		if err := gl.Init(); err != nil {
			t.Fatal(err)
		}
		before := glObjects()
		found := play(o, *frames)
		report(t, found)
		if left := glObjects() - before; left != 0 {
			t.Errorf("%d GL objects outlive the frame", left)
		}
		tally = found.tally
	})
	return tally
}

// report fails the test if the soak has, or has left a renderer out.
func report(t *testing.T, found outcome) {
	t.Helper()
	t.Logf("seed %d, %d frames: %v", *seed, *frames, found.tally)
	for _, gauge := range found.gauges {
		t.Logf("%-10s %v", gauge.name, gauge.readings)
	}
	if found.failure != nil {
		t.Fatal(found.failure)
	}
	for _, name := range found.renderers {
		if found.tally["painted by "+name] == 0 {
			t.Errorf("%s painted no frame", name)
		}
		if (name == "opengl" || name == "ebiten") && found.tally["held against soft"] == 0 {
			t.Errorf("no picture of %s was held against that of soft", name)
		}
	}
}
