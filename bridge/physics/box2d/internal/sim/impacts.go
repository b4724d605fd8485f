package sim

import (
	"cmp"
	"container/heap"
	"slices"
	"sync/atomic"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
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
	queue  impactQueue
	struck []*contact // those with a count of impacts to clear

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

func (w *World) solveImpacts() {
	m := &w.impacts
	for _, c := range w.islands.swept {
		w.predict(c)
	}
	for _, fresh := range w.awake.contacts.added {
		w.predict(fresh.item)
	}
	for len(m.queue) > 0 {
		c := heap.Pop(&m.queue).(*contact)
		c.impacts++
		m.struck = append(m.struck, c)
		w.solveImpact(c)
	}
	for _, c := range m.struck {
		c.impacts = 0
	}
	m.struck = emptied(m.struck)
}

// predict queues the contact's next impact, in the place of any that was expected.
func (w *World) predict(c *contact) {
	queue := &w.impacts.queue
	if c.inQueue != 0 {
		heap.Remove(queue, int(c.inQueue-1))
	}
	if passing := c.touching && !c.solid; passing || c.impacts >= maxImpacts || !c.continuous() {
		return
	}
	if time, hits := w.timeOfImpact(c); hits {
		c.impactTime = time
		heap.Push(queue, c)
	}
}

func (w *World) solveImpact(c *contact) {
	// A contact's first impact is at the depth of rest. If it does not touch there, it may deeper in.
	m, time, lastTry := &w.impacts, c.impactTime, c.impacts > 1
	if !w.touchesAt(c, time, lastTry) {
		m.restore()
		if !lastTry {
			w.predict(c)
		}
		return
	}
	bodies := slices.DeleteFunc([]*Body{c.bodyA, c.bodyB}, func(b *Body) bool { return !b.dynamic() })
	w.gatherGroup(c, bodies)
	w.solveGroup(bodies, time)
	m.rewound = slices.DeleteFunc(m.rewound, func(r rewound) bool { return r.body.dynamic() })
	m.restore()

	for _, b := range bodies {
		b.Native.M_sleepTime = 0
		w.refitFixtures(b)
	}
	w.findPairs()
	for _, b := range bodies {
		for f := b.fixtures; f != nil; f = f.next {
			for next := range f.allContacts {
				w.predict(next)
			}
		}
	}
}

// touchesAt takes a contact's bodies back to a time, and reports whether it is solid there.
func (w *World) touchesAt(c *contact, time float64, lastTry bool) bool {
	w.impacts.rewind(c.bodyA, time)
	w.impacts.rewind(c.bodyB, time)
	w.visits.Manifolds++
	if c.remakeManifold(); c.Manifold.PointCount == 0 && lastTry && c.b.kind == polygonKind {
		c.touchAtCorners()
	}
	w.transition(c)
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
func (w *World) gatherGroup(hit *contact, bodies []*Body) {
	group := w.impacts.group[:0]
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
	w.impacts.group = append(slices.DeleteFunc(group, func(c *contact) bool { return !w.touchesAt(c, hit.impactTime, false) }), hit)
}

func (w *World) solveGroup(bodies []*Body, time float64) {
	s, group := &w.impacts.solver, w.impacts.group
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
		lead := c.bodyB.pull.Sub(c.bodyA.pull).Mul(w.time.Dt * (time - 0.5))
		s.Set(i, &c.Contact, 0, &solver.Tuning{Rate: impactRate, Lead: lead})
	}
	s.WarmStart()
	for range maxPushes {
		deep := w.impacts.deep[:]
		clear(deep)
		if s.SolvePositions(pushedDepth, nil, deep); !deep[0].Load() {
			break
		}
	}
	for range w.VelocityIterations {
		s.SolveVelocities()
	}
	for i, c := range group {
		w.touches.addImpulse(c, s.Impulse(i))
	}
	for slot, b := range bodies {
		b.placeAt(&s.Positions[slot])
		s.Integrate(slot, slot+1, (1-time)*w.time.Dt)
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
	q[i].inQueue, q[j].inQueue = seat(i+1), seat(j+1)
}

func (q *impactQueue) Push(item any) {
	c := item.(*contact)
	*q = append(*q, c)
	c.inQueue = seat(len(*q))
}

func (q *impactQueue) Pop() any {
	last := len(*q) - 1
	c := (*q)[last]
	(*q)[last], *q, c.inQueue = nil, (*q)[:last], 0
	return c
}
