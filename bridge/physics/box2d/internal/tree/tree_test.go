package tree_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func newTree() *tree.Tree { return &tree.Tree{B2DynamicTree: new(b2.MakeB2DynamicTree())} }

func square(x, y, half float64) tree.Box {
	return tree.Grow(&tree.Box{LowerBound: b2.B2Vec2{X: x, Y: y}, UpperBound: b2.B2Vec2{X: x, Y: y}}, half)
}

func TestSearchAgreesWithAScanAfterAnyEdits(t *testing.T) {
	random, index := rand.New(rand.NewPCG(1, 2)), newTree()
	anyBox := func() tree.Box { return square(30*random.Float64(), 30*random.Float64(), 3*random.Float64()) }
	anyTags := func() tree.Tags {
		filter := driver.Filter{Layers: 1 << random.IntN(32), Mask: random.Uint32(), Group: random.Int32N(5) - 2}
		return tree.Tags{Filter: filter, Kinds: 1 << random.IntN(4)}
	}
	var leaves [100]struct {
		b2.B2FixtureProxy
		tags tree.Tags // zero while it is not in the tree
	}
	for range 5000 {
		i := random.IntN(len(leaves))
		switch leaf := &leaves[i]; {
		case leaf.tags.Kinds == 0:
			leaf.Aabb, leaf.tags, leaf.ChildIndex = anyBox(), anyTags(), i
			leaf.ProxyId = index.Insert(leaf.Aabb, leaf.tags, &leaf.B2FixtureProxy)
		case random.IntN(4) == 0:
			index.Remove(leaf.ProxyId)
			leaf.tags = tree.Tags{}
		case random.IntN(3) == 0:
			leaf.tags = anyTags()
			index.SetTags(leaf.ProxyId, leaf.tags)
		default:
			leaf.Aabb = anyBox()
			index.Move(leaf.ProxyId, leaf.Aabb)
		}
		box, kinds, filter := anyBox(), tree.Kinds(random.IntN(16)), anyTags().Filter
		var got, want []int
		new(tree.Searcher).Search(index, &box, kinds, filter, func(proxy *b2.B2FixtureProxy) { got = append(got, proxy.ChildIndex) })
		for i := range leaves {
			if tags := leaves[i].tags; tags.Kinds&kinds != 0 && filter.Collides(tags.Filter) && tree.Overlap(&leaves[i].Aabb, &box) {
				want = append(want, i)
			}
		}
		// Any two positive groups pass, for the caller to tell apart.
		got = slices.DeleteFunc(got, func(i int) bool {
			return filter.Group > 0 && leaves[i].tags.Group > 0 && !filter.Collides(leaves[i].tags.Filter)
		})
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("found %v, want %v", got, want)
		}
		// The port's own checks of links, heights and boxes, which panic.
		index.ValidateStructure(index.M_root)
		index.ValidateMetrics(index.M_root)
	}
}

func TestTreeStaysShallowWhateverComesFirst(t *testing.T) {
	for name, place := range map[string]func(i float64) tree.Box{
		"a line":               func(i float64) tree.Box { return square(i, 0, 0.5) },
		"a line with gaps":     func(i float64) tree.Box { return square(-7*i, 3*i, 0.5) },
		"a line that overlaps": func(i float64) tree.Box { return square(i/1000, 0, 0.5) },
		"rows":                 func(i float64) tree.Box { return square(float64(int(i)%200), float64(int(i)/200), 0.5) },
		"rows with gaps":       func(i float64) tree.Box { return square(float64(int(i)%141*4), float64(int(i)/141*4), 0.51) },
		"one spot":             func(float64) tree.Box { return square(0.1, 0.7, 0.3) },
		"a line in a huge box": func(i float64) tree.Box {
			if i == 0 {
				return square(0, 0, 1e6)
			}
			return square(i, i, 0.5)
		},
	} {
		index := newTree()
		for i := range 20_000 {
			index.Insert(place(float64(i)), tree.Tags{}, nil)
		}
		if height := index.GetHeight(); height > 45 {
			t.Errorf("%s is %d high", name, height)
		}
	}
}

func TestHiddenLeavesKeepToOneSideOfTheRootAndOutOfProbes(t *testing.T) {
	random, index := rand.New(rand.NewPCG(5, 6)), newTree()
	anyBox := func() tree.Box { return square(50*random.Float64(), 50*random.Float64(), 0.5) }
	proxies := make([]b2.B2FixtureProxy, 1000)
	for i := range proxies {
		proxies[i].ChildIndex = i
		proxies[i].ProxyId = index.Insert(anyBox(), tree.Tags{Kinds: [...]tree.Kinds{tree.Dynamic, tree.Hidden}[i%2]}, &proxies[i])
		index.Move(proxies[random.IntN(i+1)].ProxyId, anyBox())
	}
	side := func(leaf int) int {
		for index.M_nodes[leaf].Parent != index.M_root {
			leaf = index.M_nodes[leaf].Parent
		}
		return leaf
	}
	for i := range proxies {
		if side(proxies[i].ProxyId) != side(proxies[i%2].ProxyId) {
			t.Fatalf("leaf %d is among the other kind", i)
		}
	}
	var out driver.Candidates
	out.Reset()
	index.Probe(&driver.Probe{Bounds: geom.Rect{Max: geom.V(50, 50)}}, &out, func(proxy *b2.B2FixtureProxy) driver.ShapeID { return driver.ShapeID(proxy.ChildIndex) })
	out.EndProbe()
	if found := out.Of(0); len(found) != len(proxies)/2 || slices.ContainsFunc(found, func(id driver.ShapeID) bool { return id%2 == 1 }) {
		t.Errorf("the probe found %v, want the even ones", found)
	}
}

func TestARayMeetsLeavesInOrder(t *testing.T) {
	random, index := rand.New(rand.NewPCG(3, 4)), newTree()
	proxies := make([]b2.B2FixtureProxy, 3000)
	for i := range proxies {
		proxies[i].ChildIndex, proxies[i].Aabb = i, square(200*random.Float64(), 200*random.Float64(), 0.5)
		index.Insert(proxies[i].Aabb, tree.Tags{Kinds: 1}, &proxies[i])
	}
	for range 500 {
		from := geom.V(200*random.Float64(), 200*random.Float64())
		probe := driver.Probe{Bounds: geom.Rect{Min: from, Max: from}, Sweep: geom.V(300, 0).Rotate(7 * random.Float64())}
		scan, last := probe.Scan(), 0.0
		out := driver.Candidates{Clip: func(_ int, id driver.ShapeID) float64 {
			box := proxies[id].Aabb
			entry := scan.Enter(geom.Rect{Min: geom.Vec2(box.LowerBound), Max: geom.Vec2(box.UpperBound)})
			if entry < last {
				t.Fatalf("%v met a leaf at %v after one at %v", probe, entry, last)
			}
			last = entry
			return 1
		}}
		out.Reset()
		index.Probe(&probe, &out, func(proxy *b2.B2FixtureProxy) driver.ShapeID { return driver.ShapeID(proxy.ChildIndex) })
	}
}
