package sync

import "github.com/tandem2d/tandem/ecs/input"

// inputs keeps the input.State resource right for each phase. The Fixed phase
// has a state of its own, so that it sees each press in exactly one step,
// whether a frame has no step or many.
type inputs struct {
	resource     *input.State
	frame, fixed input.State
}

func (i *inputs) begin(in *input.State, halted bool) {
	if in == nil {
		i.frame.ClearEvents()
	} else {
		i.frame = *in
	}
	*i.resource = i.frame
	if !halted { // what is pressed in a pause menu must not make the player jump afterwards
		i.fixed.Merge(&i.frame)
	}
}

func (i *inputs) enterFixed() { *i.resource = i.fixed }

func (i *inputs) leaveFixed() {
	i.fixed.ClearEvents()
	*i.resource = i.frame
}
