package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// property is a tagged field of a class.
type property struct {
	name, unit string
	former     []string
	typ        reflect.Type
	index      []int
}

func propertiesOf(t reflect.Type) (properties []property, err error) {
	for _, field := range reflect.VisibleFields(t) {
		tag, tagged := field.Tag.Lookup("script")
		if !tagged || tag == "-" {
			continue
		}
		p, fieldErr := parseProperty(t, field, tag)
		for _, name := range append([]string{p.name}, p.former...) {
			if slices.ContainsFunc(properties, func(other property) bool { return other.answersTo(name) }) {
				fieldErr = fmt.Errorf("another property has or had the name %q", name)
			}
		}
		if fieldErr != nil {
			err = errors.Join(err, fmt.Errorf("field %s: %w", field.Name, fieldErr))
		}
		properties = append(properties, p)
	}
	return properties, err
}

func parseProperty(owner reflect.Type, field reflect.StructField, tag string) (property, error) {
	parts := strings.Split(tag, ",")
	p := property{name: cmp.Or(parts[0], lowerCamel(field.Name)), typ: field.Type, index: field.Index}
	for _, option := range parts[1:] {
		switch key, value, _ := strings.Cut(strings.TrimSpace(option), "="); key {
		case "unit":
			p.unit = value
		case "was":
			p.former = append(p.former, value)
		default:
			return p, fmt.Errorf("unknown tag option %q (known: unit, was)", option)
		}
	}
	if strings.Contains(p.name, "=") {
		return p, fmt.Errorf("the tag starts with the option %q; put a name or a comma first", p.name)
	}
	if _, err := reflect.Zero(owner).FieldByIndexErr(field.Index); err != nil || !field.IsExported() {
		return p, errors.New("a property must be exported, and not behind an embedded pointer")
	}
	return p, checkForm(field.Type, map[reflect.Type]bool{})
}

func (p property) answersTo(name string) bool {
	return strings.EqualFold(p.name, name) || slices.ContainsFunc(p.former, func(former string) bool { return strings.EqualFold(former, name) })
}

// override returns the value given for p, under its name or else a former one.
func (p property) override(overrides Props) (value any, given bool) {
	key, given := keyFor(overrides, p.name)
	for i := 0; !given && i < len(p.former); i++ {
		key, given = keyFor(overrides, p.former[i])
	}
	return overrides[key], given
}

func (p property) in(script Self) reflect.Value {
	return reflect.ValueOf(script).Elem().FieldByIndex(p.index)
}

// keyFor returns the key that is name, or else the first that is so in another letter case.
func keyFor(m map[string]any, name string) (key string, found bool) {
	if _, found = m[name]; found {
		return name, true
	}
	for k := range m {
		if strings.EqualFold(k, name) && (!found || k < key) {
			key, found = k, true
		}
	}
	return key, found
}

func (c *class) property(name string) (property, error) {
	if i := slices.IndexFunc(c.properties, func(p property) bool { return p.answersTo(name) }); i >= 0 {
		return c.properties[i], nil
	}
	return property{}, fmt.Errorf("it has no property %q%s", name, choices(c.properties, func(p property) string { return p.name }))
}

// unmatched returns the names of the overrides that are for no property, sorted.
func (c *class) unmatched(overrides Props) []string {
	if len(overrides) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(overrides)), func(name string) bool {
		return slices.ContainsFunc(c.properties, func(p property) bool { return p.answersTo(name) })
	})
}

// convert returns an override as a value of p's type that shares nothing with it.
// Fields that it leaves out are those of base, which may be the zero Value.
func (p property) convert(override any, base reflect.Value) (converted reflect.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil { // in the type's own UnmarshalText
			err = fmt.Errorf("property %q: reading a %v panicked: %v", p.name, p.typ, cause)
		}
	}()
	converted = reflect.New(p.typ).Elem()
	if base.IsValid() {
		converted.Set(base)
	}
	value, err := plainOf(override)
	if err == nil {
		err = assign(converted, value)
	}
	if err != nil {
		return converted, fmt.Errorf("property %q: %w", p.name, err)
	}
	return converted, nil
}

// applyOverrides checks the overrides, and gives the instance those that have
// changed. It leaves the other properties, which the script may have changed itself.
func (b *binding) applyOverrides(c *class, overrides Props) {
	for _, name := range c.unmatched(overrides) {
		_, err := c.property(name)
		b.addProblem("property "+name, err.Error())
	}
	in := b.instance
	for _, p := range c.properties {
		override, given := p.override(overrides)
		var err error
		switch {
		case in != nil && in.value != nil && given:
			err = in.apply(p, override)
		case in != nil && in.value != nil:
			in.withdraw(p)
		case given:
			_, err = p.convert(override, reflect.Value{})
		}
		if err != nil {
			b.addProblem(err.Error(), err.Error())
		}
	}
}

func (in *instance) apply(p property, override any) error {
	plain, err := plainOf(override)
	if last, applied := in.applied[p.name]; err == nil && applied && reflect.DeepEqual(last, plain) {
		return nil
	}
	converted, err := p.convert(override, p.in(in.value))
	if err != nil {
		return err
	}
	p.in(in.value).Set(converted)
	if in.applied == nil {
		in.applied = map[string]any{}
	}
	in.applied[p.name] = plain
	return nil
}

// withdraw puts a property whose override has gone back to its default.
func (in *instance) withdraw(p property) {
	if _, applied := in.applied[p.name]; applied {
		delete(in.applied, p.name)
		in.guard("the constructor", func() { p.in(in.value).Set(p.in(in.class.construct())) })
	}
}
