package ecs

import (
	"slices"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// hooks are those of a component type, or the world's for whole entities.
type hooks struct {
	added, removed, on, off plumbing.Listeners[func(Entity)]
}

func (h *hooks) toggled(on bool) *plumbing.Listeners[func(Entity)] {
	if on {
		return &h.on
	}
	return &h.off
}

func (h *hooks) used() bool { return h.added.Used() || h.removed.Used() || h.on.Used() || h.off.Used() }

// OnAdded calls hook once for each component of this type that is added from
// now on, when it and its siblings have their values.
//
// An entity's components take their turns in the order in which the world met their
// types, except that those first met after a frame had begun go by name.
//
// Hooks run when no iteration is in progress. They may read and write
// components, subscribe, spawn and destroy; as in an iteration, their
// structural changes are queued. A hook that panics is reported to the error handler.
func (t *Type) OnAdded(hook func(Entity)) *Subscription {
	return t.world.addHook(&t.hooks.added, hook)
}

// OnEnabled calls hook when a component of this type comes back into effect:
// it is enabled on an active entity, or is enabled and its entity is reactivated.
func (t *Type) OnEnabled(hook func(Entity)) *Subscription {
	return t.world.addHook(&t.hooks.on, hook)
}

// OnDisabled is the opposite of [Type.OnEnabled]. Removal does not call it.
func (t *Type) OnDisabled(hook func(Entity)) *Subscription {
	return t.world.addHook(&t.hooks.off, hook)
}

// OnRemoved calls hook once for each component of this type that is removed or
// whose entity is destroyed. All the entity's components can still be read.
func (t *Type) OnRemoved(hook func(Entity)) *Subscription {
	return t.world.addHook(&t.hooks.removed, hook)
}

// OnInitialized calls hook for each new entity, after its components' added hooks.
func (w *World) OnInitialized(hook func(Entity)) *Subscription {
	return w.addHook(&w.lifecycle.added, hook)
}

// OnActivated calls hook when an inactive entity is reactivated, after its components' enabled hooks.
func (w *World) OnActivated(hook func(Entity)) *Subscription {
	return w.addHook(&w.lifecycle.on, hook)
}

// OnDeactivated calls hook when an entity is deactivated, after its components' disabled hooks.
func (w *World) OnDeactivated(hook func(Entity)) *Subscription {
	return w.addHook(&w.lifecycle.off, hook)
}

// OnDestroyed calls hook for each destroyed entity, after its components'
// removed hooks. The entity is dead, but can still be read.
func (w *World) OnDestroyed(hook func(Entity)) *Subscription {
	return w.addHook(&w.lifecycle.removed, hook)
}

func (w *World) addHook(list *plumbing.Listeners[func(Entity)], hook func(Entity)) *Subscription {
	if !list.Used() {
		defer w.noteAllHooks()
	}
	return w.subscribed(list.Add(hook))
}

func (w *World) noteAllHooks() {
	for _, a := range w.archetypes {
		w.noteHooks(a)
	}
}

func (w *World) noteHooks(a *archetype) {
	a.hooked = w.lifecycle.used() || slices.ContainsFunc(a.types, func(t *Type) bool { return t.hooks.used() })
}

// callAdded runs the added hooks of the components of t that are not in had.
func (w *World) callAdded(e Entity, t *table, had *mask) {
	for _, typ := range t.types {
		if !had.has(typ) {
			w.call(&typ.hooks.added, e, typ)
		}
	}
}

// callRemoved runs the removed hooks of the components of t that are not in kept, in the reverse of callAdded's order.
func (w *World) callRemoved(e Entity, t *table, kept *mask) {
	for _, typ := range slices.Backward(t.types) {
		if !kept.has(typ) {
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
