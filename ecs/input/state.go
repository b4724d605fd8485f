// Package input holds the keyboard and the mouse as plain data.
//
// A frame keeps a [State] as a resource of its world. A script calls Input, and a
// system takes it once, in its set-up:
//
//	keys := ecs.ReadResource[input.State](s).Peek()
//
// A State has levels, which last (what is down, where the cursor is), and
// events, which are seen once (presses, releases, motion, scroll, text).
//
//   - Read it with [State.Down], [State.Pressed], [State.Released],
//     [State.Repeated], [State.Axis], [State.Cursor], [State.Motion],
//     [State.Scroll] and [State.Text].
//   - Feed it, as a window or a test does, with [State.Press], [State.Release],
//     [State.MoveCursor], [State.AddScroll] and [State.Type].
//   - Serve a reader that runs at its own pace, such as the fixed phase, by
//     giving it a State of its own: [State.Merge] into it every frame and call
//     [State.ClearEvents] each time it has run. It then sees each event once,
//     whether a frame has no step or many.
package input

import "github.com/tandem2d/tandem/ecs/geom"

// maxText bounds a State that nobody clears, as in a paused game.
const maxText = 256

// State is the keyboard and the mouse now, and what they did since the last
// [State.ClearEvents]. The zero value is ready to use, a copy is independent,
// and no method allocates.
type State struct {
	down, pressed, released, repeated keySet

	cursor, motion, scroll geom.Vec2
	cursorKnown            bool

	text    [maxText]rune
	textLen int
}

// Down reports whether k is held now.
func (s *State) Down(k Key) bool { return s.down.has(k) }

// Pressed reports whether k went down, even if it is up again by now. Several
// presses between two calls of [State.ClearEvents] read as one.
func (s *State) Pressed(k Key) bool { return s.pressed.has(k) }

// Released reports whether k went up, even if it is down again by now.
func (s *State) Released(k Key) bool { return s.released.has(k) }

// Repeated is like [State.Pressed], but is also true each time a held key
// repeats. It suits menus and text fields.
func (s *State) Repeated(k Key) bool { return s.repeated.has(k) }

// Axis returns -1 while only negative is down, 1 while only positive is, and
// otherwise 0.
func (s *State) Axis(negative, positive Key) float64 {
	var axis float64
	if s.Down(negative) {
		axis--
	}
	if s.Down(positive) {
		axis++
	}
	return axis
}

// Cursor returns where the cursor is, in framebuffer pixels from the top left.
// During a drag it can lie outside the picture.
func (s *State) Cursor() geom.Vec2 { return s.cursor }

// Motion returns how far the cursor moved, in the units of [State.Cursor].
func (s *State) Motion() geom.Vec2 { return s.motion }

// Scroll returns how far the wheel turned, in notches. Y is positive away from
// the user. A touchpad gives fractions.
func (s *State) Scroll() geom.Vec2 { return s.scroll }

// Text returns the characters typed, in the user's layout, up to the first 256.
// The slice is valid until the next [State.ClearEvents].
func (s *State) Text() []rune { return s.text[:s.textLen:s.textLen] }

// Press records that k went down or, if it is down already, that it repeated.
// An unknown key is ignored.
func (s *State) Press(k Key) {
	if !k.valid() {
		return
	}
	if !s.Down(k) {
		s.down.add(k)
		s.pressed.add(k)
	}
	s.repeated.add(k)
}

// Release records that k went up. It does nothing if k is not down.
func (s *State) Release(k Key) {
	if s.Down(k) {
		s.down.remove(k)
		s.released.add(k)
	}
}

// MoveCursor puts the cursor at a point in framebuffer pixels from the top
// left. The first call only places it, and counts as no motion.
func (s *State) MoveCursor(to geom.Vec2) {
	if s.cursorKnown {
		s.motion = s.motion.Add(to.Sub(s.cursor))
	}
	s.cursor, s.cursorKnown = to, true
}

// AddScroll records a turn of the wheel.
func (s *State) AddScroll(notches geom.Vec2) { s.scroll = s.scroll.Add(notches) }

// Type records typed characters. It presses no key.
func (s *State) Type(text ...rune) { s.textLen += copy(s.text[s.textLen:], text) }

// Merge adds the events of newer to those that s already holds, and takes over
// its levels. Clear the events of newer before merging it again.
func (s *State) Merge(newer *State) {
	s.down, s.cursor, s.cursorKnown = newer.down, newer.cursor, newer.cursorKnown

	s.pressed.addAll(&newer.pressed)
	s.released.addAll(&newer.released)
	s.repeated.addAll(&newer.repeated)
	s.motion = s.motion.Add(newer.motion)
	s.AddScroll(newer.scroll)
	s.Type(newer.Text()...)
}

// ClearEvents forgets presses, releases, motion, scroll and text once they have
// been read. Keys stay down and the cursor stays where it is.
func (s *State) ClearEvents() {
	*s = State{down: s.down, cursor: s.cursor, cursorKnown: s.cursorKnown}
}
