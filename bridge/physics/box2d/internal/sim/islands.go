package sim

import (
	"math/bits"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// islands is the awake part of the world as one step solves it. An island is all that touches
// or is joined, static bodies aside, and goes by the least slot in it.
type islands struct {
	of []int32 // by slot
	// unsolved are those in which the last pass over positions left work.
	unsolved, spare solver.Islands

	contacts []*contact // those that are solid, as the solver numbers them
	swept    []*contact // those that may need a time of impact
}

func (d *dynamics) buildIslands() {
	bodies, g := &d.awake.bodies, &d.islands
	for i, m := range bodies.members {
		if !m.item.awake {
			bodies.drop(&bodies.members[i], &m.item.listed)
		}
	}
	bodies.merge()
	d.awake.joints.merge()
	d.visits.Bodies += len(bodies.members)

	g.reset(len(bodies.members))
	for slot, m := range bodies.members {
		d.past.keepMotion(m.item)
		m.item.slot, g.of[slot] = int32(slot), int32(slot)
	}
	d.solver.Reset(len(bodies.members))
	for _, m := range d.awake.contacts.members {
		c := m.item
		if c.continuous() {
			g.swept = append(g.swept, c)
		}
		if c.solid {
			if d.past.keepImpulses(c, &c.Manifold); c.color == solver.NoColor {
				d.past.keepContact(c)
			}
			g.unite(c.bodyA, c.bodyB)
			g.contacts = append(g.contacts, c)
			d.solver.Add(d.slotOf(c.bodyA), d.slotOf(c.bodyB), c.takeColor())
		}
	}
	for _, m := range d.awake.joints.members {
		g.unite(m.item.a, m.item.b)
	}
	for slot, parent := range g.of {
		g.of[slot] = g.of[parent]
	}
	d.solver.Arrange()
}

// slotOf returns where one constraint finds a body.
func (d *dynamics) slotOf(b *Body) int {
	if b.awake && b.dynamic() {
		return int(b.slot)
	}
	return d.solver.Copy(&b.Native)
}

func (g *islands) reset(bodies int) {
	g.of, g.unsolved, g.spare = solver.Resized(g.of, bodies), solver.Resized(g.unsolved, bodies), solver.Resized(g.spare, bodies)
	g.contacts, g.swept = emptied(g.contacts), emptied(g.swept)
}

func (g *islands) unite(a, b *Body) {
	if a.awake && b.awake {
		x, y := g.root(a.slot), g.root(b.slot)
		g.of[max(x, y)] = min(x, y)
	}
}

func (g *islands) root(slot int32) int32 {
	for g.of[slot] != slot {
		g.of[slot] = g.of[g.of[slot]]
		slot = g.of[slot]
	}
	return slot
}

// between returns the island of a constraint.
func (g *islands) between(a, b *Body) int32 {
	if a.kind == driver.StaticBody {
		return g.of[b.slot]
	}
	return g.of[a.slot]
}

// takeColor gives the contact a colour that neither body has, if one is left. It keeps that
// for as long as it touches, since stacks settle sooner in an order that stays the same.
// A colour above theirs comes first: one pass then carries a load through several contacts,
// and a pyramid spreads a third as far as with the fewest colours.
func (c *contact) takeColor() int {
	if c.color != solver.NoColor {
		return int(c.color)
	}
	taken := c.bodyA.colors | c.bodyB.colors
	free := bits.Len16(taken)
	if free >= solver.Colors {
		free = bits.TrailingZeros16(^taken)
	}
	if free >= solver.Colors {
		return solver.NoColor
	}
	c.color = int8(free)
	for _, b := range [...]*Body{c.bodyA, c.bodyB} {
		if b.dynamic() {
			b.colors |= 1 << free
		}
	}
	return free
}

func (t *touches) dropColor(c *contact) {
	if c.color == solver.NoColor {
		return
	}
	t.past.keepContact(c)
	for _, b := range [...]*Body{c.bodyA, c.bodyB} {
		t.past.keepMotion(b)
		b.colors &^= 1 << c.color
	}
	c.color = solver.NoColor
}
