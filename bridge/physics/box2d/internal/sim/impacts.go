package sim

import (
	"cmp"
	"container/heap"
	"slices"
	"sync/atomic"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

const (
	maxImpacts  = b2.B2_maxSubSteps // of one contact in one step
	maxPushes   = 20
	pushedDepth = 1.5 * b2.B2_linearSlop
	impactRate  = b2.B2_toiBaugarte
)

// impacts is continuous collision. The earliest impact takes its bodies back to that time,
// is solved with the static and kinematic things that they touch then, and sends them on for
// the rest of the step. That may bring further impacts.
type impacts struct {
	*common
	awake   *Awake
	touches *touches
	pairs   *pairs
	narrow  *narrowPhase

	queue  impactQueue
	struck []*contact // those with a count of impacts to clear

	waypoints []driver.Waypoint // for the step's report

	// For the impact in hand.
	rewound []rewound
	group   []*contact
	solver  solver.Solver
	deep    [1]atomic.Bool
	search  b2.B2TOIInput
}

// rewound is a body that was taken back, and where it had been.
type rewound struct {
	body  *Body
	xf    b2.B2Transform
	sweep b2.B2Sweep
}

func (m *impacts) solveAll(swept []*contact) {
	for _, c := range swept {
		m.predict(c)
	}
	for _, fresh := range m.awake.contacts.added {
		m.predict(fresh.item)
	}
	for len(m.queue) > 0 {
		c := heap.Pop(&m.queue).(*contact)
		c.impacts++
		m.struck = append(m.struck, c)
		m.solve(c)
	}
	for _, c := range m.struck {
		c.impacts = 0
	}
	m.struck = emptied(m.struck)
}

// predict queues the contact's next impact, in the place of any that was expected.
func (m *impacts) predict(c *contact) {
	if c.inQueue != 0 {
		heap.Remove(&m.queue, int(c.inQueue-1))
	}
	if passing := c.touching && !c.solid; passing || c.impacts >= maxImpacts || !c.continuous() {
		return
	}
	if time, hits := m.timeOfImpact(c); hits {
		c.impactTime = time
		heap.Push(&m.queue, c)
	}
}

func (m *impacts) solve(c *contact) {
	// A contact's first impact is at the depth of rest. If it does not touch there, it may deeper in.
	time, lastTry := c.impactTime, c.impacts > 1
	if !m.touchesAt(c, time, lastTry) {
		m.restore()
		if !lastTry {
			m.predict(c)
		}
		return
	}
	bodies := slices.DeleteFunc([]*Body{c.bodyA, c.bodyB}, func(b *Body) bool { return !b.dynamic() })
	m.gatherGroup(c, bodies)
	m.solveGroup(bodies, time)
	m.rewound = slices.DeleteFunc(m.rewound, func(r rewound) bool { return r.body.dynamic() })
	m.restore()

	for _, b := range bodies {
		b.Native.M_sleepTime = 0
		m.pairs.refitFixtures(b)
	}
	m.pairs.find()
	for _, b := range bodies {
		for f := b.fixtures; f != nil; f = f.next {
			for next := range f.allContacts {
				m.predict(next)
			}
		}
	}
}

// touchesAt takes a contact's bodies back to a time, and reports whether it is solid there.
func (m *impacts) touchesAt(c *contact, time float64, lastTry bool) bool {
	m.rewind(c.bodyA, time)
	m.rewind(c.bodyB, time)
	m.visits.Manifolds++
	m.past.keepContact(c)
	if c.remakeManifold(); c.Manifold.PointCount == 0 && lastTry && c.b.kind == polygonKind {
		c.touchAtCorners()
	}
	m.narrow.transition(c)
	return c.solid
}

func (m *impacts) rewind(b *Body, time float64) {
	if !b.awake || slices.ContainsFunc(m.rewound, func(r rewound) bool { return r.body == b }) {
		return
	}
	native := &b.Native
	m.rewound = append(m.rewound, rewound{b, native.M_xf, native.M_sweep})
	p := b.pathFrom(time, &native.M_xf)
	native.M_xf, native.M_sweep.C, native.M_sweep.A = *p.from, p.C0, p.A0
}

func (m *impacts) restore() {
	for _, r := range m.rewound {
		r.body.Native.M_xf, r.body.Native.M_sweep = r.xf, r.sweep
	}
	m.rewound = emptied(m.rewound)
}

// gatherGroup lists the contacts to solve, with the one that hit last.
func (m *impacts) gatherGroup(hit *contact, bodies []*Body) {
	group := m.group[:0]
	for _, b := range bodies {
		for f := b.fixtures; f != nil; f = f.next {
			for c := range f.allContacts {
				if other := c.other(f); c != hit && !other.body.dynamic() && tree.Overlap(f.swept(), other.swept()) {
					group = append(group, c)
				}
			}
		}
	}
	slices.SortFunc(group, func(x, y *contact) int { return cmp.Compare(x.key(), y.key()) })
	m.group = append(slices.DeleteFunc(group, func(c *contact) bool { return !m.touchesAt(c, hit.impactTime, false) }), hit)
}

func (m *impacts) solveGroup(bodies []*Body, time float64) {
	s, group := &m.solver, m.group
	s.Reset(0)
	for _, b := range bodies {
		s.Copy(&b.Native)
	}
	slotOf := func(b *Body) int {
		if slot := slices.Index(bodies, b); slot >= 0 {
			return slot
		}
		return s.Copy(&b.Native)
	}
	for _, c := range group {
		s.Add(slotOf(c.bodyA), slotOf(c.bodyB), solver.NoColor)
	}
	s.Arrange()
	for i, c := range group {
		// A step's velocity is the true one at its middle.
		lead := c.bodyB.pull.Sub(c.bodyA.pull).Mul(m.time.Dt * (time - 0.5))
		s.Set(i, &c.Contact, 0, &solver.Tuning{Rate: impactRate, Lead: lead})
	}
	s.WarmStart()
	for range maxPushes {
		deep := m.deep[:]
		clear(deep)
		if s.SolvePositions(pushedDepth, nil, deep); !deep[0].Load() {
			break
		}
	}
	for range m.VelocityIterations {
		s.SolveVelocities()
	}
	for i, c := range group {
		m.touches.addImpulse(c, s.Impulse(i))
	}
	for slot, b := range bodies {
		b.placeAt(&s.Positions[slot])
		m.waypoints = append(m.waypoints, driver.Waypoint{Body: b.Reported.ID, Time: time, Pose: b.State().Pose})
		s.Integrate(slot, slot+1, (1-time)*m.time.Dt)
		b.sweepTo(time, &s.Positions[slot], &s.Velocities[slot])
	}
}

func (b *Body) placeAt(p *b2.B2Position) {
	native := &b.Native
	native.M_sweep.C, native.M_sweep.A, native.M_xf = p.C, p.A, transformOf(p.C, p.A, native.M_sweep.LocalCenter)
	for f := b.fixtures; f != nil; f = f.next {
		f.box = f.boxAt(&native.M_xf)
	}
}

// impactQueue is a heap, by time and then by key.
type impactQueue []*contact

func (q impactQueue) Len() int { return len(q) }

func (q impactQueue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[i].impactTime, q[j].impactTime), cmp.Compare(q[i].key(), q[j].key())) < 0
}

func (q impactQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].inQueue, q[j].inQueue = listIndex(i+1), listIndex(j+1)
}

func (q *impactQueue) Push(item any) {
	c := item.(*contact)
	*q = append(*q, c)
	c.inQueue = listIndex(len(*q))
}

func (q *impactQueue) Pop() any {
	last := len(*q) - 1
	c := (*q)[last]
	(*q)[last], *q, c.inQueue = nil, (*q)[:last], 0
	return c
}
