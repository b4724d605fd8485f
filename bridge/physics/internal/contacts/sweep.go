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

// Path is how a body moved in the last step, leaving out its waypoints. A teleport is no part of it.
type Path struct{ From, To geom.Pose }

// route is a path with the waypoints on it, between which the body went straight.
type route struct {
	Path
	waypoints []driver.Waypoint
}

// legAt returns the straight part that begins at a time, or goes on from then, and the time at which that ends.
func (r *route) legAt(time float64) (leg Path, end float64) {
	leg, start, end := r.Path, 0.0, 1.0
	for _, waypoint := range r.waypoints {
		if waypoint.Time > time {
			leg.To, end = waypoint.Pose, waypoint.Time
			break
		}
		leg.From, start = waypoint.Pose, waypoint.Time
	}
	if time > start {
		leg.From = leg.From.Lerp(leg.To, (time-start)/(end-start))
	}
	return leg, end
}

// until returns the first share of the path.
func (p Path) until(share float64) Path {
	if share < 1 {
		p.To = p.From.Lerp(p.To, share)
	}
	return p
}

// probe covers a shape on the path, and a margin around it.
func (p Path) probe(g *driver.Geometry, margin float64) driver.Probe {
	start, end := g.Bounds(p.From.Affine()), g.Bounds(p.To.Affine())
	sweep := end.Center().Sub(start.Center())
	back := geom.Rect{Min: end.Min.Sub(sweep), Max: end.Max.Sub(sweep)}
	// An arc strays from its chord by at most this, and never by more than its diameter.
	turn := math.Abs(p.To.Rotation - p.From.Rotation)
	bulge := p.swing(g) * min(turn/8, 2/turn)
	return driver.Probe{Bounds: start.Union(back).Grow(margin + bulge), Sweep: sweep}
}

// swing returns the most that turning along the path can move g's outline.
func (p Path) swing(g *driver.Geometry) float64 {
	var reach float64
	for _, point := range g.Points[:g.Count] {
		reach = max(reach, point.Dot(point))
	}
	return math.Abs(p.To.Rotation-p.From.Rotation) * math.Sqrt(reach)
}

func (p Path) shift() geom.Vec2 { return p.To.Position.Sub(p.From.Position) }

// crossed reports whether two shapes overlapped somewhere along their routes.
func crossed(a *driver.Geometry, wayA *route, b *driver.Geometry, wayB *route) bool {
	for time := 0.0; time < 1; {
		legA, endA := wayA.legAt(time)
		legB, endB := wayB.legAt(time)
		end := min(endA, endB)
		if crossedOn(a, legA.until((end-time)/(endA-time)), b, legB.until((end-time)/(endB-time))) {
			return true
		}
		time = end
	}
	return false
}

// crossedOn is crossed for straight paths. It advances both by as much as their gap allows, and says
// yes only at poses where they do overlap, so that a turning shape never trips a sensor that it just missed.
func crossedOn(a *driver.Geometry, wayA Path, b *driver.Geometry, wayB Path) bool {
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
