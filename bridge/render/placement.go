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

// placementOf returns the part of an instance that comes from its entity's
// transform, and whether that can be drawn. Here and below the parts travel
// apart, in registers; as one struct they would go through memory at twice the cost.
func placementOf(drawn *transform.Drawn, placed *transform.World) (from, to driver.Pose, local driver.Affine, ok bool) {
	if placed.Interpolated() {
		return movingPlacement(drawn.Span(placed))
	}
	at := driver.Pose{X: float32(placed.Origin.X), Y: float32(placed.Origin.Y)}
	return at, at, driver.Affine{X: driver.PointOf(placed.X), Y: driver.PointOf(placed.Y)},
		inRange(placed.Origin) && inRange(placed.X) && inRange(placed.Y)
}

func movingPlacement(from, to geom.Pose, local geom.Affine) (driver.Pose, driver.Pose, driver.Affine, bool) {
	// A wheel's angle grows without end, and would outrun single precision.
	if math.Abs(to.Rotation) > math.Pi {
		turns := 2 * math.Pi * math.Round(to.Rotation/(2*math.Pi))
		from.Rotation, to.Rotation = from.Rotation-turns, to.Rotation-turns
	}
	ok := inRange(from.Position) && inRange(to.Position) && inRange(geom.V(from.Rotation, to.Rotation)) &&
		inRange(local.X) && inRange(local.Y) && inRange(local.Origin)
	return driver.PoseOf(from), driver.PoseOf(to), driver.AffineOf(local), ok
}

func inRange(v geom.Vec2) bool {
	return v.X*v.X <= maxLength*maxLength && v.Y*v.Y <= maxLength*maxLength
}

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
	center, u, v := x.Mul(middle.X).Add(y.Mul(middle.Y)).Add(in.Local.Origin.Vec2()), x.Mul(half.X), y.Mul(half.Y)

	var margin float64
	if in.Kind == driver.KindNone || in.Kind >= driver.KindChain {
		margin = float64(in.Stroke) / 2
	}
	if in.From == in.To {
		return boundsAt(in.To, center, u, v, margin)
	}
	// A point at a distance r from the pivot strays from its chord by at most
	// r·turn²/8, and never by more than the circle's width.
	turn := float64(in.To.Angle - in.From.Angle)
	if math.Abs(turn) < slightTurn { // then no point strays by more than r·turn, and one turned box serves both ends
		margin += (taxicab(center) + taxicab(u) + taxicab(v)) * math.Abs(turn)
		bounds, back := boundsAt(in.To, center, u, v, margin), geom.V(float64(in.From.X)-float64(in.To.X), float64(in.From.Y)-float64(in.To.Y))
		ahead, behind := back.Add(geom.V(math.Abs(back.X), math.Abs(back.Y))).Mul(0.5), back.Sub(geom.V(math.Abs(back.X), math.Abs(back.Y))).Mul(0.5)
		return geom.Rect{Min: bounds.Min.Add(behind), Max: bounds.Max.Add(ahead)}
	}
	margin += (center.Len() + u.Len() + v.Len()) * min(turn*turn/8, 2)
	return boundsAt(in.From, center, u, v, margin).Union(boundsAt(in.To, center, u, v, margin))
}

// slightTurn is the turn in a step, in radians, up to which bounds may be 2% of a sprite's size too large.
const slightTurn = 0.01

func taxicab(v geom.Vec2) float64 { return math.Abs(v.X) + math.Abs(v.Y) }

// boundsAt bounds the parallelogram whose corners are center ± u ± v in a pose's space.
func boundsAt(pose driver.Pose, center, u, v geom.Vec2, margin float64) geom.Rect {
	if pose.Angle != 0 {
		sin, cos := math.Sincos(float64(pose.Angle))
		turn := func(p geom.Vec2) geom.Vec2 { return geom.V(cos*p.X-sin*p.Y, sin*p.X+cos*p.Y) }
		center, u, v = turn(center), turn(u), turn(v)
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
