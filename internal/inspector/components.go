package inspector

import (
	"cmp"
	"fmt"
	"go/token"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/ui"
)

// component is one of the selected entity's, with where it stands in the panel.
type component struct {
	*ecs.Type
	title string
	rank  int
}

// components adds the Transform, the registered ones as the registry sorts them, the rest, and last the computed.
func (s *sheet) components() {
	registered := s.registry.Components()
	var list []component
	for t := range s.world.Types(s.selected) {
		c := component{t, t.String(), slices.IndexFunc(registered, func(c scene.Component) bool { return c.Type == t.Reflect() })}
		switch {
		case isBookkeeping(t):
			continue
		case t.Reflect() == reflect.TypeFor[transform.Transform]():
			c.rank = -1
		case c.rank >= 0:
			c.title = registered[c.rank].Alias
		case isComputed(t):
			c.rank = len(registered) + 1
		default:
			c.rank = len(registered)
		}
		list = append(list, c)
	}
	slices.SortFunc(list, func(a, b component) int { return cmp.Or(a.rank-b.rank, cmp.Compare(a.title, b.title)) })
	for _, c := range list {
		s.component(c)
	}
}

// isBookkeeping reports whether a type is shown in another way, or is a package's private tag.
func isBookkeeping(t *ecs.Type) bool {
	switch t.Reflect() {
	case reflect.TypeFor[ecs.Name](), reflect.TypeFor[ecs.HasParent](), reflect.TypeFor[ecs.HasChildren]():
		return true
	}
	return t.Derived() && !token.IsExported(t.String())
}

func isComputed(t *ecs.Type) bool {
	return t.Derived() || t.Reflect() == reflect.TypeFor[transform.Motion]()
}

func (s *sheet) component(c component) {
	e := s.selected
	f := field{path: c.title, value: copyOf(reflect.ValueOf(c.Get(e)))}
	var open bool
	if isComputed(c.Type) {
		open = s.section(c.title, false, cell{kind: plainCell, text: "derived", color: ui.Faint, width: 54})
	} else {
		f.commit = always(func() { c.Set(e, f.value.Interface()) })
		open = s.section(c.title, true,
			toggle(c.title+".enabled", c.Enabled(e), func(on bool) { c.SetEnabled(e, on) }),
			cross(c.title+".remove", func() error { return s.remove(c) }))
	}
	if !open {
		return
	}
	if scripts, ok := f.value.Interface().(script.Scripts); ok {
		s.scripts(scripts)
	} else if f.value.Kind() == reflect.Struct {
		s.members(f, 0)
	} else {
		f.label = "Value"
		s.field(f)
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
		f.commit = func() error { return script.SetProperty(w, e, class, p.Name, f.value.Interface()) }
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
	offer := func(under, name string, add func()) {
		if under != category {
			category = under
			s.add(row{heading: true, cells: []cell{plain(under, ui.Text)}})
		}
		s.add(row{indent: 1, cells: []cell{{kind: linkCell, path: "add " + name, text: name, color: ui.Dim, click: always(func() {
			add()
			s.adding = false
			s.refresh()
			s.reveal(name, name+".state")
		})}}})
	}
	for _, c := range s.registry.Components() {
		if t := w.Type(c.Type); !t.Has(e) && !t.Derived() && c.Type != reflect.TypeFor[script.Scripts]() {
			offer(cmp.Or(c.Category, "Other"), c.Alias, func() { t.Set(e, s.initial(t)) })
		}
	}
	scripts, _ := ecs.Read[script.Scripts](w).Get(e)
	for _, class := range script.Classes(w) {
		if !slices.ContainsFunc(scripts, func(one script.Script) bool { return one.Class == class.Name() }) {
			offer("Script classes", class.Name(), func() { script.Add(w, e, class.Name()) })
		}
	}
}

// initial returns a type's default. A collider has no shape by default, so it takes the sprite's.
func (p *Inspector) initial(t *ecs.Type) any {
	collider, ok := t.Default().(physics.Collider)
	if !ok {
		return t.Default()
	}
	collider.Shape = geom.Box(1, 1)
	if sprite := ecs.Read[render.Sprite](p.world).Peek(p.selected); sprite != nil {
		collider.Shape = shapeOf(sprite)
	}
	return collider
}
