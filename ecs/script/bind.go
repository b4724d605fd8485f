package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs"
)

// host is an entity that has the Scripts component.
type host struct {
	runtime  *runtime
	entity   ecs.Entity
	bindings []*binding // replaced rather than changed, since hooks run inside loops over it
	owned    Scripts    // the component's slice, once no other entity shares it
	pending  bool
}

// binding is one entry of the component. It outlives its instances.
type binding struct {
	host     *host
	class    string
	instance *instance
	problems []problem
	reported []string // the keys of the problems that have been reported
}

// problem is bad data. One with the same key is not reported twice in a row.
type problem struct{ key, text string }

// bindPending is where instances begin, and where they end unless their entity does.
// Hooks may call it again, so each call starts only the instances that it made.
func (r *runtime) bindPending() {
	hosts := r.pending
	r.pending, r.scheduled = nil, false
	r.depth++
	defer func() { r.depth-- }()
	for _, h := range hosts {
		h.pending = false
	}
	parentsFirst, childrenFirst := treeOrder(r.world, hosts)

	for _, h := range childrenFirst {
		h.unbind(h.outdated)
	}
	var fresh map[*host][]*instance
	for _, h := range parentsFirst {
		if made := h.bind(); len(made) > 0 {
			if fresh == nil {
				fresh = make(map[*host][]*instance, len(hosts))
			}
			fresh[h] = made
		}
	}
	for _, h := range parentsFirst {
		for _, in := range fresh[h] {
			in.attach()
		}
	}
	for _, h := range childrenFirst {
		for _, in := range fresh[h] {
			in.ready()
		}
	}
	if r.dormant() {
		r.needsRebind = true
	} else {
		for _, h := range parentsFirst {
			h.followSwitches()
		}
	}
	if r.pending == nil {
		clear(hosts)
		r.pending = hosts[:0]
	}
}

func (h *host) binding(class string) *binding {
	for _, b := range h.bindings {
		if b.class == class {
			return b
		}
	}
	return nil
}

func (h *host) outdated(b *binding) bool {
	r := h.runtime
	scripts, _ := r.store.Get(h.entity)
	return r.suspended || b.instance.obsolete || scripts.index(b.class) < 0 || b.instance.class != r.classNamed(b.class)
}

// unbind detaches some of the instances, last first.
func (h *host) unbind(chosen func(*binding) bool) {
	h.runtime.touchStructure(h.entity)
	for _, b := range slices.Backward(h.bindings) {
		if in := b.instance; in != nil && chosen(b) {
			b.instance = nil
			in.detach()
		}
	}
}

// bind follows the component, and returns the instances that it constructed.
func (h *host) bind() (made []*instance) {
	r := h.runtime
	h.unbind(h.outdated) // a Detach may have changed things
	if r.hosts[h.entity] != h {
		return nil
	}
	scripts := h.own()
	if !slices.EqualFunc(h.bindings, scripts, func(b *binding, s Script) bool { return b.class == s.Class }) {
		h.rearrange(scripts)
	}
	for i, b := range h.bindings {
		scripts[i].State = Unbound
		b.problems = nil
		if scripts.index(b.class) != i {
			b.addProblem("twice", "the entity has this class twice; remove one")
		} else if in := b.follow(scripts[i].Props); in != nil {
			made = append(made, in)
		}
		if b.instance != nil {
			scripts[i].State = b.instance.state
		}
		if len(b.problems) > 0 || len(b.reported) > 0 {
			r.withProblems = append(r.withProblems, b)
		}
	}
	return made
}

// own gives the entity a slice and maps of its own, since spawners and literals share theirs.
func (h *host) own() Scripts {
	r := h.runtime
	if scripts := r.store.MustGet(h.entity); len(scripts) != len(h.owned) || len(scripts) > 0 && &scripts[0] != &h.owned[0] {
		h.owned = scripts.clone()
	}
	r.edits.Mute(func() { *r.store.Edit(h.entity) = h.owned }) // which also marks the states that the caller shows
	return h.owned
}

func (h *host) rearrange(scripts Scripts) {
	bindings := make([]*binding, len(scripts))
	for i, entry := range scripts {
		if bindings[i] = h.binding(entry.Class); bindings[i] == nil || scripts.index(entry.Class) != i {
			bindings[i] = &binding{host: h, class: entry.Class}
		}
	}
	for _, b := range h.bindings {
		b.problems = nil
	}
	h.bindings = bindings
}

func (h *host) writeState(class string, state State) {
	if i := h.owned.index(class); i >= 0 {
		h.owned[i].State = state
		h.runtime.edits.Mute(func() { h.runtime.store.Edit(h.entity) })
	}
}

func (h *host) followSwitches() {
	for _, b := range h.bindings {
		if b.instance != nil {
			b.instance.followSwitches()
		}
	}
}

// follow checks the entry and applies its overrides. It returns the instance if that is new.
func (b *binding) follow(overrides Props) (made *instance) {
	r, e := b.host.runtime, b.host.entity
	c := r.classNamed(b.class)
	if c == nil {
		b.addProblem("class", "no such class is registered"+choices(r.classes, func(c *class) string { return c.name }))
		return nil
	}
	for _, t := range c.needs {
		if !t.Has(e) {
			b.addProblem("component "+t.String(), fmt.Sprintf("it requires the component %v, which the entity lacks", t))
		}
	}
	if b.instance == nil && len(b.problems) == 0 && !r.dormant() {
		made = &instance{class: c, runtime: r, entity: e, born: r.pass.number}
		b.instance = made
		made.construct()
	}
	b.applyOverrides(c, overrides)
	return made
}

func (b *binding) addProblem(key, text string) { b.problems = append(b.problems, problem{key, text}) }

// reportProblems runs with the frame, so that a game may load its scene before it registers its classes.
func (r *runtime) reportProblems() {
	for _, b := range r.withProblems {
		e, reported := b.host.entity, b.reported
		b.reported = nil
		r.touchStructure(e)
		for _, p := range b.problems {
			b.reported = append(b.reported, p.key)
			if r.hosts[e] == b.host && !slices.Contains(reported, p.key) {
				r.world.Report(fmt.Errorf("%s: script %q: %s", r.world.Describe(e), b.class, p.text))
			}
		}
	}
	r.withProblems = slices.Delete(r.withProblems, 0, len(r.withProblems))
}

// choices lists what would have been right, for the end of a message.
func choices[T any](known []T, name func(T) string) string {
	if len(known) == 0 {
		return ""
	}
	var names []string
	for _, k := range known {
		names = append(names, name(k))
	}
	return " (known: " + strings.Join(names, ", ") + ")"
}
