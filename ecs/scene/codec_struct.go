package scene

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

type field struct {
	key   string
	index []int
	order int
	codec codec

	zeroIsDefault bool
}

func (b codecBuilder) structCodec(f form) (codec, error) {
	fields, err := b.fields(f.typ, nil)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(fields, func(a, b field) int { return cmp.Compare(a.order, b.order) })
	keys := newVocabulary("field")
	for _, field := range fields {
		if !keys.add(field.key) {
			return nil, fmt.Errorf("%v has two fields called %q; rename one with a scene tag", f.typ, field.key)
		}
	}
	if f.list {
		return tupleCodec{fields, keys}, nil
	}
	return structCodec{fields, keys}, nil
}

// fields lists the saved fields of t, with those of embedded structs among them.
func (b codecBuilder) fields(t reflect.Type, prefix []int) ([]field, error) {
	var fields []field
	for declared := range t.Fields() {
		tag, index := declared.Tag.Get("scene"), slices.Concat(prefix, declared.Index)
		switch {
		case tag == "" && declared.Anonymous && isPlainStruct(declared.Type):
			promoted, err := b.fields(declared.Type, index)
			if err != nil {
				return nil, err
			}
			fields = append(fields, promoted...)
		case tag != "-" && declared.IsExported():
			f, err := b.field(declared, tag)
			if err != nil {
				return nil, fmt.Errorf("field %s: %w", declared.Name, err)
			}
			f.index = index
			fields = append(fields, f)
		}
	}
	return fields, nil
}

func (b codecBuilder) field(declared reflect.StructField, tag string) (f field, err error) {
	options := strings.Split(tag, ",")
	f.key = cmp.Or(options[0], lowerCamel(declared.Name))
	shape := form{typ: declared.Type}
	for _, option := range options[1:] {
		switch name, argument, _ := strings.Cut(option, "="); {
		case name == "path":
			shape.path, shape.endings = true, argument
		case option == "list":
			shape.list = true
		case option == "shared":
			shape.shared = true
		case option == "omitzero":
			f.zeroIsDefault = true
		default:
			if f.order, err = strconv.Atoi(argument); name != "order" || err != nil {
				return f, fmt.Errorf("unknown tag option %q; there are path, list, shared, omitzero and order=N", option)
			}
		}
	}
	if isOpaque(declared.Type) {
		return f, formless(declared.Type)
	}
	f.codec, err = b.build(shape)
	return f, err
}

func isPlainStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !implements[Marshaler](t) && !isText(t) && !isDefinedAs[ecs.Entity](t) && !isDefinedAs[geom.Shape](t)
}

// isOpaque reports whether t has data but exports none, so that saving it would
// lose everything without a word.
func isOpaque(t reflect.Type) bool {
	return isPlainStruct(t) && t.Size() > 0 && !slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported)
}

// lowerCamel turns AnchorA into anchorA, HP into hp and UVRect into uvRect.
func lowerCamel(name string) string {
	letters := []rune(name)
	for i := 0; i < len(letters) && unicode.IsUpper(letters[i]); i++ {
		if i > 0 && i+1 < len(letters) && unicode.IsLower(letters[i+1]) {
			break
		}
		letters[i] = unicode.ToLower(letters[i])
	}
	return string(letters)
}

// structCodec writes a struct as an object, which is laid over another field by field.
type structCodec struct {
	fields []field
	keys   *vocabulary
}

func (c structCodec) decode(d *decoder, v value, dst reflect.Value) error {
	return c.keys.match(v, func(i int, member value) error {
		f := &c.fields[i]
		return inField(f.codec.decode(d, member, dst.FieldByIndex(f.index)), f.key)
	})
}

// encode leaves out the fields that are as in base. It keeps the first, which tends
// to say what the thing is unless it is blank, and references, so that a dead one shows as null.
func (c structCodec) encode(e *encoder, src, base reflect.Value) error {
	return e.nest("{", "}", func() error {
		for i := range c.fields {
			f := &c.fields[i]
			before, original := len(e.out), base.FieldByIndex(f.index)
			e.key(f.key)
			start := len(e.out)
			current := src.FieldByIndex(f.index)
			if f.zeroIsDefault && current.IsZero() {
				current = original
			}
			if err := f.codec.encode(e, current, original); err != nil {
				return inField(err, f.key)
			}
			_, isReference := f.codec.(referenceCodec)
			needed := e.complete || isReference || i == 0 && src.Type() == e.component && !isBlank(e.out[start:])
			if !needed && e.endsWithEncodingOf(f.codec, original, start) {
				e.out = e.out[:before]
			}
		}
		return nil
	})
}

func isBlank(text []byte) bool { return string(text) == "null" || string(text) == `""` }

// endsWithEncodingOf reports whether the text from start on is what base would be
// written as. Comparing text rather than values ignores just what a file cannot hold.
func (e *encoder) endsWithEncodingOf(c codec, base reflect.Value, start int) bool {
	end := len(e.out)
	same := c.encode(e, base, base) == nil && bytes.Equal(e.out[start:end], e.out[end:])
	e.out = e.out[:end]
	return same
}

// tupleCodec writes a struct as the list of all its fields' values.
type tupleCodec structCodec

func (c tupleCodec) decode(d *decoder, v value, dst reflect.Value) error {
	if v.kind() != listKind || v.len() != len(c.fields) {
		return v.mismatch("[" + strings.Join(c.keys.names, ", ") + "]")
	}
	for i, element := range v.elements() {
		if err := c.fields[i].codec.decode(d, element, dst.FieldByIndex(c.fields[i].index)); err != nil {
			return inElement(err, i)
		}
	}
	return nil
}

func (c tupleCodec) encode(e *encoder, src, base reflect.Value) error {
	return e.nest("[", "]", func() error {
		for i, f := range c.fields {
			e.separate()
			if err := f.codec.encode(e, src.FieldByIndex(f.index), base.FieldByIndex(f.index)); err != nil {
				return inElement(err, i)
			}
		}
		return nil
	})
}
