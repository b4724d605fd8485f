package visibility

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"unsafe"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/alloctest"
)

// crowd is enough objects for a cull that scans them to stand out.
const crowd = 50_000

func square(x, y, side float64) geom.Rect { return geom.RectAround(geom.V(x, y), geom.V(side, side)) }

func looking(at geom.Rect) Viewer { return Viewer{Volume: Region(at)} }

func TestCullCostDoesNotFollowWorldSize(t *testing.T) {
	for _, n := range []int{10_000, 160_000} {
		f := newField(n)
		result := f.index().Cull(f.pan(make([]Viewer, 4), 400, 0)...)
		if stats, seen := result.Stats(), len(result.Objects()); seen < 1400 || stats.Tested > 3*seen || stats.Nodes > 400 {
			t.Errorf("among %d objects, seeing %d took %+v", n, seen, stats)
		}
	}
}

func TestNoLayoutMakesACullSlow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	within := func(reach float64) float64 { return (2*random.Float64() - 1) * reach }
	near := square(0, 0, 10)
	for _, layout := range []struct {
		name  string
		view  geom.Rect
		place func(i int) geom.Rect
	}{
		{"huge among tiny", near, func(i int) geom.Rect {
			if i%500 == 0 {
				return square(within(200), within(200), 1e5)
			}
			return square(within(200), within(200), 1e-3)
		}},
		{"every size", near, func(int) geom.Rect {
			size := math.Pow(10, within(4))
			return square(within(200+50*size), within(200+50*size), size)
		}},
		{"dense cluster and far strays", square(0, 0, 0.01), func(i int) geom.Rect {
			if i%10 == 0 {
				return square(within(1)*math.Pow(10, 15+within(15)), within(1e12), 1)
			}
			return square(within(0.2), within(0.2), 1e-4)
		}},
		{"far from the origin", square(1e7, -1e6, 10), func(int) geom.Rect {
			return square(1e7+within(200), -1e6+within(200), 1)
		}},
		{"points", near, func(int) geom.Rect { return square(within(200), within(200), 0) }},
		{"a heap on one spot out of view", near, func(i int) geom.Rect { return square(float64(min(i, 20)), 0, 1) }},
		{"a row added in order", near, func(i int) geom.Rect { return square(float64(i), 0, 1) }},
		{"long wires", near, func(i int) geom.Rect {
			return geom.RectAround(geom.V(within(1e4), float64(i-crowd/2)), geom.V(1e5, 0.1))
		}},
		{"short level lines", near, func(int) geom.Rect {
			return geom.RectAround(geom.V(within(200), within(200)), geom.V(1, 0))
		}},
		{"mostly invalid or endless", near, func(i int) geom.Rect {
			return [...]geom.Rect{
				square(math.NaN(), 0, 1), square(0, 0, -1), square(math.Inf(1), 0, 1), square(within(50), within(50), 1),
			}[i%4]
		}},
	} {
		t.Run(layout.name, func(t *testing.T) {
			m := new(model)
			for i := range crowd {
				m.set(Object{ID: uint32(i), Bounds: layout.place(i)})
			}
			result := m.checkCull(t, looking(layout.view))
			if stats, seen := result.Stats(), len(result.Objects()); seen == 0 || stats.Tested+stats.Nodes > 2*seen+crowd/20 {
				t.Errorf("seeing %d of %d took %+v", seen, crowd, stats)
			}
		})
	}
}

func TestThinTurnedViewerSkipsTheRestOfItsBounds(t *testing.T) {
	f := newField(crowd)
	result := f.index().Cull(Viewer{Volume: Box(geom.Vec2{}, geom.V(2*f.side, 1), math.Pi/4)})
	if tested := result.Stats().Tested; len(result.Objects()) == 0 || tested > crowd/5 {
		t.Errorf("tested %d of %d objects to see %d", tested, crowd, len(result.Objects()))
	}
}

func TestViewersOfEverythingTestEachObjectOnce(t *testing.T) {
	index, endless := newField(crowd).index(), math.Inf(1)
	result := index.Cull(
		looking(square(0, 0, endless)),
		Viewer{Volume: Circle(geom.Vec2{}, endless)},
		Viewer{Volume: Box(geom.Vec2{}, geom.V(endless, endless), 1)},
	)
	for _, view := range result.Views() {
		if len(view.Objects) != crowd {
			t.Errorf("viewer %d sees %d of %d objects", view.Bit, len(view.Objects), crowd)
		}
	}
	if tested := result.Stats().Tested; tested != crowd {
		t.Errorf("tested %d objects, want %d", tested, crowd)
	}
}

