package render

import "github.com/tandem2d/tandem/ecs/geom"

// maxLength bounds sizes, scales and positions, so that products of them fit in single precision.
const (
	maxLength     = 1e12
	maxLengthText = "1e12"
)

// flaw is what is wrong with one field of a component.
type flaw struct {
	field string
	value any
	want  string
}

func inRange(v geom.Vec2) bool {
	return v.X*v.X <= maxLength*maxLength && v.Y*v.Y <= maxLength*maxLength
}

const (
	wantLength = "be from 0 to " + maxLengthText
	wantRange  = "be within ±" + maxLengthText
)

func isLength(x float64) bool { return x >= 0 && x <= maxLength }

// pointsWant says what a shape made of points fails to do, or returns "".
func pointsWant(shape geom.Shape) string {
	area, count := shape.Kind() == geom.KindPolygon, shape.NumPoints()
	switch {
	case area && count < 3:
		return "have 3 or more points"
	case count < 2:
		return "have 2 or more points"
	}
	var along geom.Vec2
	first, flat := shape.Point(0), true
	for i := range count {
		point := shape.Point(i)
		if !inRange(point) {
			return "have every point within ±" + maxLengthText
		}
		if offset := point.Sub(first); along == (geom.Vec2{}) {
			along = offset
		} else if along.Cross(offset) != 0 {
			flat = false
		}
	}
	if area && flat {
		return "have points that are not all on one line"
	}
	return ""
}
