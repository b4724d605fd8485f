package input

import (
	"fmt"
	"strconv"
	"strings"
)

// Key is a key of the keyboard, a button of the mouse or a control of a gamepad, so
// that a game can bind an action to any of them. The zero Key is none, and is never down.
//
// The mouse has:
//
//	MouseLeft MouseRight MouseMiddle MouseBack MouseForward
//
// The keyboard has:
//
//	KeyA to KeyZ, Key0 to Key9, KeyF1 to KeyF12
//	KeyLeft KeyRight KeyUp KeyDown KeyPageUp KeyPageDown KeyHome KeyEnd
//	KeySpace KeyEnter KeyEscape KeyTab KeyBackspace KeyInsert KeyDelete
//	KeyApostrophe KeyBackslash KeyComma KeyEqual KeyGrave KeyLeftBracket
//	KeyMinus KeyPeriod KeyRightBracket KeySemicolon KeySlash
//	KeyLeftShift KeyRightShift KeyLeftControl KeyRightControl
//	KeyLeftAlt KeyRightAlt KeyLeftSuper KeyRightSuper
//	KeyCapsLock KeyNumLock KeyScrollLock KeyPrintScreen KeyPause KeyMenu
//	KeyNumpad0 to KeyNumpad9, KeyNumpadAdd KeyNumpadSubtract
//	KeyNumpadMultiply KeyNumpadDivide KeyNumpadDecimal KeyNumpadEnter
//
// A pad has buttons:
//
//	PadSouth PadEast PadWest PadNorth PadLeftBumper PadRightBumper
//	PadBack PadStart PadGuide PadLeftStickClick PadRightStickClick
//	PadLeft PadRight PadUp PadDown
//
// and analog controls, which have a [State.Value] and are down from half way:
//
//	PadLeftStickLeft PadLeftStickRight PadLeftStickDown PadLeftStickUp
//	PadRightStickLeft PadRightStickRight PadRightStickDown PadRightStickUp
//	PadLeftTrigger PadRightTrigger
type Key uint8

// Keys are named for their place on a US keyboard, whatever the layout: KeyW is
// above KeyS everywhere. For the characters they produce, see [State.Text].
const (
	MouseLeft Key = iota + 1
	MouseRight
	MouseMiddle
	MouseBack
	MouseForward

	KeyA
	KeyB
	KeyC
	KeyD
	KeyE
	KeyF
	KeyG
	KeyH
	KeyI
	KeyJ
	KeyK
	KeyL
	KeyM
	KeyN
	KeyO
	KeyP
	KeyQ
	KeyR
	KeyS
	KeyT
	KeyU
	KeyV
	KeyW
	KeyX
	KeyY
	KeyZ

	Key0
	Key1
	Key2
	Key3
	Key4
	Key5
	Key6
	Key7
	Key8
	Key9

	KeyF1
	KeyF2
	KeyF3
	KeyF4
	KeyF5
	KeyF6
	KeyF7
	KeyF8
	KeyF9
	KeyF10
	KeyF11
	KeyF12

	KeyLeft
	KeyRight
	KeyUp
	KeyDown
	KeyPageUp
	KeyPageDown
	KeyHome
	KeyEnd

	KeySpace
	KeyEnter
	KeyEscape
	KeyTab
	KeyBackspace
	KeyInsert
	KeyDelete

	KeyApostrophe
	KeyBackslash
	KeyComma
	KeyEqual
	KeyGrave
	KeyLeftBracket
	KeyMinus
	KeyPeriod
	KeyRightBracket
	KeySemicolon
	KeySlash

	KeyLeftShift
	KeyRightShift
	KeyLeftControl
	KeyRightControl
	KeyLeftAlt
	KeyRightAlt
	KeyLeftSuper
	KeyRightSuper

	KeyCapsLock
	KeyNumLock
	KeyScrollLock
	KeyPrintScreen
	KeyPause
	KeyMenu

	KeyNumpad0
	KeyNumpad1
	KeyNumpad2
	KeyNumpad3
	KeyNumpad4
	KeyNumpad5
	KeyNumpad6
	KeyNumpad7
	KeyNumpad8
	KeyNumpad9
	KeyNumpadAdd
	KeyNumpadSubtract
	KeyNumpadMultiply
	KeyNumpadDivide
	KeyNumpadDecimal
	KeyNumpadEnter

	PadSouth // A on an Xbox pad, the cross on a PlayStation's
	PadEast
	PadWest
	PadNorth
	PadLeftBumper
	PadRightBumper
	PadBack
	PadStart
	PadGuide
	PadLeftStickClick
	PadRightStickClick
	PadLeft // the directional pad
	PadRight
	PadUp
	PadDown

	PadLeftStickLeft
	PadLeftStickRight
	PadLeftStickDown
	PadLeftStickUp
	PadRightStickLeft
	PadRightStickRight
	PadRightStickDown
	PadRightStickUp
	PadLeftTrigger
	PadRightTrigger

	keyEnd // new keys go just above, so that the others keep their numbers
)

