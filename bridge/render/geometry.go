package render

import (
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

func scaledBy(x, y float64) geom.Affine { return geom.Affine{X: geom.V(x, 0), Y: geom.V(0, y)} }

func moved(r geom.Rect, by geom.Vec2) geom.Rect {
	return geom.Rect{Min: r.Min.Add(by), Max: r.Max.Add(by)}
}

func nearestIn(r geom.Rect, point geom.Vec2) geom.Vec2 {
	return geom.V(min(max(point.X, r.Min.X), r.Max.X), min(max(point.Y, r.Min.Y), r.Max.Y))
}

func taxicab(v geom.Vec2) float64 { return math.Abs(v.X) + math.Abs(v.Y) }

func everywhere() geom.Rect {
	far := geom.V(math.Inf(1), math.Inf(1))
	return geom.Rect{Min: far.Neg(), Max: far}
}

// nowhere returns the rectangle that adds nothing to a union.
func nowhere() geom.Rect {
	all := everywhere()
	return geom.Rect{Min: all.Max, Max: all.Min}
}
