package transform_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
)

func child(t *testing.T, w *ecs.World, parent ecs.Entity, components ...any) ecs.Entity {
	t.Helper()
	e := w.Spawn(components...)
	if err := w.SetParent(e, parent); err != nil {
		t.Fatal(err)
	}
	return e
}

func placed(w *ecs.World, e ecs.Entity) transform.World {
	transform.PropagatorOf(w).Run()
	return ecs.Read[transform.World](w).MustGet(e)
}

func wantNear(t *testing.T, what string, got, want geom.Vec2) {
	t.Helper()
	if !(got.Sub(want).Len() < 1e-9) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestChildIsScaledThenTurnedThenMoved(t *testing.T) {
	w := ecs.NewWorld()
	root := w.Spawn(transform.At(10, 0).Turned(math.Pi/2).Scaled(3, 1))
	group := child(t, w, root)
	leaf := child(t, w, group, transform.Transform{Position: geom.V(2, 0)})
	wantNear(t, "origin", placed(w, leaf).Origin, geom.V(10, 6))
	wantNear(t, "a point of it", placed(w, leaf).Apply(geom.V(1, 1)), geom.V(9, 9))

	if err := w.Detach(group); err != nil {
		t.Fatal(err)
	}
	wantNear(t, "origin once the group is detached", placed(w, leaf).Origin, geom.V(2, 0))
}

func TestMirrorReversesTheTurnsBelowIt(t *testing.T) {
	w := ecs.NewWorld()
	root := w.Spawn(transform.At(1, 0).Turned(0.25).Scaled(-1, 1))
	leaf := child(t, w, root, transform.At(2, 3).Turned(7))
	if got := placed(w, leaf).Rotation; got != -6.75 {
		t.Errorf("rotation = %v, want -6.75", got)
	}
	local, ok := placed(w, root).Local(placed(w, leaf).Pose())
	if wantNear(t, "local position", local.Position, geom.V(2, 3)); !ok || local.Rotation != 7 {
		t.Errorf("local rotation = %v, %v; want 7", local.Rotation, ok)
	}
}

func TestOnlyDirtySubtreesAreVisitedAndOnlyOnce(t *testing.T) {
	w := ecs.NewWorld()
	ecs.NewSpawner(w, transform.At(0, 0)).SpawnMany(1000, nil)
	alone, root := w.Spawn(transform.At(0, 0)), w.Spawn(transform.At(0, 0))
	left := child(t, w, root, transform.At(1, 0))
	leaf := child(t, w, left, transform.At(1, 0))
	child(t, w, root, transform.At(2, 0))
	p, locals := transform.PropagatorOf(w), ecs.Write[transform.Transform](w)
	p.Run()
	for _, c := range []struct {
		edited []ecs.Entity
		visits int
	}{{nil, 0}, {[]ecs.Entity{alone}, 1}, {[]ecs.Entity{leaf}, 1}, {[]ecs.Entity{left}, 2}, {[]ecs.Entity{leaf, root, left}, 4}} {
		visits := 0
		allocations := alloctest.Count(func() {
			for _, e := range c.edited {
				locals.Edit(e).Position.X++
			}
			visits = p.Run()
		})
		if visits != c.visits || allocations != 0 {
			t.Errorf("editing %v: %d visits and %v allocations, want %d and none", c.edited, visits, allocations, c.visits)
		}
	}
}

func TestDeepChainIsVisitedOnce(t *testing.T) {
	const depth = 100_000
	w := ecs.NewWorld()
	var tip ecs.Entity
	for range depth {
		tip = child(t, w, tip, transform.At(1, 0))
	}
	if visits := transform.PropagatorOf(w).Run(); visits != depth {
		t.Errorf("%d visits, want %d", visits, depth)
	}
	wantNear(t, "tip", placed(w, tip).Origin, geom.V(depth, 0))
}

func TestRandomEditsMatchFullModeAndTheDefinition(t *testing.T) {
	worlds := [2]*ecs.World{ecs.NewWorld(), ecs.NewWorld()}
	transform.PropagatorOf(worlds[1]).SetFull(true)
	var all [2][]ecs.Entity
	for round := range uint64(1500) {
		for i, w := range worlds {
			all[i] = editAtRandom(w, all[i], rand.New(rand.NewPCG(1, round)))
			transform.PropagatorOf(w).Run()
		}
		for at, e := range all[0] {
			dirty, has := ecs.Read[transform.World](worlds[0]).Get(e)
			full, _ := ecs.Read[transform.World](worlds[1]).Get(all[1][at])
			if dirty.Affine != full.Affine || dirty.Rotation != full.Rotation {
				t.Fatalf("round %d: %v is at %v in dirty mode and %v in full mode", round, e, dirty, full)
			}
			if want := transform.Resolve(worlds[0], e); has && (dirty.Affine != want.Affine || dirty.Rotation != want.Rotation) {
				t.Fatalf("round %d: %v is at %v, want %v", round, e, dirty, want)
			}
		}
	}
}

func editAtRandom(w *ecs.World, all []ecs.Entity, r *rand.Rand) []ecs.Entity {
	locals := ecs.Component[transform.Transform](w)
	for len(all) < 25 {
		all = append(all, w.Spawn())
	}
	for range 3 {
		at := r.IntN(len(all))
		switch e := all[at]; r.IntN(12) {
		case 0:
			w.Destroy(e)
		case 1:
			locals.Remove(e)
		case 2:
			w.SetActive(e, r.IntN(2) == 0)
		case 3:
			_ = w.Detach(e) // a refusal is a fair outcome
		case 4, 5, 6, 7:
			_ = w.SetParent(e, all[r.IntN(len(all))])
		default:
			locals.Set(e, transform.At(r.Float64(), r.Float64()).Turned(r.Float64()).Scaled(r.NormFloat64(), 1))
		}
	}
	for i, e := range all {
		if !w.Alive(e) {
			all[i] = w.Spawn(transform.At(1, 2))
		}
	}
	return all
}

func TestReparentKeepsTheWorldPose(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(transform.At(3, 4).Turned(1).Scaled(2, 5))
	before := placed(w, e)
	for _, parent := range []ecs.Entity{
		w.Spawn(transform.At(10, 0).Turned(2).Scaled(3, 3)), w.Spawn(transform.At(-1, 1).Turned(0.5).Scaled(-2, 2)), {},
	} {
		if err := transform.Reparent(w, e, parent); err != nil || w.Parent(e) != parent {
			t.Fatalf("Reparent = %v, and the parent is %v", err, w.Parent(e))
		}
		wantNear(t, "a point of it", placed(w, e).Apply(geom.V(1, 2)), before.Apply(geom.V(1, 2)))
	}

	local := ecs.Read[transform.Transform](w).MustGet(e)
	for parent, reason := range map[ecs.Entity]error{
		w.Spawn(transform.At(0, 0).Scaled(0, 1)): transform.ErrFlat,
		child(t, w, e, transform.At(1, 1)):       ecs.ErrCycle,
	} {
		if err := transform.Reparent(w, e, parent); !errors.Is(err, reason) || ecs.Read[transform.Transform](w).MustGet(e) != local {
			t.Errorf("Reparent = %v, want %v and no change", err, reason)
		}
	}
}

func TestSpawnHelpers(t *testing.T) {
	w := ecs.NewWorld()
	prefab := &ecs.Prefab{Components: []any{transform.At(1, 1).Turned(2).Scaled(3, 3)}}
	moved := w.Instantiate(prefab, transform.Position(geom.V(5, 6)))
	turned := w.Instantiate(prefab, transform.Rotation(0), transform.Scale(geom.V(2, 2)))
	if got := ecs.Read[transform.Transform](w).MustGet(moved); got != transform.At(5, 6).Turned(2).Scaled(3, 3) {
		t.Errorf("the moved instance is at %v", got)
	}
	leaf, err := transform.SpawnChild(w, turned, transform.At(1, 0))
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, "child", placed(w, leaf).Origin, geom.V(3, 1))

	w.Destroy(turned)
	if _, err := transform.SpawnChild(w, turned, transform.At(1, 0)); !errors.Is(err, ecs.ErrDead) || w.Len() != 1 {
		t.Errorf("under a dead parent: %v, and %d entities", err, w.Len())
	}
}

