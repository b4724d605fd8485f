package script

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/deep"
)

// Class is a kind of script. It belongs to no world until it is given to [Register].
type Class struct {
	name         string
	typ          reflect.Type
	construct    func() Self
	required     []reflect.Type
	afterPhysics bool
}

// Option adjusts a class.
type Option struct{ apply func(*Class) }

// NewClass describes the class whose instances construct returns, one for each
// entity. The constructor sets the properties' defaults and may close over
// services. Tools call it to learn the defaults, so leave side effects to Attach.
// If it is nil, instances start as zero values.
//
// An exported field with a script tag is a property:
//
//	`script:""`               named as the field is, in lower camel case
//	`script:"hp"`             under another name
//	`script:",unit=m/s"`      with a unit for tools to show
//	`script:",was=velocity"`  also taking overrides of a former name; may repeat
func NewClass[T any, P interface {
	*T
	Self
}](name string, construct func() P, options ...Option) Class {
	if construct == nil {
		construct = func() P { return new(T) }
	}
	c := Class{name: name, typ: reflect.TypeFor[P](), construct: func() Self {
		if value := construct(); value != nil {
			return value
		}
		panic("it returned nil")
	}}
	for _, option := range options {
		if option.apply != nil {
			option.apply(&c)
		}
	}
	return c
}

// Name returns the name by which entities and files refer to the class.
func (c Class) Name() string { return c.name }

// Requires keeps the class's scripts unbound while their entity has no T.
func Requires[T any]() Option {
	return Option{func(c *Class) { c.required = append(c.required, reflect.TypeFor[T]()) }}
}

// AfterPhysics moves the class's Update to the PostPhysics phase, where a camera belongs.
func AfterPhysics() Option { return Option{func(c *Class) { c.afterPhysics = true }} }

// class is a Class as registered in one world.
type class struct {
	Class

	row        string // in the profile
	label      string // in the hash and the trace
	fields     *deep.Type
	hooks      hookSet
	parallel   bool
	properties []property
	needs      []*ecs.Type
	roster     roster
}

func (c Class) compile() (*class, error) {
	if c.name == "" || c.typ == nil {
		return nil, errors.New("a script class needs a name; make it with NewClass")
	}
	compiled := &class{Class: c, row: "script." + c.name, parallel: c.typ.Implements(reflect.TypeFor[interface{ parallel() }]())}
	compiled.label, compiled.fields = "script "+c.name, deep.Of(c.typ.Elem())
	var hookErr, propertyErr, baseErr error
	compiled.hooks, hookErr = hooksOf(c.typ)
	compiled.properties, propertyErr = propertiesOf(c.typ.Elem())
	if compiled.parallel && c.typ.Implements(reflect.TypeFor[Serial]()) {
		baseErr = errors.New("it embeds both Base and Parallel; keep one")
	}
	if err := errors.Join(hookErr, propertyErr, baseErr); err != nil {
		return nil, fmt.Errorf("script class %q: %w", c.name, err)
	}
	return compiled, nil
}

// Register makes classes known to a world, and binds the entities that wait for
// them. Classes run in the order in which they were first registered.
//
// A class replaces any of the same name: all old instances are detached, then all
// new ones attached, then readied. Overrides are kept and other state is lost.
// To replace with several calls as if with one, make them inside [ecs.World.Defer].
//
// A hook with the wrong signature or with "On" before its name, a bad tag or a name
// given twice is an error, and then nothing changes.
func Register(w *ecs.World, classes ...Class) error {
	var added []*class
	for _, c := range classes {
		compiled, err := c.compile()
		if err != nil {
			return err
		}
		if indexOfClass(added, c.name) >= 0 {
			return fmt.Errorf("script class %q was given twice", c.name)
		}
		added = append(added, compiled)
	}
	r := runtimeOf(w)
	r.classes = slices.Clone(r.classes) // a pass may be ranging over it
	for _, c := range added {
		for _, required := range c.required {
			w.Wire(func() { c.needs = append(c.needs, r.watch(w.Type(required))) })
		}
		if i := indexOfClass(r.classes, c.name); i >= 0 {
			r.classes[i] = c
		} else {
			r.classes = append(r.classes, c)
		}
	}
	r.revise()
	r.revisitWhere(func(b *binding) bool { return indexOfClass(added, b.class) >= 0 })
	return nil
}

// Unregister forgets classes and detaches their instances. Entities keep the
// names and overrides, and bind again if the classes come back.
func Unregister(w *ecs.World, names ...string) {
	r := runtimeOf(w)
	r.classes = slices.DeleteFunc(slices.Clone(r.classes), func(c *class) bool { return slices.Contains(names, c.name) })
	r.revise()
	r.revisitWhere(func(b *binding) bool { return slices.Contains(names, b.class) })
}

// Classes returns the registered classes, in the order in which they run.
func Classes(w *ecs.World) []Class {
	var classes []Class
	for _, c := range runtimeOf(w).classes {
		classes = append(classes, c.Class)
	}
	return classes
}

func indexOfClass(classes []*class, name string) int {
	return slices.IndexFunc(classes, func(c *class) bool { return c.name == name })
}
