package main

import "github.com/tandem2d/tandem/ecs/input"

// binding is one control. The help overlay is made from these, and a test holds
// docs/sandbox.md to them.
type binding struct {
	label, help string
	// key is zero for a gesture, which the hand or the lenses follow by themselves.
	key     input.Key
	repeats bool
	do      func(*tool)
}

type bindingGroup struct {
	title    string
	bindings []binding
}

func once(key input.Key, help string, do func(*tool)) binding {
	return binding{label: key.String(), help: help, key: key, do: do}
}

func (b binding) labelled(label string) binding {
	b.label = label
	return b
}

func (b binding) repeating() binding {
	b.repeats = true
	return b
}

func (b binding) firesOn(in *input.State) bool {
	// A chord such as Alt+Tab is meant for the desktop.
	for _, modifier := range [...]input.Key{input.KeyLeftControl, input.KeyRightControl, input.KeyLeftAlt, input.KeyLeftSuper, input.KeyRightSuper} {
		if in.Down(modifier) {
			return false
		}
	}
	return b.do != nil && (in.Pressed(b.key) || b.repeats && in.Repeated(b.key))
}

// keyTable lists every control. The arrows, WASD and Space belong to the scenes.
func keyTable() []bindingGroup {
	return []bindingGroup{
		{"Mouse", []binding{
			{label: "Click", help: "Select and inspect"},
			{label: "Drag", help: "Pull a body; move it if paused"},
			{label: "Right drag", help: "Pan"},
			{label: "Wheel", help: "Zoom about the cursor"},
			once(input.KeyHome, "Reset pan and zoom", func(t *tool) { clear(t.lenses) }),
		}},
		{"Time", []binding{
			once(input.KeyP, "Pause or resume", (*tool).togglePause),
			once(input.KeyPeriod, "Pause, and take one step", (*tool).stepOnce).labelled(".").repeating(),
			once(input.KeyMinus, "Slower", func(t *tool) { t.scaleTime(0.5) }).labelled("-"),
			once(input.KeyEqual, "Faster", func(t *tool) { t.scaleTime(2) }).labelled("="),
			once(input.KeyTab, "Edit or play mode", (*tool).toggleEditing),
		}},
		{"Scene", []binding{
			once(input.KeyB, "Spawn a box", (*tool).spawnBox).repeating(),
			once(input.KeyC, "Spawn a circle", (*tool).spawnCircle).repeating(),
			once(input.KeyX, "Delete under the cursor", func(t *tool) { t.destroy(t.hand.under(t.in.Cursor())) }),
			once(input.KeyDelete, "Delete the selection", func(t *tool) { t.destroy(t.inspector.Selected()) }),
			once(input.KeyR, "Restart", func(t *tool) { t.turnScene(0) }),
			once(input.KeyLeftBracket, "Previous scene", func(t *tool) { t.turnScene(-1) }).labelled("["),
			once(input.KeyRightBracket, "Next scene", func(t *tool) { t.turnScene(1) }).labelled("]"),
		}},
		{"Engine", []binding{
			once(nextPhysicsKey, "Next physics backend", (*tool).nextPhysics),
			once(nextRendererKey, "Next renderer", (*tool).nextRenderer),
			once(input.KeyF4, "Dirty or full sync", (*tool).toggleFull),
			once(input.KeyF5, "Interpolation on or off", func(t *tool) { t.frame.SetInterpolating(!t.frame.Interpolating()) }),
		}},
		{"Views", []binding{
			once(input.Key1, "What crosses the seam", func(t *tool) { toggle(&t.shown.traffic) }),
			once(input.Key2, "Viewers and viewer bits", func(t *tool) { toggle(&t.shown.viewers) }),
			once(input.Key3, "Colliders, joints, contacts", func(t *tool) { toggle(&t.shown.physics) }),
			once(input.Key4, "Recent errors", func(t *tool) { toggle(&t.shown.errors) }),
			once(input.Key5, "Profiler", func(t *tool) { toggle(&t.shown.profiler) }),
		}},
		{"Sandbox", []binding{
			{label: "/", help: "Find or edit by typing"},
			once(input.KeyF6, "Save the world", (*tool).saveNow),
			once(input.KeyF12, "Screenshot", func(t *tool) { t.shootNext = true }),
			once(helpKey, "This help", func(t *tool) { toggle(&t.shown.help) }),
			once(input.KeyEscape, "Close the help, or quit", (*tool).escape),
		}},
	}
}

const helpKey = input.KeyF1

func toggle(flag *bool) { *flag = !*flag }
