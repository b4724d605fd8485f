package visibility

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

func span(from, to float64) Viewer {
	return looking(geom.Rect{Min: geom.V(from, -5), Max: geom.V(to, 5)})
}

// row returns an index with a unit square at each x, numbered from 0.
func row(xs ...float64) *Index {
	index := new(Index)
	for id, x := range xs {
		index.Set(Object{ID: uint32(id), Bounds: square(x, 0, 1)})
	}
	return index
}

func wantIDs(t *testing.T, what string, got []uint32, want ...uint32) {
	t.Helper()
	if !slices.Equal(sorted(got), want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantChanges(t *testing.T, result *Result, want ...Change) {
	t.Helper()
	if !slices.EqualFunc(result.Changes(), want, sameChange) {
		t.Errorf("the changes are %v, want %v", result.Changes(), want)
	}
}

func TestReplacedViewerLeavesNoStaleBits(t *testing.T) {
	index := row(0, 7, 20, 40)
	for _, c := range []struct {
		second Viewer
		want   []ViewerBits
	}{
		{span(5, 25), []ViewerBits{{0b01}, {0b11}, {0b10}, nil}},
		{span(35, 45), []ViewerBits{{0b01}, {0b01}, nil, {0b10}}},
	} {
		result := index.Cull(span(-10, 10), c.second)
		for id, want := range c.want {
			if got := result.BitsOf(uint32(id)); !slices.Equal(got, want) {
				t.Errorf("object %d has bits %02b, want %02b", id, got, want)
			}
		}
	}
}

func TestGrownObjectIsSeenInTheSameFrame(t *testing.T) {
	index := row(12)
	wantIDs(t, "before", index.Cull(span(-10, 10)).Objects())
	index.Set(Object{ID: 0, Bounds: square(12, 0, 6)})
	wantIDs(t, "after", index.Cull(span(-10, 10)).Objects(), 0)
}

func TestLayersFilterAndZeroMeansAll(t *testing.T) {
	var index Index
	for id, layers := range []Layers{0, 0b01, 0b10, 0b11, 1 << 31} {
		index.Set(Object{uint32(id), layers, square(0, 0, 1)})
	}
	for layers, want := range map[Layers][]uint32{0: {0, 1, 2, 3, 4}, 0b01: {0, 1, 3}, 0b100: {0}, 1 << 31: {0, 4}} {
		viewer := Viewer{Volume: Circle(geom.Vec2{}, 1), Layers: layers}
		wantIDs(t, fmt.Sprintf("layers %b", layers), index.Cull(viewer).Objects(), want...)
	}
}

func TestMoreThanSixtyFourViewers(t *testing.T) {
	viewers := make([]Viewer, 200)
	for i := range viewers {
		viewers[i] = span(float64(i), float64(i))
	}
	bits := row(63.5, 199).Cull(viewers...).BitsOf(0)
	if got := slices.Collect(bits.All()); !slices.Equal(got, []int{63, 64}) || bits.Count() != 2 {
		t.Errorf("got bits %v, count %d", got, bits.Count())
	}
	for bit := -1; bit < 300; bit++ {
		if bits.Has(bit) != (bit == 63 || bit == 64) {
			t.Errorf("Has(%d) = %t", bit, bits.Has(bit))
		}
	}
	for bit := range bits.All() {
		if bit != 63 {
			t.Errorf("the first bit is %d", bit)
		}
		break
	}
}

func TestViewsAreSortedByOrderAndFoundByID(t *testing.T) {
	result := row(0, 10).Cull(
		Viewer{ID: 5, Order: 1},
		Viewer{ID: 6, Order: math.MinInt},
		Viewer{ID: 7, Order: 1, Volume: span(9, 11).Volume},
		Viewer{ID: 8},
	)
	var bits []int
	for _, view := range result.Views() {
		bits = append(bits, view.Bit)
	}
	if want := []int{1, 3, 0, 2}; !slices.Equal(bits, want) {
		t.Errorf("the views have bits %v, want %v", bits, want)
	}
	view, _ := result.View(7)
	wantIDs(t, "viewer 7", view.Objects, 1)
	if view, ok := result.View(9); ok {
		t.Errorf("an unknown ID found %+v", view)
	}
}

func TestReusedIDInheritsNothing(t *testing.T) {
	index, viewer := row(0, 1), Viewer{ID: 3, Volume: span(-5, 5).Volume, Track: true}
	result := index.Cull(viewer)
	index.Remove(0)
	index.Set(Object{ID: 0, Bounds: square(0, 0, 1)}, Object{ID: 1, Bounds: square(2, 0, 1)})
	index.Query(nil, viewer.Volume, AllLayers)
	if result.BitsOf(0) != nil || !result.BitsOf(1).Has(0) {
		t.Errorf("before the next cull, the new object has bits %v and the moved one %v", result.BitsOf(0), result.BitsOf(1))
	}
	wantChanges(t, index.Cull(viewer), Change{3, []uint32{0}, []uint32{0}})
	wantChanges(t, index.Cull(viewer))
}

func TestChangesFollowAViewerAcrossBits(t *testing.T) {
	index := row(0, 20)
	camera, light := span(-5, 5), span(15, 25)
	camera.ID, camera.Track, light.ID, light.Track = 1, true, 2, true
	wantChanges(t, index.Cull(camera), Change{1, []uint32{0}, nil})
	wantChanges(t, index.Cull(light, camera), Change{2, []uint32{1}, nil})
	wantChanges(t, index.Cull(camera), Change{2, nil, []uint32{1}})
	wantChanges(t, index.Cull(), Change{1, nil, []uint32{0}})
}

func TestTrackedViewersMustNotShareAnID(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "ID 4") {
			t.Errorf("got panic %q, want one naming the ID", message)
		}
	}()
	row(0).Cull(Viewer{ID: 4, Track: true}, Viewer{ID: 4, Track: true})
}

