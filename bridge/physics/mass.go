package physics

import "github.com/tandem2d/tandem/bridge/physics/driver"

// minMass is the least mass that a solver can safely divide by.
const minMass = 1e-12

// weigh works out the body's mass. Only a dynamic body has any, so editing one
// collider of a large static level does not visit the others.
func (b *Bridge) weigh(r *bodyRecord) {
	if r.Type != driver.DynamicBody {
		b.showMass(r, Mass{})
		return
	}
	mass, total := b.addUp(r, false), r.seen.body.Mass
	if mass.Total < minMass {
		mass = b.addUp(r, true)
		if total == 0 {
			total = 1
		}
	}
	if total > 0 {
		total = max(total, minMass)
		if mass.Total > 0 {
			mass.Inertia *= total / mass.Total
		}
		mass.Total = total
	}
	r.changed |= update(&r.Mass, mass, driver.FieldMass)
	b.showMass(r, Mass{Total: mass.Total, Center: mass.Center, Inertia: mass.Inertia})
}

// addUp sums the body's solid shapes, at their own densities or all at 1.
func (b *Bridge) addUp(r *bodyRecord, evenly bool) (sum driver.Mass) {
	for c := range b.collidersOn(r) {
		if c.seen.collider.Sensor {
			continue
		}
		density := c.seen.collider.Density
		if evenly {
			density = 1
		}
		for _, id := range c.shapes {
			if piece := b.shapes.Rows[id].Geometry.Mass(density); piece.Total > 0 {
				sum = sum.Add(piece)
			}
		}
	}
	return sum
}
