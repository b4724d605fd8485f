package script

import (
	"reflect"
	"slices"
	"sync"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/storage"
)

// tracking finds the scripts that may have changed, for the history and the hash. A script's
// fields change when one of its hooks runs. If others have a pointer to it they may change at
// any time, so such a script is exposed, and is always looked at.
type tracking struct {
	indexed  storage.Array[*host]  // by entity index
	types    map[reflect.Type]bool // of every class that was ever registered
	labels   []string              // of the same
	revision int                   // counts the changes to the classes
	past     *past
	reporter *reporter

	exposing sync.Mutex // any goroutine may call Find
	exposed  map[*instance]struct{}
}

func (r *runtime) startTracking() {
	r.types, r.exposed = map[reflect.Type]bool{}, map[*instance]struct{}{}
	r.internals.Rewinds(r.edits)
	r.internals.Walker().StopAt(r.owns)
	r.internals.OnHistory(r.newHistory)
	r.internals.OnHash(r.newReporter)
}

// revise notes that classes were added, replaced or removed.
func (r *runtime) revise() {
	r.revision++
	r.internals.Revise()
	for _, c := range r.classes {
		if r.types[c.typ] = true; !slices.Contains(r.labels, c.label) {
			r.labels = append(r.labels, c.label)
		}
	}
}

// note tells the tracer, if there is one, whose work the latest changes are.
func (r *runtime) note(what string, c *class) {
	if t := r.internals.Tracer(); t != nil {
		t.Note(what + " of " + c.label)
	}
}

func (t *tracking) tracked() bool { return t.past != nil || t.reporter != nil }

// touch notes that the fields of an entity's scripts may have changed.
func (t *tracking) touch(e ecs.Entity) {
	if t.past != nil {
		t.past.fields.Mark(uint32(e.Index()))
	}
	if t.reporter != nil {
		t.reporter.touched.Mark(uint32(e.Index()))
	}
}

// touchStructure is touch for when its host, bindings or instances may have changed too.
func (t *tracking) touchStructure(e ecs.Entity) {
	if t.touch(e); t.past != nil {
		t.past.hosts.Mark(uint32(e.Index()))
	}
	if t.reporter != nil {
		t.reporter.structureDirty.Mark(uint32(e.Index()))
	}
}

func (t *tracking) expose(in *instance) {
	t.exposing.Lock()
	defer t.exposing.Unlock()
	if in.exposed = true; !in.detached {
		t.exposed[in] = struct{}{}
	}
}

func (t *tracking) touchExposed() {
	for in := range t.exposed {
		t.touch(in.entity)
	}
}

// owns is asked of each pointer in a value that is saved or hashed.
func (r *runtime) owns(pointer any) bool {
	if !r.types[reflect.TypeOf(pointer)] {
		return false
	}
	in := pointer.(Self).context().bound
	if in != nil && in.runtime == r {
		r.expose(in)
	}
	return in != nil
}

// instances yields those at an entity index that have a value.
func (t *tracking) instances(index uint32, yield func(*instance)) {
	if h := t.indexed.Get(index); h != nil {
		for _, b := range h.bindings {
			if b.instance != nil && b.instance.value != nil {
				yield(b.instance)
			}
		}
	}
}

// reporter tells the world's hash of the scripts' fields.
type reporter struct {
	runtime                 *runtime
	ledger                  plumbing.Ledger[ecs.Entity]
	touched, structureDirty history.Dirty
}

func (r *runtime) newReporter(ledger plumbing.Ledger[ecs.Entity]) plumbing.Reporter {
	r.reporter = &reporter{runtime: r, ledger: ledger}
	for e := range r.hosts {
		r.reporter.touched.Mark(uint32(e.Index()))
	}
	return r.reporter
}

func (rep *reporter) Report() {
	r := rep.runtime
	for index := range rep.structureDirty.Drain {
		for _, name := range r.labels {
			present := false
			r.instances(index, func(in *instance) { present = present || in.class.label == name })
			if !present {
				rep.ledger.Drop(name, int(index))
			}
		}
	}
	r.touchExposed()
	for index := range rep.touched.Drain {
		r.instances(index, func(in *instance) { rep.ledger.Put(in.class.label, in.entity, in.value) })
	}
}

func (rep *reporter) Close() { rep.runtime.reporter = nil }
