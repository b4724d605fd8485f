package transform_test

import (
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

func TestARestoreLeavesThePropagatorTheWorkThatItHad(t *testing.T) {
	w := ecs.NewWorld()
	root, other := w.Spawn(transform.At(1, 0)), w.Spawn(transform.At(0, 0))
	leaf := child(t, w, child(t, w, root), transform.At(2, 0))
	propagator, locals := transform.PropagatorOf(w), ecs.Write[transform.Transform](w)
	propagator.Run()
	locals.Edit(root).Position.X = 5
	past := ecs.Internals(plumbing.Key{}, w).NewHistory(2)
	past.Save()

	locals.Edit(other).Position.X = 9
	if err := w.SetParent(leaf, other); err != nil {
		t.Fatal(err)
	}
	propagator.Run()
	past.Restore(0)
	if visited := propagator.Run(); visited != 3 {
		t.Errorf("visited %d entities, want the 3 of the tree that had moved", visited)
	}
	wantNear(t, "the leaf", placed(w, leaf).Origin, geom.V(7, 0))
	wantNear(t, "the other root", placed(w, other).Origin, geom.V(0, 0))
}

// A body that chases a target has the same World in every step, and only its Motion goes back.
func TestARestoreIsNoTeleport(t *testing.T) {
	for _, mode := range []transform.MotionMode{transform.MotionSimulated, transform.MotionChasing} {
		for _, full := range []bool{false, true} {
			w := ecs.NewWorld()
			body := w.Spawn(transform.At(10, 0), transform.Motion{})
			rider, q := child(t, w, body, transform.At(0, 1)), ecs.NewQuery(w)
			worlds, drawn := ecs.Read[transform.World](q), transform.DrawnOf(w)
			changes, shown := q.Changes(), map[ecs.Entity]geom.Vec2{}
			ecs.WriteResource[schedule.Time](w).Alpha = 0.5
			transform.PropagatorOf(w).SetFull(full)
			draw := func() {
				for _, batch := range changes.Drain() {
					for i := range worlds.Of(batch) {
						shown[batch.Entities()[i]] = drawn.Affine(batch.Entities()[i]).Origin
					}
				}
			}
			past := ecs.Internals(plumbing.Key{}, w).NewHistory(3)
			for x := 1.0; x <= 3; x++ {
				*ecs.Write[transform.Motion](w).Edit(body) = transform.Motion{From: geom.Pose{Position: geom.V(x-1, 0)}, To: geom.Pose{Position: geom.V(x, 0)}, Mode: mode}
				if mode == transform.MotionSimulated {
					ecs.Write[transform.Transform](w).Edit(body).Position.X = x
				}
				transform.PropagatorOf(w).Run()
				past.Save()
				draw()
			}
			past.Restore(2)
			draw()
			wantNear(t, mode.String()+" body", shown[body], geom.V(0.5, 0))
			wantNear(t, mode.String()+" rider", shown[rider], geom.V(0.5, 1))
		}
	}
}
