package inspector

import (
	"slices"

	"github.com/tandem2d/tandem/ecs/input"
)

// commandKey opens the command line.
const commandKey = '/'

// line is the text being typed: a cell's, or a command.
type line struct {
	open     bool
	path     string // of the cell; empty for a command
	text     []rune
	caret    int
	selected bool // all of it, so that typing replaces it
	changed  bool
}

func (l *line) isCommand() bool { return l.open && l.path == "" }

func (l *line) replace(from, to int, with ...rune) {
	if l.selected {
		from, to = 0, len(l.text)
	}
	from, to = max(from, 0), min(to, len(l.text))
	l.text = slices.Replace(l.text, from, to, with...)
	l.caret, l.selected, l.changed = from+len(with), false, true
}

func (l *line) moveCaret(to int) { l.caret, l.selected = max(0, min(to, len(l.text))), false }

// edit applies the keys that move and delete, and then what was typed.
func (l *line) edit(in *input.State, typed []rune) {
	switch {
	case in.Repeated(input.KeyBackspace):
		l.replace(l.caret-1, l.caret)
	case in.Repeated(input.KeyDelete):
		l.replace(l.caret, l.caret+1)
	case in.Pressed(input.KeyHome), l.selected && in.Pressed(input.KeyLeft):
		l.moveCaret(0)
	case in.Pressed(input.KeyEnd):
		l.moveCaret(len(l.text))
	case in.Repeated(input.KeyLeft):
		l.moveCaret(l.caret - 1)
	case in.Repeated(input.KeyRight):
		l.moveCaret(l.caret + 1)
	}
	if len(typed) > 0 {
		l.replace(l.caret, l.caret, typed...)
	}
}

func (p *Inspector) startTyping(c *cell) {
	text := []rune(c.exact)
	p.line, p.problem = line{open: true, path: c.path, text: text, caret: len(text), selected: true}, ""
}

// takeKeys acts on the keyboard, and reports whether it was the panel's. Characters
// count as typed before Enter, so a whole command may arrive in one frame.
func (p *Inspector) takeKeys(in *input.State) bool {
	typed := in.Text()
	if !p.line.open {
		at := slices.Index(typed, commandKey)
		if at < 0 {
			return false
		}
		p.line, p.problem, typed = line{open: true}, "", typed[at+1:]
	}
	p.line.edit(in, typed)
	switch {
	case in.Pressed(input.KeyEscape):
		p.line, p.problem = line{}, ""
	case in.Pressed(input.KeyEnter), in.Pressed(input.KeyNumpadEnter):
		p.submit()
	case in.Repeated(input.KeyTab) && !p.line.isCommand():
		if from := p.line.path; p.submit() {
			p.typeInNeighbour(from, shiftDown(in))
		}
	}
	return true
}

// submit applies the line and closes it. If it is refused, it stays open to be corrected.
func (p *Inspector) submit() bool {
	p.refresh()
	l := p.line
	p.line = line{}
	var err error
	if _, c := p.find(l.path); c != nil && c.set != nil && l.changed {
		err = c.assign(string(l.text))
	} else if l.isCommand() {
		err = p.run(string(l.text))
	}
	if !p.report(err) {
		p.line = l
	}
	p.refresh()
	return err == nil
}

// leaveLine ends typing because of a click elsewhere: a value is applied and a command
// is dropped. It reports false if the value was refused.
func (p *Inspector) leaveLine() bool {
	accepted := !p.line.open || p.line.isCommand() || p.submit()
	p.line = line{}
	if accepted {
		p.problem = ""
	}
	return accepted
}

// typeInNeighbour moves on to the next cell that takes typing, or the one before.
func (p *Inspector) typeInNeighbour(from string, backwards bool) {
	var cells []*cell
	for _, r := range p.rows {
		for i := range r.cells {
			if r.cells[i].takesTyping() {
				cells = append(cells, &r.cells[i])
			}
		}
	}
	if backwards {
		slices.Reverse(cells)
	}
	if at := slices.IndexFunc(cells, func(c *cell) bool { return c.path == from }); at >= 0 {
		p.startTyping(cells[(at+1)%len(cells)])
		p.reveal(p.line.path)
	}
}
