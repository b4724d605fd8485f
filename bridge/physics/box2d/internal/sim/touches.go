package sim

import (
	"slices"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// touches turns the begins and ends of contacts, which come for each pair of fixtures and
// also while a batch is applied, into the net begins and ends of pairs of shapes.
type touches struct {
	*common
	pairs map[driver.Pair]touch
	// dirty lists the pairs that may have ended.
	dirty []driver.Pair
	began []driver.Contact
	// fresh lists the contacts that became solid in this step.
	fresh []*contact
}

type touch struct {
	contacts int32 // that touch; a capsule has up to three
	began    int32 // one more than its index in touches.began, or zero
	solid    bool  // false while it passes through a one-way shape
	reported bool  // it has had a begin and no end
	dirty    bool
}

// set is the only way to write to pairs. The zero touch stands for none.
func (t *touches) set(key driver.Pair, to touch) {
	if s := t.past.newest; s != nil {
		*s.touches.Add(key) = t.pairs[key]
	}
	if to == (touch{}) {
		delete(t.pairs, key)
	} else {
		t.pairs[key] = to
	}
}

func (t *touches) count(c *contact, more int32) {
	key := c.pair()
	p := t.pairs[key]
	if p.contacts += more; p.contacts == 0 {
		t.markDirty(key, &p)
	}
	t.set(key, p)
}

func (t *touches) markDirty(key driver.Pair, p *touch) {
	if !p.dirty {
		p.dirty, t.dirty = true, append(t.dirty, key)
	}
}

// admit reports whether a touching contact is solid, and begins its pair if that is new.
func (t *touches) admit(c *contact, dt float64) bool {
	key := c.pair()
	p := t.pairs[key]
	if !p.solid {
		at, closing, depth := c.measure()
		if !c.a.shape.blocks(at.Normal, closing, depth, dt) || !c.b.shape.blocks(at.Normal.Neg(), closing, depth, dt) {
			return false
		}
		if !p.reported {
			at.Speed = max(closing, 0)
			t.began = append(t.began, c.fromLesser(at))
			p.reported, p.began = true, int32(len(t.began))
		}
		p.solid = true
		t.set(key, p)
	}
	t.fresh = append(t.fresh, c)
	return true
}

// retest has the one-way rule applied anew to a contact that touches.
func (t *touches) retest(c *contact) {
	t.past.keepContact(c)
	c.solid = false
	t.dropColor(c)
	key := c.pair()
	p := t.pairs[key]
	p.solid = false
	t.markDirty(key, &p)
	t.set(key, p)
}

// addImpulse counts an impulse towards the contact's pair, if that began in this step.
func (t *touches) addImpulse(c *contact, impulse float64) {
	if p := t.pairs[c.pair()]; p.began != 0 {
		t.began[p.began-1].Impulse += impulse
	}
}

// collectImpulses reads what the main solve applied at the new contacts.
func (t *touches) collectImpulses() {
	for _, c := range t.fresh {
		t.addImpulse(c, c.Manifold.Points[0].NormalImpulse+c.Manifold.Points[1].NormalImpulse)
	}
}

func (t *touches) report(out *driver.Results) {
	for _, began := range t.began {
		p := t.pairs[began.Pair]
		p.began = 0
		t.set(began.Pair, p)
	}
	out.Began = append(out.Began, t.began...)
	out.Ended = t.end(func(driver.Pair) bool { return true }, out.Ended)
	t.began, t.fresh = t.began[:0], emptied(t.fresh)
}

// EndOrphans appends the pairs that have lost a shape. Others that no longer touch wait
// for the step, which may find them touching after all.
func (w *World) EndOrphans(exists func(driver.ShapeID) bool, ended []driver.Pair) []driver.Pair {
	return w.touches.end(func(key driver.Pair) bool { return !exists(key.A) || !exists(key.B) }, ended)
}

// end settles the dirty pairs that are due, and appends those that have ended.
func (t *touches) end(due func(driver.Pair) bool, ended []driver.Pair) []driver.Pair {
	t.dirty = slices.DeleteFunc(t.dirty, func(key driver.Pair) bool {
		if !due(key) {
			return false
		}
		p := t.pairs[key]
		if p.reported && (p.contacts == 0 || !p.solid) {
			p.reported, ended = false, append(ended, key)
		}
		if p.dirty = false; p.contacts == 0 {
			p = touch{}
		}
		t.set(key, p)
		return true
	})
	slices.SortFunc(ended, driver.Pair.Compare)
	return ended
}

// Contacts returns, in list's memory, the pairs that have begun and not ended.
func (w *World) Contacts(list []driver.Contact) []driver.Contact {
	list = list[:0]
	byPair := func(x, y driver.Contact) int { return x.Compare(y.Pair) }
	for key, p := range w.touches.pairs {
		if p.reported {
			list = append(list, driver.Contact{Pair: key})
		}
	}
	slices.SortFunc(list, byPair)
	shown := make([]uint64, len(list)) // of a capsule's contacts the one with the greatest key, whatever their order
	for native := w.Native.M_contactManager.M_contactList; native != nil; native = native.GetNext() {
		c := native.(*nativeContact).owner
		at, _, _ := c.measure()
		if i, found := slices.BinarySearchFunc(list, at, byPair); found && c.key() > shown[i] {
			list[i], shown[i] = c.fromLesser(at), c.key()
		}
	}
	return list
}

// measure returns where the fixtures meet, with the normal from a to b; how fast they close
// along it; and the depth of the deepest point, skins included.
func (c *contact) measure() (at driver.Contact, closing, depth float64) {
	var world b2.B2WorldManifold
	world.Initialize(&c.Manifold, c.A.M_xf, c.RadiusA, c.B.M_xf, c.RadiusB)
	last := c.Manifold.PointCount - 1
	at = driver.Contact{Pair: c.pair(), Point: vec(world.Points[0]).Lerp(vec(world.Points[last]), 0.5), Normal: vec(world.Normal)}
	velocity := func(b *b2.B2Body) geom.Vec2 {
		return vec(b.M_linearVelocity).Add(at.Point.Sub(vec(b.M_sweep.C)).Perp().Mul(b.M_angularVelocity))
	}
	return at, velocity(c.A).Sub(velocity(c.B)).Dot(at.Normal), -min(world.Separations[0], world.Separations[last])
}

// fromLesser turns the normal to point away from the shape with the lesser id.
func (c *contact) fromLesser(at driver.Contact) driver.Contact {
	if c.a.key > c.b.key {
		at.Normal = at.Normal.Neg()
	}
	return at
}

// blocks applies the one-way rule. Asking again in each step, not only at the
// first touch, keeps what walks along a row of platforms from dropping through
// the one whose side it grazes first.
func (s *Shape) blocks(outward geom.Vec2, closing, depth, dt float64) bool {
	const (
		restingDepth = 2*driver.Skin + b2.B2_linearSlop
		restingSpeed = 0.1 // m/s; what jumps up through is parting faster than this
	)
	return s.OneWay == (geom.Vec2{}) ||
		outward.Dot(solver.Rotate(s.body.Native.M_xf.Q, b2.B2Vec2(s.OneWay))) >= driver.OneWayCos &&
			closing >= -restingSpeed && depth <= restingDepth+max(closing, 0)*dt
}
