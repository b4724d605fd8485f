package inspector

// editor turns the keyboard and the mouse into edits of a form's cells.
type editor struct {
	form    *form
	line    line
	grab    grab
	drag    drag
	problem string // why the last edit was refused
}

func (e *editor) isOpen() bool { return e.line.open || !e.form.selection.isEmpty() }

// restart drops all that belonged to the former selection, but not a command being typed.
func (e *editor) restart() {
	e.form.scroll, e.form.firstChild, e.form.adding = 0, 0, false
	e.problem, e.drag.path = "", ""
	if !e.line.isCommand() {
		e.line = line{}
	}
	e.refresh()
}

// refresh brings the form up to date, and stops typing into a field that has gone.
func (e *editor) refresh() {
	e.form.refresh()
	if _, c := e.form.find(e.line.path); c == nil && e.line.open && !e.line.isCommand() {
		e.line, e.problem = line{}, ""
	}
}

// report shows why an edit was refused, or clears the last reason, and says whether it was made.
func (e *editor) report(err error) bool {
	e.problem = ""
	if err != nil {
		e.problem = err.Error()
	}
	return err == nil
}
