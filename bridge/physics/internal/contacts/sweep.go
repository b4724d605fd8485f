package contacts

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// sweepBite is how far an advance may carry two shapes into each other. It is less
	// than any shape with an inside is thick, so none is stepped over.
	sweepBite = driver.MinEdge / 10
	// maxAdvances bounds the work on a shape that spins close to another.
	maxAdvances = 32
)

// Path is how a body moved in the last step. A teleport is no part of it.
type Path struct{ From, To geom.Pose }

// swing returns the most that turning along the path can move g's outline.
func (p Path) swing(g *driver.Geometry) float64 {
	var reach float64
	for _, point := range g.Points[:g.Count] {
		reach = max(reach, point.Dot(point))
	}
	return math.Abs(p.To.Rotation-p.From.Rotation) * math.Sqrt(reach)
}

func (p Path) shift() geom.Vec2 { return p.To.Position.Sub(p.From.Position) }

// crossed reports whether two shapes overlapped somewhere along their paths. It
// advances both by as much as their gap allows, and says yes only at poses where
// they do overlap, so that a turning shape never trips a sensor that it just missed.
func crossed(a *driver.Geometry, wayA Path, b *driver.Geometry, wayB Path) bool {
	closing, swing := wayA.shift().Sub(wayB.shift()), wayA.swing(a)+wayB.swing(b)
	if closing == (geom.Vec2{}) && swing == 0 {
		return false
	}
	for n, t := 0, 0.0; n < maxAdvances && t < 1; n++ {
		hullA := collide.Place(a, wayA.From.Lerp(wayA.To, t).Affine())
		hullB := collide.Place(b, wayB.From.Lerp(wayB.To, t).Affine())
		gap := collide.Distance(&hullA, &hullB)
		if gap.Distance < -collide.Tolerance {
			return true
		}
		speed := closing.Dot(gap.Normal) + swing
		if speed <= 0 {
			return false
		}
		t += (gap.Distance + sweepBite) / speed
	}
	return false
}
