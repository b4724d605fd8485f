package render

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// maxLength bounds sizes, scales and positions, so that products of them fit in single precision.
const (
	maxLength     = 1e12
	maxLengthText = "1e12"
)

// flaw is what is wrong with one field of a component. The zero flaw is none.
type flaw struct {
	field string
	value any
	want  string
}

func (f flaw) found() bool { return f.field != "" }

// errorFor returns the report of a flaw in one of an entity's components.
func (f flaw) errorFor(w ecs.View, e ecs.Entity, component string) error {
	return &ecs.FieldError{Entity: e, Name: w.Name(e), Component: component, Field: f.field, Value: f.value, Want: f.want}
}

// These complete "it must ...".
const (
	wantLength       = "be from 0 to " + maxLengthText
	wantLengthOrZero = "be from 1e-12 to " + maxLengthText + ", or 0"
	wantPositive     = "be above 0 and at most " + maxLengthText
	wantRange        = "be within ±" + maxLengthText
	wantSize         = "have a size above 0 and at most " + maxLengthText
	wantOrder        = "be from -2147483648 to 2147483647"
)

func inRange(v geom.Vec2) bool {
	return v.X*v.X <= maxLength*maxLength && v.Y*v.Y <= maxLength*maxLength
}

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

// rejections remembers the fields at fault in this frame and the last, for code that checks its components in every frame.
type rejections struct{ now, last map[rejection]bool }

type rejection struct {
	entity           ecs.Entity
	component, field string
}

func (r *rejections) nextFrame() {
	r.now, r.last = r.last, r.now
	clear(r.now)
}

// isNew notes a flaw, and reports whether the last frame was without it.
func (r *rejections) isNew(e ecs.Entity, component string, f flaw) bool {
	if r.now == nil {
		r.now = map[rejection]bool{}
	}
	r.now[rejection{e, component, f.field}] = true
	return !r.last[rejection{e, component, f.field}]
}
