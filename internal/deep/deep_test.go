package deep_test

import (
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"testing"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/sync"
)

type item struct {
	name  string
	count int16
}

type link struct {
	next  *link
	value int
}

type machinery struct {
	ecs.Wiring
	calls int
}

type everything struct {
	flag    bool
	number  float64
	grid    [2][2]int32
	items   []item
	rows    [][]byte
	stock   map[string][]int
	ring    *link
	nodes   map[int]*link
	boxed   any
	source  rand.Source
	shape   geom.Shape
	table   *[]int `ecs:"immutable"`
	cache   *int   `ecs:"shared"`
	service *machinery
	file    *os.File
	call    func()
}

func sample() *everything {
	a, b := &link{value: 1}, &link{value: 2}
	a.next, b.next = b, a
	c, d := &link{value: 3}, &link{value: 4}
	c.next, d.next = d, c
	return &everything{
		number: 1.5, items: append(make([]item, 0, 4), item{"axe", 1}, item{"rope", 2}), rows: [][]byte{{1}, {2, 3}},
		stock: map[string][]int{"a": {1}, "b": {2, 3}, "c": {4, 5, 6}}, ring: a, nodes: map[int]*link{1: c, 2: d},
		boxed: struct{ of []int }{[]int{7}}, source: rand.NewPCG(1, 2), shape: geom.Chain(geom.Vec2{}, geom.Vec2{X: 1}),
		table: &[]int{1, 2}, cache: new(int), service: &machinery{}, file: os.Stdin, call: func() {},
	}
}

var edits = []struct {
	edit func(*everything)
	want deep.Difference
}{
	{func(v *everything) { v.flag = true }, deep.Difference{Path: ".flag", A: "false", B: "true"}},
	{func(v *everything) { v.grid[1][0] = -4 }, deep.Difference{Path: ".grid[1][0]", A: "0", B: "-4"}},
	{func(v *everything) { v.items[1].name = "net" }, deep.Difference{Path: ".items[1].name", A: `"rope"`, B: `"net"`}},
	{func(v *everything) { v.items = append(v.items, item{}) }, deep.Difference{Path: ".items", A: "of length 2", B: "of length 3"}},
	{func(v *everything) { v.rows[1][1] = 9 }, deep.Difference{Path: ".rows[1][1]", A: "3", B: "9"}},
	{func(v *everything) { v.stock["b"][0] = 9 }, deep.Difference{Path: `.stock["b"][0]`, A: "2", B: "9"}},
	{func(v *everything) { v.stock["a"] = []int{8} }, deep.Difference{Path: `.stock["a"][0]`, A: "1", B: "8"}},
	{func(v *everything) { delete(v.stock, "c") }, deep.Difference{Path: `.stock["c"]`, A: "a []int", B: "absent"}},
	{func(v *everything) { v.ring.next.value = 9 }, deep.Difference{Path: ".ring.next.value", A: "2", B: "9"}},
	{func(v *everything) { v.ring = nil }, deep.Difference{Path: ".ring", A: "a *deep_test.link", B: "empty"}},
	{func(v *everything) { v.boxed.(struct{ of []int }).of[0] = 8 }, deep.Difference{Path: ".boxed.of[0]", A: "7", B: "8"}},
	{func(v *everything) { v.boxed = 3 }, deep.Difference{Path: ".boxed", A: "a struct { of []int }", B: "a int"}},
	{func(v *everything) { v.source.(*rand.PCG).Seed(1, 3) }, deep.Difference{Path: ".source.lo", A: "2", B: "3"}},
}

func hash[T any](v *T) uint64 { return new(deep.Walker).Hash(deep.For[T](), unsafe.Pointer(v)) }