func TestViewerSkipsGroupsOnOtherLayers(t *testing.T) {
	const icons Layers = 2
	index := newField(crowd).index()
	index.Set(Object{ID: crowd, Layers: icons, Bounds: square(0, 0, 1)})
	result := index.Cull(Viewer{Volume: Circle(geom.Vec2{}, 1e9), Layers: icons})
	if tested := result.Stats().Tested; len(result.Objects()) != 1 || tested > leafCap {
		t.Errorf("tested %d objects to see %v", tested, result.Objects())
	}
}

func TestOnlyChangedObjectsAreReindexed(t *testing.T) {
	f := newField(crowd)
	index, viewer := f.index(), looking(square(0, 0, 10))
	moved := f.stepped()[:100]
	index.Set(moved...)
	index.Set(moved...)
	for _, want := range []int{100, 0} {
		if stats := index.Cull(viewer).Stats(); stats.Reindexed != want || stats.Tested > 1000 {
			t.Errorf("got %+v, want %d reindexed and few tested", stats, want)
		}
	}
}

func TestUpkeepWaitsWhileMostObjectsMove(t *testing.T) {
	f, m, viewer := newField(crowd), new(model), looking(square(0, 0, 10))
	m.set(f.objects...)
	m.Cull(viewer)
	for range 3 {
		m.set(f.stepped()...)
		// A frame without a step, as on a fast display, must not start the upkeep.
		for range 2 {
			if stats := m.checkCull(t, viewer).Stats(); stats.Reindexed != 0 {
				t.Fatalf("with everything moving, a cull took %+v", stats)
			}
		}
	}
	if most := settle(t, &m.Index, viewer); most > crowd/40 {
		t.Errorf("while catching up, one cull reindexed %d of %d objects", most, crowd)
	}
	if stats := m.checkCull(t, viewer).Stats(); stats.Tested > 1000 {
		t.Errorf("at rest again, a cull took %+v", stats)
	}
	checkTree(t, &m.Index)
}

func TestCullStaysCheapAfterObjectsShrinkOrLeave(t *testing.T) {
	f, index, viewer := newField(crowd), new(Index), looking(square(0, 0, 10))
	for _, o := range f.objects {
		index.Set(Object{ID: o.ID, Bounds: o.Bounds.Grow(1000)})
	}
	index.Cull(viewer)
	index.Set(f.objects...)
	settle(t, index, viewer)
	if stats := index.Cull(viewer).Stats(); stats.Tested > 1000 {
		t.Errorf("after shrinking, a cull took %+v", stats)
	}

	for id := uint32(10); id < crowd; id++ {
		index.Remove(id)
	}
	settle(t, index, viewer)
	if stats := index.Cull(looking(square(0, 0, 1e9))).Stats(); stats.Tested != 10 || stats.Nodes > 5 {
		t.Errorf("with 10 objects left, a cull took %+v", stats)
	}
	checkTree(t, index)
}

func TestSteadyFramesAllocateNothing(t *testing.T) {
	const n = 5000
	for name, moving := range map[string]int{"few move": 40, "all move": n} {
		t.Run(name, func(t *testing.T) {
			f := newField(n)
			index, poses := f.index(), [][]Object{f.stepped(), f.objects}
			viewers, found, bits := make([]Viewer, 70), []uint32(nil), 0
			frames := func() {
				for frame := range 4 {
					index.Remove(1)
					index.Set(poses[frame%2][:moving]...)
					index.Set(f.objects[0])
					f.pan(viewers, 200, frame)
					viewers[0].Track, viewers[1].Track = true, frame%2 == 0
					result := index.Cull(viewers[:len(viewers)-3*frame]...)
					for range result.BitsOf(result.Objects()[0]).All() {
						bits++
					}
					found = index.Query(found[:0], Circle(geom.Vec2{}, 9), AllLayers)
				}
			}
			frames()
			if allocs := testing.AllocsPerRun(5, frames); allocs != 0 || bits == 0 || len(found) == 0 {
				t.Errorf("%v allocations, with %d bits and %d objects found", allocs, bits, len(found))
			}
		})
	}
}

func TestAnObjectTakesAboutSixtyBytes(t *testing.T) {
	const n = 200_000
	f := newField(n)
	before := alloctest.LiveHeap()
	index := f.index()
	if each := (alloctest.LiveHeap() - before) / n; each > 62 {
		t.Errorf("an object takes %.1f bytes", each)
	}
	runtime.KeepAlive(index)
	runtime.KeepAlive(f)
}

func TestNodeFillsOneCacheLine(t *testing.T) {
	if size := unsafe.Sizeof(node{}); size != 64 {
		t.Errorf("a node takes %d bytes", size)
	}
}
