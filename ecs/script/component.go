package script

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// Scripts is the component that puts scripts on an entity, each class at most once.
// Adding or removing it takes effect at once, and so do this package's
// functions; an edit through an [ecs.Writer] does before scripts next run.
type Scripts []Script

// Script is one class on one entity.
type Script struct {
	// Class is the name of the class, which need not be registered yet.
	Class string
	Props Props
	// Disabled stops every hook but Attach, Ready and Detach.
	Disabled bool
	// State is kept by the world. Writing it has no effect.
	State State
}

// Props overrides the values that a class's constructor gives its properties.
// Names match in any letter case. A value has the property's type or one that
// converts without loss, such as 3 for a float64 or "#ff8800" for a colour.
// In a prefab it may hold an [ecs.Ref].
type Props map[string]any

// Encoded is an override that takes its type from the property it meets, as
// those from a scene file do. It must be immutable.
type Encoded interface {
	// Decode lays the value over what into points to.
	Decode(into any) error
}

// State is how far a script has come.
type State uint8

const (
	// Unbound has no instance: the class is unknown, a required component is
	// missing, or the world is in edit mode.
	Unbound State = iota
	// Attached has an instance that is not yet ready.
	Attached
	// Ready is running, unless disabled.
	Ready
	// Failed has panicked, and gets no hook but Detach. Replacing its class or
	// calling [SetEnabled] starts it afresh.
	Failed
)

// String returns the state's name in lower case.
func (s State) String() string {
	if s > Failed {
		return fmt.Sprintf("State(%d)", s)
	}
	return [...]string{"unbound", "attached", "ready", "failed"}[s]
}

// Use returns the component for one class. Later overrides replace earlier ones.
func Use(class string, overrides ...Props) Scripts { return Scripts{}.And(class, overrides...) }

// And returns a copy of s that also has the class. If s has it already, the
// overrides are laid over those it has.
func (s Scripts) And(class string, overrides ...Props) Scripts {
	s = slices.Clone(s)
	if s.index(class) < 0 {
		s = append(s, Script{Class: class})
	}
	entry := &s[s.index(class)]
	for _, props := range overrides {
		entry.Props = entry.Props.overlaid(props)
	}
	return s
}

// Declare implements [ecs.Declarer].
func (Scripts) Declare(t *ecs.Type) { ecs.WriteResource[runtime](t.World()).start(t) }

func (s Scripts) index(class string) int {
	return slices.IndexFunc(s, func(entry Script) bool { return entry.Class == class })
}

func (s Scripts) clone() Scripts {
	s = slices.Clone(s)
	for i := range s {
		s[i].Props = maps.Clone(s[i].Props)
	}
	return s
}

// without returns a copy of p that lacks the overrides whose names match.
func (p Props) without(matches func(name string) bool) Props {
	kept := make(Props, len(p))
	for name, value := range p {
		if !matches(name) {
			kept[name] = value
		}
	}
	return kept
}

func (p Props) overlaid(over Props) Props {
	merged := p.without(func(name string) bool {
		_, replaced := keyFor(over, name)
		return replaced
	})
	maps.Copy(merged, over)
	return merged
}

// Add puts a class on e, beside any that it has, as [Scripts.And] does. It reports whether e is alive.
func Add(w *ecs.World, e ecs.Entity, class string, overrides ...Props) bool {
	r := runtimeOf(w)
	switch {
	case !w.Alive(e):
		return false
	case r.store.Has(e):
		r.store.Set(e, r.store.MustGet(e).And(class, overrides...))
		r.revisit(e)
	case !r.store.Add(e, Use(class, overrides...)): // one is queued, and cannot be edited yet
		w.WhenSettled(func() { Add(w, e, class, overrides...) })
	}
	return true
}

// Remove takes a class from e, and reports whether it was there.
func Remove(w *ecs.World, e ecs.Entity, class string) bool {
	return runtimeOf(w).edit(e, class, func(s Scripts, i int) Scripts { return slices.Delete(s, i, i+1) })
}

// SetEnabled switches one of e's scripts on or off, and reports whether e has it.
// Switching on one that has failed starts it afresh.
func SetEnabled(w *ecs.World, e ecs.Entity, class string, enabled bool) bool {
	r := runtimeOf(w)
	if in := r.instanceOf(e, class); enabled && in != nil && in.state == Failed {
		in.obsolete = true
	}
	return r.edit(e, class, func(s Scripts, i int) Scripts {
		s[i].Disabled = !enabled
		return s
	})
}

// Find returns the first of e's scripts that is a T: a pointer to a class's
// struct, or an interface. After a class is replaced, find it again.
func Find[T any](w *ecs.World, e ecs.Entity) (found T, ok bool) {
	if h := runtimeOf(w).hosts[e]; h != nil {
		for _, b := range h.bindings {
			if b.instance == nil {
				continue
			}
			if found, ok = b.instance.value.(T); ok {
				h.runtime.expose(b.instance)
				break
			}
		}
	}
	return found, ok
}
