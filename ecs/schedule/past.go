package schedule

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// past is a schedule's history: which systems it had, and what each of them kept.
//
// What a frame does to the list of systems is part of the simulation, and a restore undoes it.
// What is done between frames is a change of the program, and stays. Observers are never rewound.
type past struct {
	schedule      *Schedule
	depth, states int
	newest        int       // the number of that state, from 1
	inFrame       bool      // a phase has run since the last save or restore
	retired       []*system // removed by a frame, and still in some state
}

// lifetime is a system's place in the history.
type lifetime struct {
	number int // in the order of adding
	// The first state that has it and the first that does not, where a frame made it so; or 0.
	since, until int
	parts        history.Owners
}

func (s *Schedule) newHistory(depth int) history.Owner {
	s.past = &past{schedule: s, depth: depth}
	for _, system := range s.systems {
		s.past.join(system)
	}
	return history.Owners{s.past, history.List(depth, &s.defaults.waiting), history.Value(depth, &s.defaults.taken)}
}

// rewinds reports whether a restore would undo what is done to the list of systems now.
func (p *past) rewinds() bool { return p != nil && p.inFrame && p.states > 0 }

// join gives a system the state that it has now in all the states so far.
func (p *past) join(s *system) {
	if p == nil || s.observes {
		return
	}
	s.since, s.parts = 0, nil
	for _, part := range s.kept {
		s.parts = append(s.parts, part.newHistory(p.depth, p.schedule.internals.Walker()))
	}
	for range p.states {
		s.parts.Save()
	}
	if p.rewinds() {
		s.since = p.newest + 1
	}
}

// retire keeps a removed system for a restore to bring back, and reports whether it does.
func (p *past) retire(s *system) bool {
	if !p.rewinds() || s.observes {
		return false
	}
	s.until, p.retired = p.newest+1, append(p.retired, s)
	return true
}

func (p *past) Save() (counts history.Counts) {
	p.states, p.newest, p.inFrame = min(p.states+1, p.depth), p.newest+1, false
	p.retired = slices.DeleteFunc(p.retired, func(s *system) bool {
		expired := s.until <= p.newest-p.states+1
		if expired {
			s.release()
		}
		return expired
	})
	for _, systems := range [...][]*system{p.schedule.systems, p.retired} {
		for _, s := range systems {
			counts.Add(s.parts.Save())
		}
	}
	return counts
}

func (p *past) Restore(back int) (counts history.Counts) {
	p.states, p.newest, p.inFrame = p.states-back, p.newest-back, false
	schedule := p.schedule
	for i := len(schedule.systems) - 1; i >= 0; i-- {
		if s := schedule.systems[i]; s.since > p.newest {
			schedule.forget(s)
			s.release()
		}
	}
	p.retired = slices.DeleteFunc(p.retired, func(s *system) bool {
		if s.until > p.newest && (s.since > p.newest || !schedule.reinstate(s)) {
			s.release()
		}
		return s.until > p.newest
	})
	for _, systems := range [...][]*system{schedule.systems, p.retired} {
		for _, s := range systems {
			counts.Add(s.parts.Restore(back))
		}
	}
	return counts
}

func (p *past) Close() {
	for _, s := range p.retired {
		s.release()
	}
	for _, s := range p.schedule.systems {
		s.parts.Close()
		s.parts = nil
	}
	p.schedule.past = nil
}

// reinstate puts a system back in its place, unless one added since has its name or contradicts its order.
func (s *Schedule) reinstate(back *system) bool {
	at, _ := slices.BinarySearchFunc(s.systems, back, func(a, b *system) int { return cmp.Compare(a.number, b.number) })
	with := slices.Insert(slices.Clone(s.systems), at, back)
	if _, err := order(with, back.Phase); err != nil || s.Has(back.Name) {
		return false
	}
	s.systems, s.known[back.Name], s.plans[back.Phase], back.removed = with, true, nil, false
	return true
}

// reporter tells the world's hash of what the systems keep.
type reporter struct {
	schedule *Schedule
	ledger   plumbing.Ledger[ecs.Entity]
}

func (s *Schedule) newReporter(ledger plumbing.Ledger[ecs.Entity]) plumbing.Reporter {
	s.reporter = &reporter{s, ledger}
	return s.reporter
}

func (r *reporter) Report() {
	for _, s := range r.schedule.systems {
		for i := 0; i < len(s.kept) && !s.observes && s.run != nil; i++ {
			s.kept[i].report(r.ledger)
		}
	}
}

func (r *reporter) withdraw(s *system) {
	for i := 0; r != nil && i < len(s.kept); i++ {
		s.kept[i].withdraw(r.ledger)
	}
}

func (r *reporter) Close() {
	for _, s := range r.schedule.systems {
		r.withdraw(s)
	}
	r.schedule.reporter = nil
}
