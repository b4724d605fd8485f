package physics

import (
	"cmp"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// minMass is the least mass that a solver can safely divide by.
const minMass = 1e-12

// massSum adds up the shapes of a body.
type massSum struct {
	weighted driver.Mass // at their own densities
	even     driver.Mass // all at 1, for as long as they have too little mass of their own
}

func (s *massSum) add(shape *driver.Geometry, collider *Collider) {
	if collider.Sensor {
		return
	}
	if piece := shape.Mass(collider.Density); piece.Total > 0 {
		s.weighted = s.weighted.Add(piece)
	}
	if s.weighted.Total >= minMass {
		return
	}
	if piece := shape.Mass(1); piece.Total > 0 {
		s.even = s.even.Add(piece)
	}
}

// total returns what a dynamic body with these shapes weighs. Override is its Body.Mass.
func (s *massSum) total(override float64) Mass {
	mass := s.weighted
	if mass.Total < minMass {
		mass, override = s.even, cmp.Or(override, 1)
	}
	if override > 0 {
		override = max(override, minMass)
		if mass.Total > 0 {
			mass.Inertia *= override / mass.Total
		}
		mass.Total = override
	}
	return Mass(mass)
}
