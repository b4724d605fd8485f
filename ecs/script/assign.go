package script

import (
	"encoding"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// assign lays a plain value over dst. It never writes through dst's slices, maps or pointers.
func assign(dst reflect.Value, plain any) error {
	t, kind := dst.Type(), dst.Kind()
	text, isString := plain.(string)
	if encoded, ok := plain.(Encoded); ok {
		return encoded.Decode(dst.Addr().Interface())
	}
	switch {
	case isWhole(t) && reflect.TypeOf(plain) == t:
		dst.Set(reflect.ValueOf(plain))
		return nil
	case plain == nil && (isEntity(t) || kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map):
		dst.SetZero()
		return nil
	case isEntity(t):
		return assignAs[ecs.Entity](dst, plain, "an entity")
	case isString && isText(t):
		return assignText(dst, text)
	case kind == reflect.Bool:
		return assignAs[bool](dst, plain, "true or false")
	case kind == reflect.String:
		return assignAs[string](dst, plain, "a string")
	case dst.CanFloat():
		return assignFloat(dst, plain)
	case dst.CanInt(), dst.CanUint():
		return assignInteger(dst, plain)
	case t == reflect.TypeFor[geom.Vec2]():
		var xy [2]float64
		err := assignList(reflect.ValueOf(&xy).Elem(), plain)
		dst.Set(reflect.ValueOf(geom.V(xy[0], xy[1])))
		return err
	case kind == reflect.Pointer:
		dst.Set(reflect.New(t.Elem()))
		return assign(dst.Elem(), plain)
	case kind == reflect.Slice, kind == reflect.Array:
		return assignList(dst, plain)
	}
	object, isObject := plain.(map[string]any)
	if !isObject || kind != reflect.Map && !isOpen(t) {
		return mismatch(plain, "a "+t.String())
	}
	return assignObject(dst, object)
}

func assignAs[T any](dst reflect.Value, plain any, want string) error {
	if _, ok := plain.(T); !ok {
		return mismatch(plain, want)
	}
	dst.Set(reflect.ValueOf(plain).Convert(dst.Type()))
	return nil
}

func assignText(dst reflect.Value, text string) (err error) {
	read := func(text string) error {
		dst.SetZero()
		return dst.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
	}
	if err = read(text); err != nil && read(strings.ToLower(text)) == nil {
		return nil
	}
	return err
}

func assignFloat(dst reflect.Value, plain any) error {
	switch plain { // as files write them
	case "NaN":
		plain = math.NaN()
	case "Infinity":
		plain = math.Inf(1)
	case "-Infinity":
		plain = math.Inf(-1)
	}
	number := reflect.ValueOf(plain)
	if !isNumber(number) || number.CanFloat() && dst.OverflowFloat(number.Float()) {
		return mismatch(plain, "a number that fits a "+dst.Kind().String())
	}
	dst.Set(number.Convert(dst.Type()))
	return nil
}

func assignInteger(dst reflect.Value, plain any) error {
	if f, ok := plain.(float64); ok && f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		plain = int64(f)
	}
	fits := false
	switch n := plain.(type) {
	case int64:
		fits = dst.CanInt() && !dst.OverflowInt(n) || dst.CanUint() && n >= 0 && !dst.OverflowUint(uint64(n))
	case uint64:
		fits = dst.CanUint() && !dst.OverflowUint(n) || dst.CanInt() && n <= math.MaxInt64 && !dst.OverflowInt(int64(n))
	}
	if !fits {
		return mismatch(plain, "a whole number that fits "+dst.Type().String())
	}
	dst.Set(reflect.ValueOf(plain).Convert(dst.Type()))
	return nil
}

func isNumber(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }

func assignList(dst reflect.Value, plain any) error {
	list, isList := plain.([]any)
	switch {
	case dst.Kind() == reflect.Array && (!isList || len(list) != dst.Len()):
		return mismatch(plain, fmt.Sprintf("a list of %d", dst.Len()))
	case !isList:
		return mismatch(plain, "a list")
	case dst.Kind() == reflect.Slice:
		dst.Set(reflect.MakeSlice(dst.Type(), len(list), len(list)))
	}
	for i, element := range list {
		if err := assign(dst.Index(i), element); err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

func assignObject(dst reflect.Value, object map[string]any) error {
	t := dst.Type()
	if t.Kind() == reflect.Map {
		dst.Set(reflect.MakeMapWithSize(t, len(object)))
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		var member reflect.Value
		if t.Kind() == reflect.Map {
			member = reflect.New(t.Elem()).Elem()
		} else if field, ok := t.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, key) }); ok && len(field.Index) == 1 {
			member = dst.Field(field.Index[0])
		} else {
			return fmt.Errorf("%v has no field %q", t, key)
		}
		if err := assign(member, object[key]); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		if t.Kind() == reflect.Map {
			dst.SetMapIndex(reflect.ValueOf(key).Convert(t.Key()), member)
		}
	}
	return nil
}

func mismatch(plain any, want string) error {
	found := fmt.Sprint(plain)
	switch value := plain.(type) {
	case nil:
		found = "null"
	case string:
		found = fmt.Sprintf("%q", value)
	case []any:
		found = fmt.Sprintf("a list of %d", len(value))
	case map[string]any:
		found = "an object"
	}
	return fmt.Errorf("the value is %s; it must be %s", found, want)
}
