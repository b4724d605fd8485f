package bench

import (
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync/profile"
)

func onEachEngine(b *testing.B, run func(b *testing.B, engine func() driver.Backend)) {
	b.Run("box2d", func(b *testing.B) { run(b, func() driver.Backend { return box2d.New() }) })
	if probe := newChipmunk(b); probe != nil {
		must(b, probe.Close())
		b.Run("chipmunk", func(b *testing.B) { run(b, func() driver.Backend { return newChipmunk(b) }) })
	}
}

func meanOfRow(report profile.Report, name string) time.Duration {
	for _, row := range report.Passes {
		if row.Name == name {
			return row.Mean
		}
	}
	return 0
}

// rollBack goes so many frames back and one further on than it was, again and again, and reports on that.
func (g *game) rollBack(frames int) profile.Report {
	const rounds = 8
	clock := ecs.ReadResource[schedule.Time](g.frame.World())
	for round := range rounds + 1 {
		if round == 1 {
			g.recorder.Reset()
		}
		must(g.b, g.frame.Restore(clock.Get().Frames-uint64(frames)))
		for range frames + 1 {
			g.tick()
		}
	}
	return g.recorder.Report()
}

func BenchmarkHistoryOfManySleepersAgainstFew(b *testing.B) {
	onEachEngine(b, func(b *testing.B, engine func() driver.Backend) {
		cost := func(n int) func() time.Duration {
			g := setup{scene: scenes.Sleepers(), n: n, moving: 10, physics: engine(), history: 8}.start(b)
			return func() time.Duration {
				report := g.rollBack(8)
				return meanOfRow(report, "snapshot.save") + 9*meanOfRow(report, "snapshot.restore")
			}
		}
		compare(b, cost(100_000), cost(1000))
	})
}

// The solvers and the bridge copy a record when they first write it, so the whole cost of a
// save is what the frame takes beyond one without a history.
func BenchmarkHistoryOfThePyramidAgainstItsStep(b *testing.B) {
	onEachEngine(b, func(b *testing.B, engine func() driver.Backend) {
		pyramid := func(history int) *game {
			return setup{scene: scenes.Pyramid(), n: 820, physics: engine(), workers: 1, neverSleep: true, history: history}.start(b)
		}
		plain, kept := pyramid(0), pyramid(8)
		ratios := map[string][]float64{}
		for b.Loop() {
			without, with := plain.measure(20), kept.measure(20)
			for name, took := range map[string]time.Duration{
				"x-save-row": meanOfRow(with, "snapshot.save"), "x-save-whole": with.Frame.Mean - without.Frame.Mean,
				"x-restore-1": 2 * meanOfRow(kept.rollBack(1), "snapshot.restore"), "x-restore-8": 9 * meanOfRow(kept.rollBack(8), "snapshot.restore"),
			} {
				ratios[name] = append(ratios[name], float64(took)/float64(meanOfRow(without, "physics.step")))
			}
		}
		b.ReportMetric(0, "ns/op")
		for name, values := range ratios {
			b.ReportMetric(median(values), name)
		}
	})
}
