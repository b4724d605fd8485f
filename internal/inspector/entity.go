package inspector

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/ui"
)

// The hierarchy shows this much at once, so its cost does not grow with the tree.
const ancestorsShown, childrenShown = 4, 6

// sheet collects the rows of the selected entity.
type sheet struct {
	*Inspector
	list     []row
	unfolded bool // list folded sections too
}

func (s *sheet) add(r row) { s.list = append(s.list, r) }

// section adds a heading, and reports whether what belongs under it is wanted.
func (s *sheet) section(title string, openAtFirst bool, controls ...cell) bool {
	open := openAtFirst != s.toggled[title]
	fold := cell{kind: foldCell, path: title, text: title, on: open}
	fold.click = always(func() { s.toggled[title] = !s.toggled[title] })
	s.add(row{heading: true, cells: append([]cell{fold}, controls...)})
	return open || s.unfolded
}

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
	s.add(row{indent: len(chain), cells: []cell{{kind: linkCell, text: s.title(s.selected), color: ui.Text}}})
	return len(chain)
}

func (s *sheet) children(indent int) {
	seen, more := 0, false
	for child := range s.world.Children(s.selected) {
		if more = seen == s.firstChild+childrenShown; more {
			break
		}
		if seen++; seen > s.firstChild {
			s.relative(child, indent)
		}
	}
	if s.firstChild > 0 && seen <= s.firstChild { // this page's children have gone
		s.firstChild = 0
		s.children(indent)
		return
	}
	if s.firstChild == 0 && !more {
		return
	}
	pager := []cell{plain(fmt.Sprintf("%d–%d", s.firstChild+1, seen), ui.Faint), {}, {}}
	if s.firstChild > 0 {
		pager[1] = button("Hierarchy.previous", "Previous", func() { s.firstChild -= childrenShown })
	}
	if more {
		pager[2] = button("Hierarchy.next", "Next", func() { s.firstChild += childrenShown })
	}
	s.add(row{indent: indent, cells: pager})
}

func (s *sheet) relative(e ecs.Entity, indent int) {
	link := cell{kind: linkCell, path: e.String(), text: s.title(e), color: ui.Accent, click: always(func() { s.Select(e) })}
	s.add(row{indent: indent, cells: []cell{link}})
}

func (p *Inspector) title(e ecs.Entity) string { return cmp.Or(p.world.Name(e), e.String()) }

// reference adds a field that holds an entity. Typing a name points it at another.
func (s *sheet) reference(f field, target ecs.Entity) {
	text := ""
	if s.world.Alive(target) {
		text = s.title(target)
	} else if !target.IsZero() {
		text = "destroyed"
	}
	cells := []cell{textual(f.path, text, func(name string) error {
		if name == "" {
			return f.store(reflect.ValueOf(ecs.Entity{}))
		}
		e, err := s.named(name)
		if err != nil {
			return err
		}
		return f.store(reflect.ValueOf(e))
	})}
	if s.world.Alive(target) {
		cells = append(cells, cell{kind: arrowCell, path: f.path + ".select", width: iconWidth, click: always(func() { s.Select(target) })})
	}
	s.leaf(f, cells...)
}

func (p *Inspector) named(name string) (ecs.Entity, error) {
	e := p.world.Find(name)
	if e.IsZero() {
		return e, fmt.Errorf("no entity is named %q", name)
	}
	return e, nil
}
