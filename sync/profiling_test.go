package sync_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"io"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// onBothWorkers returns a system of two pieces that call inside once both have begun.
func onBothWorkers(name string, inside func()) schedule.System {
	return schedule.Serial(name, schedule.PrePhysics, func(_ *ecs.World, c *schedule.Context) {
		meet := make(chan struct{})
		rendezvous := func() {
			select {
			case meet <- struct{}{}:
			case <-meet:
			}
		}
		c.SpreadRange(2, func(int, int, *ecs.Commands) {
			rendezvous()
			inside()
			rendezvous()
		})
	})
}

func TestTraceHasATrackForEachWorker(t *testing.T) {
	const name = "a \"quoted\"\\\n name ✓"
	g := newGame(t, sync.Config{Workers: 2})
	g.must(g.Systems().Add(onBothWorkers(name, func() {})))
	var file bytes.Buffer
	stop := g.recorder.Trace(&file)
	g.run(1)
	g.must(stop())

	type event struct {
		Ph, Name, Cat string
		Tid           int
		Ts, Dur       float64
		Args          struct{ Name string }
	}
	var decoded struct{ TraceEvents []event }
	g.must(json.Unmarshal(file.Bytes(), &decoded))
	tracks, pieces, frame := map[int]string{}, []string{}, event{}
	for _, e := range decoded.TraceEvents {
		switch {
		case e.Ph == "M":
			tracks[e.Tid] = e.Args.Name
		case e.Name == "frame":
			frame = e
		case e.Ts < frame.Ts || e.Ts+e.Dur > frame.Ts+frame.Dur+0.001:
			t.Errorf("%+v lies outside %+v", e, frame)
		case e.Cat == "piece" && e.Name == name:
			pieces = append(pieces, tracks[e.Tid])
		}
	}
	slices.Sort(pieces)
	want(t, "the tracks of the pieces", strings.Join(pieces, ", "), "worker 0, worker 1")
	want(t, "the passes traced", strings.Count(file.String(), `"name":"render.push","cat":"bridge"`), 1)
}

// goroutinesLabelled counts those that are running under the label of a pass.
func goroutinesLabelled(pass string) int {
	var dump strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&dump, 1)
	return strings.Count(dump.String(), `"pass":"`+pass+`"`)
}

type watchedRenderer struct {
	driver.Null
	onSubmit func()
}

func (r watchedRenderer) Submit(frame *driver.Frame) (driver.Stats, error) {
	r.onSubmit()
	return r.Null.Submit(frame)
}

func TestPassesSystemsAndPiecesRunUnderLabelsAndRegions(t *testing.T) {
	var inSubmit int
	var inPieces atomic.Int64
	g := newGame(t, sync.Config{Workers: 2, Render: watchedRenderer{onSubmit: func() { inSubmit = goroutinesLabelled("render.submit") }}})
	g.must(g.Systems().Add(onBothWorkers("herding", func() { inPieces.Store(int64(goroutinesLabelled("herding"))) })))
	var regions bytes.Buffer
	g.must(trace.Start(&regions))
	g.run(1)
	trace.Stop()

	want(t, "goroutines labelled as render.submit", inSubmit, 1)
	want(t, "goroutines labelled as the system", inPieces.Load(), 2)
	want(t, "goroutines labelled after the frame", goroutinesLabelled("render.submit"), 0)
	for _, name := range []string{"herding", "physics.writeback"} {
		want(t, "a region named "+name, bytes.Contains(regions.Bytes(), []byte(name)), true)
	}
}

func TestASystemVisitsWhatItsQueriesYieldUnlessItCounts(t *testing.T) {
	g, _ := crowd(t, 70)
	g.must(g.Systems().Add(eachRow("move", func(p *transform.Transform) { p.Position.Y++ })))
	g.must(g.Systems().Add(schedule.System{Name: "counted", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		return func(c *schedule.Context) {
			for range q.Batches() {
				c.Count(1, 0, 0)
			}
		}
	}}))
	g.run(2)
	want(t, "rows visited by a Spread", g.recorder.Last("move").Visited, 70)
	want(t, "rows counted by hand, one for each table", g.recorder.Last("counted").Visited, 2)
}

func TestSamplingAndTracingAllocateNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, sync.Config{Workers: 1})
		for range 200 {
			g.w.Spawn(transform.At(0, 0))
		}
		g.must(g.Systems().Add(eachRow("idle", func(*transform.Transform) {})))
		stop := g.recorder.Trace(io.Discard)
		want(t, "allocations in 130 frames", alloctest.Count(func() { g.run(130) }), 0)
		g.must(stop())
		g.wantFindings("idle-writes idle Transform")
	})
}

// BenchmarkProfilingOverhead runs the same game with and without a recorder, frame
// by frame in turn. It reports the ratio of their times, which should be under 1.05.
func BenchmarkProfilingOverhead(b *testing.B) {
	field := func(frame *sync.Frame) error {
		return scenes.Field().Build(frame, scenes.Params{N: 100_000, Moving: 1000, Seed: 1})
	}
	b.Run("field", func(b *testing.B) { compareProfiled(b, field) })
	b.Run("rays", func(b *testing.B) { compareProfiled(b, shortRays(false)) })
	b.Run("shared rays", func(b *testing.B) { compareProfiled(b, shortRays(true)) })
}

// shortRays builds a game of nothing but the cheapest queries, on which timing them weighs most.
func shortRays(shared bool) func(*sync.Frame) error {
	return func(frame *sync.Frame) error {
		const rays = 2000
		w := frame.World()
		w.Spawn(transform.At(0, -1), physics.Solid(geom.Box(10, 1)))
		q := physics.QueriesOf(w)
		piece := func(lo, hi int, _ *ecs.Commands) { castDown(q, hi-lo) }
		return errors.Join(frame.SetPhysics(box2d.New()),
			frame.Systems().Add(schedule.Serial("look", schedule.Fixed, func(_ *ecs.World, c *schedule.Context) {
				if shared {
					c.SpreadRange(rays, piece)
				} else {
					castDown(q, rays)
				}
			})))
	}
}

func compareProfiled(b *testing.B, build func(*sync.Frame) error) {
	b.Helper()
	var frames [2]*sync.Frame
	for i, recorder := range [...]*profile.Recorder{nil, profile.NewRecorder()} {
		frame, err := sync.New(ecs.NewWorld(), sync.Config{Profile: recorder})
		if err == nil {
			err = build(frame)
		}
		if err != nil {
			b.Fatal(err)
		}
		defer frame.Close() //nolint:errcheck // these backends cannot fail
		frames[i] = frame
	}
	// A round is long enough to hold its share of sampled and counted frames, and of the live view's updates.
	round := func() (took [2]time.Duration) {
		for n := range 2 * 260 {
			i, start := n%2, time.Now()
			if err := frames[i].Tick(step, nil, image.Pt(1280, 720)); err != nil {
				b.Fatal(err)
			}
			took[i] += time.Since(start)
		}
		return took
	}
	round()
	var ratios []float64
	for b.Loop() {
		took := round()
		ratios = append(ratios, float64(took[1])/float64(took[0]))
	}
	slices.Sort(ratios)
	b.ReportMetric(ratios[len(ratios)/2], "profiled/plain")
	b.ReportMetric(0, "ns/op")
}
