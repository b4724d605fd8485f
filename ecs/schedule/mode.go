package schedule

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs"
)

// Mode is whether a world is being played or edited. As [System.Modes] it can be both.
type Mode uint8

const (
	// Play is the mode in which a world starts.
	Play Mode = 1 << iota
	// Edit stops physics and most systems, while the mirrors stay current.
	Edit
)

// String returns "Play", "Edit" or "Play|Edit".
func (m Mode) String() string {
	if m < Play || m > Play|Edit {
		return fmt.Sprintf("Mode(%d)", m)
	}
	return [...]string{"Play", "Edit", "Play|Edit"}[m-Play]
}

// modeResource is state, so a restore takes the mode back.
type modeResource struct{ editing bool }

func (r modeResource) mode() Mode {
	if r.editing {
		return Edit
	}
	return Play
}

// ModeOf returns the world's mode.
func ModeOf(w *ecs.World) Mode { return ecs.ReadResource[modeResource](w).Get().mode() }

// SetMode puts the world in Play or Edit mode, from the next phase on.
func SetMode(w *ecs.World, mode Mode) {
	if mode != Play && mode != Edit {
		panic("schedule: a world is in exactly one mode; pass Play or Edit")
	}
	ecs.WriteResource[modeResource](w).editing = mode == Edit
}

func (s *System) runsIn(mode Mode) bool {
	if s.Modes == 0 {
		return mode == Play || s.Phase == Mirror
	}
	return s.Modes&mode != 0
}
