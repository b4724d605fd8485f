package inspector

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/internal/ui"
)

// maxChoices is the most names that an integer type can have and still be cycled through.
const maxChoices = 32

// spelled is a type with a text form, such as an enum or a colour.
type spelled interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

// scalar returns the cell for a value that fits in one.
func scalar(f field) (cell, bool) {
	v := f.value
	if _, ok := v.Addr().Interface().(spelled); ok && isSmall(v) {
		return spelledCell(f), true
	}
	switch {
	case v.CanFloat() || v.CanInt() || v.CanUint():
		return numeric(f), true
	case v.Kind() == reflect.Bool:
		return flag(f.path, v.Bool(), func(on bool) error { return f.store(reflect.ValueOf(on).Convert(v.Type())) }), true
	case v.Kind() == reflect.String && v.Len() > maxBytes:
		return plain(fmt.Sprintf("%d bytes of text", v.Len()), ui.Faint), true
	case v.Kind() == reflect.String:
		return textual(f.path, v.String(), func(text string) error { return f.store(reflect.ValueOf(text).Convert(v.Type())) }), true
	}
	return cell{}, false
}

func numeric(f field) cell {
	v := f.value
	c := cell{kind: numberCell, path: f.path, number: number{whole: !v.CanFloat(), unsigned: f.unsigned || v.CanUint()}}
	switch {
	case v.CanFloat():
		c.number.value, c.text, c.exact = v.Float(), brief(v.Float()), strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanInt():
		c.number.value, c.text = float64(v.Int()), strconv.FormatInt(v.Int(), 10)
		c.exact = c.text
	default:
		c.number.value, c.text = float64(v.Uint()), strconv.FormatUint(v.Uint(), 10)
		c.exact = c.text
	}
	c.set = func(text string) error {
		parsed, err := parseNumber(strings.TrimSpace(text), v.Type(), f.unsigned)
		if err != nil {
			return err
		}
		return f.store(parsed)
	}
	return c
}

// brief writes a number in few enough characters for half a row.
func brief(x float64) string {
	size := math.Abs(x)
	switch {
	case x == 0:
		return "0"
	case size < 0.001 || !(size < 1e6):
		return strconv.FormatFloat(x, 'g', 2, 64)
	}
	decimals := min(3, max(0, 4-int(math.Log10(size))))
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', decimals, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func parseNumber(text string, t reflect.Type, unsigned bool) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	base := 10
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0b") {
		base = 0
	}
	switch {
	case v.CanFloat():
		x, err := strconv.ParseFloat(text, t.Bits())
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return v, fmt.Errorf("%q is not a finite number", text)
		}
		v.SetFloat(x)
		if unsigned && x < 0 {
			return v, fmt.Errorf("%s is negative; it must be 0 or more", text)
		}
	case v.CanInt():
		n, err := strconv.ParseInt(text, base, t.Bits())
		if err != nil {
			return v, fmt.Errorf("%q is not a whole number that fits in %d bits", text, t.Bits())
		}
		v.SetInt(n)
	default:
		n, err := strconv.ParseUint(text, base, t.Bits())
		if err != nil {
			return v, fmt.Errorf("%q is not a whole number from 0 to %d", text, ^uint64(0)>>(64-t.Bits()))
		}
		v.SetUint(n)
	}
	return v, nil
}

// spelledCell cycles through an enum, and edits any other type with a text form as text.
func spelledCell(f field) cell {
	text, _ := spell(f.value)
	c := textual(f.path, text, func(text string) error {
		v := reflect.New(f.value.Type())
		if err := guarded(func() error { return v.Interface().(spelled).UnmarshalText([]byte(strings.TrimSpace(text))) }); err != nil {
			return err
		}
		return f.store(v.Elem())
	})
	c.swatch, _ = f.value.Interface().(render.Color)
	if names := choicesOf(f.value); len(names) > 0 {
		at := slices.Index(names, text)
		c.kind = choiceCell
		c.click = func() error { return c.assign(names[(at+1)%len(names)]) }
		c.back = func() error { return c.assign(names[(max(at, 0)+len(names)-1)%len(names)]) }
	}
	return c
}

// spell asks a copy, in case the method writes to its receiver.
func spell(v reflect.Value) (text string, ok bool) {
	text = "?"
	err := guarded(func() error {
		data, err := copyOf(v).Addr().Interface().(spelled).MarshalText()
		text = string(data)
		return err
	})
	return text, err == nil
}

// guarded calls a game's method. Enums, for one, commonly index a table of names unchecked.
func guarded(call func() error) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("it panicked: %v", problem)
		}
	}()
	return call()
}

// choicesOf finds the names of an enum by trying the small values of its type.
func choicesOf(v reflect.Value) []string {
	if !v.CanInt() && !v.CanUint() {
		return nil
	}
	var names []string
	for n := range maxChoices + 1 {
		name, ok := spell(reflect.ValueOf(n).Convert(v.Type()))
		if ok && name != "" && !strings.Contains(name, "(") && !slices.Contains(names, name) { // not "Kind(7)"
			names = append(names, name)
		} else if n > 0 { // an enum may start at 1
			return names
		}
	}
	return nil // a quantity or a set of flags
}
