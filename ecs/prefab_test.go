package ecs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

type wiring struct {
	To     ecs.Entity
	others []ecs.Entity
	ByName map[string]ecs.Entity
}

func TestPrefabChildrenOverridesAndReferences(t *testing.T) {
	wheel := &ecs.Prefab{
		ID: "wheel", Name: "wheel", Tags: []string{"round"}, Components: []any{Position{1, 2}, Health{10}},
		Children: []*ecs.Prefab{{Name: "hub", Components: []any{wiring{To: ecs.Ref("wheel"), others: []ecs.Entity{ecs.Ref("car")}}}}},
	}
	car := &ecs.Prefab{
		ID: "car", Name: "car", Components: []any{wiring{ByName: map[string]ecs.Entity{"rear": ecs.Ref("rear")}}},
		Children: []*ecs.Prefab{
			{Base: wheel, Name: "front", Components: []any{ecs.Override(func(p *Position) { p.X = 9 }), ecs.Disabled[Health]()}},
			{Base: wheel, ID: "rear", Tags: []string{"driven"}, Inactive: true},
		},
	}
	w := ecs.NewWorld()
	driver, wirings := w.Spawn(), ecs.Read[wiring](w)
	for range 2 {
		root := w.Instantiate(car, ecs.Name("taxi"), ecs.Override(func(c *wiring) { c.To = driver }), ecs.Override(func(f *fuel) { f.Litres++ }))
		parts := slices.Collect(w.Descendants(root))
		front, frontHub, rear, rearHub := parts[0], parts[1], parts[2], parts[3]
		want(t, "names", w.Name(root)+" "+w.Name(front)+" "+w.Name(rear), "taxi front wheel")
		want(t, "edited default", ecs.Read[fuel](w).MustGet(root), fuel{41})
		want(t, "edited field", ecs.Read[Position](w).MustGet(front), Position{9, 2})
		want(t, "sibling's field", ecs.Read[Position](w).MustGet(rear), Position{1, 2})
		want(t, "flags", !ecs.Read[Health](w).Enabled(front) && w.Active(front) && !w.Active(rear), true)
		want(t, "tags", fmt.Sprint(w.Tags(rear)), "[round driven]")
		want(t, "front hub's wheel", wirings.MustGet(frontHub).To, front)
		want(t, "rear hub's wheel", wirings.MustGet(rearHub).To, rear)
		want(t, "hub's car", wirings.MustGet(rearHub).others[0], root)
		want(t, "car's rear", wirings.MustGet(root).ByName["rear"], rear)
		want(t, "outside reference", wirings.MustGet(root).To, driver)
	}
}

type ring struct {
	Next *ring
	N    int
}

type inventory struct {
	Items   []string
	counts  map[string][]int
	Ring    *ring
	Boxed   any
	Outline geom.Shape
	Score   *int `ecs:"shared"`
}

func TestInstancesShareNoMutableData(t *testing.T) {
	loop := &ring{}
	loop.Next = loop
	template := inventory{[]string{"key"}, map[string][]int{"a": {1}}, loop, []int{1}, geom.Chain(geom.V(0, 0), geom.V(1, 1)), new(int)}
	prefab, w := &ecs.Prefab{Components: []any{template}}, ecs.NewWorld()
	first := ecs.Read[inventory](w).MustGet(w.Instantiate(prefab))
	first.Items[0], first.counts["a"][0], first.Ring.N = "changed", 2, 2
	if boxed, ok := first.Boxed.([]int); ok {
		boxed[0] = 2
	}
	second := ecs.Read[inventory](w).MustGet(w.Instantiate(prefab))
	want(t, "second instance", fmt.Sprint(second.Items, second.counts, second.Ring.N, second.Boxed), "[key] map[a:[1]] 0 [1]")
	want(t, "cycle", second.Ring.Next, second.Ring)
	want(t, "shape", second.Outline, template.Outline)
	want(t, "shared field", second.Score, template.Score)
}

func TestHooksSeeTheFinishedInstance(t *testing.T) {
	w := ecs.NewWorld()
	var seen []string
	ecs.TypeOf[wiring](w).OnAdded(func(e ecs.Entity) {
		to := ecs.Read[wiring](w).MustGet(e).To
		seen = append(seen, fmt.Sprint(w.Name(e), ">", w.Name(to), w.Tags(to), w.Depth(to)))
	})
	w.Instantiate(&ecs.Prefab{
		ID: "a", Name: "a", Components: []any{wiring{To: ecs.Ref("b")}},
		Children: []*ecs.Prefab{{ID: "b", Name: "b", Tags: []string{"x"}, Components: []any{wiring{To: ecs.Ref("a")}}}},
	}, ecs.Name("final"))
	want(t, "seen", fmt.Sprint(seen), "[final>b[x] 1 b>final[] 0]")
}

func TestBrokenPrefabSpawnsNothing(t *testing.T) {
	w := ecs.NewWorld()
	cyclic, part := &ecs.Prefab{Name: "snake"}, &ecs.Prefab{ID: "part"}
	cyclic.Children = []*ecs.Prefab{{Base: cyclic}}
	wantPanic(t, func() { w.Instantiate(cyclic) }, `"snake"`, "itself")
	wantPanic(t, func() { w.Instantiate(&ecs.Prefab{Children: []*ecs.Prefab{part, part}}) }, `"part"`, "twice")
	wantPanic(t, func() { w.Instantiate(part, wiring{To: ecs.Ref("nobody")}) }, "wiring", "no ID")
	want(t, "Len", w.Len(), 0)
}

type (
	merchant struct{}
	stock    struct{ Counts []int }
)

func (merchant) Declare(t *ecs.Type) { t.Require(ecs.TypeOf[stock](t.World())) }
func (stock) Declare(t *ecs.Type)    { t.SetDefault(stock{[]int{3}}) }

func TestInstancesShareNoDefaultOfARequiredComponent(t *testing.T) {
	w := ecs.NewWorld()
	prefab, stocks := &ecs.Prefab{Components: []any{merchant{}}}, ecs.Write[stock](w)
	stocks.Edit(w.Instantiate(prefab)).Counts[0]--
	want(t, "the next one's stock", stocks.MustGet(w.Instantiate(prefab)).Counts[0], 3)
}
