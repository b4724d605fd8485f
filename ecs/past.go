package ecs

import "github.com/tandem2d/tandem/internal/history"

// past is a world's history.
type past struct {
	world         *World
	depth, states int
	owners        []history.Owner
}

func newPast(w *World, depth int) *past {
	w.past = &past{world: w, depth: depth}
	for _, start := range w.owners {
		w.past.join(start(depth))
	}
	return w.past
}

// join adds an owner, whose present state stands for all that were saved before.
func (p *past) join(owner history.Owner) {
	for range p.states {
		owner.Save()
	}
	p.owners = append(p.owners, owner)
}

func (p *past) Save() (counts history.Counts) {
	p.states = min(p.states+1, p.depth)
	for _, owner := range p.owners {
		counts.Add(owner.Save())
	}
	return counts
}

func (p *past) Restore(back int) (counts history.Counts) {
	p.states -= back
	for _, owner := range p.owners {
		counts.Add(owner.Restore(back))
	}
	return counts
}

func (p *past) Close() {
	for _, owner := range p.owners {
		owner.Close()
	}
	p.world.past = nil
}
