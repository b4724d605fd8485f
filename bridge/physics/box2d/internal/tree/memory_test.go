package tree_test

import (
	"math/rand/v2"
	"testing"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

func TestEditsSurviveGrowingAndShrinking(t *testing.T) {
	random, index := rand.New(rand.NewPCG(1, 2)), newTree()
	anyBox := func() tree.Box { return square(300*random.Float64(), 300*random.Float64(), 0.5) }
	filter := driver.Filter{Layers: 1, Mask: 1}
	tagsOf := func(leaf *b2.B2FixtureProxy) tree.Tags {
		return tree.Tags{Filter: filter, Kinds: 1 << (leaf.ChildIndex % 3)}
	}
	var leaves []*b2.B2FixtureProxy
	check := func() {
		index.ValidateStructure(index.M_root)
		index.ValidateMetrics(index.M_root)
		for _, leaf := range leaves {
			found := false
			new(tree.Searcher).Search(index, &leaf.Aabb, tagsOf(leaf).Kinds, filter, func(hit *b2.B2FixtureProxy) { found = found || hit == leaf })
			if !found || index.GetUserData(leaf.ProxyId) != leaf || index.GetFatAABB(leaf.ProxyId) != leaf.Aabb {
				t.Fatalf("among %d leaves, leaf %d is lost or stale", len(leaves), leaf.ProxyId)
			}
		}
	}
	for len(leaves) < 8000 {
		room := cap(index.M_nodes)
		for range 10 {
			leaf := &b2.B2FixtureProxy{Aabb: anyBox()}
			leaf.ProxyId, leaves = index.Insert(leaf.Aabb, tagsOf(leaf), leaf), append(leaves, leaf)
			leaf = leaves[random.IntN(len(leaves))]
			leaf.Aabb = anyBox()
			index.Move(leaf.ProxyId, leaf.Aabb)
			leaf = leaves[random.IntN(len(leaves))]
			leaf.ChildIndex++
			index.SetTags(leaf.ProxyId, tagsOf(leaf))
		}
		if room > 2000 && cap(index.M_nodes) != room {
			t.Fatalf("an insertion had to copy %d nodes", room)
		}
		if index.Trim(); cap(index.M_nodes) != room {
			check()
		}
	}
	for _, leaf := range leaves[:7900] {
		index.Remove(leaf.ProxyId)
	}
	leaves = leaves[7900:]
	for range 300 {
		index.Trim()
	}
	if check(); cap(index.M_nodes) > 400 {
		t.Errorf("100 leaves keep %d nodes", cap(index.M_nodes))
	}
}
