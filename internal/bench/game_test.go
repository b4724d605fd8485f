// Package bench holds the benchmarks of whole frames behind docs/performance.md.
// Each runs its subject and its baseline by turns, and reports their ratio.
package bench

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
	"github.com/tandem2d/tandem/sync/profile"
)

// setup is a demo scene as `sandbox profile` runs it, on the null renderer.
type setup struct {
	scene      scenes.Scene
	n, moving  int
	physics    driver.Backend // Box2D if nil
	workers    int
	history    int
	full       bool
	neverSleep bool
}

type game struct {
	b        *testing.B
	frame    *sync.Frame
	recorder *profile.Recorder
}

func must(b *testing.B, err error) {
	if err != nil {
		b.Helper()
		b.Fatal(err)
	}
}

// load builds the scene, and runs no frame.
func (s setup) load(b *testing.B, recorder *profile.Recorder) *game {
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { b.Error(err) })
	if s.physics == nil {
		s.physics = box2d.New()
	}
	frame, err := sync.New(w, sync.Config{Physics: s.physics, Full: s.full, Workers: s.workers, History: s.history, Profile: recorder})
	must(b, err)
	b.Cleanup(func() {
		must(b, frame.Close())
		frame = nil // b keeps this function, and the next run of -count would weigh its world too
	})
	must(b, s.scene.Build(frame, scenes.Params{N: s.n, Moving: s.moving, Seed: 1}))
	physics.SettingsOf(w).NeverSleep = s.neverSleep
	return &game{b, frame, recorder}
}

const warmUp = 60

// start returns a profiled game that has warmed up.
func (s setup) start(b *testing.B) *game {
	g := s.load(b, profile.NewRecorder())
	for range warmUp {
		g.tick()
	}
	return g
}

func (g *game) tick() {
	g.frame.SingleStep()
	must(g.b, g.frame.Tick(0, nil, image.Pt(1280, 720)))
}

// measure reports on some frames. A few uncounted ones first refill the caches
// that the other side of a comparison has emptied.
func (g *game) measure(frames int) profile.Report {
	for range uncounted(frames) {
		g.tick()
	}
	g.recorder.Reset()
	for range frames {
		g.tick()
	}
	return g.recorder.Report()
}

func uncounted(frames int) int { return frames/4 + 1 }

func (g *game) bridgeTime(frames int) func() time.Duration {
	return func() time.Duration { return g.measure(frames).Total(profile.Bridge) }
}

// meanOf returns a function that times some calls of run.
func meanOf(calls int, run func()) func() time.Duration {
	return func() time.Duration {
		start := time.Now()
		for range calls {
			run()
		}
		return time.Since(start) / time.Duration(calls)
	}
}

// compare takes turns between two measurements, and reports the median of each and of their ratio.
func compare(b *testing.B, subject, baseline func() time.Duration) (baselineNanos float64) {
	var subjects, baselines, ratios []float64
	for b.Loop() {
		s, base := float64(subject()), float64(baseline())
		subjects, baselines, ratios = append(subjects, s), append(baselines, base), append(ratios, s/base)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(subjects), "subject-ns")
	b.ReportMetric(median(baselines), "baseline-ns")
	b.ReportMetric(median(ratios), "x-baseline")
	return median(baselines)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
