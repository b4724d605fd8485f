package input

import (
	"slices"

	"github.com/tandem2d/tandem/ecs/geom"
)

const maxTouches = 10

// Touch is a finger on the screen, or one that has just left it.
type Touch struct {
	// ID is the host's name for the finger until the touch ends. A later touch may have the same.
	ID int
	// Position and Motion are like [State.Cursor] and [State.Motion].
	Position, Motion geom.Vec2
	// Began and Ended are events, and a quick tap has both.
	Began, Ended bool
	// Canceled marks an end that was not the player's doing, and so should not count as a tap.
	Canceled bool
}

// Touches returns the fingers that are down and those that were just lifted, oldest
// first and up to 10. The slice is valid until the State next changes.
func (s *State) Touches() []Touch { return s.touches.all() }

// MoveTouch records where a finger is. A touch begins with the first call for its id.
func (s *State) MoveTouch(id int, to geom.Vec2) {
	if t := s.touches.active(id); t != nil {
		t.Position, t.Motion = to, t.Motion.Add(to.Sub(t.Position))
	} else {
		s.touches.add(Touch{ID: id, Position: to, Began: true})
	}
}

// EndTouch records that a finger was lifted. It does nothing if that is not down.
func (s *State) EndTouch(id int) {
	if t := s.touches.active(id); t != nil {
		t.Ended = true
	}
}

// CancelTouch is [State.EndTouch] for a finger that the system took away, as for a gesture of its own.
func (s *State) CancelTouch(id int) {
	if t := s.touches.active(id); t != nil {
		t.Ended, t.Canceled = true, true
	}
}

// touchList keeps its unused entries zero, so that States compare by what they mean.
type touchList struct {
	items [maxTouches]Touch
	len   int
}

func (l *touchList) all() []Touch { return l.items[:l.len:l.len] }

func (l *touchList) add(t Touch) {
	if l.len < maxTouches {
		l.items[l.len] = t
		l.len++
	}
}

// active returns the touch with an id that has not ended, or nil.
func (l *touchList) active(id int) *Touch {
	for i := range l.len {
		if t := &l.items[i]; t.ID == id && !t.Ended {
			return t
		}
	}
	return nil
}

func (l *touchList) merge(newer *touchList) {
	for i := range l.len {
		t := &l.items[i]
		goesOn := func(n Touch) bool { return n.ID == t.ID && !n.Began }
		if !t.Ended && !slices.ContainsFunc(newer.all(), goesOn) { // it ended in a frame that was not merged, as in a pause
			t.Ended, t.Canceled = true, true
		}
	}
	for _, n := range newer.all() {
		if t := l.active(n.ID); t != nil {
			n.Began, n.Motion = t.Began, t.Motion.Add(n.Motion)
			*t = n
		} else {
			l.add(n)
		}
	}
}

func (l *touchList) clearEvents() {
	l.len = len(slices.DeleteFunc(l.all(), func(t Touch) bool { return t.Ended }))
	for i := range l.len {
		l.items[i].Began, l.items[i].Motion = false, geom.Vec2{}
	}
}
