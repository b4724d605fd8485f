package physics_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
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
	rig.Want(s, "the allocations of a frame that moves them all", testing.AllocsPerRun(2, moveAll), 0)
}
