package script

import (
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// runtime is the resource that holds a world's classes and instances.
type runtime struct {
	ecs.Wiring
	tracking

	world      *ecs.World
	internals  plumbing.World[ecs.Scope, ecs.Commands, ecs.Changes, ecs.Entity]
	store      ecs.Store[Scripts]
	edits      *ecs.Changes
	transforms ecs.Writer[transform.Transform]
	drawn      transform.Drawn
	time       ecs.Resource[schedule.Time]
	input      *input.State
	actions    input.Actions

	classes []*class
	watched []*ecs.Type // those that some class requires
	hosts   map[ecs.Entity]*host

	pending      []*host // to be brought in line with their components
	scheduled    bool    // bindPending is waiting for the world to settle
	depth        int     // of bindPending within hooks that it called
	suspended    bool    // by DetachAll, until scripts next run
	needsRebind  bool    // some work was put off while dormant
	withProblems []*binding

	pass pass
}

// runtimeOf only reads once the world has met Scripts.
func runtimeOf(w *ecs.World) *runtime {
	ecs.TypeOf[Scripts](w)
	return ecs.WriteResource[runtime](w)
}

func (r *runtime) start(t *ecs.Type) {
	w := t.World()
	q := ecs.NewQuery(w)
	q.IncludeInactive()
	ecs.Read[Scripts](q)
	*r = runtime{
		world:      w,
		internals:  ecs.Internals(plumbing.Key{}, w),
		store:      ecs.Component[Scripts](w),
		edits:      q.Changes(),
		transforms: ecs.Write[transform.Transform](w),
		drawn:      transform.DrawnOf(w),
		time:       ecs.ReadResource[schedule.Time](w),
		input:      ecs.ReadResource[input.State](w).Peek(),
		hosts:      map[ecs.Entity]*host{},
	}
	r.actions = input.NewActions(ecs.ReadResource[input.Bindings](w).Peek(), r.input)
	t.OnAdded(func(e ecs.Entity) {
		r.addHost(&host{runtime: r, entity: e})
		r.revisit(e)
	})
	t.OnRemoved(func(e ecs.Entity) {
		r.hosts[e].unbind(func(*binding) bool { return true })
		r.removeHost(e)
	})
	t.OnEnabled(r.revisit)
	t.OnDisabled(r.revisit)
	r.declareSystems(t)
	r.startTracking()
	r.internals.OnTrim(r.indexed.Trim)
}

func (r *runtime) addHost(h *host) {
	r.hosts[h.entity], *r.indexed.Make(uint32(h.entity.Index())) = h, h
}

func (r *runtime) removeHost(e ecs.Entity) {
	delete(r.hosts, e)
	*r.indexed.Make(uint32(e.Index())) = nil
}

// watch follows a component that some class requires.
func (r *runtime) watch(t *ecs.Type) *ecs.Type {
	if slices.Contains(r.watched, t) {
		return t
	}
	r.watched = append(r.watched, t)
	t.OnAdded(r.revisit)
	t.OnRemoved(func(e ecs.Entity) {
		if h := r.hosts[e]; h != nil && r.world.Alive(e) { // now, while Detach can still read the component
			h.unbind(func(b *binding) bool { return slices.Contains(b.instance.class.needs, t) })
			r.revisit(e)
		}
	})
	return t
}

func (r *runtime) dormant() bool { return r.suspended || schedule.ModeOf(r.world) == schedule.Edit }

func (r *runtime) classNamed(name string) *class {
	if i := indexOfClass(r.classes, name); i >= 0 {
		return r.classes[i]
	}
	return nil
}

func (r *runtime) instanceOf(e ecs.Entity, class string) *instance {
	if h := r.hosts[e]; h != nil {
		if b := h.binding(class); b != nil {
			return b.instance
		}
	}
	return nil
}

// edit changes a copy of e's component, in which the class is at i, and reports whether it has the class.
func (r *runtime) edit(e ecs.Entity, class string, change func(s Scripts, i int) Scripts) bool {
	scripts, _ := r.store.Get(e)
	i := scripts.index(class)
	if i < 0 {
		return false
	}
	*r.store.Edit(e) = change(slices.Clone(scripts), i)
	r.revisit(e)
	return true
}

// revisit brings e's instances in line with its component as soon as the world has settled.
func (r *runtime) revisit(e ecs.Entity) {
	r.enqueue(r.hosts[e])
	r.schedule()
}

func (r *runtime) revisitWhere(concerned func(*binding) bool) {
	for _, h := range r.hosts { // in any order, since bindPending sorts them
		if slices.ContainsFunc(h.bindings, concerned) {
			r.enqueue(h)
		}
	}
	r.schedule()
}

func (r *runtime) enqueue(h *host) {
	if h == nil {
		return
	}
	if r.touchStructure(h.entity); !h.pending {
		h.pending = true
		r.pending = append(r.pending, h)
	}
}

func (r *runtime) schedule() {
	if len(r.pending) > 0 && !r.scheduled {
		r.scheduled = true
		r.world.WhenSettled(r.bindPending)
	}
}

// catchUp deals with what no hook reports: edits of components, and the end of edit mode.
func (r *runtime) catchUp() {
	r.suspended = false
	if r.edits.Pending() {
		for _, batch := range r.edits.Drain() {
			for _, e := range batch.Entities() {
				r.enqueue(r.hosts[e])
			}
		}
	}
	if r.needsRebind && !r.dormant() {
		r.needsRebind = false
		r.revisitWhere(func(*binding) bool { return true })
	}
	r.schedule()
	r.reportProblems()
}

// DetachAll detaches every script of the world, children first. They start
// afresh if a frame runs again. Closing a frame calls it.
func DetachAll(w *ecs.World) {
	if !ecs.Internals(plumbing.Key{}, w).Knows(reflect.TypeFor[Scripts]()) {
		return
	}
	r := runtimeOf(w)
	r.suspended = true
	r.revisitWhere(func(*binding) bool { return true })
}
