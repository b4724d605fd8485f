package sim

import (
	"math"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Body is the port's body and what a step needs besides. Change its type, pose and sleep
// through the world, and the rest in place, after Keep. It must not be copied.
type Body struct {
	// awake is never set for a static body. It follows the port's flag, which tells nobody when it changes.
	awake, listed      bool
	kind               driver.BodyType
	colors             uint16 // those of its contacts, if it is dynamic
	slot               int32  // in the solver's arrays, if it was awake as the step began
	fixtures           *fixture
	epoch, motionEpoch epoch

	Native b2.B2Body
	// start is where its sweep begins. While the body is not awake, that is where it is.
	start b2.B2Transform

	// Force and Torque act in every step.
	Force  geom.Vec2
	Torque float64
	// Reported is the state that the caller last sent or was told.
	Reported driver.BodyState

	pull                          geom.Vec2 // its acceleration in this step
	sleptIn, movedIn              uint64    // the last batches that put it to sleep, and somewhere else
	inMovable, inWoken, inStopped listIndex
}

func vec(v b2.B2Vec2) geom.Vec2 { return geom.Vec2(v) }

// BodyOf returns the body that holds one of the port's.
func BodyOf(native *b2.B2Body) *Body { return native.M_userData.(*Body) }

// AddBody makes b a static body of the world.
func (w *World) AddBody(b *Body, id driver.BodyID, pose geom.Pose) {
	def := b2.MakeB2BodyDef()
	def.Position, def.Angle, def.UserData = b2.B2Vec2(pose.Position), pose.Rotation, b
	// Not CreateBody, which would put it in memory of its own.
	b.Native = *b2.NewB2Body(&def, &w.Native)
	b.Reported, b.start = driver.BodyState{ID: id, Pose: pose}, b.Native.M_xf
	b.epoch, b.motionEpoch = w.past.epoch, w.past.epoch
	w.linkBody(b)
	w.past.note((*addedBody)(b))
}

func (w *World) linkBody(b *Body) {
	first := w.Native.M_bodyList
	if b.Native.M_prev, b.Native.M_next = nil, first; first != nil {
		first.M_prev = &b.Native
	}
	w.Native.M_bodyList = &b.Native
	w.Native.M_bodyCount++
}

// RemoveBody destroys a body that has no shapes left, and the joints that a user gave it.
func (w *World) RemoveBody(b *Body) {
	for b.Native.M_jointList != nil {
		w.Joints.Remove(w.jointOf[b.Native.M_jointList.Joint])
	}
	w.Keep(b)
	w.unlinkBody(b)
	w.past.note((*removedBody)(b))
}

func (w *World) unlinkBody(b *Body) {
	w.retire(b)
	w.Native.DestroyBody(&b.Native)
}

// retire takes a body out of all that is for those that can move.
func (w *World) retire(b *Body) {
	b.awake = false
	w.movable.remove(&b.inMovable)
	w.Awake.woken.remove(&b.inWoken)
	w.Awake.stopped.remove(&b.inStopped)
}

// Type returns what moves the body.
func (b *Body) Type() driver.BodyType { return b.kind }

func (b *Body) dynamic() bool { return b.kind == driver.DynamicBody }

// SetType keeps every contact that still has a dynamic body. The port's own drops them all.
func (w *World) SetType(b *Body, kind driver.BodyType) {
	w.Keep(b)
	w.Awake.DisturbNeighbours(b)
	w.Awake.relistJoined(b)
	b.kind = kind
	b.Native.M_type = [...]uint8{
		driver.StaticBody:    b2.B2BodyType.B2_staticBody,
		driver.KinematicBody: b2.B2BodyType.B2_kinematicBody,
		driver.DynamicBody:   b2.B2BodyType.B2_dynamicBody,
	}[kind]
	if kind == driver.StaticBody {
		w.retire(b)
		b.Native.SetAwake(false) // which stops it
		b.hold()
	} else {
		w.movable.add(b, &b.inMovable)
		w.Awake.Wake(b)
		w.Awake.relist(b) // its joints may act now
	}
	for f := b.fixtures; f != nil; f = f.next {
		for c := range f.allContacts {
			w.touches.dropColor(c)
		}
		w.pairs.refilter(f)
	}
}

// SetPose puts a body somewhere else, and wakes nothing.
func (w *World) SetPose(b *Body, pose geom.Pose) {
	w.Keep(b)
	xf, sweep := &b.Native.M_xf, &b.Native.M_sweep
	xf.P, xf.Q = b2.B2Vec2(pose.Position), rotation(pose.Rotation)
	sweep.C, sweep.A = b2.B2Vec2(solver.Apply(xf, sweep.LocalCenter)), pose.Rotation
	for f := b.fixtures; f != nil; f = f.next {
		f.place()
	}
	b.holdSweep()
	b.movedIn = w.batch
	w.pairs.refitFixtures(b)
	for f := b.fixtures; f != nil; f = f.next {
		w.pairs.markEdited(f)
	}
}

// hold makes the body's sweep and swept boxes those of one that stands still.
func (b *Body) hold() {
	b.holdSweep()
	for f := b.fixtures; f != nil; f = f.next {
		*f.swept() = f.box
	}
}

func (b *Body) holdSweep() {
	sweep := &b.Native.M_sweep
	sweep.C0, sweep.A0, sweep.Alpha0, b.start, b.pull = sweep.C, sweep.A, 0, b.Native.M_xf, geom.Vec2{}
}

// State returns the body as it is now.
func (b *Body) State() driver.BodyState {
	native := &b.Native
	return driver.BodyState{
		ID:       b.Reported.ID,
		Asleep:   b.kind != driver.StaticBody && !b.has(b2.B2Body_Flags.E_awakeFlag),
		Pose:     geom.Pose{Position: vec(native.M_xf.P), Rotation: native.M_sweep.A},
		Velocity: driver.Velocity{Linear: vec(native.M_linearVelocity), Angular: native.M_angularVelocity},
	}
}

// has stands in for the port's getters, each of which copies the whole body.
func (b *Body) has(flag uint32) bool { return b.Native.M_flags&flag != 0 }

func rotation(angle float64) b2.B2Rot {
	sin, cos := math.Sincos(angle)
	return b2.B2Rot{S: sin, C: cos}
}

// transformOf returns where a body's origin is when its centre of mass is at center.
func transformOf(center b2.B2Vec2, angle float64, localCenter b2.B2Vec2) b2.B2Transform {
	q := rotation(angle)
	return b2.B2Transform{P: b2.B2Vec2(vec(center).Sub(solver.Rotate(q, localCenter))), Q: q}
}
