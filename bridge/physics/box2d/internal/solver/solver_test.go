package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/pool"
	"github.com/tandem2d/tandem/ecs/geom"
)

// tangle fills a solver with random contacts: of one and two points, on bodies that cannot
// turn, with and without colours.
func tangle(seed uint64) (*Solver, []Contact) {
	const count = 40
	random := rand.New(rand.NewPCG(seed, 0))
	number := func() float64 { return 2*random.Float64() - 1 }
	vector := func() b2.B2Vec2 { return b2.B2Vec2{X: number(), Y: number()} }
	s, bodies := &Solver{Pool: new(pool.Pool)}, make([]b2.B2Body, count)
	s.Reset(0)
	for i := range bodies {
		b := &bodies[i]
		b.M_sweep.C, b.M_sweep.A, b.M_linearVelocity, b.M_angularVelocity = vector(), number(), vector(), number()
		b.M_xf, b.M_invMass, b.M_invI = b2.B2Transform{P: b.M_sweep.C, Q: b2.MakeB2RotFromAngle(b.M_sweep.A)}, 1.1+number(), max(number()+0.5, 0)
		s.Copy(b)
	}
	contacts := make([]Contact, 101)
	for i := range contacts {
		a, b, color := random.IntN(count/2), count/2+random.IntN(count/2), NoColor
		if i < count/2-1 {
			a, b, color = i, i+count/2, 3
		}
		m := b2.B2Manifold{Type: uint8(1 + random.IntN(2)), PointCount: 1 + random.IntN(2), LocalPoint: vector(), LocalNormal: b2.B2Vec2(geom.Vec2(vector()).Unit())}
		for k := range m.PointCount {
			m.Points[k] = b2.B2ManifoldPoint{LocalPoint: vector(), NormalImpulse: max(number(), 0)}
		}
		contacts[i] = Contact{A: &bodies[a], B: &bodies[b], Friction: max(number(), 0), Restitution: max(number(), 0), SurfaceSpeed: number(), Manifold: m}
		s.Add(a, b, color)
	}
	s.Arrange()
	for i := range contacts {
		s.Set(i, &contacts[i], 0, &Tuning{WarmStart: 1, Rate: 0.2})
	}
	return s, contacts
}

func solvedBits(with kernels, seed uint64) (bits []uint64) {
	defer func(was kernels) { best = was }(best)
	best = with
	s, contacts := tangle(seed)
	s.WarmStart()
	for range 8 {
		s.SolveVelocities()
		s.SolvePositions(0, nil, make(Islands, 1))
	}
	add := func(values ...float64) {
		for _, v := range values {
			bits = append(bits, math.Float64bits(v))
		}
	}
	for i, p := range s.Positions {
		add(p.C.X, p.C.Y, p.A, s.Velocities[i].V.X, s.Velocities[i].V.Y, s.Velocities[i].W)
	}
	for i := range contacts {
		m := &contacts[i].Manifold
		s.Store(i, m)
		add(m.Points[0].NormalImpulse, m.Points[1].NormalImpulse, m.Points[0].TangentImpulse)
	}
	return bits
}

func TestKernelsGiveEqualBits(t *testing.T) {
	for seed := range uint64(200) {
		want := solvedBits(plain, seed)
		if slices.ContainsFunc(want, func(bits uint64) bool { return math.IsNaN(math.Float64frombits(bits)) }) {
			t.Fatalf("seed %d gives NaN", seed)
		}
		if !slices.Equal(solvedBits(best, seed), want) {
			t.Fatalf("seed %d gives other bits in the plain kernels", seed)
		}
	}
}

// The contact that is solved last has nothing after it to undo its work.
func TestEachPointEitherPartsOrIsHeld(t *testing.T) {
	for seed := range uint64(500) {
		s, _ := tangle(seed)
		s.WarmStart()
		s.SolveVelocities()
		c := &s.blocks[len(s.blocks)-1]
		a, b := s.Velocities[c.slotA[0]], s.Velocities[c.slotB[0]]
		along := (b.V.X-a.V.X)*c.normalX[0] + (b.V.Y-a.V.Y)*c.normalY[0]
		for impulse, excess := range map[*float64]float64{
			&c.impulse1[0]: along + b.W*c.armB1[0] - a.W*c.armA1[0] - c.bounce1[0],
			&c.impulse2[0]: along + b.W*c.armB2[0] - a.W*c.armA2[0] - c.bounce2[0],
		} {
			if *impulse < 0 || excess < -1e-6 || *impulse*excess > 1e-6 {
				t.Fatalf("seed %d: a point has impulse %g and parts at %g", seed, *impulse, excess)
			}
		}
	}
}
