package inspector

import (
	"slices"

	"github.com/tandem2d/tandem/ecs/input"
)

// line is the text being typed: a cell's, a command or a search.
type line struct {
	open     bool
	path     string // of the cell; empty for the others
	text     []rune
	caret    int
	selected bool // all of it, so that typing replaces it
	changed  bool
}

// newLine opens a line whose text is selected.
func newLine(path, text string) line {
	runes := []rune(text)
	return line{open: true, path: path, text: runes, caret: len(runes), selected: true}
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

func enterPressed(in *input.State) bool {
	return in.Pressed(input.KeyEnter) || in.Pressed(input.KeyNumpadEnter)
}
