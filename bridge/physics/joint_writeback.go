package physics

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// writeJoints shows the reactions of a step, and announces the joints that broke.
func (b *Bridge) writeJoints(states []driver.JointState) {
	m := &b.joints
	for i := range states {
		state := &states[i]
		r, reaction := &m.Rows[state.ID], Reaction{state.Force, state.Torque}
		if !state.Force.Finite() || !(math.Abs(state.Torque) <= math.MaxFloat64) {
			reaction = r.reaction
		}
		if state.Broken {
			m.broke = append(m.broke, JointBroke{Joint: r.entity, A: r.seen.A, B: r.seen.B, Reaction: reaction})
			r.held, r.seen.Broken, reaction = false, true, Reaction{}
			if shown := b.components.joints.Edit(r.entity); shown != nil {
				shown.Broken = true
			}
		}
		b.showReaction(r, reaction)
	}
	slices.SortFunc(m.broke, func(x, y JointBroke) int { return x.Joint.Compare(y.Joint) })
	for _, event := range m.broke {
		b.components.breaks.SendTo(event.Joint, event)
	}
	m.broke = m.broke[:0]
}

func (b *Bridge) showReaction(r *jointRecord, reaction Reaction) {
	r.reaction = reaction
	if shown := b.components.reactions.Peek(r.entity); shown != nil && *shown != reaction {
		*b.components.reactions.Edit(r.entity) = reaction
	}
}
