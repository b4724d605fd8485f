package inspector

import "github.com/tandem2d/tandem/ecs"

// sheet collects the rows of a form.
type sheet struct {
	form     *form
	world    *ecs.World
	selected ecs.Entity
	unfolded bool // list folded sections too

	list      []row
	outermost int // the latest row without an indent
}

func newSheet(f *form) *sheet {
	return &sheet{form: f, world: f.selection.world, selected: f.selection.live()}
}

func (s *sheet) selection() {
	if s.form.selection.resources {
		s.resources()
	} else if !s.selected.IsZero() {
		s.entity()
	}
}

func (s *sheet) add(r row) {
	if r.indent == 0 {
		s.outermost = len(s.list)
	}
	s.list = append(s.list, r)
}

// section adds a heading, and reports whether what belongs under it is wanted.
func (s *sheet) section(title string, openAtFirst bool, controls ...cell) bool {
	open := openAtFirst != s.form.toggled[title]
	fold := cell{kind: foldCell, path: title, text: title, on: open}
	fold.click = always(func() { s.form.toggled[title] = !s.form.toggled[title] })
	s.add(row{heading: true, cells: append([]cell{fold}, controls...)})
	return open || s.unfolded
}
