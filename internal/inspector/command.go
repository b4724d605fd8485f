package inspector

import (
	"errors"
	"fmt"
	"strings"
)

// commandLine selects and edits by name.
type commandLine struct{ form *form }

// run carries out "entity", which selects, "field=value", which edits, or "entity:field=value".
func (l commandLine) run(command string) error {
	selection := l.form.selection
	name, value, assigns := strings.Cut(command, "=")
	path := ""
	if assigns {
		colon := strings.LastIndexByte(name, ':')
		name, path = name[:max(colon, 0)], strings.TrimSpace(name[colon+1:])
	}
	if name = strings.TrimSpace(name); name != "" {
		e, err := named(selection.world, name)
		if err != nil {
			return err
		}
		selection.set(e)
	}
	if !assigns {
		return nil
	}
	if selection.isEmpty() {
		return errors.New("nothing is selected; write entity:field=value")
	}
	c, err := l.lookUp(path)
	if err != nil {
		return err
	}
	if err := c.assign(strings.TrimSpace(value)); err != nil {
		return err
	}
	l.form.reveal(c.path)
	return nil
}

// lookUp returns the editable cell, folded away or not, whose path is the given one or alone ends in it.
func (l commandLine) lookUp(path string) (*cell, error) {
	s := newSheet(l.form)
	s.unfolded = true
	s.selection()
	var found *cell
	var candidates []string
	for _, r := range s.list {
		for i, c := range r.cells {
			switch {
			case c.set == nil:
			case strings.EqualFold(c.path, path):
				return &r.cells[i], nil
			case strings.HasSuffix(strings.ToLower(c.path), "."+strings.ToLower(path)):
				found, candidates = &r.cells[i], append(candidates, c.path)
			}
		}
	}
	switch len(candidates) {
	case 0:
		return nil, fmt.Errorf("%s has no field %q that can be edited", l.form.selection.title(), path)
	case 1:
		return found, nil
	}
	return nil, fmt.Errorf("%q could be %s or %s", path, candidates[0], candidates[1])
}
