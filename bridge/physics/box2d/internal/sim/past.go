package sim

import (
	"reflect"
	"unsafe"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/undo"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
)

// past is the saved states, by copy on write. A save copies next to nothing. Whatever changes
// a thing afterwards must first keep it, which adds its old value, once, to the
// newest state. What is made or destroyed is noted too, and the destroyed stays in memory for
// as long as it may come back. restore.go plays all this backwards.
//
// Fat boxes and the contacts that do not touch go back too. The tree's branches, the order
// of lists and the sweeps do not, and the awake sets are only made to hold enough.
type past struct {
	states history.Ring[state]
	newest *state // nil while nothing is noted
	epoch  epoch  // that of newest, or zero
	last   epoch  // no thing has a later one
	demand undo.Demand
}

// epoch numbers the time from one save to the next. Each thing knows the last in which it was made or kept.
type epoch uint64

// kept is a thing, and its epoch before it was kept.
type kept[T any] struct {
	item  *T
	epoch epoch
}

// state is the little that a save copies, and what has changed between it and the next.
type state struct {
	epoch    epoch
	settings driver.World
	time     b2.B2TimeStep
	batch    uint64
	userKeys uint64
	lent     bool
	dirty    []driver.Pair

	keptAll  bool // that a user may change: see Lend
	changes  undo.List[change, struct{}]
	touches  undo.List[driver.Pair, touch]
	bodies   undo.List[kept[Body], bodyValue]
	motions  undo.List[kept[Body], motion]
	shapes   undo.List[editedShape, struct{}]
	fixtures undo.List[kept[fixture], fixtureValue]
	contacts undo.List[kept[contact], contactValue]
	impulses undo.List[kept[contact], impulses]
	joints   undo.List[kept[Joint], jointValue]
}

// editedShape is noted for every edit, so a shape needs no epoch.
type editedShape struct {
	shape *Shape
	was   Shape
}

// motion is all that a step usually changes of a body, and so is kept apart from the rest.
type motion struct {
	xf                     b2.B2Transform
	center, velocity       b2.B2Vec2
	angle, spin, sleepTime float64
	flags                  uint32
	colors                 uint16
	awake                  bool
	reported               bool // the caller knew all this
}

type bodyValue struct {
	kind       driver.BodyType
	nativeKind uint8
	stopped    bool

	localCenter, force            b2.B2Vec2
	torque                        float64
	mass, invMass, inertia, invI  float64
	linearDamping, angularDamping float64
	gravityScale                  float64

	steadyForce      geom.Vec2
	steadyTorque     float64
	reported         driver.BodyState
	sleptIn, movedIn uint64
}

type fixtureValue struct {
	fat           tree.Box
	editedIn      uint64
	moved, edited bool
}

type contactValue struct {
	touching, solid bool
	color           int8
	pose            relativePose
	manifold        b2.B2Manifold
}

// impulses is all that a step changes of a contact at rest, and so is kept apart from the rest.
type impulses struct{ first, second, tangent float64 }

type jointValue struct {
	start  *reaction
	native []byte
}

// SetHistory drops the states, and makes room for so many.
func (w *World) SetHistory(depth int) {
	for back := range w.past.states.Len() {
		w.forget(w.past.states.At(back))
	}
	w.past = past{states: history.NewRing[state](depth), last: w.past.last}
}

// Save pushes a state, and counts what has been kept since the last.
func (w *World) Save() (work history.Counts) {
	w.AdoptNative()
	p := &w.past
	if p.newest != nil {
		for _, list := range p.newest.lists() {
			work.Add(list.Size())
		}
	}
	p.demand.Note(work.Copied)
	s := p.states.Push()
	w.forget(s)
	p.last++
	p.newest, p.epoch, s.epoch = s, p.last, p.last
	s.settings, s.time, s.batch, s.userKeys, s.lent = w.Settings(), w.time, w.batch, w.Joints.userKeys, w.lent
	s.dirty = append(s.dirty[:0], w.touches.dirty...)
	return work
}

// forget empties a state that can no longer be restored.
func (w *World) forget(s *state) {
	for change := range s.changes.Backward {
		if c, ok := change.(*removedContact); ok {
			c.revivable = false
			w.pairs.release((*contact)(c))
		}
	}
	s.clear(&w.past.demand)
}

func (s *state) lists() [9]undo.Any {
	return [...]undo.Any{&s.changes, &s.touches, &s.bodies, &s.motions, &s.shapes, &s.fixtures, &s.contacts, &s.impulses, &s.joints}
}

func (s *state) clear(demand *undo.Demand) {
	s.keptAll = false
	for _, list := range s.lists() {
		list.Clear(demand)
	}
}