func TestBadNumbersHarmNothingElse(t *testing.T) {
	nan, endless := math.NaN(), math.Inf(1)
	index := row(0, 0, 0, 0, 0, 0)
	viewers := []Viewer{span(-5, 5), span(nan, 5), span(5, -5), {}, {Volume: Circle(geom.V(endless, 0), endless)}}
	index.Cull(viewers...)
	index.Set(
		Object{ID: 1, Bounds: square(0, nan, 1)},
		Object{ID: 2, Bounds: square(0, 0, -1)},
		Object{ID: 3, Bounds: square(endless, 0, 1)},
		Object{ID: 4, Bounds: square(0, 0, endless)},
	)
	views := index.Cull(viewers...).Views()
	wantIDs(t, "the sound viewer", views[0].Objects, 0, 4, 5)
	for _, view := range views[1:] {
		wantIDs(t, fmt.Sprint("viewer ", view.Bit), view.Objects)
	}
	index.Set(Object{ID: 1, Bounds: square(0, 0, 1)})
	wantIDs(t, "once corrected", index.Cull(viewers...).Objects(), 0, 1, 4, 5)
}

func TestRoundingNeverHidesAnObject(t *testing.T) {
	for _, x := range []float64{0.1, -0.1, 1e6 + 0.01, -1e15 - 1, 1e-60, 1e300} {
		var index Index
		index.Set(Object{Bounds: square(x, -x, 0)})
		wantIDs(t, fmt.Sprint("a point at ", x), index.Cull(looking(square(x, -x, 0))).Objects(), 0)
	}
}

func TestEmptyIndexAndUnknownIDs(t *testing.T) {
	var index Index
	index.Remove(0, math.MaxUint32)
	for _, result := range []*Result{{}, index.Cull(span(-5, 5))} {
		if len(result.Objects()) != 0 || result.BitsOf(0) != nil || result.BitsOf(math.MaxUint32) != nil {
			t.Errorf("an empty result sees %v", result.Objects())
		}
	}
}

func TestGetReturnsWhatTheIndexHolds(t *testing.T) {
	index := row(0, 10)
	index.Remove(0)
	for _, id := range []uint32{0, 2, math.MaxUint32} {
		if o, ok := index.Get(id); ok {
			t.Errorf("id %d is %v", id, o)
		}
	}
	if o, ok := index.Get(1); !ok || o != (Object{1, AllLayers, square(10, 0, 1)}) {
		t.Errorf("id 1 is %v, %t", o, ok)
	}
}

func TestQueryIsFreshAndLeavesTheResultAlone(t *testing.T) {
	index := row(0, 20, 21)
	result := index.Cull(span(-5, 5))
	index.Set(Object{ID: 0, Bounds: square(22, 0, 1)})
	index.Remove(1)
	if got := index.Query([]uint32{9}, span(15, 25).Volume, AllLayers); !slices.Equal(got, []uint32{9, 0, 2}) {
		t.Errorf("the query gave %v", got)
	}
	wantIDs(t, "the cull's result", result.Objects(), 0)
}

func TestSameCallsGiveTheSameOrder(t *testing.T) {
	run := func() (all []uint32) {
		f := newField(5000)
		index := f.index()
		for frame, moving := range []int{50, 5000, 50, 0, 50} {
			index.Set(f.moveSome(make([]Object, moving))...)
			all = append(all, index.Cull(f.pan(make([]Viewer, 4), 300, frame)...).Objects()...)
		}
		return all
	}
	if first := run(); len(first) == 0 || !slices.Equal(first, run()) {
		t.Error("two equal runs listed objects differently, or none")
	}
}

func TestReadersRunSideBySide(t *testing.T) {
	f, viewer := newField(5000), span(-10, 10)
	m := new(model)
	m.set(f.objects...)
	result, seen := m.Cull(viewer), m.visible(viewer)
	m.set(f.stepped()...)
	want := m.visible(viewer)
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			for _, id := range seen[:20] {
				if !result.BitsOf(id).Has(0) {
					t.Errorf("object %d lost its bit", id)
				}
				wantIDs(t, "the query", m.Query(nil, viewer.Volume, AllLayers), want...)
			}
		})
	}
	readers.Wait()
}
