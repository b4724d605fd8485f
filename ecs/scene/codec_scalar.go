package scene

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

type boolCodec struct{}

func (boolCodec) decode(_ *decoder, v value, dst reflect.Value) error {
	dst.SetBool(v.isTrue())
	return v.expect(boolKind)
}

func (boolCodec) encode(e *encoder, src, _ reflect.Value) error {
	e.out = strconv.AppendBool(e.out, src.Bool())
	return nil
}

type stringCodec struct{}

func (stringCodec) decode(d *decoder, v value, dst reflect.Value) error {
	if name, marked := d.importedPath(v); marked {
		return assetCodec{}.decode(d, name, dst)
	}
	text, err := d.unmarked(v).asString()
	dst.SetString(strings.Clone(text))
	return err
}

func (stringCodec) encode(e *encoder, src, _ reflect.Value) error {
	e.quote(src.String())
	return nil
}

type integerCodec struct{}

func (integerCodec) decode(_ *decoder, v value, dst reflect.Value) error {
	if v.kind() != numberKind || !setInteger(dst, v.source()) {
		return v.mismatch(describeInteger(dst))
	}
	return nil
}

func (integerCodec) encode(e *encoder, src, _ reflect.Value) error {
	if src.CanInt() {
		e.out = strconv.AppendInt(e.out, src.Int(), 10)
	} else {
		e.out = strconv.AppendUint(e.out, src.Uint(), 10)
	}
	return nil
}

// setInteger reports whether text is a whole number that fits dst. Some tools write 3 as 3.0.
func setInteger(dst reflect.Value, text string) bool {
	if strings.ContainsAny(text, ".eE") {
		const largestExact = 1 << 53
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || f != math.Trunc(f) || math.Abs(f) >= largestExact {
			return false
		}
		text = strconv.FormatInt(int64(f), 10)
	}
	if dst.CanInt() {
		n, err := strconv.ParseInt(text, 10, dst.Type().Bits())
		dst.SetInt(n)
		return err == nil
	}
	n, err := strconv.ParseUint(text, 10, dst.Type().Bits())
	dst.SetUint(n)
	return err == nil
}

func describeInteger(v reflect.Value) string {
	largest := uint64(math.MaxUint64) >> (64 - v.Type().Bits())
	if v.CanInt() {
		return fmt.Sprintf("a whole number from -%d to %d", largest/2+1, largest/2)
	}
	return fmt.Sprintf("a whole number from 0 to %d", largest)
}

type floatCodec struct{}

func (floatCodec) decode(_ *decoder, v value, dst reflect.Value) error {
	switch v.kind() {
	case numberKind:
		f, err := strconv.ParseFloat(v.source(), dst.Type().Bits())
		if err != nil {
			return v.errorf(`%s is too large for a %v; write "Infinity" if that is meant`, excerpt(v.source()), dst.Kind())
		}
		dst.SetFloat(f)
		return nil
	case stringKind:
		if f, err := strconv.ParseFloat(v.text(), 64); err == nil && (math.IsNaN(f) || math.IsInf(f, 0)) {
			dst.SetFloat(f)
			return nil
		}
	}
	return v.mismatch("a number")
}

func (floatCodec) encode(e *encoder, src, _ reflect.Value) error {
	switch f := src.Float(); {
	case math.IsNaN(f):
		e.quote("NaN")
	case math.IsInf(f, 1):
		e.quote("Infinity")
	case math.IsInf(f, -1):
		e.quote("-Infinity")
	case f != 0 && (math.Abs(f) < 1e-6 || math.Abs(f) >= 1e15):
		e.out = strconv.AppendFloat(e.out, f, 'e', -1, src.Type().Bits())
	default:
		e.out = strconv.AppendFloat(e.out, f, 'f', -1, src.Type().Bits())
	}
	return nil
}
