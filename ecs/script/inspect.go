package script

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/tandem2d/tandem/ecs"
)

// Property is one property of one script, as a tool shows it.
type Property struct {
	Name, Unit string
	// Value has the field's type. It is the instance's present value, or while
	// there is none the value that one would start with. Do not write through it.
	Value any
	// Overridden says that the entity has an override for it.
	Overridden bool
	// Unmatched says that this is only an override, for which the class has no
	// property or which has no class. Value is then as it was given, perhaps [Encoded].
	Unmatched bool
}

// Properties returns the properties of one of e's scripts in the order of their
// fields, and then its unmatched overrides by name. It is nil if e lacks the class.
func Properties(w *ecs.World, e ecs.Entity, class string) []Property {
	r := runtimeOf(w)
	scripts, _ := r.store.Get(e)
	i := scripts.index(class)
	if i < 0 {
		return nil
	}
	overrides := scripts[i].Props
	c, script, live := r.instanceOrDefault(e, class)
	var list []Property
	for _, p := range c.properties {
		value := p.in(script)
		override, given := p.override(overrides)
		if given && !live {
			if converted, err := p.convert(override, value); err == nil {
				value = converted
			}
		}
		list = append(list, Property{Name: p.name, Unit: p.unit, Value: value.Interface(), Overridden: given})
	}
	for _, name := range c.unmatched(overrides) {
		list = append(list, Property{Name: name, Value: overrides[name], Overridden: true, Unmatched: true})
	}
	return list
}

// instanceOrDefault returns e's instance of a class, or else a new one that is never
// attached. If neither can be had, the class has no properties.
func (r *runtime) instanceOrDefault(e ecs.Entity, name string) (c *class, script Self, live bool) {
	if in := r.instanceOf(e, name); in != nil && in.value != nil {
		return in.class, in.value, true
	}
	defer func() {
		if recover() != nil { // binding reports it
			c = &class{}
		}
	}()
	if c = r.classNamed(name); c == nil {
		return &class{}, nil, false
	}
	return c, c.construct(), false
}

// SetProperty overrides a property of one of e's scripts, and changes the
// instance if there is one. The value is as in [Props]. If the class is not
// registered, any name and any value that a file can hold are taken. On an error nothing changes.
func SetProperty(w *ecs.World, e ecs.Entity, class, name string, value any) error {
	r := runtimeOf(w)
	err := r.setProperty(e, class, name, value)
	if err != nil {
		return fmt.Errorf("%s: script %q: %w", w.Describe(e), class, err)
	}
	return nil
}

func (r *runtime) setProperty(e ecs.Entity, class, name string, value any) (err error) {
	p := property{name: name}
	if c := r.classNamed(class); c == nil {
		_, err = plainOf(value)
	} else if p, err = c.property(name); err == nil {
		_, err = p.convert(value, reflect.Value{})
	}
	if err != nil {
		return err
	}
	if !r.edit(e, class, func(s Scripts, i int) Scripts {
		s[i].Props = s[i].Props.without(p.answersTo)
		s[i].Props[p.name] = value
		if in := r.instanceOf(e, class); in != nil {
			delete(in.applied, p.name) // the script may have strayed from an equal override
		}
		return s
	}) {
		return errors.New("the entity does not have it")
	}
	return nil
}

// ResetProperty drops an override, matched or not, so that the property has its
// default again. It reports whether e has the class.
func ResetProperty(w *ecs.World, e ecs.Entity, class, name string) bool {
	r := runtimeOf(w)
	p := property{name: name}
	if c := r.classNamed(class); c != nil {
		if matched, err := c.property(name); err == nil {
			p = matched
		}
	}
	return r.edit(e, class, func(s Scripts, i int) Scripts {
		s[i].Props = s[i].Props.without(p.answersTo)
		return s
	})
}
