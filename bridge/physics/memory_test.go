package physics_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/storage"
)

func TestBulkBatchKeepsItsMemoryOnlyIfItRecurs(t *testing.T) {
	s := rig.On(t, driver.Null{})
	var room int
	s.Backend.AfterApply = func(batch *driver.Batch) error {
		room = cap(batch.CreateBodies)
		return nil
	}
	bodies := make([]ecs.Entity, 17_000)
	for i := range bodies {
		bodies[i] = s.Spawn(physics.Dynamic())
	}
	s.Run(1)
	moveAll := func() {
		for _, e := range bodies {
			s.Locals.Edit(e).Position.X++
		}
		s.Run(1)
	}
	moveAll()
	rig.Want(s, "the room left over from loading", room, 0)
	rig.Want(s, "the allocations of a frame that moves them all", alloctest.Count(moveAll), 0)
}

func TestWhatAQuerySawOfALevelGoesWithTheLevel(t *testing.T) {
	const count = 10_000
	leftOver := func(ask bool) float64 {
		s := rig.On(t, driver.Null{})
		before := alloctest.LiveHeap()
		bodies := make([]ecs.Entity, count)
		for i := range bodies {
			bodies[i] = s.Spawn(physics.Dynamic(), rig.UnitBox())
		}
		if ask {
			s.OwnerAt(0, 0)
		}
		s.Run(1)
		for _, e := range bodies {
			s.Destroy(e)
		}
		s.Run(2 * storage.Patience)
		return alloctest.LiveHeap() - before // the test's clean-up keeps s alive
	}
	if more := (leftOver(true) - leftOver(false)) / count; more > 50 {
		t.Errorf("a query leaves %.0f bytes for each body that is gone", more)
	}
}