func TestEachEditIsSeenNamedAndUndone(t *testing.T) {
	var w deep.Walker
	var saved deep.Copy
	for _, c := range edits {
		v := sample()
		before, ring, clone := hash(v), v.ring, *v
		w.Unshare(reflect.ValueOf(&clone).Elem(), nil)
		if deep.Save(&w, &saved, v); !saved.Equal(unsafe.Pointer(v)) || hash(&clone) != before {
			t.Fatal("a copy differs from its original")
		}
		if c.edit(v); saved.Equal(unsafe.Pointer(v)) || hash(v) == before {
			t.Errorf("the edit of %s went unseen", c.want.Path)
		}
		if got, _ := w.Diff(reflect.ValueOf(&clone).Elem(), reflect.ValueOf(v).Elem()); got != c.want {
			t.Errorf("the difference is %q, want %q", got, c.want)
		}
		var moved everything
		if saved.Restore(unsafe.Pointer(&moved)); hash(&moved) != before || moved.ring != ring || ring.next.next != ring {
			t.Errorf("the edit of %s was not undone in place", c.want.Path)
		}
	}
}

func TestARestoreLeavesAloneWhatTheValueHasComeToPointTo(t *testing.T) {
	first, second := []int{1, 2}, []int{3, 4}
	route := first
	var saved deep.Copy
	deep.Save(new(deep.Walker), &saved, &route)
	route = second
	if saved.Restore(unsafe.Pointer(&route)); &route[0] != &first[0] || second[0] != 3 {
		t.Errorf("the route is %v, and the second table %v", route, second)
	}
}

func TestWiringAndOtherOwnersAreNeitherRestoredNorHashed(t *testing.T) {
	var w deep.Walker
	var saved deep.Copy
	v := sample()
	w.StopAt(func(pointer any) bool { return pointer == v.ring })
	before := w.Hash(deep.For[everything](), unsafe.Pointer(v))
	deep.Save(&w, &saved, v)
	v.service.calls, *v.cache, v.ring.value = 5, 5, 5
	saved.Restore(unsafe.Pointer(v))
	if v.service.calls+*v.cache+v.ring.value != 15 || w.Hash(deep.For[everything](), unsafe.Pointer(v)) != before {
		t.Errorf("calls %d, cache %d, ring %d, or the hash changed", v.service.calls, *v.cache, v.ring.value)
	}
	type flat struct {
		geom.Shape
		ecs.Entity
		Handle     ecs.Resource[item]
		Query      *ecs.Query
		Frame      *sync.Frame
		Pen        render.Pen
		Backend    *soft.Backend
		Name       string
		Images     *render.Textures
		Sounds     *audio.Sounds
		Registry   *scene.Registry
		Project    *level.Project
		Propagator *transform.Propagator
	}
	if !deep.For[flat]().Flat() || !deep.For[machinery]().Wiring() || deep.For[struct{ machinery }]().Wiring() || deep.For[input.State]().Wiring() {
		t.Error("a type is of the wrong sort")
	}
}

func TestTheHashIsTheSameEverywhere(t *testing.T) {
	for range 20 { // maps start at random
		if got := hash(sample()); got != 0x728c3120149fff05 {
			t.Fatalf("the hash is %#x", got)
		}
	}
	nan, other := math.NaN(), math.Float64frombits(0xfff8<<48)
	a, b := ecs.NewWorld().Spawn(), ecs.NewWorld().Spawn()
	if hash(&nan) != hash(&other) || hash(&a) != hash(&b) {
		t.Error("the hash depends on the bits of a NaN, or on the world")
	}
}

func TestALongArrayIsHashedToItsEnd(t *testing.T) {
	grid := new([1 << 16]struct {
		kind   uint8
		height float32
	})
	before := hash(grid)
	if grid[len(grid)-1].height = 1; hash(grid) == before {
		t.Error("the hash is unchanged")
	}
}

func TestImmutablesAreHashedByContent(t *testing.T) {
	v := sample()
	before := hash(v)
	v.table = &[]int{1, 3}
	other := hash(v)
	v.shape = geom.Chain(geom.Vec2{}, geom.Vec2{X: 2})
	if other == before || hash(v) == other {
		t.Error("other contents have the same hash")
	}
}

func TestSteadyUseAllocatesNothing(t *testing.T) {
	var w deep.Walker
	var saved deep.Copy
	v := sample()
	if n := testing.AllocsPerRun(20, func() {
		deep.Save(&w, &saved, v)
		v.stock["a"], v.stock["b"], v.ring.value = v.stock["b"], v.stock["a"], 7
		saved.Restore(unsafe.Pointer(v))
		w.Hash(deep.For[everything](), unsafe.Pointer(v))
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
