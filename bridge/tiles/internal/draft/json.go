package draft

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/tandem2d/tandem/ecs/scene"
)

// Unmarshal is json.Unmarshal with errors in a file's terms rather than Go's.
// A syntax error has its line and column, so give it a whole file first.
func Unmarshal[T any](file string, data []byte, into *T) error {
	err := json.Unmarshal(data, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := data[:max(syntax.Offset-1, 0)]
		return &scene.Error{
			File: file, Err: err,
			Line: 1 + bytes.Count(before, []byte("\n")), Column: 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
		}
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return &scene.Error{File: file, Field: mismatch.Field, Err: fmt.Errorf("expected %s, found %s", describe(mismatch.Type), mismatch.Value)}
	}
	return At(file, "", err)
}

func describe(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return fmt.Sprintf("a whole number of %d bits", t.Bits())
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return "an array"
	case t.Kind() == reflect.Struct, t.Kind() == reflect.Map:
		return "an object"
	}
	return "a string"
}

// Or returns what p points to, or fallback for what a file has left out.
func Or[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}
