package inspector

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem2d/tandem/ecs/geom"
)

// maxPointsSpelled is the most points with which a shape is still edited as text.
const maxPointsSpelled = 64

// shape adds a shape as text, such as "box 2 1", and below it the sizes to drag.
func (s *sheet) shape(f field, shape geom.Shape) {
	if shape.NumPoints() > maxPointsSpelled {
		s.group(f, shape.String())
		return
	}
	f.unit = ""
	s.leaf(f, textual(f.path, spellShape(shape), func(text string) error {
		parsed, err := parseShape(text)
		if err != nil {
			return err
		}
		return f.store(reflect.ValueOf(parsed))
	}))

	resize := func(name string, now reflect.Value, build func(reflect.Value) (geom.Shape, error)) field {
		part := f.with(copyOf(now), func(outer, v reflect.Value) error {
			resized, err := build(v)
			outer.Set(reflect.ValueOf(resized))
			return err
		}).named(name)
		part.quantity = quantity{"m", true}
		return part
	}
	switch kind := shape.Kind(); kind {
	case geom.KindCircle:
		s.field(resize("Radius", reflect.ValueOf(shape.Radius()), func(v reflect.Value) (geom.Shape, error) {
			return buildShape(kind.String(), v.Float())
		}))
	case geom.KindBox, geom.KindCapsule:
		s.field(resize("Size", reflect.ValueOf(shape.Size()), func(v reflect.Value) (geom.Shape, error) {
			return buildShape(kind.String(), v.Field(0).Float(), v.Field(1).Float())
		}))
	}
}

func spellShape(shape geom.Shape) string {
	pair := func(v geom.Vec2) string { return fmt.Sprintf("%g %g", v.X, v.Y) }
	switch shape.Kind() {
	case geom.KindNone:
		return "none"
	case geom.KindCircle:
		return "circle " + strconv.FormatFloat(shape.Radius(), 'g', -1, 64)
	case geom.KindBox, geom.KindCapsule:
		return shape.Kind().String() + " " + pair(shape.Size())
	}
	var points []string
	for _, point := range shape.AppendPoints(nil) {
		points = append(points, pair(point))
	}
	return shape.Kind().String() + " " + strings.Join(points, ", ")
}

func parseShape(text string) (geom.Shape, error) {
	kind, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	var numbers []float64
	for word := range strings.FieldsSeq(strings.ReplaceAll(rest, ",", " ")) {
		v, err := parseNumber(word, reflect.TypeFor[float64](), false)
		if err != nil {
			return geom.Shape{}, err
		}
		numbers = append(numbers, v.Float())
	}
	return buildShape(kind, numbers...)
}

func buildShape(kind string, n ...float64) (geom.Shape, error) {
	var points []geom.Vec2
	for i := 0; len(n)%2 == 0 && i < len(n); i += 2 {
		points = append(points, geom.V(n[i], n[i+1]))
	}
	var sized geom.Shape
	switch {
	case kind == "none" && len(n) == 0:
		return geom.Shape{}, nil
	case kind == "segment" && len(points) == 2:
		return geom.Segment(points[0], points[1]), nil
	case kind == "chain" && len(points) >= 2:
		return geom.Chain(points...), nil
	case kind == "loop" && len(points) >= 3:
		return geom.Loop(points...), nil
	case kind == "polygon" && len(points) >= 3:
		return geom.Polygon(points...), nil
	case kind == "circle" && len(n) == 1:
		sized = geom.Circle(n[0])
	case kind == "box" && len(n) == 2:
		sized = geom.Box(n[0], n[1])
	case kind == "capsule" && len(n) == 2:
		sized = geom.Capsule(n[0], n[1])
	default:
		return sized, errors.New(`write "box 2 1", "circle 0.5", "capsule 1 2" or "polygon 0 0, 1 0, 0 1"`)
	}
	if slices.Min(n) <= 0 {
		return sized, errors.New("a size must be above 0")
	}
	return sized, nil
}
