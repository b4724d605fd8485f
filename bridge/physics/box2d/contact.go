package box2d

import (
	"slices"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// contacts turns the port's callbacks, which come for each pair of fixtures and
// also while a batch is applied, into the net begins and ends of pairs of shapes.
type contacts struct {
	pairs map[driver.Pair]pair
	// unsettled counts the pairs that are not solid. While there are none, PreSolve
	// has nothing to look up.
	unsettled int
	// doubtful lists the pairs that may have ended.
	doubtful []driver.Pair

	dt    float64
	began []driver.Contact
	// fresh lists the native contacts whose impulse belongs to one of began.
	fresh []freshContact
}

type pair struct {
	touching int32 // native contacts; a capsule has up to three
	began    int32 // one more than its index in contacts.began, or zero
	solid    bool  // false while it passes through a one-way shape
	reported bool  // it has had a begin and no end
	doubtful bool
}

type freshContact struct {
	native b2.B2ContactInterface
	index  int32
}

func shapesOf(contact b2.B2ContactInterface) (a, b *shape) {
	return shapeOf(contact.GetFixtureA()), shapeOf(contact.GetFixtureB())
}

func pairOf(a, b *shape) driver.Pair { return driver.Pair{A: min(a.ID, b.ID), B: max(a.ID, b.ID)} }

// BeginContact is called by the port, and always followed by PreSolve.
func (c *contacts) BeginContact(contact b2.B2ContactInterface) {
	a, b := shapesOf(contact)
	mixMaterials(contact, a, b)
	key := pairOf(a, b)
	p, known := c.pairs[key]
	if !known {
		c.unsettled++
	}
	if p.began != 0 {
		c.fresh = append(c.fresh, freshContact{contact, p.began - 1})
	}
	p.touching++
	c.pairs[key] = p
}

// EndContact is called by the port, in a step or when a contact is destroyed.
func (c *contacts) EndContact(contact b2.B2ContactInterface) {
	key := pairOf(shapesOf(contact))
	p := c.pairs[key]
	p.touching--
	c.doubt(key, p)
}

// PreSolve is called by the port for every touching contact that it updates.
func (c *contacts) PreSolve(contact b2.B2ContactInterface, _ b2.B2Manifold) {
	if c.unsettled > 0 {
		c.settle(contact)
	}
}

// PostSolve is called by the port after each impact of continuous collision.
func (c *contacts) PostSolve(contact b2.B2ContactInterface, impulse *b2.B2ContactImpulse) {
	if p := c.pairs[pairOf(shapesOf(contact))]; p.began != 0 {
		for _, normal := range impulse.NormalImpulses[:impulse.Count] {
			c.began[p.began-1].Impulse += normal
		}
	}
}

// settle makes a pair solid and reports it, or lets it pass for this step.
func (c *contacts) settle(contact b2.B2ContactInterface) {
	a, b := shapesOf(contact)
	key := pairOf(a, b)
	p := c.pairs[key]
	if p.solid {
		return
	}
	at := measure(contact)
	if !a.blocks(at, at.normal, c.dt) || !b.blocks(at, at.normal.Neg(), c.dt) {
		contact.SetEnabled(false)
		return
	}
	p.solid = true
	c.unsettled--
	if !p.reported {
		began := at.between(a, b)
		began.Speed = max(at.closing, 0)
		c.fresh = append(c.fresh, freshContact{contact, int32(len(c.began))})
		c.began = append(c.began, began)
		p.reported, p.began = true, int32(len(c.began))
	}
	c.pairs[key] = p
}

// reconsider has a touching pair judged anew by the one-way rule.
func (c *contacts) reconsider(key driver.Pair) {
	p := c.pairs[key]
	if p.solid {
		p.solid = false
		c.unsettled++
	}
	c.doubt(key, p)
}

func (c *contacts) doubt(key driver.Pair, p pair) {
	if !p.doubtful {
		p.doubtful, c.doubtful = true, append(c.doubtful, key)
	}
	c.pairs[key] = p
}

// collectImpulses reads what the main solve applied at the new contacts.
func (c *contacts) collectImpulses() {
	for _, fresh := range c.fresh {
		manifold := fresh.native.GetManifold()
		for _, point := range manifold.Points[:manifold.PointCount] {
			c.began[fresh.index].Impulse += point.NormalImpulse
		}
	}
}

// report hands over the begins and ends of a step.
func (c *contacts) report(out *driver.Results) {
	for _, began := range c.began {
		p := c.pairs[began.Pair]
		p.began = 0
		c.pairs[began.Pair] = p
	}
	out.Began = append(out.Began, c.began...)
	for _, key := range c.doubtful {
		out.Ended = c.resolve(key, out.Ended)
	}
	c.began, c.fresh, c.doubtful = c.began[:0], emptied(c.fresh), c.doubtful[:0]
}

// endOrphans ends the pairs that lost a shape, before its id is used again. Other
// doubtful pairs wait for the step, which may find them touching after all.
func (c *contacts) endOrphans(shapes table[driver.ShapeID, shape], ended []driver.Pair) []driver.Pair {
	c.doubtful = slices.DeleteFunc(c.doubtful, func(key driver.Pair) bool {
		orphan := !shapes.has(key.A) || !shapes.has(key.B)
		if orphan {
			ended = c.resolve(key, ended)
		}
		return orphan
	})
	return ended
}

func (c *contacts) resolve(key driver.Pair, ended []driver.Pair) []driver.Pair {
	p := c.pairs[key]
	p.doubtful = false
	if p.reported && (p.touching == 0 || !p.solid) {
		p.reported, ended = false, append(ended, key)
	}
	if p.touching > 0 {
		c.pairs[key] = p
		return ended
	}
	if !p.solid {
		c.unsettled--
	}
	delete(c.pairs, key)
	return ended
}

// touch is where a native contact's fixtures meet, seen from its fixture A.
type touch struct {
	point, normal geom.Vec2
	depth         float64 // of the deepest point, skins included
	closing       float64 // speed along the normal; negative when parting
}

func measure(contact b2.B2ContactInterface) touch {
	a, b := contact.GetFixtureA(), contact.GetFixtureB()
	local := contact.GetManifold()
	// Not GetWorldManifold: through the interface, its argument would be allocated.
	var world b2.B2WorldManifold
	world.Initialize(local, a.M_body.M_xf, a.M_shape.GetRadius(), b.M_body.M_xf, b.M_shape.GetRadius())

	last := local.PointCount - 1
	point := geom.Vec2(world.Points[0]).Lerp(geom.Vec2(world.Points[last]), 0.5)
	velocityA := geom.Vec2(a.M_body.GetLinearVelocityFromWorldPoint(b2.B2Vec2(point)))
	velocityB := geom.Vec2(b.M_body.GetLinearVelocityFromWorldPoint(b2.B2Vec2(point)))
	normal := geom.Vec2(world.Normal)
	return touch{
		point:   point,
		normal:  normal,
		depth:   -min(world.Separations[0], world.Separations[last]),
		closing: velocityA.Sub(velocityB).Dot(normal),
	}
}

func (t touch) between(a, b *shape) driver.Contact {
	contact := driver.Contact{Pair: pairOf(a, b), Point: t.point, Normal: t.normal}
	if a.ID > b.ID {
		contact.Normal = t.normal.Neg()
	}
	return contact
}

// blocks applies the one-way rule. Asking again in each step, not only at the
// first touch, keeps what walks along a row of platforms from dropping through
// the one whose side it grazes first.
func (sh *shape) blocks(at touch, outward geom.Vec2, dt float64) bool {
	const (
		restingDepth = 2*driver.Skin + b2.B2_linearSlop
		restingSpeed = 0.1 // m/s; what jumps up through is parting faster than this
	)
	if sh.OneWay == (geom.Vec2{}) {
		return true
	}
	solidSide := geom.Vec2(sh.owner.native.GetWorldVector(b2.B2Vec2(sh.OneWay)))
	return outward.Dot(solidSide) >= driver.OneWayCos &&
		at.closing >= -restingSpeed &&
		at.depth <= restingDepth+max(at.closing, 0)*dt
}
