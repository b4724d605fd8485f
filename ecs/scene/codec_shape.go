package scene

import (
	"reflect"

	"github.com/tandem2d/tandem/ecs/geom"
)

// shapeCodec writes a shape as an object with one key, its kind, and the zero shape as null.
type shapeCodec struct {
	kinds        *vocabulary // from geom.KindBox on
	size, points codec
}

func (b codecBuilder) shapeCodec() codec {
	c := shapeCodec{kinds: newVocabulary("shape")}
	for kind := geom.KindBox; kind <= geom.KindLoop; kind++ {
		c.kinds.add(kind.String())
	}
	// Types made of floats alone cannot fail to build.
	c.size, _ = b.build(form{typ: reflect.TypeFor[shapeSize](), list: true})
	c.points, _ = b.build(form{typ: reflect.TypeFor[[]geom.Vec2]()})
	return c
}

type shapeSize struct{ Width, Height float64 }

func (c shapeCodec) decode(d *decoder, v value, dst reflect.Value) error {
	shape := pointerTo[geom.Shape](dst)
	*shape = geom.Shape{}
	if v.kind() == nullKind {
		return nil
	}
	if v.kind() != objectKind {
		return v.mismatch(`a shape such as {"box": [1, 1]}`)
	}
	err := c.kinds.match(v, func(i int, member value) (err error) {
		if shape.Kind() != geom.KindNone {
			return member.errorf("a shape has one kind, and this one is already a %v", shape.Kind())
		}
		*shape, err = c.decodeKind(d, geom.KindBox+geom.Kind(i), member)
		return inField(err, c.kinds.names[i])
	})
	if err == nil && shape.Kind() == geom.KindNone {
		return v.errorf(`a shape needs a kind, as in {"box": [1, 1]}`)
	}
	return err
}

func decodeAs[T any](d *decoder, c codec, v value) (result T, err error) {
	err = c.decode(d, v, reflect.ValueOf(&result).Elem())
	return result, err
}

func encodeAs[T any](e *encoder, c codec, src T) error {
	v := reflect.ValueOf(&src).Elem()
	return c.encode(e, v, v)
}

func (c shapeCodec) decodeKind(d *decoder, kind geom.Kind, v value) (geom.Shape, error) {
	switch kind {
	case geom.KindCircle:
		radius, err := decodeAs[float64](d, floatCodec{}, v)
		return geom.Circle(radius), err
	case geom.KindBox:
		size, err := decodeAs[shapeSize](d, c.size, v)
		return geom.Box(size.Width, size.Height), err
	case geom.KindCapsule:
		size, err := decodeAs[shapeSize](d, c.size, v)
		return geom.Capsule(size.Width, size.Height), err
	}
	switch points, err := decodeAs[[]geom.Vec2](d, c.points, v); {
	case err != nil:
		return geom.Shape{}, err
	case kind == geom.KindPolygon:
		return geom.Polygon(points...), nil
	case kind == geom.KindChain:
		return geom.Chain(points...), nil
	case kind == geom.KindLoop:
		return geom.Loop(points...), nil
	case len(points) == 2:
		return geom.Segment(points[0], points[1]), nil
	}
	return geom.Shape{}, v.mismatch("two points")
}

func (c shapeCodec) encode(e *encoder, src, _ reflect.Value) error {
	shape := *pointerTo[geom.Shape](src)
	if shape.Kind() == geom.KindNone {
		e.write("null")
		return nil
	}
	return e.nest("{", "}", func() error {
		e.key(shape.Kind().String())
		switch shape.Kind() {
		case geom.KindCircle:
			return encodeAs(e, floatCodec{}, shape.Radius())
		case geom.KindBox, geom.KindCapsule:
			return encodeAs(e, c.size, shapeSize{shape.Size().X, shape.Size().Y})
		}
		return encodeAs(e, c.points, shape.AppendPoints(nil))
	})
}
