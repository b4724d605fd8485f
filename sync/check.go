package sync

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// ErrDesync is in the error of a frame that [Config.CheckRollback] could not repeat, and of a
// recording that plays differently.
var ErrDesync = errors.New("desync")

// checker runs the last frames again after each one, and compares who wrote what. It keeps
// its traces in the entries of the frame's history.
type checker struct {
	frame  *Frame
	depth  int // how many frames it goes back
	tracer plumbing.Tracer
	again  plumbing.Trace
	floor  int         // the oldest state from which the run can be repeated
	last   fingerprint // after the last frame or restore
	// swapped says that the physics backend has been replaced since then.
	swapped bool
	running bool
}

// fingerprint shows the edits that mark nothing in the world.
type fingerprint struct {
	hash    uint64
	systems [schedule.Mirror + 1]int // by phase
}

func newChecker(f *Frame, depth int) *checker {
	return &checker{frame: f, depth: depth, tracer: ecs.Internals(plumbing.Key{}, f.world).NewTracer(&f.time.Steps)}
}

func (c *checker) fingerprint() fingerprint {
	now := fingerprint{hash: c.frame.Hash()}
	for phase := range now.systems {
		now.systems[phase] = c.frame.systems.Len(schedule.Phase(phase))
	}
	return now
}

// saveEdits comes before a frame. No entry holds what was done since the last, so the checker
// must not go back past that. A state of its own lets it repeat this frame all the same.
func (c *checker) saveEdits() {
	f, p := c.frame, c.frame.past
	if !c.running && (c.swapped || c.fingerprint() != c.last || ecs.Internals(plumbing.Key{}, f.world).Edited()) {
		p.next().edits = true
		f.run(snapshotSave)
		*p.frames.At(0), c.floor = betweenFrames, p.newest
	}
	c.swapped = false
}

// beginTrace starts a frame's trace in its entry, or beside it for the repeat.
func (c *checker) beginTrace(e *entry) {
	if c.running {
		c.tracer.Begin(&c.again)
	} else {
		c.tracer.Begin(&e.trace)
	}
}

// notePass attributes the latest writes to a pass.
func (c *checker) notePass(r *row) {
	if r.writer == "" {
		r.writer = fmt.Sprintf("the pass %q", r.name)
	}
	c.tracer.Note(r.writer)
}

// restored follows a restore that was not the checker's own.
func (c *checker) restored() {
	c.floor, c.last = min(c.floor, c.frame.past.newest), c.fingerprint()
}

// check ends a frame. It always catches up again, so a desync costs the game no frames.
func (c *checker) check() {
	if c.running {
		return
	}
	f, p := c.frame, c.frame.past
	if back := min(c.depth, p.newest-c.floor, p.frames.Len()-1); back > 0 {
		first := f.now.err // the repeats would only say the same
		c.running = true
		desync := c.runAgain(back)
		c.running, f.now.err = false, errors.Join(first, desync)
	}
	c.last = c.fingerprint()
}

func (c *checker) runAgain(back int) (desync error) {
	f, p := c.frame, c.frame.past
	f.profiler.startLap()
	inexact := f.restore(back)
	if f.profiler != nil {
		f.recordRestores(f.profiler.lap)
	}
	for range back {
		first := &p.next().trace
		f.simulate(f.prepareRepeat())
		if f.settle(); desync == nil {
			desync = c.tracer.Compare(first, &c.again)
		}
	}
	if desync == nil {
		return nil
	}
	c.floor = p.newest // the traces are of a run that is gone
	return errors.Join(fmt.Errorf("%w after going back %d frames: %w", ErrDesync, back, desync), inexact)
}
