package sim

import (
	"math"
	"sync"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// portDepth is the overlap of skins that the port's time of impact looks for.
	portDepth = 3 * b2.B2_linearSlop
	// harmlessDepth is less by its tolerance. What gets no deeper is left to the next step.
	harmlessDepth = portDepth - b2.B2_linearSlop/4
)

// portGlobals guards the counters of the port's time of impact, which all worlds share.
var portGlobals sync.Mutex

// continuous reports whether the contact's fixtures must not pass through each other.
func (c *contact) continuous() bool {
	return !c.bodyA.dynamic() || !c.bodyB.dynamic() || (c.bodyA.Native.M_flags|c.bodyB.Native.M_flags)&b2.B2Body_Flags.E_bulletFlag != 0
}

// path is a body's motion over the rest of a step.
type path struct {
	b2.B2Sweep
	from, to *b2.B2Transform
}

// pathFrom may use scratch for the start.
func (b *Body) pathFrom(time float64, scratch *b2.B2Transform) path {
	p := path{b.Native.M_sweep, &b.start, &b.Native.M_xf}
	if time > p.Alpha0 && (p.C0 != p.C || p.A0 != p.A) {
		p.Advance(time)
		*scratch, p.from = transformOf(p.C0, p.A0, p.LocalCenter), scratch
	}
	return p
}

// timeOfImpact returns the share of the step at which a contact's fixtures hit, if they
// would otherwise get too deep. Two cheap tests spare nearly all contacts the search.
func (m *impacts) timeOfImpact(c *contact) (time float64, hits bool) {
	harmless := min(harmlessDepth, 0.75*(c.RadiusA+c.RadiusB))
	if core := tree.Grow(c.a.swept(), -harmless); !tree.Overlap(&core, c.b.swept()) {
		return 0, false
	}
	var scratch [2]b2.B2Transform
	since := max(c.A.M_sweep.Alpha0, c.B.M_sweep.Alpha0)
	a, b := c.bodyA.pathFrom(since, &scratch[0]), c.bodyB.pathFrom(since, &scratch[1])
	if gap := c.RadiusA + c.RadiusB - harmless; staysOutside(c.a, &a, c.b, &b, gap) || staysOutside(c.b, &b, c.a, &a, gap) {
		return 0, false
	}

	m.visits.Sweeps++
	search := &m.search
	search.ProxyA = b2.B2DistanceProxy{M_vertices: c.a.points, M_count: len(c.a.points), M_radius: c.RadiusA}
	search.ProxyB = b2.B2DistanceProxy{M_vertices: c.b.points, M_count: len(c.b.points), M_radius: c.RadiusB}
	search.SweepA, search.SweepB, search.TMax = a.B2Sweep, b.B2Sweep, 1
	if !c.touching && c.impacts == 0 {
		// Stop at the depth of rest. To be pushed back there would add to the height of every bounce.
		search.ProxyA.M_radius += portDepth - b2.B2_linearSlop
	}
	var found b2.B2TOIOutput
	portGlobals.Lock()
	defer portGlobals.Unlock()
	b2.B2TimeOfImpact(&found, search)
	time = since + (1-since)*found.T
	return time, found.State == b2.B2TOIOutput_State.E_touching && time < 1
}

// staysOutside reports whether, all along their paths, the points of b keep a gap from one face of a.
func staysOutside(a *fixture, pathA *path, b *fixture, pathB *path, gap float64) bool {
	if len(a.normals) == 0 {
		return false
	}
	// Seen from a, the points of b do not go straight if either turns.
	turnA := pathA.A - pathA.A0
	gap += b.bulge(pathB.A - pathB.A0 - turnA)
	if turnA = math.Abs(turnA); turnA != 0 {
		from, to := vec(pathB.C0).Sub(vec(pathA.C0)), vec(pathB.C).Sub(vec(pathA.C))
		gap += turnA / 8 * (turnA*max(from.Len(), to.Len()) + 2*to.Sub(from).Len())
	}

	var buffer [2 * b2.B2_maxPolygonVertices]geom.Vec2
	points := buffer[:0]
	for _, p := range b.points {
		points = append(points,
			unrotate(pathA.from.Q, solver.Apply(pathB.from, p).Sub(vec(pathA.from.P))),
			unrotate(pathA.to.Q, solver.Apply(pathB.to, p).Sub(vec(pathA.to.P))))
	}
faces:
	for i, normal := range a.normals {
		least := vec(normal).Dot(vec(a.points[i])) + gap
		for _, p := range points {
			if vec(normal).Dot(p) < least {
				continue faces
			}
		}
		return true
	}
	return false
}
