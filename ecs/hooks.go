package ecs

import (
	"slices"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// toggleHooks are the hooks for one flag's going on and off.
type toggleHooks struct {
	on, off plumbing.Listeners[func(Entity)]
}

func (h *toggleHooks) toggled(on bool) *plumbing.Listeners[func(Entity)] {
	if on {
		return &h.on
	}
	return &h.off
}

type componentHooks struct {
	toggleHooks
	added, removed plumbing.Listeners[func(Entity)]
	used           bool
}

type lifecycle struct {
	toggleHooks
	initialized, destroyed plumbing.Listeners[func(Entity)]
	used                   bool
}

// OnAdded calls hook once for each component of this type that is added from
// now on, when it and its siblings have their values.
//
// Hooks run when no iteration is in progress. They may read and write
// components, subscribe, spawn and destroy; as in an iteration, their
// structural changes are queued. A hook that panics is reported to the error handler.
func (t *Type) OnAdded(hook func(Entity)) *Subscription {
	return t.world.addHook(&t.hooks.used, &t.hooks.added, hook)
}

// OnEnabled calls hook when a component of this type comes back into effect:
// it is enabled on an active entity, or is enabled and its entity is reactivated.
func (t *Type) OnEnabled(hook func(Entity)) *Subscription {
	return t.world.addHook(&t.hooks.used, &t.hooks.on, hook)
}

// OnDisabled is the opposite of [Type.OnEnabled]. Removal does not call it.
func (t *Type) OnDisabled(hook func(Entity)) *Subscription {
	return t.world.addHook(&t.hooks.used, &t.hooks.off, hook)
}

// OnRemoved calls hook once for each component of this type that is removed or
// whose entity is destroyed. All the entity's components can still be read.
func (t *Type) OnRemoved(hook func(Entity)) *Subscription {
	return t.world.addHook(&t.hooks.used, &t.hooks.removed, hook)
}

// OnInitialized calls hook for each new entity, after its components' added hooks.
func (w *World) OnInitialized(hook func(Entity)) *Subscription {
	return w.addHook(&w.lifecycle.used, &w.lifecycle.initialized, hook)
}

// OnActivated calls hook when an inactive entity is reactivated, after its components' enabled hooks.
func (w *World) OnActivated(hook func(Entity)) *Subscription {
	return w.addHook(&w.lifecycle.used, &w.lifecycle.on, hook)
}

// OnDeactivated calls hook when an entity is deactivated, after its components' disabled hooks.
func (w *World) OnDeactivated(hook func(Entity)) *Subscription {
	return w.addHook(&w.lifecycle.used, &w.lifecycle.off, hook)
}

// OnDestroyed calls hook for each destroyed entity, after its components'
// removed hooks. The entity is dead, but can still be read.
func (w *World) OnDestroyed(hook func(Entity)) *Subscription {
	return w.addHook(&w.lifecycle.used, &w.lifecycle.destroyed, hook)
}

func (w *World) addHook(used *bool, list *plumbing.Listeners[func(Entity)], hook func(Entity)) *Subscription {
	if !*used {
		*used = true
		for _, t := range w.tables {
			w.noteHooks(t)
		}
	}
	return (*Subscription)(list.Add(hook))
}

func (w *World) noteHooks(t *table) {
	t.hooked = w.lifecycle.used || slices.ContainsFunc(t.columns, func(c column) bool { return c.typ.hooks.used })
}

// callAdded announces the components of t that are not in had.
func (w *World) callAdded(e Entity, t *table, had *mask) {
	for i := range t.columns {
		if typ := t.columns[i].typ; !had.has(typ) {
			w.call(&typ.hooks.added, e, typ)
		}
	}
}

// callRemoved announces the components of t that are not in kept, in the reverse of callAdded's order.
func (w *World) callRemoved(e Entity, t *table, kept *mask) {
	for i := len(t.columns) - 1; i >= 0; i-- {
		if typ := t.columns[i].typ; !kept.has(typ) {
			w.call(&typ.hooks.removed, e, typ)
		}
	}
}

// call runs hooks of typ, or lifecycle hooks if it is nil.
func (w *World) call(hooks *plumbing.Listeners[func(Entity)], e Entity, typ *Type) {
	for hook := range hooks.All {
		w.callHook(hook, e, typ)
	}
}

func (w *World) callHook(hook func(Entity), e Entity, typ *Type) {
	defer func() {
		if value := recover(); value != nil {
			what := "a lifecycle hook"
			if typ != nil {
				what = "a hook of " + typ.String()
			}
			w.queue.panics = append(w.queue.panics, newPanicError(w.Describe(e)+": "+what, value))
		}
	}()
	hook(e)
}
