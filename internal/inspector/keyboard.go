package inspector

import (
	"slices"

	"github.com/tandem2d/tandem/ecs/input"
)

// commandKey opens the command line.
const commandKey = '/'

func (e *editor) startTyping(c *cell) {
	e.line, e.problem = newLine(c.path, c.exact), ""
}

// takeKeys acts on the keyboard, and reports whether it was the form's. Characters
// count as typed before Enter, so a whole command may arrive in one frame.
func (e *editor) takeKeys(in *input.State) bool {
	typed := in.Text()
	if !e.line.open {
		at := slices.Index(typed, commandKey)
		if at < 0 {
			return false
		}
		e.line, e.problem, typed = line{open: true}, "", typed[at+1:]
	}
	e.line.edit(in, typed)
	switch {
	case in.Pressed(input.KeyEscape):
		e.line, e.problem = line{}, ""
	case enterPressed(in):
		e.submit()
	case in.Repeated(input.KeyTab) && !e.line.isCommand():
		if from := e.line.path; e.submit() {
			e.typeInNeighbour(from, shiftDown(in))
		}
	}
	return true
}

// submit applies the line and closes it. If it is refused, it stays open to be corrected.
func (e *editor) submit() bool {
	e.refresh()
	l := e.line
	e.line = line{}
	var err error
	if _, c := e.form.find(l.path); c != nil && c.set != nil && l.changed {
		err = c.assign(string(l.text))
	} else if l.isCommand() {
		err = commandLine{e.form}.run(string(l.text))
	}
	if !e.report(err) {
		e.line = l
	}
	e.refresh()
	return err == nil
}

// leaveLine ends typing because of a click elsewhere: a value is applied and a command
// is dropped. It reports false if the value was refused.
func (e *editor) leaveLine() bool {
	accepted := !e.line.open || e.line.isCommand() || e.submit()
	e.line = line{}
	if accepted {
		e.problem = ""
	}
	return accepted
}

// typeInNeighbour moves on to the next cell that takes typing, or the one before.
func (e *editor) typeInNeighbour(from string, back bool) {
	var cells []*cell
	for _, r := range e.form.rows {
		for i := range r.cells {
			if r.cells[i].takesTyping() {
				cells = append(cells, &r.cells[i])
			}
		}
	}
	if back {
		slices.Reverse(cells)
	}
	if at := slices.IndexFunc(cells, func(c *cell) bool { return c.path == from }); at >= 0 {
		e.startTyping(cells[(at+1)%len(cells)])
		e.form.scrollToCell(e.line.path)
	}
}
