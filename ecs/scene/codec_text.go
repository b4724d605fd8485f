package scene

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// textCodec is for types that marshal themselves as text, such as enums and colours.
type textCodec struct {
	// plain, if the type has one, is its form without the text methods. It saves
	// the values that text would lose, such as an enum out of range.
	plain codec
	enum  func() *vocabulary
}

func (b codecBuilder) textCodec(t reflect.Type) textCodec {
	c := textCodec{enum: sync.OnceValue(func() *vocabulary { return enumNames(t) })}
	hidden := func(f reflect.StructField) bool { return !f.IsExported() }
	if isInteger(t) || t.Kind() == reflect.Struct && !slices.ContainsFunc(reflect.VisibleFields(t), hidden) {
		if plain, err := maps.Clone(b).byKind(form{typ: t}); err == nil {
			c.plain = plain
		}
	}
	return c
}

// enumNames finds the names of an integer type's values by trying the small ones.
func enumNames(t reflect.Type) *vocabulary {
	const tried = 256
	names := newVocabulary("value")
	for n := 0; n < tried && isInteger(t); n++ {
		if text, exact, _ := marshalText(copyOf(reflect.ValueOf(n).Convert(t))); exact && !strings.Contains(text, "(") { // not "Kind(7)"
			names.add(text)
		}
	}
	if len(names.names) == tried { // a quantity or a set of flags, not an enum
		return newVocabulary("value")
	}
	return names
}

// marshalText also reports whether the text reads back as the same value.
func marshalText(v reflect.Value) (text string, exact bool, err error) {
	defer catch(&err, "MarshalText") // enums commonly index a table of names unchecked
	data, err := v.Addr().Interface().(encoding.TextMarshaler).MarshalText()
	if err != nil {
		return "", false, err
	}
	text, back := string(data), zeroOf(v.Type())
	if err := unmarshalText(back, text); err != nil {
		return "", false, fmt.Errorf("%q would not load again: %w", text, err)
	}
	return text, reflect.DeepEqual(back.Addr().Interface(), v.Addr().Interface()), nil
}

func unmarshalText(dst reflect.Value, text string) (err error) {
	defer catch(&err, "UnmarshalText")
	dst.SetZero()
	return dst.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
}

func (c textCodec) decode(d *decoder, v value, dst reflect.Value) error {
	if v.kind() == objectKind && dst.Kind() == reflect.Struct && c.plain != nil {
		dst.SetZero()
		return c.plain.decode(d, v, dst)
	}
	if v.kind() == numberKind && dst.Kind() != reflect.Struct && c.plain != nil {
		return c.plain.decode(d, v, dst)
	}
	text, err := v.asString()
	if err != nil {
		return err
	}
	if err = unmarshalText(dst, text); err == nil || unmarshalText(dst, strings.ToLower(text)) == nil {
		return nil
	}
	names := c.enum()
	if len(names.names) == 0 {
		return v.blame(err)
	}
	i, err := names.lookUp(v)
	if err != nil {
		return err
	}
	return v.blame(unmarshalText(dst, names.names[i]))
}

func (c textCodec) encode(e *encoder, src, _ reflect.Value) error {
	text, exact, err := marshalText(src)
	if !exact && c.plain != nil {
		return c.plain.encode(e, src, zeroOf(src.Type()))
	}
	e.quote(text)
	return err
}
