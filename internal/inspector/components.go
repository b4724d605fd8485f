package inspector

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/internal/ui"
)

func (s *sheet) components() {
	for _, c := range s.form.types.all() {
		if c.Has(s.selected) {
			s.component(c)
		}
	}
}

func (s *sheet) component(c component) {
	e := s.selected
	f := whole(c.title, c.of(e))
	var open bool
	if isComputed(c.Type) {
		open = s.section(c.title, false, derivedMark())
	} else {
		f.write = func(v reflect.Value) error {
			c.Set(e, v.Interface())
			return nil
		}
		open = s.section(c.title, true,
			toggle(c.title+".enabled", c.Enabled(e), func(on bool) { c.SetEnabled(e, on) }),
			cross(c.title+".remove", func() error { return s.remove(c) }))
	}
	switch {
	case !open:
	case c.Reflect() == reflect.TypeFor[script.Scripts]():
		s.scripts(scriptsOf(s.world, e))
	default:
		s.contents(f)
	}
}

func (s *sheet) remove(c component) error {
	for other := range s.world.Types(s.selected) {
		if slices.Contains(slices.Collect(other.Required()), c.Type) {
			return fmt.Errorf("%s needs %s; remove it first", other, c.title)
		}
	}
	c.Remove(s.selected)
	return nil
}

func scriptsOf(w *ecs.World, e ecs.Entity) script.Scripts {
	if scripts := peek[script.Scripts](w, e); scripts != nil {
		return *scripts
	}
	return nil
}

func (s *sheet) scripts(scripts script.Scripts) {
	w, e := s.world, s.selected
	for _, one := range scripts {
		class := one.Class
		state := [...]ui.Color{script.Unbound: ui.Warning, script.Attached: ui.Dim, script.Ready: ui.Good, script.Failed: ui.Bad}
		s.add(row{label: class, labelColor: ui.Text, cells: []cell{
			{path: class + ".state", text: one.State.String(), color: state[min(one.State, script.Failed)]},
			toggle(class+".enabled", !one.Disabled, func(on bool) { script.SetEnabled(w, e, class, on) }),
			cross(class+".remove", always(func() { script.Remove(w, e, class) })),
		}})
		for _, property := range script.Properties(w, e, class) {
			s.property(class, property)
		}
	}
}

// property adds a script's property. One that the entity overrides is lit, and has a cross to reset it.
func (s *sheet) property(class string, p script.Property) {
	w, e, first := s.world, s.selected, len(s.list)
	f := field{path: class + "." + p.Name, label: p.Name, indent: 1, quantity: quantity{unit: p.Unit}}
	if p.Unmatched || p.Value == nil {
		s.leaf(f, plain("unused", ui.Warning))
	} else {
		f.value = copyOf(reflect.ValueOf(p.Value))
		f.write = func(v reflect.Value) error { return script.SetProperty(w, e, class, p.Name, v.Interface()) }
		s.field(f)
	}
	if p.Overridden && first < len(s.list) {
		r := &s.list[first]
		r.labelColor = ui.Accent
		r.cells = append(r.cells, cross(f.path+".reset", always(func() { script.ResetProperty(w, e, class, p.Name) })))
	}
}

// catalogue adds the components and script classes that the entity could be given.
func (s *sheet) catalogue() {
	w, e, category := s.world, s.selected, ""
	offer := func(under, name string, add func() error) {
		if under != category {
			category = under
			s.add(row{heading: true, cells: []cell{plain(under, ui.Text)}})
		}
		s.add(row{indent: 1, cells: []cell{{kind: linkCell, path: "add " + name, text: name, color: ui.Dim, click: func() error {
			defer s.form.reveal(name, name+".state")
			return add()
		}}}})
	}
	met := s.form.types.all()
	for _, c := range s.form.types.registry.Components() {
		i := slices.IndexFunc(met, func(other component) bool { return other.Reflect() == c.Type })
		if (i < 0 || !met[i].Has(e) && !met[i].Derived()) && c.Type != reflect.TypeFor[script.Scripts]() {
			offer(cmp.Or(c.Category, "Other"), c.Alias, func() error { return give(e, w.Type(c.Type)) })
		}
	}
	for _, c := range met {
		if !c.registered && !c.Has(e) && !isComputed(c.Type) {
			offer("Not in the registry", c.title, func() error { return give(e, c.Type) })
		}
	}
	if !knows[script.Scripts](w) {
		return
	}
	for _, class := range script.Classes(w) {
		if !slices.ContainsFunc(scriptsOf(w, e), func(one script.Script) bool { return one.Class == class.Name() }) {
			offer("Script classes", class.Name(), always(func() { script.Add(w, e, class.Name()) }))
		}
	}
}

// give adds a component at its default. A collider has no shape by default, so it takes the sprite's.
func give(e ecs.Entity, t *ecs.Type) error {
	if t.Derived() { // which shows only once the world has met it
		return fmt.Errorf("%s is derived; add what it is derived from", t)
	}
	value := t.Default()
	if collider, ok := value.(physics.Collider); ok {
		collider.Shape = geom.Box(1, 1)
		if sprite := peek[render.Sprite](t.World(), e); sprite != nil {
			collider.Shape = shapeOf(sprite)
		}
		value = collider
	}
	t.Set(e, value)
	return nil
}
