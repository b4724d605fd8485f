package outline

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

type longOutline struct {
	name  string
	trace func(count int) []geom.Vec2
}

func longOutlines() []longOutline {
	return []longOutline{{"disc", disc}, {"terrain", terrain}, {"river", river}, {"coast", coast}}
}

func disc(count int) (ring []geom.Vec2) {
	for i := range count {
		ring = append(ring, geom.V(float64(count)/10, 0).Rotate(2*math.Pi*float64(i)/float64(count)))
	}
	return ring
}

func terrain(count int) []geom.Vec2 {
	ring, random := points(float64(count-3), -30, 0, -30), rand.New(rand.NewPCG(1, 2))
	for x := range count - 2 {
		ring = append(ring, geom.V(float64(x), 20*math.Sin(float64(x)/50)+random.Float64()))
	}
	return ring
}

// river is a thin winding strip, which soon has ears only at its two ends.
func river(count int) []geom.Vec2 {
	ring := make([]geom.Vec2, count)
	for i := range count / 2 {
		ring[i] = geom.V(float64(i), 10*math.Sin(float64(i)/7))
		ring[count-1-i] = ring[i].Add(geom.V(0, 0.1))
	}
	return ring
}

// coast has bays and capes of every size.
func coast(count int) []geom.Vec2 {
	ring := disc(count)
	for i := range ring {
		for waves := 3.0; waves < float64(count)/4; waves *= 2 {
			ring[i] = ring[i].Mul(1 + 0.6*math.Sin(waves*(1+2*math.Pi*float64(i)/float64(count)))/waves)
		}
	}
	return ring
}

func TestLongOutlinesAreCutInNearlyLinearWork(t *testing.T) {
	for _, outline := range longOutlines() {
		work := func(count int) int {
			var cutter Cutter
			ring := outline.trace(count)
			pieces, err := cutter.Cut(geom.Polygon(ring...), geom.Identity())
			if err != nil {
				t.Fatalf("a %s of %d points must %v", outline.name, count, err)
			}
			var covered float64
			for i := range pieces {
				covered += area(pieces[i].Points[:pieces[i].Count])
			}
			if whole := math.Abs(area(ring)); math.Abs(covered/whole-1) > 1e-6 {
				t.Errorf("the pieces of a %s of %d points cover %v of %v", outline.name, count, covered, whole)
			}
			return cutter.runs.visited
		}
		if small, large := work(2000), work(20_000); large > 20*small {
			t.Errorf("a %s of ten times the points took %d visits for %d", outline.name, large, small)
		}
	}
}

func TestPiecesOfLongOutlinesTileThem(t *testing.T) {
	for _, outline := range longOutlines() {
		for _, count := range []int{leafRun, leafRun + 2, 4 * leafRun, 600} {
			ring := outline.trace(count)
			pieces, _ := cutArea(t, geom.Polygon(ring...), geom.Identity())
			wantTiling(t, ring, pieces, 1e-8*perimeter(ring)+float64(count)*minArea)
		}
	}
}

func TestOneCrossingIsFoundAnywhereInALongOutline(t *testing.T) {
	var cutter Cutter
	ring := disc(10*leafRun + 1)
	for i := range ring {
		spiked := slices.Clone(ring)
		spiked[i] = ring[i].Mul(-1.1)
		if _, err := cutter.Cut(geom.Polygon(spiked...), geom.Identity()); !errors.Is(err, ErrCrossing) {
			t.Errorf("with point %d pulled through the far side: got %v, want %v", i, err, ErrCrossing)
		}
	}
}

func BenchmarkCutLongOutline(b *testing.B) {
	star := longOutline{"star", func(count int) []geom.Vec2 {
		ring := disc(count)
		for i := 0; i < count; i += 2 {
			ring[i] = ring[i].Mul(0.1)
		}
		return ring
	}}
	for _, outline := range append(longOutlines(), star) {
		for _, count := range []int{24, 2000, 20_000} {
			b.Run(fmt.Sprintf("%s/%d", outline.name, count), func(b *testing.B) {
				var cutter Cutter
				shape := geom.Polygon(outline.trace(count)...)
				for b.Loop() {
					if _, err := cutter.Cut(shape, geom.Identity()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
