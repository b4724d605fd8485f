package sync

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// ErrDesync is in the error of a frame that [Config.CheckRollback] could not repeat.
var ErrDesync = errors.New("desync")

// checker runs the last frames again after each one, and compares who wrote what.
type checker struct {
	frames int
	tracer plumbing.Tracer
	again  plumbing.Trace
	floor  int     // the oldest state from which the run can be repeated
	left   outline // after the last frame or restore
	// Swapped says that the physics backend has been replaced since then.
	swapped, running bool
}

// outline tells of the edits that mark nothing in the world.
type outline struct {
	hash    uint64
	systems [schedule.Mirror + 1]int // by phase
}

func (f *Frame) outline() outline {
	o := outline{hash: f.Hash()}
	for phase := range o.systems {
		o.systems[phase] = f.systems.Len(schedule.Phase(phase))
	}
	return o
}

func (f *Frame) newChecker(frames int) *checker {
	return &checker{frames: frames, tracer: ecs.Internals(plumbing.Key{}, f.world).NewTracer(&f.time.Steps)}
}

// saveEdits comes before a frame. No entry holds what was done since the last, so the checker
// must not go back past that. A state of its own lets it repeat this frame all the same.
func (f *Frame) saveEdits() {
	c, p := f.checker, f.past
	if !c.running && (c.swapped || f.outline() != c.left || ecs.Internals(plumbing.Key{}, f.world).Edited()) {
		p.entries[p.slot()].edits = true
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
	c.left = f.outline()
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
		f.simulate(f.cue())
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
