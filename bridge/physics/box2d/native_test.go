package box2d_test

import (
	"testing"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

func TestNativeChangesWakeASleepingWorld(t *testing.T) {
	r, _, crate := sleeper(t)
	r.check(r.backend.Native(0) == nil && r.backend.Native(99) == nil, "an unknown id has a body")
	r.backend.Native(crate).ApplyLinearImpulseToCenter(b2.B2Vec2{Y: 5}, true)
	r.step(1)
	r.near("the reported speed", r.results.Bodies[0].Velocity.Linear.Y, 5-10*dt, 1e-6)
}

func TestBodyFoundThroughThePortsQueriesCanBeWoken(t *testing.T) {
	r, floor, crate := sleeper(t)
	r.backend.Native(floor).GetWorld().RayCast(func(hit *b2.B2Fixture, _, _ b2.B2Vec2, _ float64) float64 {
		hit.GetBody().ApplyForceToCenter(b2.B2Vec2{Y: 70}, true)
		return 0
	}, b2.B2Vec2{X: -5, Y: 0.5}, b2.B2Vec2{X: 5, Y: 0.5})
	r.step(2)
	r.near("the speed after a force for one step", r.speed(crate).Y, 50*dt, 1e-6)

	r.backend.Native(crate).SetAwake(false)
	r.step(1)
	r.check(len(r.results.Bodies) == 1 && r.results.Bodies[0].Asleep, "reported %v", r.results.Bodies)
}

func TestNativeListsHoldTheContactsThatTouch(t *testing.T) {
	r, floor, crate := sleeper(t)
	native := r.backend.Native(crate)
	edge := native.GetContactList()
	r.check(edge != nil && edge.Next == nil && edge.Other == r.backend.Native(floor) && native.GetWorld().GetContactList() == edge.Contact, "the list is %+v", edge)
	var where b2.B2WorldManifold
	edge.Contact.GetWorldManifold(&where)
	points := edge.Contact.GetManifold().Points
	r.check(edge.Contact.IsTouching() && edge.Contact.IsEnabled() && where.Normal.Y > 0.99, "the contact is %+v", where)
	r.near("its friction", edge.Contact.GetFriction(), 0.6, exactly)
	r.near("its load", (points[0].NormalImpulse+points[1].NormalImpulse)/dt, 10, 1e-3)

	r.edit(crate, driver.FieldPose, driver.Body{Pose: at(0, 9)})
	r.step(1)
	r.check(native.GetContactList() == nil && native.GetWorld().GetContactCount() == 0, "the contact is still listed")
}

func TestNativeTeleportFindsNewContacts(t *testing.T) {
	r, _, crate := sleeper(t)
	r.add(driver.StaticBody, at(0, 30), unitBox)
	r.step(1)
	r.backend.Native(crate).SetTransform(b2.B2Vec2{Y: 31.1}, 0)
	r.backend.Native(crate).SetAwake(true)
	r.step(60)
	r.near("the height", r.position(crate).Y, 31, resting)
	r.events(1, 1)
}

func TestNativeFrictionJointComesAndGoes(t *testing.T) {
	for name, remove := range map[string]func(r *rig, j b2.B2JointInterface, table driver.BodyID){
		"destroyed by its maker": func(r *rig, j b2.B2JointInterface, table driver.BodyID) {
			r.backend.Native(table).GetWorld().DestroyJoint(j)
		},
		"gone with a body": func(r *rig, _ b2.B2JointInterface, table driver.BodyID) { r.destroy(table) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 0)
			table, puck := r.add(driver.StaticBody, at(0, 9), unitBox), r.add(driver.DynamicBody, at(0, 0), unitBox)
			r.newBody().Velocity = moving(5, 0)
			r.step(1)
			def := b2.MakeB2FrictionJointDef()
			def.Initialize(r.backend.Native(table), r.backend.Native(puck), b2.B2Vec2(r.position(puck)))
			def.MaxForce = 2
			j := def.BodyA.GetWorld().CreateJoint(&def)
			r.step(60)
			r.near("the speed under friction", r.speed(puck).X, 3, 1e-6)
			remove(r, j, table)
			r.step(60)
			r.near("the speed without", r.speed(puck).X, 3, 1e-6)
		})
	}
}

func TestNativeJointKeepsItsBodiesFromColliding(t *testing.T) {
	r, floor, crate := sleeper(t)
	def := b2.MakeB2FrictionJointDef()
	def.Initialize(r.backend.Native(floor), r.backend.Native(crate), b2.B2Vec2{})
	def.BodyB.GetWorld().CreateJoint(&def)
	def.BodyB.SetAwake(true)
	r.step(30)
	r.events(0, 1)
	r.check(r.position(crate).Y < 0, "the crate is at %v", r.position(crate))
}

func TestNativeWakeIsFoundAfterAnotherBatch(t *testing.T) {
	r, _, crate := sleeper(t)
	native := r.backend.Native(crate)
	r.add(driver.StaticBody, at(0, 50), unitBox)
	r.apply()
	native.ApplyLinearImpulseToCenter(b2.B2Vec2{Y: 5}, true)
	r.step(1)
	r.near("the height", r.position(crate).Y, 0.6, resting)
}
