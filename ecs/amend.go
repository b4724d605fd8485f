package ecs

import "reflect"

// Amend gives an entity what [World.Instantiate] takes as overrides: component
// values, which are added or replace its own, and each [Patch].
// Hooks run when all have been applied. It reports whether e is alive.
func (w *World) Amend(e Entity, overrides ...any) bool {
	if w.changeable(e) == nil {
		return false
	}
	// Worked out apart from the world, which may queue an added component out of the next override's sight.
	plan, node := instancePlan{world: w}, &planNode{}
	for _, entry := range overrides {
		if o, ok := entry.(Patch); ok && node.indexOf(o.typ) < 0 && w.Type(o.typ).Has(e) {
			plan.component(node, o.typ).Set(reflect.ValueOf(w.Type(o.typ).Get(e)))
		}
		plan.applyComponents(node, []any{entry}, nil)
	}
	plan.resolveRefs()
	w.Defer(func() {
		for _, value := range node.components {
			w.Type(value.Type()).Set(e, value.Interface())
		}
		for _, reflected := range node.disabled {
			w.Type(reflected).SetEnabled(e, false)
		}
	})
	return true
}
