package sync

import (
	"errors"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// snap is the fraction of a step within which time counts as a whole number of
// steps. A Duration cannot hold 1/60 s, and sixty of them must still be sixty steps.
const snap = 1e-4

// maxDeliveries bounds those after one step, since a handler may answer every event with another.
const maxDeliveries = 16

// clock turns real time into fixed steps.
type clock struct {
	controls
	maxSteps int

	step      float64
	owed      float64 // the fraction of a step that has passed but not been simulated
	halted    bool    // this frame is paused or being edited
	simulated float64
}

// controls is what a game sets of the clock.
type controls struct {
	scale                           float64
	paused, singleStep, interpolate bool
}

func (c *controls) halts(editing bool) bool {
	return editing || !c.singleStep && (c.paused || c.scale == 0)
}

// advance returns the steps to run and to drop, and sets the frame's time.
func (c *clock) advance(elapsed time.Duration, editing bool, now *schedule.Time) (steps, dropped int) {
	c.halted = c.halts(editing)
	now.Step, now.Delta, now.Alpha = c.step, 0, 1
	switch {
	case c.halted:
	case c.singleStep:
		steps, now.Delta = 1, c.step
	default:
		now.Delta = max(elapsed.Seconds(), 0) * c.scale
		due := c.owed + now.Delta/c.step
		if whole := math.Round(due); math.Abs(due-whole) < snap && whole > 0 {
			due = whole
		}
		whole := math.Floor(due)
		steps = int(min(whole, float64(c.maxSteps)))
		if excess := whole - float64(steps); excess > 0 {
			dropped, now.Delta = int(min(excess, math.MaxInt32)), (float64(steps)+due-whole-c.owed)*c.step
		}
		if c.owed = due - whole; c.interpolate {
			now.Alpha = c.owed
		}
	}
	c.singleStep = false
	now.Elapsed += now.Delta
	return steps, dropped
}

// Paused reports whether time is stopped.
func (f *Frame) Paused() bool { return f.clock.paused }

// SetPaused stops or restarts time. While it is stopped no step runs, the other
// phases run with a Delta of 0, and edits still reach both backends.
func (f *Frame) SetPaused(paused bool) { f.clock.paused = paused }

// SingleStep makes the next Tick run exactly one step, paused or not and
// whatever time it is given, and draw the result rather than interpolate.
func (f *Frame) SingleStep() { f.clock.singleStep = true }

// TimeScale returns the simulated seconds in a real second.
func (f *Frame) TimeScale() float64 { return f.clock.scale }

// SetTimeScale slows or speeds up time, by a factor from 0 to 1,000. Steps keep
// their length, so the simulation's results do not change.
func (f *Frame) SetTimeScale(scale float64) error {
	if !(scale >= 0 && scale <= 1000) {
		return fmt.Errorf("the time scale is %v; it must be from 0 to 1000", scale)
	}
	f.clock.scale = scale
	return nil
}

// Interpolating reports whether bodies are drawn between their last two poses.
func (f *Frame) Interpolating() bool { return f.clock.interpolate }

// SetInterpolating chooses between drawing bodies between their last two poses,
// which is smooth and the default, and drawing them where they are, which is up to a step sooner.
func (f *Frame) SetInterpolating(on bool) { f.clock.interpolate = on }

// begin starts a call of Tick, Simulate or Draw, each of which is one frame to the profiler.
func (f *Frame) begin(call string) {
	if f.ticking || f.closed {
		panic("sync: " + call + " was called inside a frame or after Close; call it from the main loop only")
	}
	f.ticking, f.now = true, progress{totals: plumbing.Totals{Full: f.full}}
	if f.profiler != nil {
		f.beginProfile()
	}
	ecs.Internals(plumbing.Key{}, f.world).Begin()
	f.zeroes.Check()
	f.fail(f.swapBackends()) // those that the last frame asked for
	f.profiler.startLap()
}

// advance starts the simulating half, and returns how many steps are due.
func (f *Frame) advance(elapsed time.Duration, in *input.State) (steps int) {
	if f.enterHistory(elapsed, in); !f.time.Repeated {
		if f.undrawn {
			f.render.SkipPicture()
		}
		f.render.BeginSimulate()
		f.undrawn = true
	}
	f.now.simulated = true
	f.clock.step = f.settings.Step()
	steps, f.now.totals.DroppedSteps = f.clock.advance(elapsed, schedule.ModeOf(f.world) == schedule.Edit, f.time)
	f.inputs.begin(in, f.clock.halted)
	return steps
}

// beginPicture starts the drawing half.
func (f *Frame) beginPicture(size image.Point) {
	f.render.EndRepeat()
	f.render.EndSimulate()
	f.now.size, f.undrawn = size, false
}

// haltForEditing reports whether the world has gone into edit mode since the frame began.
func (f *Frame) haltForEditing() bool {
	if schedule.ModeOf(f.world) == schedule.Edit {
		f.clock.halted, f.time.Alpha = true, 1
	}
	return f.clock.halted
}

func (f *Frame) runFixedPhase() (busy bool) {
	f.render.BeginStep()
	delta, elapsed := f.time.Delta, f.time.Elapsed
	f.time.Delta, f.time.Elapsed = f.clock.step, f.clock.simulated
	f.inputs.enterFixed()
	busy = f.runPhase(schedule.Fixed)
	f.inputs.leaveFixed()
	f.time.Delta, f.time.Elapsed = delta, elapsed
	return busy
}

// endStep delivers the step's events, and those that their handlers send: left for the
// next delivery, they would come before or after Fixed depending on the frame rate. It
// reports whether a handler may have run.
func (f *Frame) endStep() (handled bool) {
	f.clock.simulated += f.clock.step
	f.time.Steps++
	f.now.totals.Steps++
	for round := 0; round < maxDeliveries && f.undelivered(); round++ {
		handled = true
		f.world.Deliver()
	}
	f.render.EndStep()
	f.profiler.startLap()
	return handled
}

// settle leaves the world as the next frame is to find it.
func (f *Frame) settle() {
	f.warnOfMissingPhysics()
	f.zeroes.Check()
	f.world.Deliver()
	if f.now.simulated {
		f.world.Trim()
		f.time.Frames++
		f.render.EndRepeat()
		f.leaveHistory()
	}
}

func (f *Frame) end() error {
	f.settle()
	if f.profiler != nil {
		f.profiler.endFrame(&f.now.totals, f.clock.step)
	}
	return errors.Join(f.now.err, ecs.Internals(plumbing.Key{}, f.world).TakeHandlerPanic())
}

// leave does what had to wait for the end of the frame, even one cut short by a panic.
func (f *Frame) leave(err *error) {
	f.ticking = false
	f.render.EndRepeat()
	f.render.EndSimulate()
	if f.profiler != nil {
		f.profiler.probe.Stop()
	}
	if f.closed {
		*err = errors.Join(*err, f.release())
	} else if f.now.switched {
		f.SetFull(f.full)
	}
}
