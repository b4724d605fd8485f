package tiles

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Properties are a game's own values for a tile or a tileset, each as JSON.
type Properties map[string]json.RawMessage

// ErrNoProperty is why [Property], and level.Property for an entity, fail for a name that is not there.
var ErrNoProperty = errors.New("no such property")

// Property returns one of the properties as a T, as encoding/json decodes it.
// It decodes the value at each call, so keep the result.
func Property[T any](properties Properties, name string) (T, error) {
	var value T
	err := ErrNoProperty
	if text, ok := properties[name]; ok {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		return *new(T), fmt.Errorf("property %q: %w", name, err)
	}
	return value, nil
}

func (p Properties) clone() Properties {
	p = maps.Clone(p)
	for name, value := range p {
		p[name] = slices.Clone(value)
	}
	return p
}

func (p Properties) check() error {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if !json.Valid(p[name]) {
			return &fieldError{fmt.Sprintf("the property %q", name), string(p[name]), "be JSON, with a string in quotes"}
		}
	}
	return nil
}
