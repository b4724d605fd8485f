package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// tracer lists the values whose hashes change. It keeps a copy of each value, so that a change
// can show what it replaced.
type tracer struct {
	ledger *ledger
	step   *uint64
	copies map[traced]reflect.Value
	trace  *plumbing.Trace // nil unless recording
	noted  int             // how many of its changes have a writer
}

type traced struct {
	account *account
	index   uint32
}

func newTracer(w *World, step *uint64) *tracer {
	t := &tracer{ledger: w.openLedger(), step: step, copies: map[traced]reflect.Value{}}
	t.ledger.stop()
	t.ledger.start() // so that it hears of every value
	w.hashing.tracer = t
	return t
}

func (t *tracer) recording() bool { return t != nil && t.trace != nil }

func (t *tracer) Begin(trace *plumbing.Trace) {
	t.End()
	t.ledger.update()
	*trace = plumbing.Trace{Revision: t.ledger.world.hashing.revision, Changes: slices.Delete(trace.Changes, 0, len(trace.Changes))}
	t.trace, t.noted = trace, 0
}

func (t *tracer) End() {
	t.Note("code outside any system")
	t.trace = nil
}

func (t *tracer) Close() {
	if t.ledger != nil {
		t.ledger.world.hashing.tracer = nil
		t.ledger.close()
		*t = tracer{}
	}
}

func (t *tracer) Note(writer string) {
	if !t.recording() {
		return
	}
	t.ledger.update()
	fresh := t.trace.Changes[t.noted:]
	for i := range fresh {
		fresh[i].Step, fresh[i].Writer = *t.step, writer
	}
	slices.SortStableFunc(fresh, compareSubjects)
	t.noted = len(t.trace.Changes)
}

// compareSubjects puts entities before resources, since their spawns say more than the count of them.
func compareSubjects(a, b plumbing.Change) int {
	return cmp.Or(cmp.Compare(a.Serial-1, b.Serial-1), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
}

// changed hears of a value from the ledger. It is invalid if it is gone.
func (t *tracer) changed(a *account, index uint32, now cell, value reflect.Value, disabled bool) {
	w, key := t.ledger.world, traced{a, index}
	c := plumbing.Change{Name: a.name, Kind: a.typ.Name(), Serial: now.serial, Sum: now.sum, Before: t.copies[key], Disabled: disabled}
	if value.IsValid() {
		c.After = w.walker.Clone(value)
		t.copies[key] = c.After
	} else {
		delete(t.copies, key)
	}
	if t.recording() && t.ledger.counts(index, now.serial) {
		if now.serial != 0 {
			c.EntityName = w.Name(Entity{now.serial, index, w.id})
		}
		t.trace.Changes = append(t.trace.Changes, c)
	}
}

func sameWrite(a, b plumbing.Change) bool {
	return a.Step == b.Step && a.Writer == b.Writer && compareSubjects(a, b) == 0
}

func (t *tracer) Compare(first, again *plumbing.Trace) error {
	if first.Revision != t.ledger.world.hashing.revision {
		return nil
	}
	a, b := first.Changes, again.Changes
	for len(a) > 0 && len(b) > 0 && sameWrite(a[0], b[0]) {
		if a[0].Sum != b[0].Sum {
			return t.explain(a[0], b[0], "")
		}
		a, b = a[1:], b[1:]
	}
	switch {
	case len(a)+len(b) == 0:
		return nil
	case len(b) == 0 || len(a) > 0 && !slices.ContainsFunc(b, func(c plumbing.Change) bool { return sameWrite(a[0], c) }):
		return t.explain(a[0], undone(a[0]), "the first run")
	}
	return t.explain(undone(b[0]), b[0], "the repeat")
}

// undone stands for the run that did not make a change.
func undone(c plumbing.Change) plumbing.Change {
	c.After, c.Disabled = c.Before, !c.Disabled
	return c
}

// explain takes what each run left of one value, and names the run that wrote it unless both did.
func (t *tracer) explain(first, again plumbing.Change, only string) error {
	subject := first.Name
	if first.Serial != 0 {
		subject = describe(Entity{serial: first.Serial}, cmp.Or(first.EntityName, again.EntityName)) + ": " + subject
	}
	path, a, b := t.difference(first, again)
	if first.Name == "" { // an outline
		if path == "" {
			path = ".the entity"
		}
		path = path[1:]
	}
	text := fmt.Sprintf("step %d: %s%s is %s in the first run and %s in the repeat; it was written by %s", first.Step, subject, path, a, b, first.Writer)
	if only != "" {
		text += ", in " + only + " only"
	}
	return errors.New(text)
}

func (t *tracer) difference(first, again plumbing.Change) (path, inFirst, inRepeat string) {
	a, b := first.After, again.After
	if first.Serial == 0 { // the ledger takes a zero for none
		a, b = orZero(a, b), orZero(b, a)
	}
	if a.IsValid() != b.IsValid() {
		return "", either(a.IsValid(), "present", "absent"), either(b.IsValid(), "present", "absent")
	}
	if a.IsValid() && a.Type() == b.Type() {
		if d, differ := t.ledger.world.walker.Diff(a, b); differ {
			return d.Path, d.A, d.B
		}
	}
	return "", either(first.Disabled, "disabled", "enabled"), either(again.Disabled, "disabled", "enabled")
}

func orZero(v, like reflect.Value) reflect.Value {
	if v.IsValid() || !like.IsValid() {
		return v
	}
	return reflect.New(like.Type()).Elem()
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
