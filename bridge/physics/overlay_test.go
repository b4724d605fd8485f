package physics_test

import (
	"fmt"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func TestQueriesSeeWritesThroughSlicesOfAnyLength(t *testing.T) {
	s := onBox2D(t)
	for i := range 500 {
		s.Spawn(transform.At(float64(2*i), 0), rig.UnitBox())
	}
	s.Run(1)
	rows := ecs.NewQuery(s)
	locals, colliders := ecs.Write[transform.Transform](rows), ecs.Write[physics.Collider](rows)
	var last ecs.Entity
	for batch := range rows.Batches() {
		placed, solids := locals.Of(batch), colliders.Of(batch)
		for i, e := range batch.Entities() {
			x := placed[i].Position.X
			rig.Want(s, "what is there before the write", s.OwnerAt(x, 5), ecs.Entity{})
			placed[i].Position.Y = 5
			rig.Want(s, "what is there after it", s.OwnerAt(x, 5), e)
			solids[i].Shape, last = geom.Box(1, 4), e
		}
	}
	rig.Want(s, "what the loop's last write made", s.OwnerAt(998, 6.5), last)
}

func TestQueriesSeeAWriteThroughAPointerAmongManyOthers(t *testing.T) {
	s := onBox2D(t)
	var boxes []ecs.Entity
	for i := range 100 {
		boxes = append(boxes, s.Spawn(transform.At(float64(2*i), 0), rig.UnitBox()))
	}
	s.Run(1)
	local := s.Locals.Edit(boxes[0])
	s.OwnerAt(0, 0)
	local.Position.Y = 5
	for _, e := range boxes[1:] {
		s.Locals.Edit(e).Position.Y--
	}
	rig.Want(s, "what is at the new place", s.OwnerAt(0, 5), boxes[0])
}

func TestQueriesOfTheNextPhaseSeeWritesThroughAnyNumberOfPointers(t *testing.T) {
	s := onBox2D(t)
	var boxes []ecs.Entity
	for i := range 100 {
		boxes = append(boxes, s.Spawn(transform.At(float64(2*i), 0), rig.UnitBox()))
	}
	s.Run(1)
	raised := func() int {
		found, err := physics.QueriesOf(s).RayAll(nil, geom.V(-5, 5), geom.V(500, 5), physics.Filter{})
		s.Check(err)
		return len(found)
	}
	var places []*transform.Transform
	for _, e := range boxes {
		places = append(places, s.Locals.Edit(e))
	}
	rig.Want(s, "the boxes above before", raised(), 0)
	for _, place := range places {
		place.Position.Y = 5
	}
	s.Deliver()
	rig.Want(s, "the boxes above", raised(), 100)
}

func TestQuerySeesAStaticBodyThatAStepHasCarried(t *testing.T) {
	s := onBox2D(t)
	sign := s.Under(s.Spawn(physics.Dynamic(), rig.Moving(60, 0)), transform.At(0, 5), physics.Static(), rig.UnitBox())
	s.Run(3)
	rig.Want(s, "what is above its parent", s.OwnerAt(3, 5), sign)
	rig.Want(s, "what is where the backend has it", s.OwnerAt(2, 5), ecs.Entity{})
}

func TestQueryLeavesTheMarksOfAllReaders(t *testing.T) {
	s := onBox2D(t)
	parent := s.Spawn(transform.At(0, 0))
	s.Under(parent, rig.UnitBox())
	visits := func(ask func()) rig.Visits {
		s.Run(1)
		s.Locals.Edit(parent).Position.X++
		ask()
		s.Run(1)
		return s.Visited
	}
	rig.Want(s, "the rows that the next frame visits", visits(func() { s.OwnerAt(0, 0) }), visits(func() {}))
}

func TestNothingIsFoundWithoutAnEngine(t *testing.T) {
	w := ecs.NewWorld()
	if _, err := sync.New(w, sync.Config{}); err != nil {
		t.Fatal(err)
	}
	w.Spawn(rig.UnitBox())
	if found, err := physics.QueriesOf(w).AtPoint(nil, geom.Vec2{}, physics.Filter{}); len(found) > 0 || err != nil {
		t.Errorf("before the first push got %v, %v, want nothing, as after it", found, err)
	}
}

// walkers returns a frame in which each of many bodies casts a ray and is moved.
func walkers(s *rig.Sim, count int, bySlice bool) (frame func()) {
	for i := range count {
		s.Spawn(transform.At(float64(2*i), 0), physics.Static(), rig.UnitBox())
	}
	rows, queries := ecs.NewQuery(s), physics.QueriesOf(s)
	locals := ecs.Write[transform.Transform](rows)
	walk := func(local *transform.Transform) {
		_, _, _ = queries.Ray(local.Position, local.Position.Add(geom.V(3, 1)), physics.Filter{})
		local.Position.Y += 0.001
	}
	s.Fixed = func() {
		for batch := range rows.Batches() {
			for i := range batch.Len() {
				if !bySlice {
					walk(locals.At(batch, i))
				} else if i == 0 {
					placed := locals.Of(batch)
					for j := range placed {
						walk(&placed[j])
					}
				}
			}
		}
	}
	return func() { s.Run(1) }
}

func TestQueriesAmongEditsAllocateNothing(t *testing.T) {
	for _, bySlice := range []bool{false, true} {
		s := rig.On(t, &drift{})
		frame := walkers(s, 100, bySlice)
		for range 3 {
			frame()
		}
		rig.Want(s, "the allocations in a frame", testing.AllocsPerRun(10, frame), 0)
	}
}

// BenchmarkRaysAmongEdits times an edit, a ray and their share of the frame.
func BenchmarkRaysAmongEdits(b *testing.B) {
	for _, bySlice := range []bool{false, true} {
		for _, count := range []int{100, 1000, 10_000} {
			b.Run(fmt.Sprintf("slice=%v/%d", bySlice, count), func(b *testing.B) {
				frame := walkers(onBox2D(b), count, bySlice)
				frame()
				for b.Loop() {
					frame()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/ray")
			})
		}
	}
}

// BenchmarkRaysAfterALoad times loading a level, and 1,000 long rays before its first step.
func BenchmarkRaysAfterALoad(b *testing.B) {
	const side = 200
	for b.Loop() {
		s := onBox2D(b)
		for i := range side * side {
			s.Spawn(transform.At(float64(i%side), float64(i/side)), physics.Solid(geom.Box(0.5, 0.5)))
		}
		for i := range 1000 {
			_, _, err := physics.QueriesOf(s).Ray(geom.V(float64(i%side), -1), geom.V(side/2, side), physics.Filter{})
			s.Check(err)
		}
		s.Run(1)
	}
}

func TestDestroyedColliderDoesNotDisplaceItsSuccessor(t *testing.T) {
	s := onBox2D(t)
	old := s.Spawn(rig.UnitBox())
	s.Run(1)
	local := s.Locals.Edit(old)
	s.OwnerAt(0, 0)
	s.Destroy(old)
	heir := s.Spawn(transform.At(0, 5), rig.UnitBox())
	rig.Want(s, "the successor's index", heir.Index(), old.Index())
	rig.Want(s, "whether it has the same row", s.Locals.Peek(heir), local)
	for _, x := range []float64{3, 6, 9} { // each write looks like one through the old pointer too
		s.Locals.Edit(heir).Position.X = x
		rig.Want(s, "what is at its new place", s.OwnerAt(x, 5), heir)
		rig.Want(s, "what is at its last", s.OwnerAt(x-3, 5), ecs.Entity{})
	}
	rig.Want(s, "what is where the old one was", s.OwnerAt(0, 0), ecs.Entity{})
}

func TestWritesAfterAPushForAnIDAreNotLost(t *testing.T) {
	s := onBox2D(t)
	parent := s.Spawn(transform.At(0, 0))
	ball := s.Under(parent, physics.Dynamic(), rig.Ball())
	joint := s.Spawn(physics.Joint{Type: physics.MouseJoint, B: ball})
	s.Run(1)
	local, edited := s.Locals.Edit(parent), jointsOf(s).Edit(joint)
	local.Position.X, edited.MaxForce = 1, 1
	s.Flush(ball)
	rig.Want(s, "the joint's force after the push", s.Snapshot().Joints[0].MaxForce, 1)
	local.Position.X, edited.MaxForce = 2, 2
	s.PausedFrame()
	s.WantPoint("the ball", s.Held(ball).Pose.Position, 2, 0)
	rig.Want(s, "the joint's force", s.Snapshot().Joints[0].MaxForce, 2)
}

// Looking at all that is pending for every query would take 2e9 steps here, and so run into the test timeout.
func TestAQueryAfterEachSpawnOfALevelLooksAtTheNewOneOnly(t *testing.T) {
	s := rig.On(t, &drift{})
	for i := range 60_000 {
		x, y := float64(i%250), float64(i/250)
		if tile := s.Spawn(transform.At(x, y), physics.Solid(geom.Box(0.5, 0.5))); s.OwnerAt(x, y) != tile {
			t.Fatalf("tile %d was not found", i)
		}
	}
}

func TestRepeatedEditsOfOneRowDoNotDisplaceAHeldPointer(t *testing.T) {
	s := onBox2D(t)
	held, busy := s.Spawn(rig.UnitBox()), s.Spawn(transform.At(9, 0), physics.Dynamic(), rig.UnitBox())
	s.Run(1)
	local := s.Locals.Edit(held)
	for range 100 {
		s.Locals.Edit(busy).Position.X++
		s.Velocities.Edit(busy).Angular++
		s.OwnerAt(0, 0)
	}
	local.Position.Y = 5
	rig.Want(s, "what is at the new place", s.OwnerAt(0, 5), held)
}

func TestMoverSeesAVelocityWrittenAfterAQuery(t *testing.T) {
	s := onBox2D(t)
	deck := s.Spawn(physics.Kinematic(), physics.Solid(geom.Box(9, 1)))
	s.Run(1)
	velocity := s.Velocities.Edit(deck)
	s.OwnerAt(0, 0)
	velocity.Linear.X = 3
	mover := physics.Mover{Shape: geom.Box(1, 1), Velocity: geom.V(0, -1)}
	at, err := physics.QueriesOf(s).Move(&mover, ecs.Entity{}, geom.V(0, 1.02), 0.1)
	s.Check(err)
	s.WantNear("how far the deck carries it", at.X, 0.3, rig.Exact)
}

func TestIDAfterAQueryPushesTheBodysJoints(t *testing.T) {
	s := onBox2D(t)
	ball := s.Spawn(transform.At(0, -2), physics.Dynamic(), rig.Ball())
	s.Run(1)
	joint := s.Spawn(physics.Joint{Type: physics.DistanceJoint, B: ball})
	s.Flush(ball)
	rig.Want(s, "the joints after one was made", len(s.Snapshot().Joints), 1)
	s.Destroy(joint)
	s.Flush(ball)
	rig.Want(s, "the joints after it was destroyed", len(s.Snapshot().Joints), 0)
}
