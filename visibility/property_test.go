package visibility

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/ecs/geom"
)

// TestMain fixes the property tests' seed; -rapid.seed=0 draws a fresh one.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// scatter makes objects and viewers about one place.
type scatter struct {
	random       *rand.Rand
	center       geom.Vec2
	spread, size float64
	onGrid       bool // so that edges touch exactly
	extremes     bool
}

func drawScatter(t *rapid.T) scatter {
	far := rapid.SampledFrom([]float64{0, 0, 0, 50, -1e6, 1e9, 1e30})
	return scatter{
		random:   rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)),
		center:   geom.V(far.Draw(t, "x"), far.Draw(t, "y")),
		spread:   rapid.SampledFrom([]float64{100, 100, 5, 0, 1e-3, 1e7}).Draw(t, "spread"),
		size:     rapid.SampledFrom([]float64{1, 1, 0, 1e-6, 30, 1e6}).Draw(t, "size"),
		onGrid:   rapid.Bool().Draw(t, "onGrid"),
		extremes: rapid.Bool().Draw(t, "extremes"),
	}
}

func (s scatter) number(x float64) float64 {
	if s.extremes && s.random.IntN(20) == 0 {
		extremes := [...]float64{
			math.NaN(), math.Inf(1), math.MaxFloat64, 1e300, math.MaxFloat32, 1e-42, math.SmallestNonzeroFloat64, 0, x,
		}
		return math.Copysign(extremes[s.random.IntN(len(extremes))], s.random.NormFloat64())
	}
	if s.onGrid {
		return math.Round(x)
	}
	return x
}

func (s scatter) vec(about geom.Vec2, within float64) geom.Vec2 {
	return geom.V(s.number(about.X+within*s.random.Float64()), s.number(about.Y+within*s.random.Float64()))
}

func (s scatter) point() geom.Vec2 {
	return s.vec(s.center.Sub(geom.V(s.spread, s.spread)), 2*s.spread)
}

func (s scatter) rect(size float64) geom.Rect {
	corner := s.point()
	return geom.Rect{Min: corner, Max: s.vec(corner, size)}
}

func (s scatter) layers() Layers { return Layers(s.random.IntN(8)) << (29 * s.random.IntN(2)) }

func (s scatter) object(id uint32) Object { return Object{id, s.layers(), s.rect(s.size)} }

func (s scatter) viewer(id ViewerID) Viewer {
	v := Viewer{ID: id, Layers: s.layers(), Order: s.random.IntN(3), Track: s.random.IntN(4) == 0}
	switch size := s.spread + s.size; s.random.IntN(3) {
	case 0:
		v.Volume = Region(s.rect(size))
	case 1:
		v.Volume = Box(s.point(), s.vec(geom.Vec2{}, 2*size), s.number(s.random.NormFloat64()*3))
	default:
		v.Volume = Circle(s.point(), s.number(s.random.Float64()*size))
	}
	return v
}

const idLimit = 1500

func drawIDs(t *rapid.T, random *rand.Rand) []uint32 {
	ids := make([]uint32, rapid.SampledFrom([]int{1, 20, 60, 300, idLimit}).Draw(t, "count"))
	consecutive, first := rapid.Bool().Draw(t, "consecutive"), random.IntN(idLimit)
	for i := range ids {
		if ids[i] = random.Uint32N(idLimit); consecutive {
			ids[i] = uint32(first+i) % idLimit
		}
	}
	return ids
}

func TestAnySequenceOfCallsMatchesAllPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := new(model)
		scatters := rapid.SliceOfN(rapid.Custom(drawScatter), 1, 3).Draw(t, "scatters")
		pick := func(t *rapid.T) scatter { return scatters[rapid.IntRange(0, len(scatters)-1).Draw(t, "scatter")] }
		t.Repeat(map[string]func(*rapid.T){
			"set": func(t *rapid.T) {
				s := pick(t)
				var objects []Object
				for _, id := range drawIDs(t, s.random) {
					objects = append(objects, s.object(id))
				}
				m.set(objects...)
			},
			"nudge": func(t *rapid.T) {
				s := pick(t)
				for _, id := range drawIDs(t, s.random) {
					if int(id) < len(m.objects) && m.objects[id] != nil {
						by, old := s.vec(geom.V(-1, -1), 2), m.objects[id].Bounds
						m.set(Object{id, s.layers(), geom.Rect{Min: old.Min.Add(by), Max: old.Max.Add(by)}})
					}
				}
			},
			"remove": func(t *rapid.T) { m.remove(drawIDs(t, pick(t).random)...) },
			"query": func(t *rapid.T) {
				s := pick(t)
				for range rapid.IntRange(1, 12).Draw(t, "queries") {
					m.checkQuery(t, s.viewer(0))
				}
			},
			"cull": func(t *rapid.T) {
				s := pick(t)
				viewers := make([]Viewer, rapid.SampledFrom([]int{4, 4, 4, 2, 2, 1, 1, 0, 64, 65, 130}).Draw(t, "viewers"))
				for i, id := range s.random.Perm(len(viewers)) {
					viewers[i] = s.viewer(ViewerID(id))
				}
				m.checkCull(t, viewers...)
			},
			"": func(t *rapid.T) { checkTree(t, &m.Index) },
		})
	})
}

// Wherever the build has vector kernels, they must agree with the portable ones.
func TestKernelsMatchThePortableLoops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScatter(t)
		var objects []Object
		for _, id := range drawIDs(t, s.random) {
			objects = append(objects, s.object(id))
		}
		blocks := rapid.IntRange(idLimit/blockLen-4, idLimit/blockLen+1).Draw(t, "blocks")
		got, want := &table{}, &table{}
		for id := range uint32(blocks * blockLen) {
			got.admit(id)
			want.admit(id)
		}
		var gotIDs, wantIDs idSet
		gotIDs.reserve(got.size())
		wantIDs.reserve(want.size())
		if a, b := store(got, &gotIDs, objects), storePortable(want, &wantIDs, objects); a != b {
			t.Fatalf("stored %d objects, want %d", a, b)
		}
		for id := range uint32(got.size()) {
			if *got.at(id) != *want.at(id) || gotIDs.has(id) != wantIDs.has(id) {
				t.Fatalf("object %d is stored as %+v, want %+v", id, got.at(id), want.at(id))
			}
		}

		viewers := []Viewer{s.viewer(0), s.viewer(1), s.viewer(2)}
		var p, portable pass
		p.begin(viewers)
		portable.begin(viewers)
		stored := blocksOf(want.entries.Pages[0][:])
		for i := range stored {
			a, b := firstHit(stored[i:], p.probes), firstHitPortable(stored[i:], portable.probes)
			for j := range p.probes {
				if p.probes[j] != portable.probes[j] {
					t.Fatalf("from block %d, probe %+v should be %+v", i, p.probes[j], portable.probes[j])
				}
			}
			if a != b {
				t.Fatalf("from block %d the first hit is at +%d, want +%d", i, a, b)
			}
		}
	})
}
