package window

import (
	"strings"
	"syscall/js"
	"unicode/utf8"

	"github.com/tandem2d/tandem/ecs/input"
)

// renamedKeys has the values of KeyboardEvent.code that are not a key's own name, with or without a prefix.
var renamedKeys = map[string]input.Key{
	"Quote": input.KeyApostrophe, "Backquote": input.KeyGrave, "ContextMenu": input.KeyMenu,
	"BracketLeft": input.KeyLeftBracket, "BracketRight": input.KeyRightBracket,
	"ShiftLeft": input.KeyLeftShift, "ShiftRight": input.KeyRightShift,
	"ControlLeft": input.KeyLeftControl, "ControlRight": input.KeyRightControl,
	"AltLeft": input.KeyLeftAlt, "AltRight": input.KeyRightAlt,
	"MetaLeft": input.KeyLeftSuper, "MetaRight": input.KeyRightSuper,
}

// keyOf returns the key of a keyboard's event, or none.
func keyOf(event js.Value) input.Key {
	name := event.Get("code").String()
	key, renamed := renamedKeys[name]
	if !renamed {
		for _, prefix := range [...]string{"Key", "Digit", "Arrow"} {
			name = strings.TrimPrefix(name, prefix)
		}
		_ = key.UnmarshalText([]byte(name)) // an unknown one stays none
	}
	return key
}

func (s *canvasSurface) listenToKeys() {
	s.events.during(s.field, "keydown", func(event js.Value) {
		text, ours := typedBy(event)
		if ours {
			preventDefault(event)
		}
		s.events.add(func() {
			s.input.Press(keyOf(event))
			s.input.Type(text...)
		})
	})
	s.events.on(s.field, "keyup", func(event js.Value) { s.release(keyOf(event)) })

	// Emptying the field would cancel the next composition, which in Korean starts as the last one ends.
	composing := false
	s.events.during(s.field, "compositionstart", func(js.Value) { composing = true })
	s.events.during(s.field, "compositionend", func(js.Value) { composing = false })
	composed := func(event js.Value) {
		if s.input.Type([]rune(event.Get("data").String())...); !composing {
			s.field.Set("value", "")
		}
	}
	s.events.on(s.field, "compositionend", composed)
	s.events.on(s.field, "input", func(event js.Value) {
		if event.Get("inputType").String() == "insertText" && event.Get("data").Truthy() {
			composed(event)
		}
	})

	s.events.on(s.field, "focus", func(js.Value) { s.input.SetFocused(true) })
	s.events.on(s.field, "blur", func(js.Value) { s.input.SetFocused(false) })
	s.events.on(document, "visibilitychange", func(js.Value) { // a phone may send neither of those
		s.input.SetFocused(!s.tabHidden() && document.Get("activeElement").Equal(s.field) && document.Call("hasFocus").Bool())
	})
}

// typedBy returns the character of a key press. Shortcuts are left to the browser, and
// so is what it composes, with AltGr too, which then arrives in the field.
func typedBy(event js.Value) (text []rune, ours bool) {
	const takenByInputMethod = 229 // on macOS nothing else marks the key that starts a composition
	name := event.Get("key").String()
	composes := event.Get("isComposing").Truthy() || event.Get("keyCode").Equal(js.ValueOf(takenByInputMethod)) || name == "Dead" || name == "Process"
	switch {
	case event.Get("ctrlKey").Truthy(), event.Get("metaKey").Truthy(), composes:
		return nil, false
	case utf8.RuneCountInString(name) == 1:
		return []rune(name), true
	}
	return nil, keyOf(event) != 0
}

func (s *canvasSurface) release(key input.Key) {
	s.input.Release(key)
	if key == input.KeyLeftSuper || key == input.KeyRightSuper { // macOS tells of no release while Command is down
		for other := input.KeyA; other < input.KeyLeftShift; other++ {
			s.input.Release(other)
		}
	}
}

func (s *canvasSurface) takeFocus() { s.field.Call("focus", map[string]any{"preventScroll": true}) }
