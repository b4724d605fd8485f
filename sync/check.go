package sync

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// ErrDesync is in the error of a frame that [Config.CheckRollback] could not repeat.
var ErrDesync = errors.New("desync")

// checker runs the last frames again after each one, and compares who wrote what.
type checker struct {
	frames int
	tracer plumbing.Tracer
	again  plumbing.Trace
	// Floor is the oldest state from which the run can be repeated. No entry holds what
	// was done between two frames, so an edit there raises it.
	floor int
	// left is the hash that the last frame or restore left.
	left    uint64
	running bool
}

func (f *Frame) newChecker(frames int) *checker {
	return &checker{frames: frames, tracer: ecs.Internals(plumbing.Key{}, f.world).NewTracer(&f.time.Steps)}
}

// beginTrace starts a frame's trace in its entry, or beside it for the repeat.
func (f *Frame) beginTrace(e *entry) {
	c := f.checker
	if c.running {
		c.tracer.Begin(&c.again)
		return
	}
	if f.past.newest > 0 && (f.Hash() != c.left || f.undelivered()) {
		f.editedBetweenFrames()
	}
	c.tracer.Begin(&e.trace)
}

// editedBetweenFrames keeps the checker from going back past the coming frame.
func (f *Frame) editedBetweenFrames() {
	if f.checker != nil {
		f.checker.floor = f.past.newest + 1
	}
}

func (f *Frame) trace(r *row) {
	if f.checker != nil {
		if r.writer == "" {
			r.writer = fmt.Sprintf("the pass %q", r.name)
		}
		f.checker.tracer.Note(r.writer)
	}
}

// check ends a frame. It always catches up again, so a desync costs the game no frames.
func (f *Frame) check() {
	c, p := f.checker, f.past
	back := min(c.frames, p.newest-c.floor, p.frames.Len()-1)
	if back > 0 {
		first := f.now.err // the repeats would only say the same
		c.running = true
		desync := f.runAgain(back)
		c.running, f.now.err = false, errors.Join(first, desync)
	}
	c.left = f.Hash()
}

func (f *Frame) runAgain(back int) (desync error) {
	c, p := f.checker, f.past
	f.startLap()
	inexact := f.restore(back)
	if f.profile != nil {
		f.recordRestores(f.now.lap)
	}
	for range back {
		first := &p.entries[p.slot()].trace
		if f.repeat(); desync == nil {
			desync = c.tracer.Compare(first, &c.again)
		}
	}
	if desync == nil {
		return nil
	}
	c.floor = p.newest // the traces are of a run that is gone
	return errors.Join(fmt.Errorf("%w after going back %d frames: %w", ErrDesync, back, desync), inexact)
}
