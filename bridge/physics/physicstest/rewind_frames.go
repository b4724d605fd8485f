package physicstest

import (
	"errors"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

const framesBack = 8

func frameRepeatsToTheBit(s *rig.Sim) {
	build := func(history int) (*rig.Sim, []ecs.Entity) {
		s := rig.With(s.T, s.Create, sync.Config{History: history})
		s.Floor()
		var pile []ecs.Entity
		for i := range 12 {
			pile = append(pile, s.Spawn(transform.At(0.7*float64(i%3), 0.6+1.1*float64(i)), physics.Dynamic(), rig.UnitBox()))
		}
		return s, pile
	}
	twin, same := build(0)
	s, pile := build(framesBack)
	for _, box := range pile {
		twin.Run(10)
		s.Run(10)
		before := s.Now()
		s.Destroy(box)
		s.Spawn(transform.At(-2, 1), physics.Dynamic(), rig.Ball(), rig.Moving(20, 0))
		s.Run(framesBack)
		rig.Want(s, "the records that a restore sends", s.SentBy(func() { s.Check(s.Runner.Restore(before)) }), 0)
		s.WantSame("the pile against one that never went back", describeState(s, pile), describeState(twin, same))
	}
	rig.Want(s, "the number of rebuilds", s.Backend.Resets, twin.Backend.Resets)
}

// frameRebuildsAnyOther hides the methods of a Rewinder, as any wrapper does.
func frameRebuildsAnyOther(s *rig.Sim) {
	create := s.Create
	s = rig.With(s.T, func() driver.Backend { return struct{ driver.Backend }{create()} }, sync.Config{History: framesBack})
	s.Settings.NeverSleep = true
	floor := s.Floor()
	box := s.Spawn(transform.At(0, 0.5), physics.Dynamic(), rig.UnitBox())
	glider := s.Spawn(transform.At(0, 5), physics.Dynamic(), physics.GravityScale{}, rig.UnitBox(), rig.Moving(6, 0))
	s.Run(30)
	events := logEvents(s)
	s.Run(1)
	before, resting := s.Now(), s.Position(box)
	s.Destroy(box)
	s.Spawn(transform.At(-5, 0.5), physics.Dynamic(), rig.Ball())
	s.Velocities.Edit(glider).Linear = geom.V(0, 6)
	s.Run(framesBack)

	if err := s.Runner.Restore(before); !errors.Is(err, sync.ErrInexact) {
		s.T.Fatalf("Restore returned %v, want sync.ErrInexact", err)
	}
	s.Run(9)
	s.WantHeld(3, 3)
	s.WantPoint("the glider", s.Position(glider), 4, 5)
	s.WantPointNear("the box", s.Position(box), resting.X, resting.Y, 0.02)
	events.want("after the restore")
	s.Destroy(box)
	s.Run(1)
	events.want("once the box is destroyed", ended(floor, box))
}
