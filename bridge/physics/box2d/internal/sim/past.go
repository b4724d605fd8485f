package sim

import (
	"reflect"
	"unsafe"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/undo"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
)

// past is the saved states, by copy on write. A save copies next to nothing. Whatever first
// changes a thing afterwards must call its keep method before, which adds its old value to the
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
	shapes   undo.List[editedShape, struct{}]
	fixtures undo.List[kept[fixture], fixtureValue]
	contacts undo.List[kept[contact], contactValue]
	joints   undo.List[kept[Joint], jointValue]
}

// editedShape is noted for every edit, so a shape needs no epoch.
type editedShape struct {
	shape *Shape
	was   Shape
}

type bodyValue struct {
	flags          uint32
	colors         uint16
	kind           driver.BodyType
	nativeKind     uint8
	awake, stopped bool

	xf                            b2.B2Transform
	center, localCenter           b2.B2Vec2
	velocity, force               b2.B2Vec2
	angle, spin, torque           float64
	mass, invMass, inertia, invI  float64
	linearDamping, angularDamping float64
	gravityScale, sleepTime       float64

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
	s.clear()
}

func (s *state) lists() [7]undo.Any {
	return [...]undo.Any{&s.changes, &s.touches, &s.bodies, &s.shapes, &s.fixtures, &s.contacts, &s.joints}
}

func (s *state) clear() {
	s.keptAll = false
	for _, list := range s.lists() {
		list.Clear()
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
	v.flags, v.colors, v.kind, v.nativeKind, v.awake, v.stopped = n.M_flags, b.colors, b.kind, n.M_type, b.awake, b.inStopped != 0
	v.xf, v.center, v.localCenter, v.angle = n.M_xf, n.M_sweep.C, n.M_sweep.LocalCenter, n.M_sweep.A
	v.velocity, v.spin, v.force, v.torque = n.M_linearVelocity, n.M_angularVelocity, n.M_force, n.M_torque
	v.mass, v.invMass, v.inertia, v.invI = n.M_mass, n.M_invMass, n.M_I, n.M_invI
	v.linearDamping, v.angularDamping, v.gravityScale, v.sleepTime = n.M_linearDamping, n.M_angularDamping, n.M_gravityScale, n.M_sleepTime
	v.steadyForce, v.steadyTorque, v.sleptIn, v.movedIn = b.Force, b.Torque, b.sleptIn, b.movedIn
	v.reported = b.Reported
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
		v := keep(&p.newest.contacts, c, &c.epoch, p.epoch)
		v.touching, v.solid, v.color = c.touching, c.solid, c.color
		v.pose = c.pose
		v.manifold = c.Manifold
	}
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
