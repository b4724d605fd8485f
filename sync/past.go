package sync

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
)

// maxHistory is a minute at 144 frames a second, and more.
const maxHistory = 10000

// betweenFrames is in place of the frame of a state that only the checker may go back to.
const betweenFrames = math.MaxUint64

// past is a frame's saved states, and what each frame between them was given. States are
// numbered from 0 as they are saved, and the frame that follows state n has entry n.
type past struct {
	owners  history.Owners
	frames  history.Ring[uint64] // the Time.Frames of each state
	entries []entry
	// Newest is the state that the run is at, and furthest the last that a restore has dropped.
	newest, furthest int
	reached          uint64         // frames are repeated ones until Time.Frames is this again
	saved            history.Counts // by the last save

	// These are the timeline's: see [seam.Timeline]. Lent says that it started this history.
	lent, hold, sought bool
	// held says that the running frame is left out, as if it were an edit between two.
	held bool

	unreported restores // to the profile
}

type restores struct {
	history.Counts
	time time.Duration
}

// entry is all that a frame was given.
type entry struct {
	frame    uint64 // its Time.Frames, which counts the held ones before it too
	elapsed  time.Duration
	input    input.State
	controls controls
	edits    bool           // it stands for no frame, but for what was done before one
	trace    plumbing.Trace // what it wrote; only for a checker
}

// keep starts a history that can go back so many frames, in place of any other. With 0 there is none.
func (f *Frame) keep(frames int) {
	if f.past != nil {
		f.past.owners.Close()
	}
	if f.past = nil; frames > 0 {
		f.past = &past{frames: history.NewRing[uint64](frames + 1), entries: make([]entry, frames+1), newest: -1}
		f.declareHistory()
	}
}

func (p *past) slot() int { return p.newest % len(p.entries) }

func (f *Frame) forgetFuture() {
	p := f.past
	p.furthest, p.reached, p.sought = p.newest, f.time.Frames, false
}

// find returns how many states have been saved since that of a frame.
func (p *past) find(frame uint64) (back int, err error) {
	if p == nil {
		return 0, errors.New("the frame keeps no history to go back in; set Config.History")
	}
	for back := range p.frames.Len() {
		if *p.frames.At(back) == frame && frame != betweenFrames {
			return back, nil
		}
	}
	if p.frames.Len() == 0 {
		return 0, fmt.Errorf("cannot go back to frame %d: the history begins with the first frame that is run", frame)
	}
	oldest := min(*p.frames.At(p.frames.Len() - 1), *p.frames.At(max(p.frames.Len()-2, 0))) // one may be betweenFrames
	return 0, fmt.Errorf("cannot go back to frame %d: the history has frames %d to %d; Config.History sets how many", frame, oldest, *p.frames.At(0))
}

func (p *past) restore(back int) history.Counts {
	p.frames.Pop(back)
	p.newest -= back
	return p.owners.Restore(back)
}

// save is the pass that ends each Simulate.
func (f *Frame) save() seam.Counts {
	p := f.past
	if p.owners == nil { // not before, or building the world would be tracked too
		p.owners = f.owners(len(p.entries))
	}
	*p.frames.Push() = f.time.Frames
	p.newest++
	p.furthest, p.reached = max(p.furthest, p.newest), max(p.reached, f.time.Frames)
	p.saved = p.owners.Save()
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
	if p.held = p.hold && f.clock.halts(schedule.ModeOf(f.world) == schedule.Edit); p.held {
		return
	}
	if p.sought {
		f.forgetFuture()
	}
	if p.newest < 0 {
		f.run(snapshotSave)
	} else if f.checker != nil {
		f.saveEdits()
	}
	e := &p.entries[p.slot()]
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
	if f.past == nil || f.past.held {
		return
	}
	if f.time.Repeated = false; f.checker != nil {
		f.checker.tracer.End()
	}
	f.startLap()
	if f.run(snapshotSave); f.checker != nil && !f.checker.running {
		f.check()
	}
}

// cue sets the clock for the next frame that a restore has undone, and returns what that was given the first time.
func (f *Frame) cue() (time.Duration, *input.State) {
	e := &f.past.entries[f.past.slot()]
	f.time.Frames, f.clock.controls = e.frame, e.controls
	return e.elapsed, &e.input
}
