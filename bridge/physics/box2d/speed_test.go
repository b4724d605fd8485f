package box2d_test

import (
	"image"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

// demo is a scene as the sandbox runs it.
type demo struct {
	name       string
	scene      scenes.Scene
	n, moving  int
	neverSleep bool
}

var (
	pyramid820  = demo{name: "pyramid", scene: scenes.Pyramid(), n: 820, neverSleep: true}
	pyramid5050 = demo{name: "pyramid5050", scene: scenes.Pyramid(), n: 5050, neverSleep: true}
	tumbler800  = demo{name: "tumbler", scene: scenes.Tumbler(), n: 800}
	showcase    = demo{name: "showcase", scene: scenes.Showcase(), n: scenes.Showcase().Defaults.N}
	joints      = demo{name: "joints", scene: scenes.Joints(), n: 10, neverSleep: true}
	churn800    = demo{name: "churn", scene: scenes.Churn(), n: 800}
	sleepers    = demo{name: "sleepers", scene: scenes.Sleepers(), n: 10_000, moving: 10}
)

// start returns a function that runs so many frames of one step each.
func (d demo) start(tb testing.TB, backend driver.Backend, workers int) func(frames int) {
	tb.Helper()
	must := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	w := ecs.NewWorld()
	w.SetErrorHandler(must)
	frame, err := sync.New(w, sync.Config{Physics: backend, Workers: workers})
	must(err)
	tb.Cleanup(func() { must(frame.Close()) })
	must(d.scene.Build(frame, scenes.Params{N: d.n, Moving: d.moving, Seed: 1}))
	physics.SettingsOf(w).NeverSleep = d.neverSleep
	return func(frames int) {
		for range frames {
			frame.SingleStep()
			must(frame.Tick(0, nil, image.Pt(1280, 720)))
		}
	}
}

// timed is a backend that times its steps, and keeps its calls for the reference to repeat.
type timed struct {
	*box2d.Backend
	spent time.Duration
	calls []*driver.Batch // nil for a step
}

func (t *timed) Apply(b *driver.Batch, out *driver.Results) error {
	t.calls = append(t.calls, &driver.Batch{
		SetWorld: b.SetWorld, World: b.World,
		DestroyJoints: slices.Clone(b.DestroyJoints), DestroyShapes: slices.Clone(b.DestroyShapes), DestroyBodies: slices.Clone(b.DestroyBodies),
		CreateBodies: slices.Clone(b.CreateBodies), EditBodies: slices.Clone(b.EditBodies), CreateShapes: slices.Clone(b.CreateShapes),
		CreateJoints: slices.Clone(b.CreateJoints), EditJoints: slices.Clone(b.EditJoints),
		Targets: slices.Clone(b.Targets), Impulses: slices.Clone(b.Impulses), Forces: slices.Clone(b.Forces),
	})
	return t.Backend.Apply(b, out)
}

func (t *timed) Step(dt float64, out *driver.Results) error {
	t.calls = append(t.calls, nil)
	start := time.Now()
	err := t.Backend.Step(dt, out)
	t.spent += time.Since(start)
	return err
}

// repeatOn returns the time of the reference's steps.
func (t *timed) repeatOn(r *reference) (spent time.Duration) {
	for _, batch := range t.calls {
		if batch != nil {
			r.apply(batch)
			continue
		}
		start := time.Now()
		r.step(1)
		spent += time.Since(start)
	}
	t.calls = nil
	return spent
}

const (
	warmUp    = 120
	turnSteps = 30
)

// byTurns reports the medians of two times for turnSteps steps, and of how much faster the first is.
func byTurns(b *testing.B, subject, baseline func() time.Duration) {
	var subjects, baselines, ratios []float64
	for b.Loop() {
		s, base := subject().Seconds()*1e6/turnSteps, baseline().Seconds()*1e6/turnSteps
		subjects, baselines, ratios = append(subjects, s), append(baselines, base), append(ratios, base/s)
	}
	reportMedians(b, map[string][]float64{"subject-µs": subjects, "baseline-µs": baselines, "x-faster": ratios})
}

func reportMedians(b *testing.B, byUnit map[string][]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, values := range byUnit {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}

// turns warms a scene up, and returns a function that takes its next turn.
func (d demo) turns(b *testing.B, backend *timed, workers int) func() time.Duration {
	run := d.start(b, backend, workers)
	run(warmUp)
	return func() time.Duration {
		backend.spent = 0
		run(turnSteps)
		return backend.spent
	}
}

func BenchmarkStepAgainstThePort(b *testing.B) {
	for _, d := range []demo{pyramid820, pyramid5050, tumbler800, churn800, showcase, joints, sleepers} {
		b.Run(d.name, func(b *testing.B) {
			ours, port := &timed{Backend: box2d.New()}, newReference()
			turn := d.turns(b, ours, 1)
			ours.repeatOn(port)
			byTurns(b, turn, func() time.Duration { return ours.repeatOn(port) })
		})
	}
}

func BenchmarkStepOnTwoWorkersAgainstOne(b *testing.B) {
	for _, d := range []demo{pyramid820, pyramid5050, {name: "tumbler4000", scene: scenes.Tumbler(), n: 4000}} {
		b.Run(d.name, func(b *testing.B) {
			byTurns(b, d.turns(b, &timed{Backend: box2d.New()}, 2), d.turns(b, &timed{Backend: box2d.New()}, 1))
		})
	}
}
