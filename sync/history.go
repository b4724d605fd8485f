package sync

import (
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
)

// owners lists all that a run depends on, in the order in which it is saved and restored.
// What draws or plays the world is not here: it follows a restore as it does any edit.
func (f *Frame) owners(depth int) history.Owners {
	return history.Owners{
		// Entities, resources, events and change readers. Then all that has joined the world's
		// history: transforms, systems, processors, scripts, and how far each sound has got.
		ecs.Internals(plumbing.Key{}, f.world).NewHistory(depth),
		// The bridge's records, contacts and waiting forces, and the solver.
		f.physics.NewHistory(depth),
		history.Value(depth, &f.clock),
		history.Value(depth, f.time),
		// What is held, and the presses that wait for a step.
		history.Value(depth, &f.inputs.phases),
		history.Value(depth, f.inputs.resource),
	}
}

// keepHistory starts a history that can go back so many frames, in place of any other. With 0 there is none.
func (f *Frame) keepHistory(frames int) {
	if f.past != nil {
		f.past.owners.Close()
	}
	if f.past = nil; frames > 0 {
		f.past = newPast(frames)
		f.declareHistory()
	}
}

// save is the pass that ends each Simulate.
func (f *Frame) save() seam.Counts {
	p := f.past
	if p.owners == nil { // not before, or building the world would be tracked too
		p.owners = f.owners(len(p.entries))
	}
	p.save(f.time.Frames)
	return countsOf(p.saved)
}

func countsOf(work history.Counts) seam.Counts {
	return seam.Counts{Visited: work.Visited, Sent: work.Copied, Bytes: work.Bytes}
}

// enterHistory starts a Simulate. A repeated one sees the picture that it saw the first time.
func (f *Frame) enterHistory(elapsed time.Duration, in *input.State) {
	p := f.past
	if p == nil {
		return
	}
	if p.skipping = p.skipHalted && f.clock.halts(schedule.ModeOf(f.world) == schedule.Edit); p.skipping {
		return
	}
	if p.scrubbed {
		p.forgetFuture(f.time.Frames)
	}
	if p.newest < 0 {
		f.run(snapshotSave)
	} else if f.checker != nil {
		f.checker.saveEdits()
	}
	e := p.next()
	e.frame, e.elapsed, e.controls, e.edits = f.time.Frames, elapsed, f.clock.controls, false
	f.inputs.resolve(in, &e.input)
	if f.checker != nil {
		f.checker.beginTrace(e)
	}
	if f.time.Repeated = f.time.Frames < p.reached; f.time.Repeated {
		f.render.BeginRepeat(p.slot())
	} else {
		f.render.NotePicture(p.slot())
	}
}

// leaveHistory ends a Simulate.
func (f *Frame) leaveHistory() {
	if f.past == nil || f.past.skipping {
		return
	}
	if f.time.Repeated = false; f.checker != nil {
		f.checker.tracer.End()
	}
	f.profiler.startLap()
	if f.run(snapshotSave); f.checker != nil {
		f.checker.check()
	}
}

// prepareRepeat sets the clock for the next frame that a restore has undone, and returns what that was given the first time.
func (f *Frame) prepareRepeat() (time.Duration, *input.State) {
	e := f.past.next()
	f.time.Frames, f.clock.controls = e.frame, e.controls
	return e.elapsed, &e.input
}
