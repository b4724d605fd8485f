package supervisor

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/seam"
)

// A backend that can rewind keeps its own states. It holds only the newest of the history's:
// those since it was last reset, or took the place of another. To go back to any other, or
// with any other backend, is to rebuild from the mirror, which must have gone back first.

// past is the supervisor's history.
type past struct {
	*Supervisor
	depth    int
	states   history.Ring[state]
	rewinder driver.Rewinder // nil if the backend is none, or has failed to save
	saved    int             // how many of the newest states it has
}

type state struct {
	capabilities driver.Capability // of the backend that the records were made for
	lost         bool
	badAnswer    *error
}

// NewHistory returns the owner of the backend's past. [Supervisor.Restored] tells how each restore went.
func (s *Supervisor) NewHistory(depth int) history.Owner {
	s.past = &past{Supervisor: s, depth: depth, states: history.NewRing[state](depth)}
	s.past.begin()
	return s.past
}

// Restored reports whether the backend went back by itself in the last restore, and returns an error if it is lost.
func (s *Supervisor) Restored() (exact bool, err error) { return s.rewound, s.lost }

// begin has a backend that is new to the history keep states, if it can.
func (p *past) begin() {
	if p == nil {
		return
	}
	if err := p.setDepth(p.depth); err != nil {
		p.giveUp(err)
	}
}

func (p *past) setDepth(depth int) (err error) {
	defer seam.Catch("SetHistory", &err)
	p.rewinder, p.saved = nil, 0
	if null, ok := p.backend.(driver.Null); ok {
		p.rewinder = stateless{null}
	} else if rewinder, ok := driver.RewinderOf(p.backend); ok {
		rewinder.SetHistory(depth)
		p.rewinder = rewinder
	}
	return nil
}

// giveUp stops asking the backend for states, or one that always fails would be rebuilt in every frame.
func (p *past) giveUp(cause error) {
	_ = p.setDepth(0) // the cause says enough
	p.rewinder = nil
	p.world.Report(fmt.Errorf("physics: the %s backend failed to keep a history, so restores are inexact from now on: %w", p.info.Name, cause))
}

// drop notes that the backend is about to be reset.
func (p *past) drop() {
	if p != nil {
		p.saved = 0
	}
}

// Save implements [history.Owner].
func (p *past) Save() history.Counts {
	*p.states.Push() = state{p.info.Capabilities, p.lost != nil, p.badAnswer.Load()}
	if p.rewinder == nil || p.lost != nil {
		return history.Counts{}
	}
	copied, err := saveState(p.rewinder)
	if err != nil {
		p.giveUp(err)
		p.refillBetweenFrames()
		return history.Counts{}
	}
	p.saved = min(p.saved+1, p.depth)
	return countsOf(copied)
}

// Restore implements [history.Owner]. It leaves the backend lost if the records may not suit it.
func (p *past) Restore(back int) history.Counts {
	then := p.states.Pop(back)
	p.rewound = false
	if back < p.saved {
		copied, err := restoreState(p.rewinder, back)
		if err == nil {
			p.saved, p.rewound = p.saved-back, true
			p.badAnswer.Store(then.badAnswer)
			return countsOf(copied)
		}
		p.world.Report(fmt.Errorf("physics: the %s backend failed to go back and was rebuilt: %w", p.info.Name, err))
	}
	if then.lost || then.capabilities != p.info.Capabilities {
		p.saved, p.unchecked = 0, true
		p.lost = fmt.Errorf("physics: the %s backend has yet to be given the restored state", p.info.Name)
	} else {
		p.refillBetweenFrames()
	}
	return history.Counts{}
}

// Close implements [history.Owner].
func (p *past) Close() {
	if err := p.setDepth(0); err != nil {
		p.world.Report(fmt.Errorf("physics: the %s backend failed to free its history: %w", p.info.Name, err))
	}
	p.past = nil
}

func countsOf(copied driver.Copied) history.Counts {
	return history.Counts{Visited: copied.Records, Copied: copied.Records, Bytes: copied.Bytes}
}

// stateless is the backend that stands for none. It has nothing to save.
type stateless struct{ driver.Null }

func (stateless) SetHistory(int) {}

func (stateless) SaveState() (driver.Copied, error) { return driver.Copied{}, nil }

func (stateless) RestoreState(int) (driver.Copied, error) { return driver.Copied{}, nil }
