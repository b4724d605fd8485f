package physicstest

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

func costCases() []testCase {
	return []testCase{
		{name: "world at rest costs nothing", needs: driver.CapSleep | driver.CapRotation, run: worldAtRestCostsNothing},
		{name: "one mover among many changes one transform", needs: driver.CapSleep, run: oneMoverAmongManyChangesOneTransform},
		{name: "edit waits for a step and is sent once", run: editWaitsForAStepAndIsSentOnce},
		{name: "rewriting equal values sends nothing", needs: driver.CapSleep, run: rewritingEqualValuesSendsNothing},
	}
}

func worldAtRestCostsNothing(s *rig.Sim) {
	s.SleeperOnFloor()
	compound := s.Under(s.Spawn(transform.At(0, 1).Turned(0.01)), physics.Dynamic(), rig.UnitBox())
	s.Under(compound, transform.At(1, 0), rig.UnitBox())
	s.Spawn(transform.At(0, 9), physics.Kinematic(), rig.UnitBox())
	s.Run(200)
	rig.Want(s, "the records sent", s.SentBy(func() { s.Run(1) }), 0)
	rig.Want(s, "the rows visited", s.Visited, rig.Visits{})

	sprite := s.Spawn(transform.At(0, 0))
	s.Under(sprite, transform.At(1, 1))
	s.Run(1)
	rig.Want(s, "the rows pushed for entities without physics", s.Visited.Pushed, 0)
}

func oneMoverAmongManyChangesOneTransform(s *rig.Sim) {
	for i := range 100 {
		s.Spawn(transform.At(float64(2*i), 10), physics.Static(), rig.UnitBox())
		s.Spawn(transform.At(float64(2*i), 20), physics.Dynamic(), rig.UnitBox())
	}
	s.Spawn(physics.Dynamic(), rig.UnitBox(), rig.Moving(1, 0))
	q := ecs.NewQuery(s.World)
	changes := q.Changes(ecs.Read[transform.Transform](q))
	s.Run(60)
	drained(changes)
	for range 10 {
		rig.Want(s, "the records sent", s.SentBy(func() { s.Run(1) }), 0)
		rig.Want(s, "the rows visited", s.Visited, rig.Visits{Propagated: 1, Written: 1})
		rig.Want(s, "the Transforms changed", drained(changes), 1)
	}
}

func editWaitsForAStepAndIsSentOnce(s *rig.Sim) {
	box, _ := s.SleeperOnFloor()
	q := ecs.NewQuery(s.World)
	slowReader := q.Changes(ecs.Read[physics.Collider](q))
	drained(slowReader)
	s.Colliders.Edit(box).Friction = 0.1
	sent := s.SentBy(func() {
		for _, steps := range []int{0, 0, 0, 1, 1, 1, 1, 1, 1, 1} {
			s.Frame(steps)
		}
	})
	rig.Want(s, "the records sent", sent, 1)
	rig.Want(s, "the friction", s.Snapshot().Shapes[1].Material.Friction, 0.1)
	rig.Want(s, "what a reader finds ten frames later", drained(slowReader), 1)
	s.Run(10)
	rig.Want(s, "what it finds ten frames after that", drained(slowReader), 0)
}

func rewritingEqualValuesSendsNothing(s *rig.Sim) {
	box, floor := s.SleeperOnFloor()
	for _, e := range []ecs.Entity{box, floor} {
		s.Locals.Set(e, s.Locals.MustGet(e))
		s.Bodies.Set(e, s.Bodies.MustGet(e))
		s.Colliders.Set(e, s.Colliders.MustGet(e))
		s.Velocities.Set(e, physics.Velocity{})
		s.SetActive(e, false)
		s.SetActive(e, true)
		ecs.Component[ecs.Name](s.World).Add(e, "moved to another archetype")
	}
	rig.Want(s, "the records sent", s.SentBy(func() { s.Run(1) }), 0)
	rig.Want(s, "Asleep", s.Bodies.MustGet(box).Asleep, true)
}

func drained(changes *ecs.Changes) (rows int) {
	for _, batch := range changes.Drain() {
		rows += batch.Len()
	}
	return rows
}
