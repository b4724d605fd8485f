package script

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/tandem2d/tandem/ecs"
)

// maxNesting bounds scripts that spawn scripts from Attach or Ready, which would
// otherwise overflow the stack where a class spawns itself.
const maxNesting = 256

// instance is one script value, from its construction to its Detach.
type instance struct {
	value   Self // nil if the constructor failed
	class   *class
	runtime *runtime
	entity  ecs.Entity
	born    uint64 // the number of the last pass that had begun

	state      State
	enabled    bool
	place      place // in its class's roster
	attached   bool  // Attach has begun, so Detach is owed
	detached   bool
	obsolete   bool // to be replaced, though its class is not
	exposed    bool // see tracking
	editWasNil bool // Edit has returned nil, which may explain a panic

	fault         *ecs.PanicError // caught and not yet reported
	subscriptions []*ecs.Subscription
	applied       map[string]any // by property, the override that it was last given
}

func (in *instance) running() bool { return in.state == Ready && in.enabled }

// listening also asks the world, which knows sooner when changes are queued.
func (in *instance) listening() bool {
	return in.running() && !in.runtime.dormant() && in.runtime.world.Active(in.entity)
}

func (in *instance) construct() {
	if w := in.runtime.world; in.runtime.depth > maxNesting {
		w.Report(fmt.Errorf("%s: script %q: it was spawned by a chain of %d scripts, each from Attach or Ready of the last; end the chain",
			w.Describe(in.entity), in.class.name, maxNesting))
		in.enter(Failed)
		return
	}
	in.guard("the constructor", func() {
		value := in.class.construct()
		if value.context().bound != nil {
			panic("it returned a script that is already in use; make a new one on each call")
		}
		value.context().bound, in.value = in, value
	})
}

func (in *instance) attach() {
	if in.detached || in.state != Unbound {
		return
	}
	in.attached = true
	in.enter(Attached)
	in.subscribeToContacts()
	in.call(attachHook, 0)
}

func (in *instance) ready() {
	if in.state != Attached {
		return
	}
	in.enabled = in.wanted()
	in.enter(Ready)
	in.call(readyHook, 0)
}

// wanted reports whether the script, its component and its entity are all switched on.
func (in *instance) wanted() bool {
	r := in.runtime
	scripts, _ := r.store.Get(in.entity)
	i := scripts.index(in.class.name)
	return i >= 0 && !scripts[i].Disabled && r.store.Enabled(in.entity) && r.world.Active(in.entity)
}

func (in *instance) followSwitches() {
	if in.state != Ready || in.enabled == in.wanted() {
		return
	}
	in.enabled = !in.enabled
	in.class.roster.follow(in)
	if in.enabled {
		in.call(enabledHook, 0)
	} else {
		in.call(disabledHook, 0)
	}
}

func (in *instance) detach() {
	in.enter(Unbound)
	in.detached = true
	delete(in.runtime.exposed, in)
	for _, subscription := range in.subscriptions {
		subscription.Cancel()
	}
	in.subscriptions = nil
	if in.attached {
		in.call(detachHook, 0)
	}
}

// enter changes the state, and shows it in the component.
func (in *instance) enter(state State) {
	if in.detached {
		return
	}
	in.state = state
	in.runtime.touchStructure(in.entity)
	in.class.roster.follow(in)
	if h := in.runtime.hosts[in.entity]; h != nil {
		h.writeState(in.class.name, state)
	}
}

func (in *instance) call(h hook, dt float64) {
	in.try(h, dt)
	in.reportFault()
}

// guard runs other code of the script's as if it were a hook.
func (in *instance) guard(what string, f func()) {
	defer func() {
		if value := recover(); value != nil {
			in.catch(what, value)
			in.reportFault()
		}
	}()
	f()
}

// handle runs an event handler, unless the script is not listening.
func (in *instance) handle(what string, handler func()) {
	if in.listening() {
		in.guard(what, handler)
		in.runtime.touch(in.entity)
		in.runtime.note(what, in.class)
	}
}

func (in *instance) catch(what string, value any) {
	if err, ok := value.(error); ok && in.editWasNil && strings.Contains(err.Error(), "nil pointer dereference") {
		value = fmt.Errorf("%w; script.Edit had returned nil for a component that the entity lacks: give it one, or check for nil", err)
	}
	in.fault = &ecs.PanicError{In: what, Value: value, Stack: debug.Stack()}
}

func (in *instance) reportFault() {
	if in.fault == nil {
		return
	}
	w := in.runtime.world
	in.fault.In = fmt.Sprintf("%s: script %q: %s", w.Describe(in.entity), in.class.name, in.fault.In)
	w.Report(in.fault)
	in.fault = nil
	in.enter(Failed)
}
