package box2d

import (
	"cmp"
	"slices"

	b2 "github.com/ByteArena/box2d"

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

	out.World = driver.World{Gravity: geom.Vec2(b.world.M_gravity), NeverSleep: !b.world.M_allowSleep}
	for native := b.world.M_bodyList; native != nil; native = native.M_next {
		held, ours := native.M_userData.(*body)
		if !ours {
			continue
		}
		out.Bodies = append(out.Bodies, held.describe())
		for fixture := native.M_fixtureList; fixture != nil; fixture = fixture.M_next {
			out.Shapes = append(out.Shapes, describeShape(fixture, held))
		}
	}
	slices.SortFunc(out.Bodies, func(x, y driver.Body) int { return cmp.Compare(x.ID, y.ID) })
	out.Shapes = slices.Compact(out.Shapes) // a capsule's fixtures are neighbours
	slices.SortFunc(out.Shapes, func(x, y driver.Shape) int { return cmp.Compare(x.ID, y.ID) })

	for _, j := range b.joints {
		if j != nil {
			out.Joints = append(out.Joints, j.Joint)
		}
	}
	out.Contacts = b.describeContacts(out.Contacts)
	return nil
}

func (b *body) describe() driver.Body {
	native, mass := b.native, b.mass
	if b.kind == driver.DynamicBody {
		mass = driver.Mass{Total: native.M_mass, Center: geom.Vec2(native.M_sweep.LocalCenter), Inertia: native.M_I}
	}
	return driver.Body{
		ID: b.known.ID, Type: b.kind,
		FixedRotation: native.IsFixedRotation(), Bullet: native.IsBullet(), NeverSleep: b.neverSleep, Asleep: b.asleep(),
		Pose: b.pose(), Velocity: b.velocity(), Mass: mass,
		LinearDamping: native.M_linearDamping, AngularDamping: native.M_angularDamping, GravityScale: native.M_gravityScale,
		Force: b.force, Torque: b.torque,
	}
}

func describeShape(fixture *b2.B2Fixture, owner *body) driver.Shape {
	described := shapeOf(fixture).Shape
	described.Body, described.Sensor = owner.known.ID, fixture.M_isSensor
	described.Material.Friction, described.Material.Restitution = fixture.M_friction, fixture.M_restitution
	return described
}

func (s *scene) describeContacts(list []driver.Contact) []driver.Contact {
	byPair := func(x, y driver.Contact) int { return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B)) }
	for key, p := range s.contacts.pairs {
		if p.reported {
			list = append(list, driver.Contact{Pair: key})
		}
	}
	slices.SortFunc(list, byPair)
	for native := s.world.M_contactManager.M_contactList; native != nil; native = native.GetNext() {
		if !native.IsTouching() {
			continue
		}
		contact := measure(native).between(shapesOf(native))
		if i, found := slices.BinarySearchFunc(list, contact, byPair); found {
			list[i] = contact
		}
	}
	return list
}
