package scene

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/tandem2d/tandem/ecs"
)

// The type of a script's property is unknown when a file is loaded or saved, as its
// class may come later or change. So what is more than text says so itself, as an
// object with one of these keys.
const (
	referenceMarker = "$ref"
	pathMarker      = "$path"
)

func isMarker(key string) bool {
	return strings.EqualFold(key, referenceMarker) || strings.EqualFold(key, pathMarker)
}

// marker returns the key and value of an object's marker, if it has one.
func (v value) marker() (key string, member value, ok bool) {
	if v.kind() == objectKind {
		for name, member := range v.members() {
			if isMarker(name.text()) {
				return fold(name.text()), member, true
			}
		}
	}
	return "", value{}, false
}

func (e *encoder) marked(key, text string) {
	e.write("{")
	e.key(key)
	e.quote(text)
	e.write("}")
}

// property is a property's value from a file, waiting to be told its type. It never changes.
type property struct {
	text     string       // strict JSON, in which a reference is an index of entities, and paths are resolved
	entities []ecs.Entity // by reference
	codecs   *codecCache  `ecs:"shared"`
}

func (d *decoder) property(v value) (property, error) {
	p := property{codecs: d.codecs}
	var e encoder
	e.onMarker = func(key string, member value) error {
		if key == pathMarker {
			resolved, err := decodeAs[string](d, assetCodec{}, member)
			e.marked(key, resolved)
			return err
		}
		target, err := d.target(member)
		e.marked(key, strconv.Itoa(len(p.entities)))
		p.entities = append(p.entities, target)
		return err
	}
	err := e.transcribe(v, value.text)
	p.text = string(e.out)
	return p, err
}

// target returns the entity of the id in a reference's marker.
func (d *decoder) target(id value) (ecs.Entity, error) {
	if d.find != nil {
		return d.found(id)
	}
	return decodeAs[ecs.Entity](d, referenceCodec{}, id)
}

// Decode lays the value over what into points to. On an error that is as it was.
func (p property) Decode(into any) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("a property cannot be decoded into a %T; pass a pointer", into)
	}
	c, err := p.codecs.of(target.Type().Elem())
	if err != nil {
		return err
	}
	v, err := parse(p.text)
	if err != nil {
		return err
	}
	decoded := copyOf(target.Elem())
	if err := c.decode(&decoder{codecs: p.codecs, within: &p}, v, decoded); err != nil {
		return withoutPosition(err)
	}
	target.Elem().Set(decoded)
	return nil
}

// String returns the value much as a file would hold it.
func (p property) String() string { return p.text }

func withoutPosition(err error) error {
	e := asError(err)
	e.doc = nil
	return e
}

// entity returns what a reference in p's text stands for.
func (p *property) entity(v value) (ecs.Entity, error) {
	key, member, _ := v.marker()
	if key != referenceMarker {
		return ecs.Entity{}, v.mismatch(`an entity, such as {"$ref": "gate"}`)
	}
	index, err := strconv.Atoi(member.text())
	return p.entities[index], err
}

// unmarked returns the string of a path in a property, and any other value as it is.
func (d *decoder) unmarked(v value) value {
	if key, member, _ := v.marker(); key == pathMarker && d.within != nil {
		return member
	}
	return v
}

// property writes one that came from a file as it came, and any other by its Go type.
func (e *encoder) property(override any) error {
	defer func(complete, inProperty bool) {
		e.complete, e.inProperty, e.onMarker = complete, inProperty, nil
	}(e.complete, e.inProperty)
	e.complete, e.inProperty = true, true // what it will be laid over is unknown
	switch p := override.(type) {
	case nil:
		e.write("null")
		return nil
	case property:
		return e.loadedProperty(p)
	}
	src := copyOf(reflect.ValueOf(override))
	c, err := e.codecs.ofProperty(src.Type())
	if err != nil {
		return err
	}
	return c.encode(e, src, zeroOf(src.Type()))
}

// ofProperty also has a codec for lists and maps of `any`.
func (c *codecCache) ofProperty(t reflect.Type) (codec, error) {
	switch {
	case isOpaque(t):
		return nil, formless(t)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Interface:
		return listCodec{propertyCodec{}, zeroOf(t.Elem())}, nil
	case t.Kind() == reflect.Map && t.Elem().Kind() == reflect.Interface && t.Key().Kind() == reflect.String:
		return mapCodec{stringCodec{}, propertyCodec{}}, nil
	}
	return c.of(t)
}

// propertyCodec is for an `any` that holds a property, or a part of one.
type propertyCodec struct{}

func (propertyCodec) decode(d *decoder, v value, dst reflect.Value) error {
	p, err := d.property(v)
	dst.Set(reflect.ValueOf(p))
	return err
}

func (propertyCodec) encode(e *encoder, src, _ reflect.Value) error {
	return e.property(src.Interface())
}

func (e *encoder) loadedProperty(p property) error {
	v, err := parse(p.text)
	if err != nil {
		return err
	}
	e.onMarker = func(key string, member value) error {
		if key == pathMarker {
			return encodeAs(e, assetCodec{}, member.text())
		}
		index, err := strconv.Atoi(member.text())
		e.reference(p.entities[index])
		return err
	}
	return e.transcribe(v, value.text)
}
