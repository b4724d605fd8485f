package ecs_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

func TestTheBrowserListsTheLiveHierarchyInBothDirections(t *testing.T) {
	w, random := ecs.NewWorld(), rand.New(rand.NewPCG(1, 2))
	b := ecs.Internals(plumbing.Key{}, w).Browser()
	all := []ecs.Entity{w.Spawn()}
	pick := func() ecs.Entity { return all[random.IntN(len(all))] }
	check := func(what string, wanted []ecs.Entity, first func(step int) ecs.Entity, next func(ecs.Entity, int) ecs.Entity) {
		for _, step := range []int{1, -1} {
			var got []ecs.Entity
			for e := first(step); !e.IsZero(); e = next(e, step) {
				got = append(got, e)
			}
			if !slices.Equal(got, wanted) {
				t.Fatalf("%s by steps of %d: got %v, want %v", what, step, got, wanted)
			}
			slices.Reverse(wanted)
		}
	}
	for range 100 {
		w.Defer(func() { // so that the destroyed are still linked
			for range 8 {
				all = append(all, w.Spawn())
				_ = w.SetParent(pick(), pick()) // it refuses cycles and the dead
			}
			_ = w.Detach(pick())
			w.Destroy(pick())
			roots := slices.DeleteFunc(slices.Clone(all), func(e ecs.Entity) bool { return !w.Alive(e) || !w.Parent(e).IsZero() })
			slices.SortFunc(roots, func(a, b ecs.Entity) int { return a.Index() - b.Index() })
			check("roots", roots, func(step int) ecs.Entity { return b.SeekRoot(max(0, -step)*math.MaxInt32, step) },
				func(e ecs.Entity, step int) ecs.Entity { return b.SeekRoot(e.Index()+step, step) })
			for _, root := range roots {
				check("children", slices.Collect(w.Children(root)), func(step int) ecs.Entity { return b.Child(root, step) }, b.Sibling)
			}
		})
	}
}
