package sync

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// maxHistory is over a minute at 144 frames a second.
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

	// forTimeline says that the tools started this history, not the game. For skipHalted, see [seam.Timeline].
	forTimeline, skipHalted bool
	// scrubbed says that the timeline has moved the run, so the next frame saved starts a new future.
	scrubbed bool
	// skipping says that the running frame is left out, as if it were an edit between two.
	skipping bool

	unreported restores // to the profile
}

type restores struct {
	history.Counts
	time time.Duration
}

// entry is all that a frame was given.
type entry struct {
	frame    uint64 // its Time.Frames, which counts the skipped ones before it too
	elapsed  time.Duration
	input    input.State
	controls controls
	edits    bool           // it stands for no frame, but for what was done before one
	trace    plumbing.Trace // what it wrote; only for a checker
}

func newPast(frames int) *past {
	return &past{frames: history.NewRing[uint64](frames + 1), entries: make([]entry, frames+1), newest: -1}
}

func (p *past) slot() int { return p.newest % len(p.entries) }

// next returns the entry of the frame that follows the newest state.
func (p *past) next() *entry { return &p.entries[p.slot()] }

// forgetFuture makes the frames from this one on new ones, not repeats.
func (p *past) forgetFuture(frame uint64) { p.furthest, p.reached, p.scrubbed = p.newest, frame, false }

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

func (p *past) save(frame uint64) {
	*p.frames.Push() = frame
	p.newest++
	p.furthest, p.reached = max(p.furthest, p.newest), max(p.reached, frame)
	p.saved = p.owners.Save()
}

func (p *past) restore(back int) {
	p.frames.Pop(back)
	p.newest -= back
	p.unreported.Add(p.owners.Restore(back))
}