// note adds a change to the newest state, if there is one.
func (p *past) note(c change) {
	if p.newest != nil {
		p.newest.changes.Add(c)
	}
}

func keep[T, V any](list *undo.List[kept[T], V], item *T, its *epoch, now epoch) *V {
	was := *its
	*its = now
	return list.Add(kept[T]{item, was})
}

// Keep must come before a change of a body that does not go through the world.
func (c *common) Keep(b *Body) {
	if b.epoch < c.past.epoch {
		c.past.copyBody(b)
	}
}

func (p *past) copyBody(b *Body) {
	v, n := keep(&p.newest.bodies, b, &b.epoch, p.epoch), &b.Native
	*v = bodyValue{
		kind: b.kind, nativeKind: n.M_type, stopped: b.inStopped != 0,
		localCenter: n.M_sweep.LocalCenter, force: n.M_force, torque: n.M_torque,
		mass: n.M_mass, invMass: n.M_invMass, inertia: n.M_I, invI: n.M_invI,
		linearDamping: n.M_linearDamping, angularDamping: n.M_angularDamping, gravityScale: n.M_gravityScale,
		steadyForce: b.Force, steadyTorque: b.Torque, reported: b.Reported, sleptIn: b.sleptIn, movedIn: b.movedIn,
	}
	p.keepMotion(b)
}

// keepMotion is enough before a step, which also reports the body and uses up its force.
func (p *past) keepMotion(b *Body) {
	if b.motionEpoch < p.epoch {
		p.copyMotion(b)
	}
}

func (p *past) copyMotion(b *Body) {
	v, n := keep(&p.newest.motions, b, &b.motionEpoch, p.epoch), &b.Native
	v.xf, v.center, v.velocity = n.M_xf, n.M_sweep.C, n.M_linearVelocity
	v.angle, v.spin, v.sleepTime = n.M_sweep.A, n.M_angularVelocity, n.M_sleepTime
	reported := b.State() == b.Reported
	v.flags, v.colors, v.awake, v.reported = n.M_flags, b.colors, b.awake, reported
	if b.epoch < p.epoch && (!reported || n.M_force != b2.B2Vec2{} || n.M_torque != 0) {
		p.copyBody(b)
	}
}

func (p *past) keepShape(s *Shape) {
	if p.newest != nil {
		p.newest.shapes.Add(editedShape{s, *s})
	}
}

func (p *past) keepFixture(f *fixture) {
	if f.epoch < p.epoch {
		*keep(&p.newest.fixtures, f, &f.epoch, p.epoch) = fixtureValue{f.fat, f.editedIn, f.inMoved != 0, f.inEdited != 0}
	}
}

// keepContact may come after a new manifold if the contact did not touch, since the old one then means nothing.
func (p *past) keepContact(c *contact) {
	if c.epoch < p.epoch {
		p.keepImpulses(c, &c.Manifold)
		c.copyTo(keep(&p.newest.contacts, c, &c.epoch, p.epoch))
	}
}

// keepContactAs is for a worker's copy, since workers cannot add to the lists.
func (p *past) keepContactAs(c *contact, v *contactValue) {
	p.keepImpulses(c, &v.manifold)
	*keep(&p.newest.contacts, c, &c.epoch, p.epoch) = *v
}

func (c *contact) copyTo(v *contactValue) {
	v.touching, v.solid, v.color = c.touching, c.solid, c.color
	v.pose = c.pose
	v.manifold = c.Manifold
}

func (p *past) keepImpulses(c *contact, m *b2.B2Manifold) {
	if c.impulsesEpoch < p.epoch {
		p.copyImpulses(c, m)
	}
}

func (p *past) copyImpulses(c *contact, m *b2.B2Manifold) {
	v := keep(&p.newest.impulses, c, &c.impulsesEpoch, p.epoch)
	v.first, v.second, v.tangent = m.Points[0].NormalImpulse, m.Points[1].NormalImpulse, m.Points[0].TangentImpulse
}

func (p *past) keepJoint(j *Joint) {
	if j.epoch < p.epoch {
		v := keep(&p.newest.joints, j, &j.epoch, p.epoch)
		v.start, v.native = j.start, append(v.native[:0], j.memory()...)
	}
}

// memory returns the port's struct, whichever of its eleven kinds it is. The pointers in it never
// change: its links are in the B2Joint that it points to.
func (j *Joint) memory() []byte {
	native := reflect.ValueOf(j.Native)
	return unsafe.Slice((*byte)(native.UnsafePointer()), native.Type().Elem().Size())
}
