package inspector

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/ui"
)

// The hierarchy shows this much at once, so its cost does not grow with the tree.
const ancestorsShown, childrenShown = 4, 6

func (s *sheet) entity() {
	w, e := s.world, s.selected
	s.add(row{label: "Name", cells: []cell{textual("Name", w.Name(e), s.rename)}})
	s.add(row{label: "Tags", cells: []cell{textual("Tags", strings.Join(w.Tags(e), ", "), s.retag)}})
	s.add(row{label: "Active", cells: []cell{toggle("Active", w.Active(e), func(on bool) { w.SetActive(e, on) })}})
	if (!w.Parent(e).IsZero() || ecs.Read[ecs.HasChildren](w).Has(e)) && s.section("Hierarchy", true) {
		s.children(s.ancestors() + 1)
	}
	s.components()
}

func (s *sheet) rename(name string) error {
	if names := ecs.Component[ecs.Name](s.world); name == "" {
		names.Remove(s.selected)
	} else {
		names.Set(s.selected, ecs.Name(name))
	}
	return nil
}

// retag leaves alone the tags that stay, so no query sees the entity come and go.
func (s *sheet) retag(text string) error {
	var tags []string
	for tag := range strings.SplitSeq(text, ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			tags = append(tags, tag)
			s.world.AddTag(s.selected, tag)
		}
	}
	for _, tag := range s.world.Tags(s.selected) {
		if !slices.Contains(tags, tag) {
			s.world.RemoveTag(s.selected, tag)
		}
	}
	return nil
}

// ancestors adds the nearest ones and the entity itself, and returns its indent.
func (s *sheet) ancestors() int {
	var chain []ecs.Entity
	above := s.world.Parent(s.selected)
	for ; !above.IsZero() && len(chain) < ancestorsShown; above = s.world.Parent(above) {
		chain = append(chain, above)
	}
	if !above.IsZero() {
		s.add(row{cells: []cell{plain("…", ui.Faint)}})
	}
	slices.Reverse(chain)
	for depth, e := range chain {
		s.relative(e, depth)
	}
	s.add(row{indent: len(chain), cells: []cell{{kind: linkCell, text: titleOf(s.world, s.selected), color: ui.Text}}})
	return len(chain)
}

func (s *sheet) children(indent int) {
	seen, more := 0, false
	for child := range s.world.Children(s.selected) {
		if more = seen == s.form.firstChild+childrenShown; more {
			break
		}
		if seen++; seen > s.form.firstChild {
			s.relative(child, indent)
		}
	}
	if s.form.firstChild > 0 && seen <= s.form.firstChild { // this page's children have gone
		s.form.firstChild = 0
		s.children(indent)
		return
	}
	if s.form.firstChild == 0 && !more {
		return
	}
	pager := []cell{plain(fmt.Sprintf("%d–%d", s.form.firstChild+1, seen), ui.Faint), {}, {}}
	if s.form.firstChild > 0 {
		pager[1] = button("Hierarchy.previous", "Previous", func() { s.form.firstChild -= childrenShown })
	}
	if more {
		pager[2] = button("Hierarchy.next", "Next", func() { s.form.firstChild += childrenShown })
	}
	s.add(row{indent: indent, cells: pager})
}

func (s *sheet) relative(e ecs.Entity, indent int) {
	link := cell{kind: linkCell, path: e.String(), text: titleOf(s.world, e), color: ui.Accent, click: always(func() { s.form.selection.set(e) })}
	s.add(row{indent: indent, cells: []cell{link}})
}

// reference adds a field that holds an entity. Typing a name points it at another.
func (s *sheet) reference(f field, target ecs.Entity) {
	text := ""
	if s.world.Alive(target) {
		text = titleOf(s.world, target)
	} else if !target.IsZero() {
		text = "destroyed"
	}
	cells := []cell{textual(f.path, text, func(name string) error {
		if name == "" {
			return f.store(reflect.ValueOf(ecs.Entity{}))
		}
		e, err := named(s.world, name)
		if err != nil {
			return err
		}
		return f.store(reflect.ValueOf(e))
	})}
	if s.world.Alive(target) {
		cells = append(cells, cell{kind: arrowCell, path: f.path + ".select", width: iconWidth, click: always(func() { s.form.selection.set(target) })})
	}
	s.leaf(f, cells...)
}
