package scene

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// containerCodec passes tag options on to the elements.
func (b codecBuilder) containerCodec(f form) (codec, error) {
	if isOpaque(f.typ.Elem()) {
		return nil, formless(f.typ.Elem())
	}
	element, err := b.build(form{f.typ.Elem(), f.path, f.list, f.endings, f.shared})
	if err != nil {
		return nil, err
	}
	switch f.typ.Kind() {
	case reflect.Pointer:
		return pointerCodec{element}, nil
	case reflect.Map:
		key, err := b.keyCodec(f.typ.Key())
		return mapCodec{key, element}, err
	}
	return listCodec{element, zeroOf(f.typ.Elem())}, nil
}

// listCodec is for slices and arrays. A list replaces the whole of what it is laid over.
type listCodec struct {
	element codec
	zero    reflect.Value
}

func (c listCodec) decode(d *decoder, v value, dst reflect.Value) error {
	dst.SetZero()
	switch {
	case dst.Kind() == reflect.Array:
		if v.kind() != listKind || v.len() != dst.Len() {
			return v.mismatch(fmt.Sprintf("a list of %d", dst.Len()))
		}
	case v.kind() == nullKind:
		return nil
	case v.kind() != listKind:
		return v.mismatch("a list")
	default:
		n := v.len()
		dst.Grow(n)
		dst.SetLen(n)
	}
	for i, element := range v.elements() {
		if err := c.element.decode(d, element, dst.Index(i)); err != nil {
			return inElement(err, i)
		}
	}
	return nil
}

func (c listCodec) encode(e *encoder, src, _ reflect.Value) error {
	return e.nest("[", "]", func() error {
		for i := range src.Len() {
			e.separate()
			if err := c.element.encode(e, src.Index(i), c.zero); err != nil {
				return inElement(err, i)
			}
		}
		return nil
	})
}

type pointerCodec struct{ target codec }

// pointee returns what p points to, or a zero value.
func pointee(p reflect.Value) reflect.Value {
	if p.IsNil() {
		return zeroOf(p.Type().Elem())
	}
	return p.Elem()
}

func (c pointerCodec) decode(d *decoder, v value, dst reflect.Value) error {
	if v.kind() == nullKind {
		dst.SetZero()
		return nil
	}
	target := copyOf(pointee(dst))
	dst.Set(target.Addr())
	return c.target.decode(d, v, target)
}

func (c pointerCodec) encode(e *encoder, src, base reflect.Value) error {
	if src.IsNil() {
		e.write("null")
		return nil
	}
	return c.target.encode(e, src.Elem(), pointee(base))
}

// mapCodec writes a map as an object with sorted keys. It replaces the whole of what it is laid over.
type mapCodec struct{ key, element codec }

func (b codecBuilder) keyCodec(t reflect.Type) (codec, error) {
	switch {
	case isText(t):
		c := b.textCodec(t)
		c.plain = nil // a key must be a string
		return c, nil
	case isDefinedAs[ecs.Entity](t):
		return referenceCodec{}, nil
	case t.Kind() == reflect.String:
		return stringCodec{}, nil
	case isInteger(t):
		return integerKeyCodec{}, nil
	}
	return nil, fmt.Errorf("%v cannot be a key in a file; use strings, integers, entities or an encoding.TextMarshaler", t)
}

func (c mapCodec) decode(d *decoder, v value, dst reflect.Value) error {
	if v.kind() == nullKind {
		dst.SetZero()
		return nil
	}
	if err := v.expectDistinctKeys(); err != nil {
		return err
	}
	t := dst.Type()
	dst.Set(reflect.MakeMap(t))
	_, unresolved := c.key.(referenceCodec) // these are all zero until the entities exist
	for name, member := range v.members() {
		key, element := zeroOf(t.Key()), zeroOf(t.Elem())
		if err := c.key.decode(d, name, key); err != nil {
			return err
		}
		if !unresolved && dst.MapIndex(key).IsValid() {
			return name.errorf("the key %q is given twice, in two spellings", excerpt(name.text()))
		}
		if err := c.element.decode(d, member, element); err != nil {
			return inField(err, excerpt(name.text()))
		}
		dst.SetMapIndex(key, element)
	}
	return nil
}

func (v value) expectDistinctKeys() error {
	if err := v.expect(objectKind); err != nil {
		return err
	}
	seen := map[string]bool{}
	for key := range v.members() {
		if seen[key.text()] {
			return key.errorf("the key %q is given twice", excerpt(key.text()))
		}
		seen[key.text()] = true
	}
	return nil
}

func (c mapCodec) encode(e *encoder, src, _ reflect.Value) error {
	if src.IsNil() {
		e.write("null")
		return nil
	}
	type entry struct {
		key     string // quoted
		element reflect.Value
	}
	var entries []entry
	zeroKey, zeroElement := zeroOf(src.Type().Key()), zeroOf(src.Type().Elem())
	for key, element := range src.Seq2() {
		start := len(e.out)
		if err := c.key.encode(e, copyOf(key), zeroKey); err != nil {
			return err
		}
		switch quoted := string(e.out[start:]); {
		case quoted == "null": // an entry goes with its dead entity
		case e.inProperty && (quoted[0] != '"' || isMarker(quoted[1:len(quoted)-1])):
			return fmt.Errorf("a map in a script's property cannot have entities, %q or %q as keys; use a list", referenceMarker, pathMarker)
		default:
			entries = append(entries, entry{quoted, copyOf(element)})
		}
		e.out = e.out[:start]
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	// Elements are laid over zero, whatever the map is laid over.
	defer func(was bool) { e.complete = was }(e.complete)
	e.complete = e.complete && e.inProperty
	return e.nest("{", "}", func() error {
		for _, entry := range entries {
			e.separate()
			e.write(entry.key + ": ")
			if err := c.element.encode(e, entry.element, zeroElement); err != nil {
				return inField(err, entry.key[1:len(entry.key)-1])
			}
		}
		return nil
	})
}

type integerKeyCodec struct{}

func (integerKeyCodec) decode(_ *decoder, v value, dst reflect.Value) error {
	if !setInteger(dst, v.text()) {
		return v.mismatch(describeInteger(dst))
	}
	return nil
}

func (integerKeyCodec) encode(e *encoder, src, base reflect.Value) error {
	e.write(`"`)
	defer e.write(`"`)
	return integerCodec{}.encode(e, src, base)
}
