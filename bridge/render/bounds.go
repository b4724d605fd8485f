package render

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// slightTurn is the turn in a step, in radians, up to which bounds may be 2% of a sprite's size too large.
const slightTurn = 0.01

// sweptBounds returns a rectangle that holds an instance all the way between its two poses.
func sweptBounds(in *driver.Instance) geom.Rect {
	center, u, v := frameOf(in, in.Local.X.Vec2(), in.Local.Y.Vec2())
	center = center.Add(in.Local.Origin.Vec2())
	if in.From == in.To {
		return boundsAt(in.To, center, u, v, strokeMargin(in))
	}
	turn := math.Abs(float64(in.To.Rotation - in.From.Rotation))
	if turn < slightTurn {
		center, u, v = turned(in.To.Rotation, center, u, v)
		return nudgedBounds(in, center, u, v, turn)
	}
	// A point at a distance r from the pivot strays from its chord by at most
	// r·turn²/8, and never by more than the circle's width.
	margin := strokeMargin(in) + (center.Len()+u.Len()+v.Len())*min(turn*turn/8, 2)
	return boundsAt(in.From, center, u, v, margin).Union(boundsAt(in.To, center, u, v, margin))
}

// frameOf maps an instance's own bounds by the axes x and y. The corners are center ± u ± v.
func frameOf(in *driver.Instance, x, y geom.Vec2) (center, u, v geom.Vec2) {
	low, high := in.Min.Vec2().Mul(0.5), in.Max.Vec2().Mul(0.5)
	return x.Mul(high.X + low.X).Add(y.Mul(high.Y + low.Y)), x.Mul(high.X - low.X), y.Mul(high.Y - low.Y)
}

// nudgedBounds sweeps a parallelogram, already turned as the later pose is, back to
// the earlier pose. No point strays by more than r·turn, so one box serves both ends.
func nudgedBounds(in *driver.Instance, center, u, v geom.Vec2, turn float64) geom.Rect {
	margin := strokeMargin(in) + (taxicab(center)+taxicab(u)+taxicab(v))*turn
	halfway := geom.V(float64(in.From.X)-float64(in.To.X), float64(in.From.Y)-float64(in.To.Y)).Mul(0.5)
	center = center.Add(geom.V(float64(in.To.X), float64(in.To.Y))).Add(halfway)
	reach := geom.V(math.Abs(u.X)+math.Abs(v.X)+math.Abs(halfway.X)+margin, math.Abs(u.Y)+math.Abs(v.Y)+math.Abs(halfway.Y)+margin)
	return geom.Rect{Min: center.Sub(reach), Max: center.Add(reach)}
}

// boundsAt bounds a parallelogram in a pose's space.
func boundsAt(pose driver.Pose, center, u, v geom.Vec2, margin float64) geom.Rect {
	if pose.Rotation != 0 {
		center, u, v = turned(pose.Rotation, center, u, v)
	}
	center = center.Add(geom.V(float64(pose.X), float64(pose.Y)))
	reach := geom.V(math.Abs(u.X)+math.Abs(v.X)+margin, math.Abs(u.Y)+math.Abs(v.Y)+margin)
	return geom.Rect{Min: center.Sub(reach), Max: center.Add(reach)}
}

func turned(angle float32, a, b, c geom.Vec2) (_, _, _ geom.Vec2) {
	sin, cos := math.Sincos(float64(angle))
	turn := func(p geom.Vec2) geom.Vec2 { return geom.V(cos*p.X-sin*p.Y, sin*p.X+cos*p.Y) }
	return turn(a), turn(b), turn(c)
}

// strokeMargin is how far a line reaches beyond its points.
func strokeMargin(in *driver.Instance) float64 {
	if in.Kind == driver.KindNone || in.Kind >= driver.KindChain {
		return float64(in.Stroke) / 2
	}
	return 0
}
