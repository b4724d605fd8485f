package main

import (
	"bytes"
	"image"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testFrame(t *testing.T, config sync.Config) *sync.Frame {
	t.Helper()
	frame, err := newFrame(config)
	must(t, err)
	frame.World().SetErrorHandler(func(err error) { t.Error(err) })
	t.Cleanup(func() { must(t, frame.Close()) })
	return frame
}

func tick(t *testing.T, frame *sync.Frame) {
	t.Helper()
	must(t, frame.Tick(time.Second/30, nil, image.Pt(320, 180)))
}

func picture(t *testing.T, frame *sync.Frame) *image.RGBA {
	t.Helper()
	tick(t, frame)
	drawn, err := frame.Render().Picture()
	must(t, err)
	return drawn
}

func TestTheFireBurnsAndStopsWithTheClock(t *testing.T) {
	frame := testFrame(t, sync.Config{Render: soft.New()})
	must(t, pitchCamp(frame))
	first, second := picture(t, frame), picture(t, frame)
	if flame := first.RGBAAt(160, 135); flame.R < 240 || flame.B > flame.G {
		t.Errorf("the flame is %v, want it bright and warm", flame)
	}
	if bytes.Equal(first.Pix, second.Pix) {
		t.Error("nothing moved")
	}
	frame.SetPaused(true)
	if !bytes.Equal(picture(t, frame).Pix, second.Pix) {
		t.Error("something moved while paused")
	}
}

func TestOnlySeenEmittersAreDrawnAndOnceForAllCameras(t *testing.T) {
	recorder := profile.NewRecorder()
	frame := testFrame(t, sync.Config{Render: soft.New(), Profile: recorder})
	w, jet := frame.World(), Emitter{Count: 50, Life: 1, Speed: 8, Radius: 0.1}
	w.Spawn(render.Camera{})
	w.Spawn(render.Camera{Viewport: render.Viewport{Width: 0.5, Height: 0.5}})
	w.Spawn(transform.At(0, -15), jet) // sprays into view
	w.Spawn(transform.At(0, 15), jet)  // sprays away
	tick(t, frame)
	if records, listed := recorder.Last("render.submit").Sent, recorder.Last("render.draw").Sent; records != 50 || listed != 100 {
		t.Errorf("%d records were sent and %d listed, want 50 and 100", records, listed)
	}
}

func TestBoundsHoldEveryParticle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(300) {
		e := Emitter{
			Count: 100, Life: 0.1 + 3*random.Float64(), Speed: 10 * random.Float64(), Spread: 4 * random.Float64(), Width: random.Float64(),
			Pull: geom.V(random.NormFloat64(), random.NormFloat64()).Mul(5), Radius: random.Float64(), EndRadius: random.Float64(),
		}
		for i := range e.Count {
			if p := e.particle(seed, i, 100*random.Float64()); !e.bounds().Grow(-p.radius).Contains(p.position) {
				t.Fatalf("%+v strays from the bounds %v of %+v", p, e.bounds(), e)
			}
		}
	}
}

func TestABadEmitterIsReportedOnceAndJoinsWhenCorrected(t *testing.T) {
	frame := testFrame(t, sync.Config{})
	w := frame.World()
	var reported []error
	w.SetErrorHandler(func(err error) { reported = append(reported, err) })
	e := w.Spawn(Emitter{Count: 5, Radius: 1})
	tick(t, frame)
	tick(t, frame)
	if len(reported) != 1 || !strings.Contains(reported[0].Error(), "Emitter.Life is 0") || render.SightOf(w).OnScreen(e) {
		t.Errorf("reported %v, want the life, and the emitter left out", reported)
	}
	ecs.Write[Emitter](w).Edit(e).Life = 1
	if tick(t, frame); !render.SightOf(w).OnScreen(e) {
		t.Error("the corrected emitter is not shown")
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	frame := testFrame(t, sync.Config{})
	must(t, pitchCamp(frame))
	for range 5 {
		tick(t, frame)
	}
	if allocations := testing.AllocsPerRun(20, func() { tick(t, frame) }); allocations != 0 {
		t.Errorf("%v allocations a frame", allocations)
	}
}
