package physics

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestWorldAtRestCostsNothing(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		s.sleeperOnFloor()
		compound := s.under(s.Spawn(transform.At(0, 1).Turned(0.01)), Dynamic(), unitBox())
		s.under(compound, transform.At(1, 0), unitBox())
		s.Spawn(transform.At(0, 9), Kinematic(), unitBox())
		s.run(200)
		want(s, "the records sent", s.sentBy(func() { s.run(1) }), 0)
		want(s, "the rows visited", [3]int{s.propagated, s.pushed, s.written}, [3]int{})

		sprite := s.Spawn(transform.At(0, 0))
		s.under(sprite, transform.At(1, 1))
		s.run(1)
		want(s, "the rows pushed for entities without physics", s.pushed, 0)
	})
}

func TestOneMoverAmongManyChangesOneTransform(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		for i := range 100 {
			s.Spawn(transform.At(float64(2*i), 10), Static(), unitBox())
			s.Spawn(transform.At(float64(2*i), 20), Dynamic(), unitBox())
		}
		s.Spawn(Dynamic(), unitBox(), moving(1, 0))
		q := ecs.NewQuery(s.World)
		changes := q.Changes(ecs.Read[transform.Transform](q))
		s.run(60)
		drained(changes)
		for range 10 {
			want(s, "the records sent", s.sentBy(func() { s.run(1) }), 0)
			want(s, "the rows visited", [3]int{s.propagated, s.pushed, s.written}, [3]int{1, 0, 1})
			want(s, "the Transforms changed", drained(changes), 1)
		}
	})
}

func drained(changes *ecs.Changes) (rows int) {
	for _, batch := range changes.Drain() {
		rows += batch.Len()
	}
	return rows
}

func TestEditWaitsForAStepAndIsSentOnce(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		box, _ := s.sleeperOnFloor()
		s.colliders.Edit(box).Friction = 0.1
		sent := s.sentBy(func() {
			for _, steps := range []int{0, 0, 0, 1, 1} {
				s.frame(steps)
			}
		})
		want(s, "the records sent", sent, 1)
		want(s, "the friction", s.snapshot().Shapes[1].Material.Friction, 0.1)
	})
}

func TestRewritingEqualValuesSendsNothing(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		box, floor := s.sleeperOnFloor()
		for _, e := range []ecs.Entity{box, floor} {
			s.locals.Set(e, s.locals.MustGet(e))
			s.bodies.Set(e, s.bodies.MustGet(e))
			s.colliders.Set(e, s.colliders.MustGet(e))
			s.velocities.Set(e, Velocity{})
			s.SetActive(e, false)
			s.SetActive(e, true)
			ecs.Component[ecs.Name](s.World).Add(e, "moved to another archetype")
		}
		want(s, "the records sent", s.sentBy(func() { s.run(1) }), 0)
		want(s, "Asleep", s.bodies.MustGet(box).Asleep, true)
	})
}

// drift is the cheapest backend in which every dynamic body moves in every step.
type drift struct {
	driver.Null
	bodies []driver.BodyState
}

func (d *drift) Apply(batch *driver.Batch, _ *driver.Results) error {
	for _, body := range batch.CreateBodies {
		if body.Type == driver.Dynamic {
			d.bodies = append(d.bodies, driver.BodyState{ID: body.ID, Pose: body.Pose})
		}
	}
	return nil
}

func (d *drift) Step(_ float64, out *driver.Results) error {
	for i := range d.bodies {
		d.bodies[i].Pose.Rotation += 1e-4
		d.bodies[i].Velocity.Angular += 1e-4
	}
	out.Bodies = d.bodies
	return nil
}

func (s *sim) pyramid(base int, parent ecs.Entity) {
	s.settings.Gravity = geom.V(0, -10)
	s.Spawn(transform.At(0, -0.5), Static(), Solid(geom.Box(200, 1)))
	for row := range base {
		for i := range base - row {
			s.under(parent, transform.At(float64(i)+float64(row-base)/2, 0.5+float64(row)), Dynamic(), unitBox())
		}
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	for _, full := range []bool{false, true} {
		s := newSim(t, &drift{})
		s.setFull(full)
		s.pyramid(5, ecs.Entity{})
		carrier := s.Spawn(Dynamic())
		s.pyramid(5, carrier)
		limb, platform := s.under(carrier, Solid(geom.Circle(1))), s.Spawn(Kinematic(), unitBox())
		frame := func() {
			s.locals.Edit(platform).Position.X++
			s.locals.Edit(limb).Scale.X += 0.01
			s.colliders.Edit(platform).Friction += 0.01
			s.frame(2)
		}
		frame()
		want(s, "the allocations in a frame", testing.AllocsPerRun(20, frame), 0)
	}
}

// BenchmarkAwakePyramid times frames of 820 awake boxes. On drift a frame is
// nearly all propagation and bridge; on box2d it is nearly all solver.
func BenchmarkAwakePyramid(b *testing.B) {
	run := func(name string, create factory, full, nested bool) {
		b.Run(name, func(b *testing.B) {
			s := newSim(b, create())
			s.setFull(full)
			s.settings.NeverSleep = true
			var parent ecs.Entity
			if nested {
				parent = s.Spawn(transform.At(1, 0))
			}
			s.pyramid(40, parent)
			s.run(10)
			b.ReportAllocs()
			for b.Loop() {
				s.frame(1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/820, "ns/body")
		})
	}
	drifting := func() driver.Backend { return &drift{} }
	run("drift", drifting, false, false)
	run("drift/full", drifting, true, false)
	run("drift/nested", drifting, false, true)
	run("box2d", func() driver.Backend { return box2d.New() }, false, false)
}
