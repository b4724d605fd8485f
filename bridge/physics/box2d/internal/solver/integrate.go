package solver

import (
	"math"

	b2 "github.com/ByteArena/box2d"
)

// Integrate moves some slots by their velocities, which it first cuts to the port's limits for a step.
func (s *Solver) Integrate(from, to int, dt float64) {
	positions, velocities := s.Positions[from:to], s.Velocities[from:to]
	for i := range velocities {
		p, v := &positions[i], &velocities[i]
		if squared := (v.V.X*v.V.X + v.V.Y*v.V.Y) * dt * dt; squared > b2.B2_maxTranslationSquared {
			cut := b2.B2_maxTranslation / math.Sqrt(squared)
			v.V.X, v.V.Y = v.V.X*cut, v.V.Y*cut
		}
		if math.Abs(v.W*dt) > b2.B2_maxRotation {
			v.W = math.Copysign(b2.B2_maxRotation/dt, v.W)
		}
		p.C.X, p.C.Y, p.A = p.C.X+v.V.X*dt, p.C.Y+v.V.Y*dt, p.A+v.W*dt
	}
}
