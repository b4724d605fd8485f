package box2d

import (
	"fmt"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// body is a native body and what the port cannot remember about it.
type body struct {
	native *b2.B2Body // nil once destroyed
	// known is the state that the caller last sent or was told.
	known driver.BodyState
	kind  driver.BodyType

	neverSleep bool
	// Whether the body is in the scene's list of the same name.
	steered, forced, lulled, unproven, reshaped bool

	mass   driver.Mass
	force  geom.Vec2
	torque float64
	course course
}

const allBodyFields = ^driver.BodyFields(0)

func (s *scene) createBody(def *driver.Body) {
	created := &body{known: driver.BodyState{ID: def.ID, Pose: def.Pose}}
	s.bodies.add(def.ID, created)
	native := b2.MakeB2BodyDef()
	native.Position, native.Angle, native.UserData = b2.B2Vec2(def.Pose.Position), def.Pose.Rotation, created
	created.native = s.world.CreateBody(&native)
	s.editBody(created, def, allBodyFields&^driver.FieldPose)
}

func (s *scene) destroyBody(id driver.BodyID) {
	gone := s.bodies.take(id)
	if gone.native.M_fixtureList != nil {
		panic(fmt.Sprintf("body %d is destroyed without its shapes", id))
	}
	s.world.DestroyBody(gone.native)
	gone.native = nil
}

func (s *scene) editBodies(edits []driver.BodyEdit) {
	var changed driver.BodyFields
	for i := range edits {
		edit := &edits[i]
		s.editBody(s.bodies.get(edit.ID), &edit.Body, edit.Changed)
		changed |= edit.Changed
	}
	if changed.HasAny(driver.FieldType) {
		s.reconsiderJoints()
	}
}

// editBody goes in an order that keeps each step from undoing an earlier one:
// type, pose, mass, velocity, sleep.
func (s *scene) editBody(b *body, to *driver.Body, changed driver.BodyFields) {
	if changed.HasAny(driver.FieldType | driver.FieldPose | driver.FieldVelocity) {
		b.abandonCourse()
	}
	if changed.HasAny(driver.FieldType) {
		s.setType(b, to.Type)
	}
	if changed.HasAny(driver.FieldPose) {
		b.native.SetTransform(b2.B2Vec2(to.Pose.Position), to.Pose.Rotation)
		b.known.Pose = to.Pose
	}
	if changed.HasAny(driver.FieldType | driver.FieldPose) {
		b.wakeNeighbours()
	}
	b.copySettings(to, changed)
	if changed.HasAny(driver.FieldType | driver.FieldMass | driver.FieldFixedRotation) {
		b.installMass()
	}
	b.setVelocity(to.Velocity, changed)
	if b.hasForce() && !b.forced {
		b.forced, s.forced = true, append(s.forced, b)
	}

	b.wake()
	b.updateMaySleep()
	if changed.HasAny(driver.FieldAsleep) && b.kind != driver.StaticBody {
		b.known.Asleep = to.Asleep
		if to.Asleep {
			s.lull(b)
		}
	}
}

// setType replaces the port's SetType, which drops every contact and fails to
// look for them again.
func (s *scene) setType(b *body, kind driver.BodyType) {
	b.kind = kind
	b.native.M_type = [...]uint8{
		driver.StaticBody:    b2.B2BodyType.B2_staticBody,
		driver.KinematicBody: b2.B2BodyType.B2_kinematicBody,
		driver.DynamicBody:   b2.B2BodyType.B2_dynamicBody,
	}[kind]
	if kind == driver.StaticBody {
		b.stop()
		b.known.Velocity, b.known.Asleep = driver.Velocity{}, false
	}
	for edge := b.native.M_contactList; edge != nil; edge = edge.Next {
		edge.Contact.FlagForFiltering()
	}
	s.seekContacts(b.native)
}

func (b *body) copySettings(to *driver.Body, changed driver.BodyFields) {
	native := b.native
	if changed.HasAny(driver.FieldMass) {
		b.mass = to.Mass
	}
	if changed.HasAny(driver.FieldDamping) {
		native.M_linearDamping, native.M_angularDamping = to.LinearDamping, to.AngularDamping
	}
	if changed.HasAny(driver.FieldGravityScale) {
		native.M_gravityScale = to.GravityScale
	}
	if changed.HasAny(driver.FieldFixedRotation) {
		// Not SetFixedRotation, which would derive the mass from the fixtures.
		native.M_flags &^= b2.B2Body_Flags.E_fixedRotationFlag
		if to.FixedRotation {
			native.M_flags |= b2.B2Body_Flags.E_fixedRotationFlag
		}
	}
	if changed.HasAny(driver.FieldBullet) {
		native.SetBullet(to.Bullet)
	}
	if changed.HasAny(driver.FieldNeverSleep) {
		b.neverSleep = to.NeverSleep
	}
	if changed.HasAny(driver.FieldForce) {
		b.force, b.torque = to.Force, to.Torque
	}
}

// installMass writes the fields itself. SetMassData wants the inertia about the
// origin, which costs bits there and back, and it changes the velocity.
func (b *body) installMass() {
	native := b.native
	var mass driver.Mass
	native.M_invMass, native.M_invI = 0, 0
	if b.kind == driver.DynamicBody {
		mass = b.mass
		if !(mass.Total > 0) {
			panic(fmt.Sprintf("dynamic body %d has mass %g", b.known.ID, mass.Total))
		}
		native.M_invMass = 1 / mass.Total
		if mass.Inertia > 0 && !native.IsFixedRotation() {
			native.M_invI = 1 / mass.Inertia
		}
	}
	native.M_mass, native.M_I = mass.Total, mass.Inertia

	sweep := &native.M_sweep
	sweep.LocalCenter = b2.B2Vec2(mass.Center)
	sweep.C = b2.B2TransformVec2Mul(native.M_xf, sweep.LocalCenter)
	sweep.C0, sweep.A0 = sweep.C, sweep.A
}

func (b *body) setVelocity(to driver.Velocity, changed driver.BodyFields) {
	if b.kind == driver.StaticBody {
		return
	}
	if changed.HasAny(driver.FieldLinearVelocity) {
		b.native.M_linearVelocity, b.known.Velocity.Linear = b2.B2Vec2(to.Linear), to.Linear
	}
	if changed.HasAny(driver.FieldAngularVelocity) {
		b.native.M_angularVelocity, b.known.Velocity.Angular = to.Angular, to.Angular
	}
	if b.kind == driver.DynamicBody && b.native.IsFixedRotation() {
		b.native.M_angularVelocity = 0
	}
}

func (b *body) stop() { b.native.M_linearVelocity, b.native.M_angularVelocity = b2.B2Vec2{}, 0 }

func (b *body) pose() geom.Pose {
	return geom.Pose{Position: geom.Vec2(b.native.M_xf.P), Rotation: b.native.M_sweep.A}
}

func (b *body) velocity() driver.Velocity {
	return driver.Velocity{Linear: geom.Vec2(b.native.M_linearVelocity), Angular: b.native.M_angularVelocity}
}

// asleep ignores the flag of a static body, which the port leaves at random.
func (b *body) asleep() bool { return b.kind != driver.StaticBody && !b.native.IsAwake() }
