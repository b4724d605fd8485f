package visibility

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/alloctest"
)

const million = 1_000_000

// field is a square of objects at random places, one to the square metre.
type field struct {
	objects []Object
	side    float64
	random  *rand.Rand
}

func newField(n int) *field {
	f := &field{objects: make([]Object, n), side: math.Sqrt(float64(n)), random: rand.New(rand.NewPCG(1, 2))}
	for i := range f.objects {
		center := geom.V(f.random.Float64()-0.5, f.random.Float64()-0.5).Mul(f.side)
		f.objects[i] = Object{ID: uint32(i), Layers: 1, Bounds: geom.RectAround(center, geom.V(0.5, 0.5))}
	}
	return f
}

func (f *field) index() *Index {
	index := new(Index)
	index.Set(f.objects...)
	index.Cull(Viewer{Volume: Circle(geom.Vec2{}, 1)})
	return index
}

// pan places viewers, each on about seen objects, on a ring that turns with frame.
func (f *field) pan(viewers []Viewer, seen float64, frame int) []Viewer {
	side := math.Sqrt(seen) - 0.5
	for i := range viewers {
		angle := 2*math.Pi*float64(i)/float64(len(viewers)) + 3*float64(frame)/f.side
		center := geom.V(f.side/3, 0).Rotate(angle)
		viewers[i] = Viewer{ID: ViewerID(i), Layers: 1, Volume: Box(center, geom.V(side, side), 0)}
	}
	return viewers
}

// step returns o moved by half a metre.
func (f *field) step(o Object) Object {
	by := geom.V(0.5, 0).Rotate(f.random.Float64() * 2 * math.Pi)
	o.Bounds = geom.Rect{Min: o.Bounds.Min.Add(by), Max: o.Bounds.Max.Add(by)}
	return o
}

// stepped returns every object moved, and leaves the field as it is.
func (f *field) stepped() []Object {
	moved := slices.Clone(f.objects)
	for i := range moved {
		moved[i] = f.step(moved[i])
	}
	return moved
}

// moveSome moves len(moved) random objects and lists them in moved.
func (f *field) moveSome(moved []Object) []Object {
	for i := range moved {
		o := &f.objects[f.random.IntN(len(f.objects))]
		*o = f.step(*o)
		moved[i] = *o
	}
	return moved
}

// allPairs is the baseline: the loop one would write for up to 64 upright
// viewers, which fills one word of bits per object and no lists.
func allPairs(bits []uint64, objects []Object, viewers []Viewer) {
	for i := range objects {
		o := &objects[i]
		var word uint64
		for j := range viewers {
			if v := &viewers[j]; v.Layers&o.Layers != 0 && v.Volume.bounds.Overlaps(o.Bounds) {
				word |= 1 << (j % wordBits)
			}
		}
		bits[i] = word
	}
}

// allPairsBranchless is allPairs without the branches that random places defeat.
func allPairsBranchless(bits []uint64, objects []Object, viewers []Viewer) {
	for i := range objects {
		layers, low, high := objects[i].Layers, objects[i].Bounds.Min, objects[i].Bounds.Max
		var word uint64
		for j := range viewers {
			v := &viewers[j].Volume.bounds
			hit := oneIf(viewers[j].Layers&layers != 0) &
				oneIf(v.Min.X <= high.X) & oneIf(low.X <= v.Max.X) & oneIf(v.Min.Y <= high.Y) & oneIf(low.Y <= v.Max.Y)
			word |= uint64(hit) << (j % wordBits)
		}
		bits[i] = word
	}
}

// BenchmarkCull has four moving viewers each see 0.5% of a million objects.
func BenchmarkCull(b *testing.B) {
	const seen = million / 200
	f, viewers := newField(million), make([]Viewer, 4)
	baseline := func(cull func([]uint64, []Object, []Viewer)) func(*testing.B) {
		return func(b *testing.B) {
			bits := make([]uint64, million)
			for frame := 0; b.Loop(); frame++ {
				cull(bits, f.objects, f.pan(viewers, seen, frame))
			}
		}
	}
	b.Run("all-pairs", baseline(allPairs))
	b.Run("all-pairs-branchless", baseline(allPairsBranchless))
	for _, variant := range []struct {
		name   string
		adjust func(*Viewer)
	}{
		{"still", func(*Viewer) {}},
		{"still-turned", func(v *Viewer) { v.Volume = Box(v.Volume.bounds.Center(), v.Volume.bounds.Size(), 0.6) }},
		{"still-tracked", func(v *Viewer) { v.Track = true }},
	} {
		b.Run(variant.name, func(b *testing.B) {
			index := f.index()
			for frame := 0; b.Loop(); frame++ {
				for i := range f.pan(viewers, seen, frame) {
					variant.adjust(&viewers[i])
				}
				index.Cull(viewers...)
			}
			b.ReportMetric(float64(index.result.Stats().Tested), "tested")
			b.ReportMetric(float64(len(index.result.Objects())), "seen")
		})
	}
	b.Run("all-moving", func(b *testing.B) {
		index, poses := f.index(), [][]Object{f.stepped(), f.objects}
		for frame := 0; b.Loop(); frame++ {
			index.Set(poses[frame%2]...)
			index.Cull(f.pan(viewers, seen, frame)...)
		}
	})
}

// BenchmarkMove moves random objects under four viewers that each see 1,000.
// The moves are worked out ahead, so that only the index is timed.
func BenchmarkMove(b *testing.B) {
	for _, c := range []struct{ n, moving int }{
		{10_000, 100}, {million, 0}, {million, 100}, {million, 1000}, {million, 30_000}, {million, 100_000},
	} {
		b.Run(fmt.Sprintf("%d-of-%d", c.moving, c.n), func(b *testing.B) {
			f, viewers := newField(c.n), make([]Viewer, 4)
			index, moves := f.index(), f.moveSome(make([]Object, 3*c.n))
			for frame := 0; b.Loop(); frame++ {
				index.Set(moves[frame*c.moving%len(moves):][:c.moving]...)
				index.Cull(f.pan(viewers, 1000, frame)...)
			}
		})
	}
}

func BenchmarkViewers(b *testing.B) {
	f := newField(million)
	index := f.index()
	for _, n := range []int{1, 16, 64, 256} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			viewers := make([]Viewer, n)
			for frame := 0; b.Loop(); frame++ {
				index.Cull(f.pan(viewers, 1000, frame)...)
			}
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	f := newField(million)
	before := alloctest.LiveHeap()
	var index *Index
	for b.Loop() {
		index = f.index()
	}
	b.ReportMetric((alloctest.LiveHeap()-before)/million, "live-B/object")
	runtime.KeepAlive(index)
	runtime.KeepAlive(f)
}
