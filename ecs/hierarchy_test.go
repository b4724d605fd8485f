package ecs_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

// family spawns root{a{a1, a2}, b{b1}}.
func family(t *testing.T, w *ecs.World) (root, a, a1, a2, b, b1 ecs.Entity) {
	t.Helper()
	under := func(parent ecs.Entity, name ecs.Name) ecs.Entity {
		e := w.Spawn(name)
		must(t, w.SetParent(e, parent))
		return e
	}
	root = under(ecs.Entity{}, "root")
	a, b = under(root, "a"), under(root, "b")
	return root, a, under(a, "a1"), under(a, "a2"), b, under(b, "b1")
}

func TestNavigatingATree(t *testing.T) {
	w := ecs.NewWorld()
	root, a, a1, a2, b, b1 := family(t, w)
	wantEntities(t, "Children", slices.Collect(w.Children(root)), a, b)
	wantEntities(t, "Descendants", slices.Collect(w.Descendants(root)), a, a1, a2, b, b1)
	wantEntities(t, "Descendants of a branch", slices.Collect(w.Descendants(a)), a1, a2)
	want(t, "Root", w.Root(b1), root)
	want(t, "Depth", w.Depth(b1), 2)
	want(t, "FindDescendant", w.FindDescendant(root, "b1"), b1)
	want(t, "FindDescendant outside", w.FindDescendant(a, "b1"), ecs.Entity{})

	w.AddTag(b, "x")
	w.AddTag(a2, "x")
	wantEntities(t, "TaggedDescendants", slices.Collect(w.TaggedDescendants(root, "x")), a2, b)
	healths := ecs.Component[Health](w)
	healths.Add(b, Health{})
	want(t, "InParents", healths.InParents(b1), b)
	want(t, "InParents of none", healths.InParents(a1), ecs.Entity{})
	want(t, "InChildren", healths.InChildren(root), b)
	want(t, "InChildren of none", healths.InChildren(a), ecs.Entity{})

	must(t, w.Detach(b1))
	want(t, "HasParent after Detach", ecs.Read[ecs.HasParent](w).Has(b1), false)
	want(t, "HasChildren after Detach", ecs.Read[ecs.HasChildren](w).Has(b), false)
}

func TestBadParentsAreRefusedAndChangeNothing(t *testing.T) {
	w := ecs.NewWorld()
	root, a, a1, a2, b, b1 := family(t, w)
	dead := w.Spawn()
	w.Destroy(dead)
	for _, c := range []struct {
		child, parent ecs.Entity
		reason        error
	}{
		{a, a, ecs.ErrCycle}, {root, b1, ecs.ErrCycle}, {a, a2, ecs.ErrCycle},
		{a, dead, ecs.ErrDead}, {dead, a, ecs.ErrDead},
		{a, ecs.NewWorld().Spawn(), ecs.ErrOtherWorld},
	} {
		if err := w.SetParent(c.child, c.parent); !errors.Is(err, c.reason) {
			t.Errorf("SetParent(%v, %v) = %v, want %v", c.child, c.parent, err, c.reason)
		}
	}
	wantEntities(t, "Descendants", slices.Collect(w.Descendants(root)), a, a1, a2, b, b1)
}

func TestOfTwoOpposedQueuedParentsOneSucceeds(t *testing.T) {
	w := ecs.NewWorld()
	errs, x, y := collectErrors(w), w.Spawn(ecs.Name("X")), w.Spawn(ecs.Name("Y"))
	var commands ecs.Commands
	commands.SetParent(x, y)
	commands.SetParent(y, x)
	commands.Apply(w)
	w.Deliver()
	want(t, "X's parent", w.Parent(x), y)
	want(t, "Y's parent", w.Parent(y), ecs.Entity{})
	if len(*errs) != 1 || !errors.Is((*errs)[0], ecs.ErrCycle) {
		t.Fatalf("errors = %v, want one cycle", *errs)
	}
	wantMention(t, (*errs)[0].Error(), `"X"`, `"Y"`)
}

func TestDestroyTakesChildrenFirst(t *testing.T) {
	w := ecs.NewWorld()
	root, a, a1, a2, b, b1 := family(t, w)
	var order []ecs.Entity
	w.OnDestroyed(func(e ecs.Entity) {
		order = append(order, e)
		want(t, "root alive in a hook", w.Alive(root), false)
		want(t, "name readable in a hook", w.Name(e) != "", true)
	})
	w.Destroy(root)
	wantEntities(t, "order", order, a1, a2, a, b1, b, root)
	want(t, "Len", w.Len(), 0)
}

func TestWalkSurvivesWhatItsBodyDoes(t *testing.T) {
	w := ecs.NewWorld()
	root, a, a1, _, b, b1 := family(t, w)
	elsewhere := w.Spawn()
	var seen []ecs.Entity
	for e := range w.Descendants(root) {
		seen = append(seen, e)
		switch e {
		case a1:
			w.Destroy(a)
		case b:
			must(t, w.SetParent(b, elsewhere))
			must(t, w.SetParent(w.Spawn(), b))
		}
	}
	wantEntities(t, "seen", seen, a, a1, b, b1)
	want(t, "b's parent", w.Parent(b), elsewhere)
	want(t, "root has children", ecs.Read[ecs.HasChildren](w).Has(root), false)
}

func TestActiveCascadesOnlyWhenAsked(t *testing.T) {
	w := ecs.NewWorld()
	root, a, a1, _, _, _ := family(t, w)
	w.SetActive(root, false)
	want(t, "active", ecs.NewQuery(w).Count(), 5)
	w.SetTreeActive(a, false)
	want(t, "active", ecs.NewQuery(w).Count(), 2)
	w.SetTreeActive(root, true)
	want(t, "a1 active", w.Active(a1), true)
}

// Anything quadratic takes 5e9 steps here, and so runs into the test timeout.
func TestHugeHierarchies(t *testing.T) {
	const n = 100_000
	for name, link := range map[string]func(i int) (child, parent int){
		"chain from the top":    func(i int) (int, int) { return i, i - 1 },
		"chain from the bottom": func(i int) (int, int) { return n - i, n - i - 1 },
		"one parent":            func(i int) (int, int) { return i, 0 },
	} {
		t.Run(name, func(t *testing.T) {
			w := ecs.NewWorld()
			all := spawnMany(w, n)
			for i := 1; i < n; i++ {
				child, parent := link(i)
				must(t, w.SetParent(all[child], all[parent]))
			}
			want(t, "walked in order", slices.Equal(slices.Collect(w.Descendants(all[0])), all[1:]), true)
			want(t, "cycle refused", errors.Is(w.SetParent(all[0], all[n-1]), ecs.ErrCycle), true)
			w.Destroy(all[0])
			want(t, "Len", w.Len(), 0)
		})
	}
}
