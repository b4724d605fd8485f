package bench

import (
	"testing"
	"time"

	"github.com/tandem2d/tandem/internal/scenes"
)

// simulation returns a function that times frames of the horde without drawing, and with no profiler.
func simulation(b *testing.B, n, workers int) func() time.Duration {
	g := setup{scene: scenes.Horde(), n: n, workers: workers}.load(b, nil)
	frames := meanOf(warmUp, func() {
		g.frame.SingleStep()
		must(b, g.frame.Simulate(0, nil))
	})
	frames()
	return frames
}

func BenchmarkHordeOnTwoWorkersAgainstOne(b *testing.B) {
	n := scenes.Horde().Defaults.N
	compare(b, simulation(b, n, 2), simulation(b, n, 1))
}

// BenchmarkHordeAgainstAQuarter has four times the enemies look twice as far. A ratio of 4 means that distance is free.
func BenchmarkHordeAgainstAQuarter(b *testing.B) {
	n := scenes.Horde().Defaults.N
	compare(b, simulation(b, n, 1), simulation(b, n/4, 1))
}
