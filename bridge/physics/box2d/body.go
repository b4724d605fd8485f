package box2d

import (
	"fmt"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/sim"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// body adds what only edits need.
type body struct {
	sim.Body
	settings
	steered bool // it is in the scene's list
}

type settings struct {
	mass       driver.Mass
	neverSleep bool
	target     target
}

const allBodyFields = ^driver.BodyFields(0)

func (s *scene) createBody(def *driver.Body) {
	created := new(body)
	s.bodies.add(def.ID, created)
	s.world.AddBody(&created.Body, def.ID, def.Pose)
	s.editBody(created, def, allBodyFields&^driver.FieldPose)
}

func (s *scene) destroyBody(id driver.BodyID) {
	gone := s.bodies.take(id)
	if gone.Native.M_fixtureList != nil {
		panic(fmt.Sprintf("body %d is destroyed without its shapes", id))
	}
	s.keepBody(gone)
	gone.target = target{}
	s.world.RemoveBody(&gone.Body)
}

// editBody goes in an order that keeps each step from undoing an earlier one:
// type, pose, mass, velocity, sleep.
func (s *scene) editBody(b *body, to *driver.Body, changed driver.BodyFields) {
	s.keepBody(b)
	if changed.HasAny(driver.FieldType | driver.FieldPose | driver.FieldVelocity) {
		b.cancelTarget()
	}
	if changed.HasAny(driver.FieldType) {
		s.world.SetType(&b.Body, to.Type)
		if to.Type == driver.StaticBody {
			b.Reported.Velocity, b.Reported.Asleep = driver.Velocity{}, false
		}
	}
	if changed.HasAny(driver.FieldPose) {
		s.world.Awake.DisturbNeighbours(&b.Body)
		s.world.SetPose(&b.Body, to.Pose)
		b.Reported.Pose = to.Pose
	}
	b.copySettings(to, changed)
	if changed.HasAny(driver.FieldType | driver.FieldMass | driver.FieldFixedRotation) {
		b.installMass()
	}
	b.setVelocity(to.Velocity, changed)

	s.world.Awake.Wake(&b.Body)
	if changed.HasAny(driver.FieldAsleep) && b.Type() != driver.StaticBody {
		b.Reported.Asleep = to.Asleep
		if to.Asleep && !b.neverSleep && !s.world.Settings().NeverSleep {
			b.cancelTarget()
			s.world.Awake.Sleep(&b.Body)
		}
	}
	b.updateMaySleep()
}

// updateMaySleep keeps a moving kinematic body awake. A step would take a slow one to be at rest, and stop it.
func (b *body) updateMaySleep() {
	moving := b.Type() == driver.KinematicBody && (b.target.active || b.State().Velocity != driver.Velocity{})
	b.Native.SetSleepingAllowed(!b.neverSleep && !moving)
}

func (b *body) copySettings(to *driver.Body, changed driver.BodyFields) {
	native := &b.Native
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
		b.Force, b.Torque = to.Force, to.Torque
	}
}

// installMass writes the fields itself. SetMassData wants the inertia about the
// origin, which costs bits there and back, and it changes the velocity.
func (b *body) installMass() {
	native := &b.Native
	var mass driver.Mass
	native.M_invMass, native.M_invI = 0, 0
	if b.Type() == driver.DynamicBody {
		mass = b.mass
		if !(mass.Total > 0) {
			panic(fmt.Sprintf("dynamic body %d has mass %g", b.Reported.ID, mass.Total))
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
	if b.Type() == driver.StaticBody {
		return
	}
	if changed.HasAny(driver.FieldLinearVelocity) {
		b.Native.M_linearVelocity, b.Reported.Velocity.Linear = b2.B2Vec2(to.Linear), to.Linear
	}
	if changed.HasAny(driver.FieldAngularVelocity) {
		b.Native.M_angularVelocity, b.Reported.Velocity.Angular = to.Angular, to.Angular
	}
	if b.Type() == driver.DynamicBody && b.Native.IsFixedRotation() {
		b.Native.M_angularVelocity = 0
	}
}

func (b *body) stop() { b.Native.M_linearVelocity, b.Native.M_angularVelocity = b2.B2Vec2{}, 0 }
