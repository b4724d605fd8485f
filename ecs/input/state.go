package input

import (
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// maxText bounds a State that nobody clears, as in a paused game.
const maxText = 256

// State is the input now, and what happened since the last [State.ClearEvents].
// The zero value is ready to use, a copy is independent, two can be compared
// with ==, and no method allocates.
//
// A control of a pad is read here from all pads at once; [State.Pad] tells them apart.
type State struct {
	desktop desktop
	pads    [MaxPads]padState
	touches touchList

	deadZoneOffset       float64 // from the default, which the zero State thus has
	unfocused, lostFocus bool
}

// desktop is the keyboard and the mouse.
type desktop struct {
	down, pressed, released, repeated keySet

	cursor, motion, scroll geom.Vec2
	cursorKnown            bool

	text    [maxText]rune
	textLen int
}

// Down reports whether k is held now.
func (s *State) Down(k Key) bool { return s.read(allDevices, k).down }

// Pressed reports whether k went down, even if it is up again by now. Several
// presses between two calls of [State.ClearEvents] read as one.
func (s *State) Pressed(k Key) bool { return s.read(allDevices, k).pressed }

// Released reports whether k went up, even if it is down again by now.
func (s *State) Released(k Key) bool { return s.read(allDevices, k).released }

// Repeated is like [State.Pressed], but is also true each time a held key of the
// keyboard repeats. It suits menus and text fields.
func (s *State) Repeated(k Key) bool { return s.desktop.repeated.has(k) || s.Pressed(k) }

// Value returns how far k is pushed, from 0 to 1. Only sticks and triggers lie between.
func (s *State) Value(k Key) float64 { return s.read(allDevices, k).value }

// Axis returns the value of positive less that of negative, which for two keys is -1, 0 or 1.
func (s *State) Axis(negative, positive Key) float64 { return s.Value(positive) - s.Value(negative) }

// PressedKey returns a key that went down, or none. It is how a game asks the player for a binding.
func (s *State) PressedKey() Key { return firstKey(s.Pressed) }

// Focused reports whether the window has the focus, as it does in the zero State.
func (s *State) Focused() bool { return !s.unfocused }

// LostFocus reports whether the focus went away, even if it is back by now, as it
// is in the first frame after a window was minimised. It is the cue to pause.
func (s *State) LostFocus() bool { return s.lostFocus }

// Cursor returns where the cursor is, in framebuffer pixels from the top left.
// During a drag it can lie outside the picture.
func (s *State) Cursor() geom.Vec2 { return s.desktop.cursor }

// Motion returns how far the cursor moved, in the units of [State.Cursor].
func (s *State) Motion() geom.Vec2 { return s.desktop.motion }

// Scroll returns how far the wheel turned, in notches. Y is positive away from
// the user. A touchpad gives fractions.
func (s *State) Scroll() geom.Vec2 { return s.desktop.scroll }

// Text returns the characters typed, in the user's layout, up to the first 256.
// The slice is valid until the next [State.ClearEvents].
func (s *State) Text() []rune { return s.desktop.text[:s.desktop.textLen:s.desktop.textLen] }

// Press records that k went down or, if it is down already, that it repeated.
// An unknown key is ignored, and a control of a pad goes to the first pad.
func (s *State) Press(k Key) {
	if k.OnPad() {
		s.Pad(0).Press(k)
		return
	}
	if !k.valid() {
		return
	}
	if !s.desktop.down.has(k) {
		s.desktop.down.add(k)
		s.desktop.pressed.add(k)
	}
	s.desktop.repeated.add(k)
}

// Release records that k went up. It does nothing if k is not down.
func (s *State) Release(k Key) {
	if k.OnPad() {
		s.Pad(0).Release(k)
	} else if s.desktop.down.has(k) {
		s.desktop.down.remove(k)
		s.desktop.released.add(k)
	}
}

// MoveCursor puts the cursor at a point in framebuffer pixels from the top
// left. The first call only places it, and counts as no motion.
func (s *State) MoveCursor(to geom.Vec2) {
	if s.desktop.cursorKnown {
		s.AddMotion(to.Sub(s.desktop.cursor))
	}
	s.desktop.cursor, s.desktop.cursorKnown = to, true
}

// AddMotion records a move of the mouse that leaves the cursor where it is, as when it is captured.
func (s *State) AddMotion(by geom.Vec2) { s.desktop.motion = s.desktop.motion.Add(by) }

// AddScroll records a turn of the wheel.
func (s *State) AddScroll(notches geom.Vec2) { s.desktop.scroll = s.desktop.scroll.Add(notches) }

// Type records typed characters. It presses no key.
func (s *State) Type(text ...rune) {
	s.desktop.textLen += copy(s.desktop.text[s.desktop.textLen:], text)
}

// SetFocused records whether the window has the focus. Losing it releases all that is held
// and cancels the touches. Until it is back, the controls of pads stay at rest.
func (s *State) SetFocused(focused bool) {
	if !focused && s.Focused() {
		s.lostFocus = true
		s.desktop.released.addAll(&s.desktop.down)
		s.desktop.down = keySet{}
		for i := range s.pads {
			s.pads[i].releaseAll()
		}
		for _, t := range s.Touches() {
			s.CancelTouch(t.ID)
		}
	}
	s.unfocused = !focused
}

// Merge adds the events of newer to those that s already holds, and takes over
// its levels. Clear the events of newer before merging it again.
func (s *State) Merge(newer *State) {
	d, from := &s.desktop, &newer.desktop
	d.down, d.cursor, d.cursorKnown = from.down, from.cursor, from.cursorKnown
	s.deadZoneOffset, s.unfocused = newer.deadZoneOffset, newer.unfocused

	d.pressed.addAll(&from.pressed)
	d.released.addAll(&from.released)
	d.repeated.addAll(&from.repeated)
	s.AddMotion(from.motion)
	s.AddScroll(from.scroll)
	s.Type(newer.Text()...)
	s.lostFocus = s.lostFocus || newer.lostFocus

	for i := range s.pads {
		s.pads[i].merge(&newer.pads[i])
	}
	s.touches.merge(&newer.touches)
}

// ClearEvents forgets the events once they have been read. Keys stay down, and the
// cursor, the sticks and the fingers stay where they are.
func (s *State) ClearEvents() {
	s.desktop = desktop{down: s.desktop.down, cursor: s.desktop.cursor, cursorKnown: s.desktop.cursorKnown}
	s.lostFocus = false
	for i := range s.pads {
		s.pads[i].pressed, s.pads[i].released = 0, 0
	}
	s.touches.clearEvents()
}

// CopyDesktop is for Tandem's own packages; not part of the API. It copies the keyboard
// and the mouse alone, so that a filter of those passes on whatever else a State holds.
func CopyDesktop(_ plumbing.Key, to, from *State) { to.desktop = from.desktop }
