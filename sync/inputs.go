package sync

import (
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/seam"
)

// OnInput has filter called with the arguments of each Tick and Simulate, before the frame
// begins. It may change the input, which is a copy, and so keep keys and clicks from the
// game, as a console or an editor does. It may do all that the main loop may, but run or
// close the frame. A panic in it goes to the world's error handler.
func (f *Frame) OnInput(filter func(elapsed time.Duration, in *input.State)) *ecs.Subscription {
	return f.inputs.filters.Add(func(elapsed time.Duration, in *input.State) (err error) {
		defer seam.Catch("an OnInput function", &err)
		filter(elapsed, in)
		return nil
	})
}

func (f *Frame) filterInput(elapsed time.Duration, in *input.State) *input.State {
	i := &f.inputs
	if i.filters.Empty() || f.ticking || f.closed {
		return in
	}
	if in == nil {
		i.given.ClearEvents()
	} else {
		i.given = *in
	}
	i.filtered = i.given
	for filter := range i.filters.All {
		if err := filter(elapsed, &i.filtered); err != nil {
			f.world.Report(err)
		}
	}
	return &i.filtered
}

// inputs keeps the input.State resource right for each phase. The Fixed phase
// has a state of its own, so that it sees each press in exactly one step,
// whether a frame has no step or many.
type inputs struct {
	resource *input.State
	phases

	filters         seam.Hooks[func(time.Duration, *input.State) error]
	given, filtered input.State // only with filters
}

type phases struct{ frame, fixed input.State }

// resolve gives the input of the coming frame. With none, what is held stays so.
func (i *inputs) resolve(in, into *input.State) {
	if in == nil {
		*into = i.frame
		into.ClearEvents()
	} else {
		*into = *in
	}
}

func (i *inputs) begin(in *input.State, halted bool) {
	i.resolve(in, &i.frame)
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