func TestDescendantsAreDrawnWithTheMotionAboveThem(t *testing.T) {
	w := ecs.NewWorld()
	ecs.WriteResource[schedule.Time](w).Alpha = 0.5
	to := geom.Pose{Position: geom.V(10, 0), Rotation: math.Pi}
	body := w.Spawn(transform.At(10, 0).Turned(math.Pi), transform.Motion{To: to, Mode: transform.MotionSimulated})
	arm := child(t, w, body, transform.At(1, 0), transform.Motion{})
	resting := child(t, w, body, transform.At(2, 0), transform.Motion{Mode: transform.MotionSimulated})
	drawn := func(e ecs.Entity) geom.Vec2 {
		transform.PropagatorOf(w).Run()
		return transform.DrawnOf(w).Affine(e).Origin
	}
	wantNear(t, "body", drawn(body), geom.V(5, 0))
	wantNear(t, "arm, on its arc", drawn(arm), geom.V(5, 1))
	wantNear(t, "a child with a motion of its own", drawn(resting), geom.V(8, 0))

	ecs.Component[transform.Transform](w).Set(body, transform.At(100, 0))
	wantNear(t, "teleported body", drawn(body), geom.V(100, 0))
	wantNear(t, "its arm", drawn(arm), geom.V(101, 0))

	ecs.Write[transform.Motion](w).Edit(body).Mode = transform.MotionChasing
	wantNear(t, "arm of a body short of its target", drawn(arm), geom.V(5, 1))
}

func TestFlatteningATreeWhileWalkingItKeepsEveryPose(t *testing.T) {
	w := ecs.NewWorld()
	root := w.Spawn(transform.At(10, 0))
	leaf := child(t, w, child(t, w, root, transform.At(1, 0)), transform.At(0, 2))
	for e := range w.Descendants(root) {
		if err := transform.Reparent(w, e, ecs.Entity{}); err != nil {
			t.Fatal(err)
		}
	}
	wantNear(t, "the leaf", placed(w, leaf).Origin, geom.V(11, 2))
}

// Climbing from each leaf to the root's World takes 5e9 steps here.
func TestLeavesAlongADeepChainWithoutTransforms(t *testing.T) {
	const n = 100_000
	w := ecs.NewWorld()
	group, leaves := w.Spawn(transform.At(5, 0)), []ecs.Entity{}
	for range n {
		group = child(t, w, group)
		leaves = append(leaves, child(t, w, group, transform.At(0, 0)))
	}
	transform.PropagatorOf(w).Run()
	for _, leaf := range leaves {
		ecs.Write[transform.Transform](w).Edit(leaf).Position.Y = 1
	}
	if visited := transform.PropagatorOf(w).Run(); visited != n {
		t.Errorf("visited %d, want %d", visited, n)
	}
	wantNear(t, "the last leaf", placed(w, leaves[n-1]).Origin, geom.V(5, 1))
}

func TestEveryMotionModeHasAName(t *testing.T) {
	got := fmt.Sprintf("%v", []transform.MotionMode{transform.MotionInherited, transform.MotionSimulated, transform.MotionChasing, 3})
	if want := "[inherited simulated chasing MotionMode(3)]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
