package level

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// setting is a property as a scene file would write it.
type setting struct {
	entity    ecs.Entity
	label     string
	property  draft.Property
	component scene.Component
	keys      []string // from the component down to the value
	value     string   // as JSON
	fallback  string   // the JSON that a string holds, for a field that takes no string
}

func (s setting) isCollider() bool { return s.component.Type == reflect.TypeFor[physics.Collider]() }

func (s setting) isPhysical() bool {
	return s.isCollider() || s.component.Type == reflect.TypeFor[physics.Body]()
}

func (s setting) isShape() bool {
	return s.isCollider() && len(s.keys) > 0 && strings.EqualFold(s.keys[0], "shape")
}

func (s setting) apply(to plumbing.Importer[ecs.Entity], find func(string) ecs.Entity) error {
	err := to.Set(s.entity, s.component.Alias, s.text(s.value), find)
	if err != nil && s.fallback != "" {
		return to.Set(s.entity, s.component.Alias, s.text(s.fallback), find)
	}
	return err
}

// text nests a value in the setting's keys.
func (s setting) text(value string) string {
	var text strings.Builder
	for _, key := range s.keys {
		quoted, _ := json.Marshal(key) // a string cannot fail
		fmt.Fprintf(&text, "{%s:", quoted)
	}
	return text.String() + value + strings.Repeat("}", len(s.keys))
}

// prefixes holds the names that a property can start with. Unlike in a scene file their
// case matters, since "light" and "text_id" are likely names for properties of a game's own.
type prefixes struct {
	components map[string]scene.Component
	classes    map[string]bool
	scripts    scene.Component
	properties scene.Component
}

func newPrefixes(w *ecs.World, registry *scene.Registry) prefixes {
	all := prefixes{components: map[string]scene.Component{}, classes: map[string]bool{}}
	for _, c := range registry.Components() {
		all.components[c.Alias] = c
		switch c.Type {
		case reflect.TypeFor[script.Scripts]():
			all.scripts = c
		case reflect.TypeFor[Properties]():
			all.properties = c
		}
	}
	for _, class := range script.Classes(w) {
		all.classes[class.Name()] = true
	}
	return all
}

func (all prefixes) has(name string) bool {
	return all.classes[name] || all.components[name].Type != nil
}

// cut returns the longest component or script class that name is, or starts with before a separator.
func (all prefixes) cut(name, separator string) (owner, rest string) {
	for end := len(name); end > 0; end = strings.LastIndex(name[:end], separator) {
		if owner = name[:end]; all.has(owner) {
			return owner, strings.TrimPrefix(name[end:], separator)
		}
	}
	return "", name
}

// flatten replaces a class that is named after a component or a script by its members,
// so that they are read as "Component.field" is.
func (all prefixes) flatten(properties []draft.Property) (flat []draft.Property) {
	for _, p := range properties {
		members, _ := p.Value.(map[string]any)
		if len(members) == 0 || !all.has(p.Name) {
			flat = append(flat, p)
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			flat = append(flat, draft.Property{Name: p.Name + "." + name, Value: members[name]})
		}
	}
	return flat
}

func (s *spawner) settingsOf(d *draft.Entity) (settings []setting, err error) {
	for _, p := range s.names.flatten(d.Properties) {
		value, err := json.Marshal(p.Value)
		if err != nil {
			return nil, propertyError(s.level.file, d.Label, p, err)
		}
		next := setting{label: d.Label, property: p, value: string(value)}
		if p.Name == draft.YSort && next.value == "true" {
			next.value = "{}"
		}
		if !s.resolve(&next) {
			next.component, next.keys, next.value, next.fallback = s.names.properties, []string{p.Name}, string(value), ""
		} else if p.Value == nil { // a field that is left empty in the editor
			continue
		}
		settings = append(settings, next)
	}
	return settings, nil
}

// resolve finds the component and field that a property sets, and reports whether it sets one.
func (s *spawner) resolve(to *setting) bool {
	name, separator := to.property.Name, "."
	if s.separator != "" && !strings.Contains(name, ".") {
		separator = s.separator
	}
	owner, rest := s.names.cut(name, separator)
	if owner == "" {
		s.warnOfMisspelling(to)
		return false
	}
	if text, isString := to.property.Value.(string); isString && json.Valid([]byte(text)) {
		to.fallback = strings.TrimSpace(text)
	}
	to.component = s.names.components[owner]
	isClass := to.component.Type == nil
	if isClass {
		to.component, to.keys = s.names.scripts, []string{owner}
	}
	// A script's types are not known yet, so the text must decide.
	if (rest == "" || to.component == s.names.scripts) && strings.IndexAny(to.fallback, "[{") == 0 {
		to.value, to.fallback = to.fallback, ""
	}
	switch {
	case rest == "":
		return strings.HasPrefix(to.value, "{") && !strings.HasPrefix(to.value, `{"$`)
	case isClass:
		to.keys = append(to.keys, rest)
	case to.component == s.names.scripts:
		to.keys = strings.SplitN(rest, separator, 2)
	default:
		keys, known := s.level.scene.FieldPath(owner, rest, separator)
		if to.keys = keys; !known && separator != "." { // the name may be no more than a coincidence
			s.source.Warn(s.level.file, to.label, "%s has no field %q, so %q is kept as a custom property", owner, rest, name)
			return false
		}
	}
	return true
}

// warnOfMisspelling warns of a name such as "Colider.friction" or "body.mass".
func (s *spawner) warnOfMisspelling(to *setting) {
	owner, _, dotted := strings.Cut(to.property.Name, ".")
	if !dotted || owner == "" {
		return
	}
	capitalised := strings.ToUpper(owner[:1]) + owner[1:]
	if 'A' <= owner[0] && owner[0] <= 'Z' || s.names.components[capitalised].Type != nil {
		s.source.Warn(s.level.file, to.label, "%q is no registered component or script class, so %q is kept as a custom property; "+
			"check its spelling and letter case", owner, to.property.Name)
	}
}

func propertyError(file, label string, p draft.Property, err error) error {
	if inner := (*scene.Error)(nil); errors.As(err, &inner) {
		err = inner.Err
	}
	return &scene.Error{File: file, Entity: label, Field: fmt.Sprintf("property %q", p.Name), Err: err}
}
