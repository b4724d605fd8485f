package scene

import (
	"fmt"
	"reflect"
	"strings"
)

// Marshaler is implemented, together with [Unmarshaler], by a type that chooses
// its own form in a file. Neither needs this package to be imported.
type Marshaler interface {
	// MarshalScene returns a value of another type, to be saved in the receiver's place.
	MarshalScene() (any, error)
}

// Unmarshaler is the other half of [Marshaler].
type Unmarshaler interface {
	// UnmarshalScene lays a value from a file over the receiver, which holds the
	// default or a prefab's value and may share slices and maps with it. Calling
	// decode with a pointer lays the file's value over what that points to; it
	// may be called again to try another form. A value that refers to entities is
	// unmarshalled twice: to check it, with zero entities, and once they exist.
	UnmarshalScene(decode func(into any) error) error
}

type customCodec struct{}

func (customCodec) decode(d *decoder, v value, dst reflect.Value) (err error) {
	defer func() { err = v.blame(err) }()
	defer catch(&err, "UnmarshalScene")
	return dst.Addr().Interface().(Unmarshaler).UnmarshalScene(func(into any) error {
		target := reflect.ValueOf(into)
		if target.Kind() != reflect.Pointer || target.IsNil() || target.Type().Elem() == dst.Type() {
			return fmt.Errorf("the UnmarshalScene of %v decodes into a %T; it must pass a pointer to another type", dst.Type(), into)
		}
		c, err := d.codecs.of(target.Type().Elem())
		if err != nil {
			return err
		}
		return c.decode(d, v, target.Elem())
	})
}

func (customCodec) encode(e *encoder, src, _ reflect.Value) (err error) {
	defer catch(&err, "MarshalScene")
	substitute, err := src.Addr().Interface().(Marshaler).MarshalScene()
	if err != nil {
		return err
	}
	if substitute == nil {
		e.write("null")
		return nil
	}
	t := reflect.TypeOf(substitute)
	c, err := e.codecs.of(t)
	if err != nil {
		return err
	}
	// What the substitute will be laid over is unknown, so no field can be left out.
	defer func(was bool) { e.complete = was }(e.complete)
	e.complete = true
	return e.nest("", "", func() error { return c.encode(e, copyOf(reflect.ValueOf(substitute)), zeroOf(t)) })
}

// rawCodec keeps a value of any form in a json.RawMessage, as strict JSON.
type rawCodec struct{}

func (rawCodec) decode(_ *decoder, v value, dst reflect.Value) error {
	var e encoder
	err := e.transcribe(v, value.text)
	dst.SetBytes(e.out)
	return err
}

func (rawCodec) encode(e *encoder, src, _ reflect.Value) error {
	if src.Len() == 0 {
		e.write("null")
		return nil
	}
	v, err := parse(string(src.Bytes()))
	if err == nil {
		err = e.transcribe(v, value.text)
	}
	if err != nil { // without its position, which is in no file
		return fmt.Errorf("the raw value is not valid: %w", asError(err).Err)
	}
	return nil
}

// transcribe writes a parsed value on one line. The text function gives each string's contents.
func (e *encoder) transcribe(v value, text func(value) string) error {
	if whole, ok := e.inPlace[v]; ok {
		v = whole
	}
	if key, member, ok := v.marker(); ok && e.onMarker != nil {
		if v.len() != 2 {
			return v.errorf("an object with the key %q can have no other", key)
		}
		return e.onMarker(key, member)
	}
	switch v.kind() {
	case objectKind:
		return e.nest("{", "}", func() error {
			for key, member := range v.members() {
				e.key(key.text())
				if err := e.transcribe(member, text); err != nil {
					return err
				}
			}
			return v.expectDistinctKeys()
		})
	case listKind:
		return e.nest("[", "]", func() error {
			for _, element := range v.elements() {
				e.separate()
				if err := e.transcribe(element, text); err != nil {
					return err
				}
			}
			return nil
		})
	case stringKind:
		e.quote(text(v))
	default:
		e.write(strings.ToLower(v.source()))
	}
	return nil
}
