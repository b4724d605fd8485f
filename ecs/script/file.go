package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tandem2d/tandem/ecs"
)

// referenceKey marks an entity's id in a file. A bare string would not do: ids are
// resolved while loading, when the class that knows the property's type may not exist.
const referenceKey = "$ref"

// MarshalScene gives the component its form in a scene file: a list of objects
// with a "class" and optionally "props" and "disabled".
func (s Scripts) MarshalScene() (any, error) {
	entries := make([]savedEntry, len(s))
	for i, script := range s {
		if script.Class == "" || s.index(script.Class) != i {
			return nil, fmt.Errorf("the script class %q is empty or there twice", script.Class)
		}
		props := make(map[string]fileValue, len(script.Props))
		for _, name := range slices.Sorted(maps.Keys(script.Props)) {
			plain, err := plainOf(script.Props[name])
			if err != nil {
				return nil, fmt.Errorf("script %q: property %q: %w", script.Class, name, err)
			}
			props[name] = fileValue{plain}
		}
		entries[i] = savedEntry{"class": {script.Class}}
		if len(props) > 0 {
			entries[i]["props"] = fileValue{props}
		}
		if script.Disabled {
			entries[i]["disabled"] = fileValue{true}
		}
	}
	return entries, nil
}

// savedEntry is a map so that what is not set can be left out.
type savedEntry map[string]fileValue

type loadedEntry struct {
	Class    string
	Props    map[string]fileValue
	Disabled *bool
}

// UnmarshalScene lays a file's scripts over those of a prefab, class by class and property by property.
func (s *Scripts) UnmarshalScene(decode func(into any) error) error {
	var entries []loadedEntry
	if err := decode(&entries); err != nil {
		return err
	}
	for i, entry := range entries {
		if entry.Class == "" {
			return errors.New(`a script needs a "class"`)
		}
		if slices.ContainsFunc(entries[:i], func(earlier loadedEntry) bool { return earlier.Class == entry.Class }) {
			return fmt.Errorf("the script class %q is there twice", entry.Class)
		}
		*s = s.And(entry.Class, plainMembers(entry.Props))
		if entry.Disabled != nil {
			(*s)[s.index(entry.Class)].Disabled = *entry.Disabled
		}
	}
	return nil
}

// fileValue is a plain value on its way to or from a file.
type fileValue struct{ plain any }

func (v fileValue) MarshalScene() (any, error) {
	switch plain := v.plain.(type) {
	case ecs.Entity:
		return map[string]ecs.Entity{referenceKey: plain}, nil
	case []any:
		list := make([]fileValue, len(plain))
		for i, element := range plain {
			list[i].plain = element
		}
		return list, nil
	case map[string]any:
		object := make(map[string]fileValue, len(plain))
		for key, member := range plain {
			if key == referenceKey {
				return nil, fmt.Errorf("the key %q is reserved for entities", key)
			}
			object[key] = fileValue{member}
		}
		return object, nil
	}
	return v.plain, nil
}

func (v *fileValue) UnmarshalScene(decode func(into any) error) (err error) {
	var raw json.RawMessage
	if err := decode(&raw); err != nil {
		return err
	}
	switch raw[0] {
	case 'n':
		v.plain = nil
	case 't', 'f':
		v.plain = raw[0] == 't'
	case '"':
		v.plain, err = decodeAs[string](decode)
	case '[':
		v.plain, err = decodeList(decode)
	case '{':
		v.plain, err = decodeObject(decode)
	default:
		v.plain, err = decodeNumber(string(raw), decode)
	}
	return err
}

func decodeAs[T any](decode func(into any) error) (value T, err error) {
	err = decode(&value)
	return value, err
}

// decodeNumber gives a float64, but for integers too large for one to be exact.
func decodeNumber(text string, decode func(into any) error) (any, error) {
	const exact = 1 << 53
	if n, err := strconv.ParseUint(text, 10, 64); err == nil && n > exact {
		return n, nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n < -exact {
		return n, nil
	}
	return decodeAs[float64](decode)
}

func decodeList(decode func(into any) error) ([]any, error) {
	elements, err := decodeAs[[]fileValue](decode)
	list := make([]any, len(elements))
	for i, element := range elements {
		list[i] = element.plain
	}
	return list, err
}

func decodeObject(decode func(into any) error) (any, error) {
	members, err := decodeAs[map[string]fileValue](decode)
	if _, isReference := members[referenceKey]; err != nil || !isReference {
		return plainMembers(members), err
	}
	reference, err := decodeAs[struct {
		Entity ecs.Entity `scene:"$ref"`
	}](decode)
	return reference.Entity, err
}

func plainMembers(members map[string]fileValue) map[string]any {
	object := make(map[string]any, len(members))
	for key, member := range members {
		object[key] = member.plain
	}
	return object
}
