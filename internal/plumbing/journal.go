package plumbing

import (
	"slices"

	"github.com/tandem2d/tandem/internal/history"
)

// Journal records the adding and canceling of subscriptions, so that both can be undone.
// The zero Journal records nothing.
type Journal struct {
	unsaved []*Subscription
	saved   *history.Ring[[]*Subscription] // what led to each state
}

// Follow is told of a subscription that has just been added.
func (j *Journal) Follow(s *Subscription) {
	s.journal = j
	j.note(s)
}

func (j *Journal) note(s *Subscription) {
	if j != nil && j.saved != nil {
		j.unsaved = append(j.unsaved, s)
	}
}

// Start begins recording, for at most depth states.
func (j *Journal) Start(depth int) { j.saved = new(history.NewRing[[]*Subscription](depth)) }

// Edited reports whether a subscription has been added or canceled since the last Save or Restore.
func (j *Journal) Edited() bool { return len(j.unsaved) > 0 }

// Save pushes a state.
func (j *Journal) Save() {
	state := j.saved.Push()
	clear(*state)
	*state, j.unsaved = j.unsaved, (*state)[:0]
}

// Restore goes back as a [history.Owner] does, and reports whether that left some list unused.
func (j *Journal) Restore(back int) (unused bool) {
	for undone := 0; ; undone++ {
		for _, s := range slices.Backward(j.unsaved) {
			unused = s.place.undo() || unused
		}
		clear(j.unsaved)
		if j.unsaved = j.unsaved[:0]; undone == back {
			return unused
		}
		state := j.saved.At(0)
		*state, j.unsaved = j.unsaved, *state
		j.saved.Pop(1)
	}
}
