package scene

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs/script"
)

// disabledMarker is the key, among a script's properties, that switches it off.
const disabledMarker = "$disabled"

// scriptsCodec writes scripts as an object from class to properties. It is laid over
// a prefab's class by class and property by property, and null drops a class.
type scriptsCodec struct{}

func (scriptsCodec) decode(d *decoder, v value, dst reflect.Value) error {
	if v.kind() != objectKind {
		return v.mismatch(`classes with their properties, such as {"Spin": {"speed": 2}}`)
	}
	if err := v.expectDistinctKeys(); err != nil {
		return err
	}
	scripts := pointerTo[script.Scripts](dst)
	for key, member := range v.members() {
		class := strings.Clone(key.text())
		isOfClass := func(s script.Script) bool { return s.Class == class }
		if member.kind() == nullKind {
			*scripts = slices.DeleteFunc(slices.Clone(*scripts), isOfClass)
			continue
		}
		props, disabled, err := d.properties(member)
		if err != nil {
			return inField(err, excerpt(class))
		}
		*scripts = scripts.And(class, props)
		if disabled.given() {
			(*scripts)[slices.IndexFunc(*scripts, isOfClass)].Disabled = disabled.isTrue()
		}
	}
	return nil
}

func (d *decoder) properties(v value) (props script.Props, disabled value, err error) {
	if err := v.expect(objectKind); err != nil {
		return nil, value{}, err
	}
	props, seen := script.Props{}, map[string]bool{}
	for key, member := range v.members() {
		name := strings.Clone(key.text())
		switch folded := fold(name); {
		case seen[folded]:
			return nil, value{}, key.errorf("the property %q is given twice", excerpt(name))
		case folded == disabledMarker:
			disabled, err = member, member.expect(boolKind)
		case strings.HasPrefix(name, "$"):
			return nil, value{}, key.errorf("unknown key %q; a property cannot start with $, and the only such key is %q", excerpt(name), disabledMarker)
		default:
			props[name], err = decodeAs[any](d, propertyCodec{}, member)
		}
		if err != nil {
			return nil, value{}, inField(err, excerpt(name))
		}
		seen[fold(name)] = true
	}
	return props, disabled, nil
}

func (scriptsCodec) encode(e *encoder, src, _ reflect.Value) error {
	scripts := *pointerTo[script.Scripts](src)
	return e.nest("{", "}", func() error {
		for i, s := range scripts {
			if slices.ContainsFunc(scripts[:i], func(earlier script.Script) bool { return earlier.Class == s.Class }) {
				continue // only the first of a class runs
			}
			e.key(s.Class)
			if err := e.nest("{", "}", func() error { return e.script(s) }); err != nil {
				return inField(err, s.Class)
			}
		}
		return nil
	})
}

func (e *encoder) script(s script.Script) error {
	if s.Disabled {
		e.key(disabledMarker)
		e.write("true")
	}
	names := slices.Sorted(maps.Keys(s.Props))
	for i, name := range names {
		if strings.HasPrefix(name, "$") {
			return fmt.Errorf("the property %q starts with $, which files reserve; rename it", name)
		}
		if slices.ContainsFunc(names[i+1:], func(later string) bool { return fold(later) == fold(name) }) {
			continue // one property in two spellings, of which the lower case comes later
		}
		e.key(name)
		if err := e.property(s.Props[name]); err != nil {
			return inField(err, name)
		}
	}
	return nil
}
