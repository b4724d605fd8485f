package devtools

import (
	"slices"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/ui"
)

// Binding is one control. The help is made from these, and a test holds the manual to them.
type Binding struct {
	// Key is zero for a gesture, which the hand or the lenses follow by themselves.
	Key  input.Key
	Help string
	// Do is nil for a key that is read elsewhere.
	Do      func()
	Repeats bool
	// Gesture names a control that is no key.
	Gesture string
}

// Group is the bindings under one title of the help.
type Group struct {
	Title    string
	Bindings []Binding
}

// Label returns what is printed on the key.
func (b Binding) Label() string {
	const symbols = "'\\,=`[-.];/" // from KeyApostrophe to KeySlash
	switch {
	case b.Key == 0:
		return b.Gesture
	case b.Key >= input.KeyApostrophe && b.Key <= input.KeySlash:
		return symbols[b.Key-input.KeyApostrophe:][:1]
	}
	return b.Key.String()
}

// keyTable lists the controls. The arrows, WASD and Space are always the game's.
func (t *Tools) keyTable() []Group {
	toggle := func(flag *bool) func() { return func() { *flag = !*flag } }
	cursor := t.own.state.Cursor
	return []Group{
		{"Mouse", []Binding{
			{Gesture: "Click", Help: "Select and inspect"},
			{Gesture: "Drag", Help: "Pull a body; move it if paused"},
			{Gesture: "Right drag", Help: "Pan"},
			{Gesture: "Wheel", Help: "Zoom about the cursor"},
			{Key: input.KeyHome, Help: "Reset pan and zoom", Do: t.ResetView},
		}},
		{"Time", []Binding{
			{Key: input.KeyP, Help: "Pause or resume", Do: t.clock.togglePause},
			{Key: input.KeyPeriod, Help: "Pause, and take one step", Do: t.clock.stepOnce, Repeats: true},
			{Key: input.KeyComma, Help: "Pause, and go back one frame", Do: t.stepBack, Repeats: true},
			{Key: input.KeyMinus, Help: "Slower", Do: func() { t.clock.scale(0.5) }},
			{Key: input.KeyEqual, Help: "Faster", Do: func() { t.clock.scale(2) }},
			{Key: input.KeyTab, Help: "Edit or play mode", Do: t.clock.toggleEditing},
		}},
		{"Scene", []Binding{
			{Key: input.KeyB, Help: "Spawn a box", Do: func() { t.hand.drop(cursor(), "box", geom.Box(1, 1), 0xe8a04c) }, Repeats: true},
			{Key: input.KeyC, Help: "Spawn a circle", Do: func() { t.hand.drop(cursor(), "circle", geom.Circle(0.5), 0x5cc8c0) }, Repeats: true},
			{Key: input.KeyX, Help: "Delete under the cursor", Do: func() { t.destroy(t.hand.under(cursor())) }},
			{Key: input.KeyDelete, Help: "Delete the selection", Do: func() { t.destroy(t.inspector.Selected()) }},
		}},
		{"Engine", []Binding{
			{Key: input.KeyF4, Help: "Dirty or full sync", Do: func() { t.frame.SetFull(!t.frame.Full()) }},
			{Key: input.KeyF5, Help: "Interpolation on or off", Do: func() { t.frame.SetInterpolating(!t.frame.Interpolating()) }},
		}},
		{"Views", []Binding{
			{Key: input.Key1, Help: "What crosses the seam", Do: toggle(&t.shown.traffic)},
			{Key: input.Key2, Help: "Viewers and viewer bits", Do: toggle(&t.shown.viewers)},
			{Key: input.Key3, Help: "Colliders, joints, contacts", Do: toggle(&t.shown.physics)},
			{Key: input.Key4, Help: "Recent errors", Do: toggle(&t.shown.errors)},
			{Key: input.Key5, Help: "Profiler", Do: toggle(&t.shown.profiler)},
			{Key: input.Key6, Help: "Entities and resources", Do: func() { t.inspector.ToggleTree() }},
			{Key: input.Key7, Help: "Timeline", Do: func() { t.keepTimeline(!t.timeline.on) }},
		}},
		{"Tools", []Binding{
			{Key: input.KeySlash, Help: "Find or edit by typing"},
			{Key: input.KeyF1, Help: "This help", Do: toggle(&t.shown.help)},
		}},
	}
}

// merged adds a program's bindings to the table, and the key that closes the tools, which then does nothing else.
func merged(table, more []Group, closer input.Key) []Group {
	for i := range table {
		for _, group := range more {
			if group.Title == table[i].Title {
				table[i].Bindings = append(table[i].Bindings, group.Bindings...)
			}
		}
		table[i].Bindings = slices.DeleteFunc(table[i].Bindings, func(b Binding) bool { return b.Key == closer })
	}
	last := &table[len(table)-1]
	last.Bindings = append(last.Bindings, Binding{Key: closer, Help: "Close or open the tools"})
	return table
}

func boundKeys(table []Group) (bound keySet) {
	for _, group := range table {
		for _, b := range group.Bindings {
			bound[b.Key] = true
		}
	}
	return bound
}

func fire(table []Group, in *input.State) {
	for _, group := range table {
		for _, b := range group.Bindings {
			if b.Do != nil && (in.Pressed(b.Key) || b.Repeats && in.Repeated(b.Key)) {
				b.Do()
			}
		}
	}
}

// chord reports whether keys are meant for the desktop or the game, as Alt+Tab is.
func chord(in *input.State) bool {
	return ui.Held(in, input.KeyLeftControl, input.KeyRightControl, input.KeyLeftAlt, input.KeyLeftSuper, input.KeyRightSuper)
}