var keyNames = [keyEnd]string{
	0:         "None",
	MouseLeft: "MouseLeft", MouseRight: "MouseRight", MouseMiddle: "MouseMiddle",
	MouseBack: "MouseBack", MouseForward: "MouseForward",
	KeyA: "A", KeyB: "B", KeyC: "C", KeyD: "D", KeyE: "E", KeyF: "F", KeyG: "G", KeyH: "H",
	KeyI: "I", KeyJ: "J", KeyK: "K", KeyL: "L", KeyM: "M", KeyN: "N", KeyO: "O", KeyP: "P",
	KeyQ: "Q", KeyR: "R", KeyS: "S", KeyT: "T", KeyU: "U", KeyV: "V", KeyW: "W", KeyX: "X",
	KeyY: "Y", KeyZ: "Z",
	Key0: "0", Key1: "1", Key2: "2", Key3: "3", Key4: "4", Key5: "5", Key6: "6", Key7: "7",
	Key8: "8", Key9: "9",
	KeyF1: "F1", KeyF2: "F2", KeyF3: "F3", KeyF4: "F4", KeyF5: "F5", KeyF6: "F6", KeyF7: "F7",
	KeyF8: "F8", KeyF9: "F9", KeyF10: "F10", KeyF11: "F11", KeyF12: "F12",
	KeyLeft: "Left", KeyRight: "Right", KeyUp: "Up", KeyDown: "Down", KeyPageUp: "PageUp",
	KeyPageDown: "PageDown", KeyHome: "Home", KeyEnd: "End",
	KeySpace: "Space", KeyEnter: "Enter", KeyEscape: "Escape", KeyTab: "Tab",
	KeyBackspace: "Backspace", KeyInsert: "Insert", KeyDelete: "Delete",
	KeyApostrophe: "Apostrophe", KeyBackslash: "Backslash", KeyComma: "Comma", KeyEqual: "Equal",
	KeyGrave: "Grave", KeyLeftBracket: "LeftBracket", KeyMinus: "Minus", KeyPeriod: "Period",
	KeyRightBracket: "RightBracket", KeySemicolon: "Semicolon", KeySlash: "Slash",
	KeyLeftShift: "LeftShift", KeyRightShift: "RightShift", KeyLeftControl: "LeftControl",
	KeyRightControl: "RightControl", KeyLeftAlt: "LeftAlt", KeyRightAlt: "RightAlt",
	KeyLeftSuper: "LeftSuper", KeyRightSuper: "RightSuper",
	KeyCapsLock: "CapsLock", KeyNumLock: "NumLock", KeyScrollLock: "ScrollLock",
	KeyPrintScreen: "PrintScreen", KeyPause: "Pause", KeyMenu: "Menu",
	KeyNumpad0: "Numpad0", KeyNumpad1: "Numpad1", KeyNumpad2: "Numpad2", KeyNumpad3: "Numpad3", KeyNumpad4: "Numpad4",
	KeyNumpad5: "Numpad5", KeyNumpad6: "Numpad6", KeyNumpad7: "Numpad7", KeyNumpad8: "Numpad8", KeyNumpad9: "Numpad9",
	KeyNumpadAdd: "NumpadAdd", KeyNumpadSubtract: "NumpadSubtract", KeyNumpadMultiply: "NumpadMultiply",
	KeyNumpadDivide: "NumpadDivide", KeyNumpadDecimal: "NumpadDecimal", KeyNumpadEnter: "NumpadEnter",
	PadSouth: "PadSouth", PadEast: "PadEast", PadWest: "PadWest", PadNorth: "PadNorth",
	PadLeftBumper: "PadLeftBumper", PadRightBumper: "PadRightBumper",
	PadBack: "PadBack", PadStart: "PadStart", PadGuide: "PadGuide",
	PadLeftStickClick: "PadLeftStickClick", PadRightStickClick: "PadRightStickClick",
	PadLeft: "PadLeft", PadRight: "PadRight", PadUp: "PadUp", PadDown: "PadDown",
	PadLeftStickLeft: "PadLeftStickLeft", PadLeftStickRight: "PadLeftStickRight",
	PadLeftStickDown: "PadLeftStickDown", PadLeftStickUp: "PadLeftStickUp",
	PadRightStickLeft: "PadRightStickLeft", PadRightStickRight: "PadRightStickRight",
	PadRightStickDown: "PadRightStickDown", PadRightStickUp: "PadRightStickUp",
	PadLeftTrigger: "PadLeftTrigger", PadRightTrigger: "PadRightTrigger",
}

// String returns a name fit for a help screen, such as "A", "Space", "MouseLeft", "PadSouth" or "None".
func (k Key) String() string {
	if k >= keyEnd {
		return k.byNumber()
	}
	return keyNames[k]
}

func (k Key) byNumber() string { return "Key(" + strconv.Itoa(int(k)) + ")" }

// MarshalText returns the key's name, which is how a scene file holds a binding.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads what [Key.String] returns, in any letter case, or returned before the key had a name.
func (k *Key) UnmarshalText(text []byte) error {
	for n := range 256 {
		if strings.EqualFold(Key(n).String(), string(text)) || Key(n).byNumber() == string(text) {
			*k = Key(n)
			return nil
		}
	}
	return fmt.Errorf(`unknown key %q; it must be a name such as "A", "Space", "LeftShift", "MouseLeft", "PadSouth" or "None"`, text)
}

// OnPad reports whether k is a control of a gamepad.
func (k Key) OnPad() bool { return PadSouth <= k && k <= PadRightTrigger }

// firstKey returns the lowest key for which is holds, or none.
func firstKey(is func(Key) bool) Key {
	for k := Key(1); k < keyEnd; k++ {
		if is(k) {
			return k
		}
	}
	return 0
}

func (k Key) valid() bool { return 0 < k && k < keyEnd }

// keySet has a bit for every value of Key.
type keySet [4]uint64

func (s *keySet) has(k Key) bool { return s[k/64]&(1<<(k%64)) != 0 }
func (s *keySet) add(k Key)      { s[k/64] |= 1 << (k % 64) }
func (s *keySet) remove(k Key)   { s[k/64] &^= 1 << (k % 64) }

func (s *keySet) addAll(o *keySet) {
	for i := range s {
		s[i] |= o[i]
	}
}
