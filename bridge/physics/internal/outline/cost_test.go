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
	return []longOutline{
		{"disc", disc}, {"terrain", terrain}, {"river", river}, {"coast", coast},
		{"star", star}, {"burr", burr}, {"comb", comb}, {"spiral", spiral},
	}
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

// star and the three after it have long edges that crowd together.
func star(count int) []geom.Vec2 {
	ring := disc(count)
	for i := 0; i < count; i += 2 {
		ring[i] = ring[i].Mul(0.1)
	}
	return ring
}

func burr(count int) []geom.Vec2 {
	ring, random := disc(count), rand.New(rand.NewPCG(1, 2))
	for i := range ring {
		ring[i] = ring[i].Mul(0.1 + random.Float64())
	}
	return ring
}

func comb(count int) []geom.Vec2 {
	ring := points(float64(count), -1, -1, -1)
	for i := range count - 2 {
		ring = append(ring, geom.V(float64(i+i%2*count), float64(i%2*count)))
	}
	return ring
}

func spiral(count int) []geom.Vec2 {
	ring := make([]geom.Vec2, count)
	for i := range count / 2 {
		ring[i] = geom.V(float64(i+4), 0).Rotate(float64(i) * math.Pi / 2)
		ring[count-1-i] = ring[i].Add(ring[i].Unit())
	}
	return ring
}

func (c *Cutter) work() int { return c.corners.visited + c.sweep.visited }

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
			return cutter.work()
		}
		most := 20
		if outline.name == "burr" { // its long ears cross a cloud of corners, at a cost of the root of their number
			most = 32
		}
		if small, large := work(2000), work(20_000); large > most*small {
			t.Errorf("a %s of ten times the points took %d visits for %d", outline.name, large, small)
		}
	}
}

func TestPiecesOfLongOutlinesTileThem(t *testing.T) {
	for _, outline := range longOutlines() {
		for _, count := range []int{16, 18, 64, 600} {
			ring := outline.trace(count)
			pieces, _ := cutArea(t, geom.Polygon(ring...), geom.Identity())
			wantTiling(t, ring, pieces, 1e-8*perimeter(ring)+float64(count)*minArea)
		}
	}
}

func TestOneCrossingIsFoundAnywhereInALongOutline(t *testing.T) {
	var cutter Cutter
	ring := disc(161)
	for i := range ring {
		spiked := slices.Clone(ring)
		spiked[i] = ring[i].Mul(-1.1)
		if _, err := cutter.Cut(geom.Polygon(spiked...), geom.Identity()); !errors.Is(err, ErrCrossing) {
			t.Errorf("with point %d pulled through the far side: got %v, want %v", i, err, ErrCrossing)
		}
	}
}

func TestARescaleDoesNotCutAgain(t *testing.T) {
	var cutter Cutter
	var memos [2]Memo
	rings := [...][]geom.Vec2{star(200), comb(200)}
	for round, at := range []geom.Affine{scale(1, 1), scale(2, 2), scale(-3, 0.5), scale(1, 1)} {
		for i, ring := range rings {
			before := cutter.work()
			pieces, err := cutter.Recut(&memos[i], geom.Polygon(ring...), at)
			if cut := cutter.work() > before; err != nil || cut != (round == 0) {
				t.Fatalf("in round %d it was cut: %t (%v)", round, cut, err)
			}
			if fresh, total := cutArea(t, geom.Polygon(ring...), at); !slices.Equal(pieces, fresh) || math.Abs(total/math.Abs(area(ring)*at.Det())-1) > 1e-9 {
				t.Errorf("in round %d the pieces cover %v, or differ from fresh ones", round, total)
			}
		}
	}
}

func TestPointsAreWeldedByTheirDistanceOnceScaled(t *testing.T) {
	ring := disc(100)
	knotted := slices.Insert(slices.Clone(ring), 1, ring[0].Add(geom.V(2e-4, 2e-4)), ring[0].Add(geom.V(2e-4, 0)), ring[0].Add(geom.V(-2e-4, 3e-4)))
	cutArea(t, geom.Polygon(knotted...), geom.Identity())
	if _, err := new(Cutter).Cut(geom.Polygon(knotted...), scale(100, 100)); !errors.Is(err, ErrCrossing) {
		t.Errorf("a knot of 2 cm gave %v", err)
	}
	for i := range ring {
		ring[i] = ring[i].Mul(1e-5)
	}
	if _, total := cutArea(t, geom.Polygon(ring...), scale(1e5, 1e5)); math.Abs(total-area(disc(100))) > 1e-6 {
		t.Errorf("a tiny disc that is scaled up covers %v", total)
	}
}

func TestAStretchLosesNoPartThatWasConvexToWithinRounding(t *testing.T) {
	var ring []geom.Vec2
	for i := range 20 { // stairs, whose inner corners are in line but for rounding
		ring = append(ring, geom.V(float64(i), float64(i)), geom.V(float64(i+1), float64(i)))
		ring[2*i].Y += 1e-10 * float64(i%3)
	}
	ring = append(ring, geom.V(20, 20), geom.V(0, 20))
	at := scale(30, 0.1).Mul(geom.Pose{Rotation: math.Pi / 4}.Affine())
	if _, total := cutArea(t, geom.Polygon(ring...), at); math.Abs(total-area(ring)*at.Det()) > 1e-4 {
		t.Errorf("the pieces cover %v of %v", total, area(ring)*at.Det())
	}
}

func TestTheSweepFindsWhatComparingAllEdgesFinds(t *testing.T) {
	var s sweep
	random, simple := rand.New(rand.NewPCG(5, 6)), 0
	for round := range 5000 {
		data := make([]byte, 8+2*random.IntN(20))
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		ring := tidy(gridPolygon(data, uint8(63>>(round%4)), round%5 != 0), 0.5)
		if len(ring) < 3 {
			continue
		}
		if isSimple(ring) {
			simple++
		}
		if s.crosses(ring) == isSimple(ring) {
			t.Fatalf("%v is simple: %t", ring, isSimple(ring))
		}
	}
	if simple < 1000 || simple > 4000 {
		t.Errorf("%d of the polygons are simple", simple)
	}
}

func BenchmarkCutLongOutline(b *testing.B) {
	for _, outline := range longOutlines() {
		for _, count := range []int{24, 2000, 20_000} {
			b.Run(fmt.Sprintf("%s/%d", outline.name, count), func(b *testing.B) {
				var cutter Cutter
				shape := geom.Polygon(outline.trace(count)...)
				for b.Loop() {
					cutter.last = Memo{}
					if _, err := cutter.Cut(shape, geom.Identity()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
