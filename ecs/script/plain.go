package script

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A plain value is what an override comes to without its Go type, which a reloaded
// class no longer has and a file never had. It is nil, a bool, int64, uint64,
// float64, string, ecs.Entity or Encoded, a value that isWhole, or a []any or
// map[string]any of plain values.

// maxDepth stops a value that contains itself.
const maxDepth = 100

func plainOf(value any) (plain any, err error) {
	defer func() { // enums commonly index a table of names unchecked
		if cause := recover(); cause != nil {
			err = fmt.Errorf("converting a %T to text panicked: %v", value, cause)
		}
	}()
	return flatten(reflect.ValueOf(value), 0)
}

func flatten(v reflect.Value, depth int) (any, error) {
	switch {
	case depth > maxDepth:
		return nil, errors.New("the value contains itself, or is nested too deeply")
	case !v.IsValid():
		return nil, nil
	case isWhole(v.Type()), v.Type().Implements(reflect.TypeFor[Encoded]()):
		return v.Interface(), nil
	case v.Kind() == reflect.Interface, v.Kind() == reflect.Pointer:
		return flatten(v.Elem(), depth+1)
	case isEntity(v.Type()):
		return v.Convert(reflect.TypeFor[ecs.Entity]()).Interface(), nil
	case isText(v.Type()):
		if text, exact, err := textOf(v); exact || !v.CanInt() && !v.CanUint() && !isOpen(v.Type()) {
			return text, err
		}
	}
	switch {
	case v.Kind() == reflect.Bool:
		return v.Bool(), nil
	case v.Kind() == reflect.String:
		return v.String(), nil
	case v.CanInt():
		return v.Int(), nil
	case v.CanUint():
		return v.Uint(), nil
	case v.CanFloat():
		return v.Float(), nil
	case v.Type() == reflect.TypeFor[geom.Vec2]():
		return []any{v.Field(0).Float(), v.Field(1).Float()}, nil
	case v.Kind() == reflect.Slice, v.Kind() == reflect.Array:
		return flattenList(v, depth)
	case isOpen(v.Type()), v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return flattenObject(v, depth)
	}
	return nil, formless(v.Type())
}

func flattenList(v reflect.Value, depth int) (list []any, err error) {
	list = make([]any, v.Len())
	for i := 0; i < len(list) && err == nil; i++ {
		list[i], err = flatten(v.Index(i), depth+1)
	}
	return list, err
}

func flattenObject(v reflect.Value, depth int) (object map[string]any, err error) {
	object = map[string]any{}
	if v.Kind() == reflect.Struct {
		for i := 0; i < v.NumField() && err == nil; i++ {
			object[lowerCamel(v.Type().Field(i).Name)], err = flatten(v.Field(i), depth+1)
		}
		return object, err
	}
	for members := v.MapRange(); err == nil && members.Next(); {
		object[members.Key().String()], err = flatten(members.Value(), depth+1)
	}
	return object, err
}

// textOf also reports whether the text reads back as the same value.
func textOf(v reflect.Value) (text string, exact bool, err error) {
	original, back := reflect.New(v.Type()), reflect.New(v.Type()).Interface()
	original.Elem().Set(v)
	data, err := original.Interface().(encoding.TextMarshaler).MarshalText()
	exact = err == nil && back.(encoding.TextUnmarshaler).UnmarshalText(data) == nil && reflect.DeepEqual(back, original.Interface())
	return string(data), exact, err
}

// checkForm refuses a type whose values would not survive being made plain.
func checkForm(t reflect.Type, seen map[reflect.Type]bool) error {
	if seen[t] {
		return nil
	}
	seen[t] = true
	switch zero, kind := reflect.Zero(t), t.Kind(); {
	case isEntity(t), isText(t), isWhole(t), kind == reflect.Bool, kind == reflect.String, zero.CanInt(), zero.CanUint(), zero.CanFloat():
		return nil
	case kind == reflect.Slice, kind == reflect.Array, kind == reflect.Pointer, kind == reflect.Map && t.Key().Kind() == reflect.String:
		return checkForm(t.Elem(), seen)
	case isOpen(t):
		var err error
		for i := 0; i < t.NumField() && err == nil; i++ {
			err = checkForm(t.Field(i).Type, seen)
		}
		return err
	}
	return formless(t)
}

func formless(t reflect.Type) error {
	return fmt.Errorf("a property cannot hold a %v; use numbers, flags, strings, entities, shapes, types with MarshalText and UnmarshalText, "+
		"or lists, string-keyed maps and wholly exported structs of them", t)
}

func isEntity(t reflect.Type) bool { return t.ConvertibleTo(reflect.TypeFor[ecs.Entity]()) }

// isWhole reports whether t has a form in files but cannot be taken apart here.
func isWhole(t reflect.Type) bool {
	return t == reflect.TypeFor[geom.Shape]() ||
		t.Kind() == reflect.Struct && !isOpen(t) && reflect.PointerTo(t).Implements(reflect.TypeFor[interface{ MarshalScene() (any, error) }]())
}

func isText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[interface {
		encoding.TextMarshaler
		encoding.TextUnmarshaler
	}]())
}

// isOpen reports whether t is a struct whose fields are all exported.
func isOpen(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return !f.IsExported() })
}

// lowerCamel turns MaxHP into maxHP, HP into hp and HUDColor into hudColor.
func lowerCamel(name string) string {
	letters := []rune(name)
	capitals := slices.IndexFunc(letters, unicode.IsLower)
	if capitals < 0 {
		return strings.ToLower(name)
	}
	n := max(capitals-1, 1)
	return strings.ToLower(string(letters[:n])) + string(letters[n:])
}
