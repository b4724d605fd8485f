package render

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// maxLength bounds sizes, scales and positions, so that products of them fit in single precision.
const (
	maxLength     = 1e12
	maxLengthText = "1e12"
)

// placement is the part of an instance that comes from the entity's transform.
type placement struct {
	from, to driver.Pose
	local    driver.Affine
}

// set makes p the placement of an entity, and reports whether it can be drawn.
func (p *placement) set(drawn *transform.Drawn, placed *transform.World) bool {
	if !placed.Interpolated() {
		p.to = driver.Pose{X: float32(placed.Origin.X), Y: float32(placed.Origin.Y)}
		p.from, p.local = p.to, driver.Affine{X: driver.PointOf(placed.X), Y: driver.PointOf(placed.Y)}
		return inRange(placed.Origin) && inRange(placed.X) && inRange(placed.Y)
	}
	from, to, local := drawn.Span(placed)
	// A wheel's angle grows without end, and would outrun single precision.
	turns := 2 * math.Pi * math.Round(to.Rotation/(2*math.Pi))
	from.Rotation, to.Rotation = from.Rotation-turns, to.Rotation-turns
	*p = placement{driver.PoseOf(from), driver.PoseOf(to), driver.AffineOf(local)}
	return inRange(from.Position) && inRange(to.Position) && inRange(geom.V(from.Rotation, to.Rotation)) &&
		inRange(local.X) && inRange(local.Y) && inRange(local.Origin)
}

func inRange(v geom.Vec2) bool { return math.Abs(v.X) <= maxLength && math.Abs(v.Y) <= maxLength }

// transformFlaw names the part of a world transform that is to blame for a bad placement.
func transformFlaw(placed *transform.World) flaw {
	const want = "be within ±" + maxLengthText + " in the world, so check the entity's ancestors too"
	switch {
	case !inRange(geom.V(placed.Rotation, 0)):
		return flaw{"Rotation", placed.Rotation, want}
	case !inRange(placed.X) || !inRange(placed.Y):
		return flaw{"Scale", geom.V(placed.X.Len(), placed.Y.Len()), want}
	}
	return flaw{"Position", placed.Origin, want}
}

// sweptBounds returns a rectangle that holds an instance all the way between its two poses.
func sweptBounds(in *driver.Instance) geom.Rect {
	low, high := in.Min.Vec2(), in.Max.Vec2()
	x, y := in.Local.X.Vec2(), in.Local.Y.Vec2()
	middle, half := low.Add(high).Mul(0.5), high.Sub(low).Mul(0.5)
	body := parallelogram{x.Mul(middle.X).Add(y.Mul(middle.Y)).Add(in.Local.Origin.Vec2()), x.Mul(half.X), y.Mul(half.Y)}

	var margin float64
	if in.Kind == driver.KindNone || in.Kind >= driver.KindChain {
		margin = float64(in.Stroke) / 2
	}
	if in.From == in.To {
		return body.boundsAt(in.To, margin)
	}
	// A point at a distance r from the pivot strays from its chord by at most
	// r·turn²/8, and never by more than the circle's width.
	turn := float64(in.To.Angle - in.From.Angle)
	margin += (body.center.Len() + body.u.Len() + body.v.Len()) * min(turn*turn/8, 2)
	return body.boundsAt(in.From, margin).Union(body.boundsAt(in.To, margin))
}

// parallelogram has its corners at center ± u ± v.
type parallelogram struct{ center, u, v geom.Vec2 }

func (p *parallelogram) boundsAt(pose driver.Pose, margin float64) geom.Rect {
	center, u, v := p.center, p.u, p.v
	if pose.Angle != 0 {
		turn := geom.Pose{Rotation: float64(pose.Angle)}.Affine()
		center, u, v = turn.ApplyVector(center), turn.ApplyVector(u), turn.ApplyVector(v)
	}
	center = center.Add(geom.V(float64(pose.X), float64(pose.Y)))
	reach := geom.V(math.Abs(u.X)+math.Abs(v.X)+margin, math.Abs(u.Y)+math.Abs(v.Y)+margin)
	return geom.Rect{Min: center.Sub(reach), Max: center.Add(reach)}
}

func everywhere() geom.Rect {
	far := geom.V(math.Inf(1), math.Inf(1))
	return geom.Rect{Min: far.Neg(), Max: far}
}

// nowhere returns the rectangle that adds nothing to a union.
func nowhere() geom.Rect {
	all := everywhere()
	return geom.Rect{Min: all.Max, Max: all.Min}
}
