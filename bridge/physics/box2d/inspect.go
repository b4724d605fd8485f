package box2d

import (
	"cmp"
	"slices"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/sim"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Inspect implements [driver.Backend]. Bodies and shapes are found through the
// port's own lists, so one that was lost or left behind there shows.
func (b *Backend) Inspect(out *driver.Snapshot) (err error) {
	out.Reset()
	if b.unusable != nil {
		return b.unusable
	}
	defer b.contain("Inspect", &err)

	out.World = b.world.Settings()
	for native := b.world.Native.M_bodyList; native != nil; native = native.M_next {
		id := sim.BodyOf(native).Reported.ID
		if id == 0 {
			continue
		}
		out.Bodies = append(out.Bodies, b.bodies.get(id).describe())
		for fixture := native.M_fixtureList; fixture != nil; fixture = fixture.M_next {
			out.Shapes = append(out.Shapes, describeShape(fixture, id))
		}
	}
	slices.SortFunc(out.Bodies, func(x, y driver.Body) int { return cmp.Compare(x.ID, y.ID) })
	out.Shapes = slices.Compact(out.Shapes) // a capsule's fixtures are neighbours
	slices.SortFunc(out.Shapes, func(x, y driver.Shape) int { return cmp.Compare(x.ID, y.ID) })

	for j := range b.joints.all {
		out.Joints = append(out.Joints, j.Joint)
	}
	out.Contacts = b.world.Contacts(out.Contacts)
	return nil
}

func (b *body) describe() driver.Body {
	native, mass, state := &b.Native, b.mass, b.State()
	if b.Type() == driver.DynamicBody {
		mass = driver.Mass{Total: native.M_mass, Center: geom.Vec2(native.M_sweep.LocalCenter), Inertia: native.M_I}
	}
	return driver.Body{
		ID: state.ID, Type: b.Type(),
		FixedRotation: native.IsFixedRotation(), Bullet: native.IsBullet(), NeverSleep: b.neverSleep, Asleep: state.Asleep,
		Pose: state.Pose, Velocity: state.Velocity, Mass: mass,
		LinearDamping: native.M_linearDamping, AngularDamping: native.M_angularDamping, GravityScale: native.M_gravityScale,
		Force: b.Force, Torque: b.Torque,
	}
}

func describeShape(fixture *b2.B2Fixture, owner driver.BodyID) driver.Shape {
	described := sim.ShapeOf(fixture).Shape
	described.Body, described.Sensor = owner, fixture.M_isSensor
	described.Material.Friction, described.Material.Restitution = fixture.M_friction, fixture.M_restitution
	return described
}
