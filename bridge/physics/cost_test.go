package physics_test

import (
	"errors"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// drift is the cheapest backend in which every dynamic body moves in every step.
type drift struct {
	driver.Null
	bodies []driver.BodyState
}

func (d *drift) Apply(batch *driver.Batch, _ *driver.Results) error {
	for _, body := range batch.CreateBodies {
		if body.Type == driver.DynamicBody {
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

func stackPyramid(s *rig.Sim, base int, parent ecs.Entity) {
	s.Settings.Gravity = geom.V(0, -10)
	s.Spawn(transform.At(0, -0.5), physics.Static(), physics.Solid(geom.Box(200, 1)))
	for row := range base {
		for i := range base - row {
			s.Under(parent, transform.At(float64(i)+float64(row-base)/2, 0.5+float64(row)), physics.Dynamic(), rig.UnitBox())
		}
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	for _, full := range []bool{false, true} {
		s := rig.On(t, &drift{})
		s.SetFull(full)
		stackPyramid(s, 5, ecs.Entity{})
		carrier := s.Spawn(physics.Dynamic())
		stackPyramid(s, 5, carrier)
		limb, platform := s.Under(carrier, physics.Solid(geom.Circle(1))), s.Spawn(physics.Kinematic(), rig.UnitBox())
		frame := func() {
			s.Locals.Edit(platform).Position.X++
			s.Locals.Edit(limb).Scale.X += 0.01
			s.Colliders.Edit(platform).Friction += 0.01
			s.Frame(2)
		}
		frame()
		rig.Want(s, "the allocations in a frame", testing.AllocsPerRun(20, frame), 0)
	}
}

// BenchmarkAwakePyramid times frames of 820 awake boxes. On drift a frame is
// nearly all propagation and bridge; on box2d it is nearly all solver.
func BenchmarkAwakePyramid(b *testing.B) {
	run := func(name string, create func() driver.Backend, full, nested bool) {
		b.Run(name, func(b *testing.B) {
			s := rig.New(b, create)
			s.SetFull(full)
			s.Settings.NeverSleep = true
			var parent ecs.Entity
			if nested {
				parent = s.Spawn(transform.At(1, 0))
			}
			stackPyramid(s, 40, parent)
			s.Run(10)
			b.ReportAllocs()
			for b.Loop() {
				s.Frame(1)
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

// Climbing from every collider would take 5e9 steps here, and so run into the test timeout.
func TestDeepChainOfCollidersIsClimbedOnce(t *testing.T) {
	const depth = 100_000
	s := rig.On(t, driver.Null{})
	var tip ecs.Entity
	for range depth {
		next := s.Spawn(transform.At(0.01, 0), physics.Solid(geom.Circle(0.5)))
		if err := s.SetParent(next, tip); err != nil {
			t.Fatal(err)
		}
		tip = next
	}
	s.Run(1)
	if s.Bridge.BodyID(tip) == 0 {
		t.Error("the deepest collider is not in the backend")
	}
}

// As above, for write-back.
func TestDeepChainAboveMovingBodiesIsClimbedOnce(t *testing.T) {
	const depth = 60_000
	s := rig.On(t, &drift{})
	var tip, body ecs.Entity
	for range depth {
		next := s.Spawn(transform.At(0.01, 0))
		body = s.Spawn(physics.Dynamic())
		if err := errors.Join(s.SetParent(next, tip), s.SetParent(body, next)); err != nil {
			t.Fatal(err)
		}
		tip = next
	}
	s.Run(1)
	if s.Locals.MustGet(body).Rotation != 1e-4 {
		t.Error("the deepest body was not written back")
	}
}
