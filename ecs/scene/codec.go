package scene

import (
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"sync"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
)

// codec is the form that one Go type has in a file. All the reflect.Values that
// it is given are addressable.
type codec interface {
	// decode lays v over dst. It never writes through dst's slices, maps or
	// pointers, which dst may share with a default value.
	decode(d *decoder, v value, dst reflect.Value) error
	// encode writes what, laid over base, gives src.
	encode(e *encoder, src, base reflect.Value) error
}

// form is a type with the tag options that change how it is written.
type form struct {
	typ        reflect.Type
	path, list bool
	endings    string // of the strings that are paths, between bars; empty for all
	shared     bool
}

// codecCache has a lock because a [Marshaler] can bring up new types at any time.
type codecCache struct {
	mutex sync.Mutex
	known map[form]codec
}

func (c *codecCache) of(t reflect.Type) (codec, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if known := c.known[form{typ: t}]; known != nil {
		return known, nil
	}
	// Building in a copy keeps half-made codecs out of the cache on failure.
	b := codecBuilder{}
	maps.Copy(b, c.known)
	built, err := b.build(form{typ: t})
	if err == nil {
		c.known = b
	}
	return built, err
}

type codecBuilder map[form]codec

// forwardCodec stands in for a codec under construction, so that types may be recursive.
type forwardCodec struct{ codec }

func (b codecBuilder) build(f form) (codec, error) {
	if known := b[f]; known != nil {
		return known, nil
	}
	forward := &forwardCodec{}
	b[f] = forward
	built, err := b.choose(f)
	forward.codec, b[f] = built, built
	return built, err
}

func (b codecBuilder) choose(f form) (codec, error) {
	t := f.typ
	switch {
	case f.shared && t.Kind() != reflect.Slice:
		f.shared = false
		whole, err := b.build(f)
		return sharedCodec{whole}, err
	case f.path || f.list:
	case t == reflect.TypeFor[script.Scripts]():
		return scriptsCodec{}, nil
	case t == reflect.TypeFor[script.Encoded]():
		return propertyCodec{}, nil
	case implements[Marshaler](t) != implements[Unmarshaler](t):
		return nil, fmt.Errorf("%v needs both MarshalScene and UnmarshalScene", t)
	case implements[Marshaler](t):
		return customCodec{}, nil
	case isText(t):
		return b.textCodec(t), nil
	case isDefinedAs[ecs.Entity](t):
		return referenceCodec{}, nil
	case isDefinedAs[geom.Shape](t):
		return b.shapeCodec(), nil
	case t == reflect.TypeFor[json.RawMessage]():
		return rawCodec{}, nil
	case t == reflect.TypeFor[geom.Vec2]():
		f.list = true
	}
	return b.byKind(f)
}

func (b codecBuilder) byKind(f form) (codec, error) {
	switch zero := reflect.Zero(f.typ); {
	case zero.Kind() == reflect.Slice, zero.Kind() == reflect.Array, zero.Kind() == reflect.Pointer, zero.Kind() == reflect.Map:
		return b.containerCodec(f)
	case f.path && zero.Kind() != reflect.String:
		return nil, fmt.Errorf("the path option is for strings, not %v", f.typ)
	case f.list && zero.Kind() != reflect.Struct:
		return nil, fmt.Errorf("the list option is for structs, not %v", f.typ)
	case f.path:
		return assetCodec{f.endings}, nil
	case zero.Kind() == reflect.Struct:
		return b.structCodec(f)
	case zero.Kind() == reflect.String:
		return stringCodec{}, nil
	case zero.Kind() == reflect.Bool:
		return boolCodec{}, nil
	case zero.CanFloat():
		return floatCodec{}, nil
	case isInteger(f.typ):
		return integerCodec{}, nil
	}
	return nil, formless(f.typ)
}

func formless(t reflect.Type) error {
	return fmt.Errorf("%v has no form in a file; tag the field `scene:\"-\"`, or give the type MarshalScene and UnmarshalScene methods", t)
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func isText(t reflect.Type) bool {
	return implements[encoding.TextMarshaler](t) && implements[encoding.TextUnmarshaler](t)
}

func isInteger(t reflect.Type) bool { return reflect.Zero(t).CanInt() || reflect.Zero(t).CanUint() }

// isDefinedAs reports whether t is the struct T, or a type declared as T.
func isDefinedAs[T any](t reflect.Type) bool { return t.ConvertibleTo(reflect.TypeFor[T]()) }

// pointerTo returns the address of v, whose type is defined as T.
func pointerTo[T any](v reflect.Value) *T { return (*T)(v.Addr().UnsafePointer()) }

func zeroOf(t reflect.Type) reflect.Value { return reflect.New(t).Elem() }

// copyOf returns an addressable, shallow copy.
func copyOf(v reflect.Value) reflect.Value {
	c := zeroOf(v.Type())
	c.Set(v)
	return c
}

// decoder is what codecs need to know of the file being loaded.
type decoder struct {
	codecs *codecCache
	dir    string          // of the file
	assets map[value]bool  // if not nil, learns which strings are asset paths
	named  map[string]bool // if not nil, learns the paths that they stand for
	shared *sharedValues   // nil where names do not stand for values

	ids      idTable // of the file or prefab that the value is written in
	targets  []*node // by slot in ids; nil until the entities exist
	referred bool    // whether a reference was met

	within *property                  // whose text is being decoded, in place of a file's
	find   func(id string) ecs.Entity // in place of ids, for imported text
}
