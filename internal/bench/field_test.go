package bench

import (
	"testing"

	"github.com/tandem2d/tandem/internal/scenes"
)

const million = 1_000_000

func field(n, moving int, full bool) setup {
	return setup{scene: scenes.Field(), n: n, moving: moving, full: full}
}

func BenchmarkFieldMillionAgainstTenThousand(b *testing.B) {
	compare(b, field(million, 100, false).start(b).bridgeTime(2000), field(10_000, 100, false).start(b).bridgeTime(2000))
}

func BenchmarkFieldDirtyAgainstFull(b *testing.B) {
	full := compare(b, field(million, 1000, false).start(b).bridgeTime(1000), field(million, 1000, true).start(b).bridgeTime(5))
	b.ReportMetric(full/million, "full-ns/entity")
}

func allMoving(b *testing.B, workers int, full bool) *game {
	s := field(100_000, 100_000, full)
	s.workers = workers
	return s.start(b)
}

// One worker, because only dirty mode can share the render push out.
func BenchmarkFieldAllMovingAgainstFull(b *testing.B) {
	compare(b, allMoving(b, 1, false).bridgeTime(20), allMoving(b, 1, true).bridgeTime(20))
}

func BenchmarkFieldAllMovingTwoWorkersAgainstOne(b *testing.B) {
	compare(b, allMoving(b, 2, false).bridgeTime(20), allMoving(b, 1, false).bridgeTime(20))
}

func BenchmarkFieldFootprint(b *testing.B) {
	g := field(million, 1000, false).start(b)
	for b.Loop() {
		report := g.measure(300)
		b.ReportMetric(float64(report.HeapBytes)/1e6, "heap-MB")
		b.ReportMetric(report.Frame.Allocs, "allocs/frame")
	}
}
