package tiled

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// figure is an object's outline around its centre, with +y up. Unlike a [geom.Shape]
// it can be stretched and sheared, and its circle may be an ellipse.
type figure struct {
	kind   geom.Kind
	size   geom.Vec2   // of a box, a circle or a capsule
	points []geom.Vec2 // of a polygon or a chain
}

// figure returns the object's outline, and the map from that to the picture.
// Tiled turns an object about its position, after the projection.
func (o *object) figure(projection geom.Affine) (figure, geom.Affine) {
	f := figure{kind: geom.KindBox, size: geom.V(math.Abs(o.Width), math.Abs(o.Height))}
	center := geom.V(o.Width/2, o.Height/2)
	switch {
	case o.Polygon != nil:
		f, center = through(*o.Polygon, true)
	case o.Polyline != nil:
		f, center = through(*o.Polyline, false)
	case bool(o.Point) || f.size == geom.Vec2{}:
		f, center = figure{}, geom.Vec2{}
	case f.size.X == 0 || f.size.Y == 0:
		half := f.size.Mul(0.5)
		f = figure{kind: geom.KindChain, points: []geom.Vec2{half.Neg(), half}}
	case bool(o.Ellipse):
		f.kind = geom.KindCircle
	case bool(o.Capsule):
		f.kind = geom.KindCapsule
	}
	downwards := geom.Affine{X: geom.V(1, 0), Y: geom.V(0, -1), Origin: center}
	return f, o.pose(projection).Affine().Mul(geom.Affine{X: projection.X, Y: projection.Y}).Mul(downwards)
}

// through returns the polygon or the chain through an object's points, and their centre.
func through(points tmx.Points, closed bool) (f figure, center geom.Vec2) {
	var box geom.Rect
	for i, p := range points {
		point := geom.Vec2(p)
		if i == 0 {
			box = geom.Rect{Min: point, Max: point}
		}
		box, f.points = box.Union(geom.Rect{Min: point, Max: point}), append(f.points, point)
	}
	center = box.Center()
	for i, p := range f.points {
		f.points[i] = geom.V(p.X-center.X, center.Y-p.Y)
	}
	f.points = slices.Compact(f.points) // a double click leaves a point twice
	if last := len(f.points) - 1; closed && last > 0 && f.points[0] == f.points[last] {
		f.points = f.points[:last]
	}
	if closed && len(f.points) > 2 {
		f.kind = geom.KindPolygon
	} else if len(f.points) > 1 {
		f.kind = geom.KindChain
	}
	return f, center
}

// shape returns the image of the figure under a map, which is a polygon if no simpler shape is exact.
// Unless the map shears, the pose's +y is the figure's, so a one-way side follows the picture.
func (f figure) shape(a geom.Affine) (geom.Shape, geom.Pose) {
	const rounding = 1e-9
	pose, scale := geom.Pose{Position: a.Origin}, geom.V(a.X.Len(), a.Y.Len())
	square := math.Abs(a.X.Dot(a.Y)) <= rounding*scale.X*scale.Y
	if square {
		pose.Rotation = math.Atan2(0-a.Y.X, a.Y.Y)
	}
	switch size := draft.Times(f.size, scale); {
	case f.kind == geom.KindNone:
		return geom.Shape{}, pose
	case square && f.kind == geom.KindBox:
		return geom.Box(size.X, size.Y), pose
	case square && f.kind == geom.KindCircle && math.Abs(size.X-size.Y) <= rounding*size.X:
		return geom.Circle(size.X / 2), pose
	case square && f.kind == geom.KindCapsule && math.Abs(scale.X-scale.Y) <= rounding*scale.X:
		return geom.Capsule(size.X, size.Y), pose
	}
	points := f.corners()
	for i, p := range points {
		points[i] = a.ApplyVector(p).Rotate(-pose.Rotation)
	}
	if f.kind == geom.KindChain {
		return geom.Chain(points...), pose
	}
	return geom.Polygon(points...), pose
}

// part is shape for the outline of an entity.
func (f figure) part(a geom.Affine) draft.Shape {
	shape, pose := f.shape(a)
	return draft.Shape{Shape: shape, Transform: transform.AtPoint(pose.Position).Turned(pose.Rotation)}
}

// arcSteps is the number of edges for a quarter of an ellipse. They stray under 1% from it.
const arcSteps = 6

// corners returns a new list of the figure's points. Boxes, ellipses and capsules are all four arcs.
func (f figure) corners() []geom.Vec2 {
	half := f.size.Mul(0.5)
	var radii geom.Vec2
	switch f.kind {
	case geom.KindBox:
	case geom.KindCircle:
		radii = half
	case geom.KindCapsule:
		radii = geom.V(1, 1).Mul(min(half.X, half.Y))
	default:
		return slices.Clone(f.points)
	}
	var points []geom.Vec2
	for quarter, sign := range []geom.Vec2{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}} {
		for step := range arcSteps + 1 {
			if quarter%2 == 1 {
				step = arcSteps - step
			}
			sine := func(step int) float64 { return math.Sin(float64(step) * math.Pi / 2 / arcSteps) } // exact at both ends
			points = append(points, draft.Times(sign, half.Sub(radii).Add(draft.Times(radii, geom.V(sine(arcSteps-step), sine(step))))))
		}
	}
	if points = slices.Compact(points); points[0] == points[len(points)-1] {
		points = points[:len(points)-1]
	}
	return points
}
