package scenes_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

func TestTheTumblerTurnsAndKeepsItsLoad(t *testing.T) {
	const n = 50
	r := build(t, scenes.Tumbler(), scenes.Params{N: n}, sync.Config{})
	r.step(300)
	drum := transform.Resolve(r.World(), r.World().Find("drum")).Pose()
	if math.Abs(drum.Rotation-3) > 0.1 {
		t.Errorf("in 5 s the drum turned by %.2f, want 3", drum.Rotation)
	}
	moving := places(r, awake)
	for _, at := range moving {
		if at.Sub(drum.Position).Len() > 4/math.Cos(math.Pi/6) { // the corners of the smallest drum
			t.Errorf("a body is outside, at %v", at)
		}
	}
	if len(moving) != n+1 {
		t.Errorf("%d bodies are awake, want the drum and %d", len(moving), n)
	}
}

func TestRagdollsStayWholeAndAreReplaced(t *testing.T) {
	r := build(t, scenes.Joints(), scenes.Params{N: 2}, sync.Config{})
	w := r.World()
	first, entities := w.Find("ragdoll"), w.Len()
	r.step(200)
	q := ecs.NewQuery(w)
	joints, hinges := ecs.Read[physics.Joint](q), 0
	for e := range q.Entities() {
		if j := joints.MustGet(e); j.Limit != (physics.Limit{}) {
			hinges++
			if gap := transform.Resolve(w, j.A).Apply(j.AnchorA).Sub(transform.Resolve(w, j.B).Apply(j.AnchorB)).Len(); gap > 0.1 {
				t.Errorf("a hinge has opened by %.2f m", gap)
			}
		}
	}
	if r.step(100); hinges != 18 || w.Alive(first) || w.Len() != entities {
		t.Errorf("%d hinges; the first doll lives: %v; %d entities, then %d", hinges, w.Alive(first), entities, w.Len())
	}
}

func TestBoidsFallInWithTheirNeighbours(t *testing.T) {
	r := build(t, scenes.Boids(), scenes.Params{N: 300}, sync.Config{Workers: 4})
	// agreement is 1 if neighbours all fly the same way, and about 0 if they fly at random.
	agreement := func() float64 {
		before, sum, pairs := places(r, every[render.Sprite]), 0.0, 0.0
		r.step(1)
		after := places(r, every[render.Sprite])
		for a, at := range after {
			for b, other := range after {
				if a < b && at.Sub(other).Len() < 2 {
					sum, pairs = sum+at.Sub(before[a]).Unit().Dot(other.Sub(before[b]).Unit()), pairs+1
				}
			}
		}
		return sum / pairs
	}
	before := agreement()
	r.step(200)
	if after := agreement(); before > 0.2 || after < 0.6 {
		t.Errorf("neighbours' agreement went from %.2f to %.2f", before, after)
	}
}

func TestChurnReplacesAHundredthInEveryStep(t *testing.T) {
	const n = 200
	r := build(t, scenes.Churn(), scenes.Params{N: n}, sync.Config{})
	r.step(100)
	for range 20 {
		before, born := places(r, dynamic), 0
		r.step(1)
		after := places(r, dynamic)
		for id := range after {
			if _, old := before[id]; !old {
				born++
			}
		}
		if len(after) != n || born != n/100 {
			t.Fatalf("%d bodies, of which %d are new", len(after), born)
		}
	}
}
