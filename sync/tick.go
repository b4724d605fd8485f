package sync

import (
	"errors"
	"image"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Tick runs one frame. Elapsed is the real time since the previous one; nothing
// else tells the simulation what time it is. The input may be nil; it is only
// read, so a caller that feeds it clears its events. Size is that of the picture in pixels.
//
// It always runs to the end. The error holds the failures of backends, and the
// panics of systems, of drawing code, of the bridges' observers and of the error
// handler; the frame can go on being used after one. Bad data is not an error here:
// it goes to the world's error handler.
func (f *Frame) Tick(elapsed time.Duration, in *input.State, size image.Point) (err error) {
	steps := f.begin(elapsed, in)
	defer f.leave(&err)
	f.fail(f.swapBackends()) // those that the last frame asked for
	f.render.BeginFrame(size.X, size.Y)

	f.runPhase(schedule.PrePhysics)

	if steps > 1 { // a kinematic target set so far takes all the steps; one set in Fixed takes one
		f.pushPhysics(steps)
	}
	for range steps {
		if f.haltForEditing() {
			break
		}
		f.runFixedPhase()
		f.pushPhysics(1)
		f.run(physicsStep)
		f.run(physicsWriteBack)
		f.run(physicsEvents)
		f.endStep()
	}
	if f.clock.halted { // queries and debug drawing must still see edits
		f.pushPhysics(0)
	}

	f.placeForDrawing() // so that the descendants of bodies are final too
	f.runPhase(schedule.PostPhysics)
	f.placeForDrawing()
	if f.runMirrorPhase() { // it should only read, but what it does move must not be drawn stale
		f.run(propagate)
	}

	f.run(renderPush)
	f.run(renderUpload)
	f.runRenderGraph(size) // adds the viewers, so it comes before the one cull that serves them all
	f.run(visibilityCull)
	f.run(renderDraw)
	f.run(renderSubmit)

	return errors.Join(f.end(), ecs.Internals(plumbing.Key{}, f.world).TakeHandlerPanic())
}

func (f *Frame) pushPhysics(steps int) {
	f.now.stepsLeft = steps
	f.run(propagate)
	f.run(physicsPush)
	f.run(physicsApply)
}

// runMirrorPhase reports whether any of the game's code may have run: a system, which
// can join or leave within the phase, or a handler of what the phase delivers.
func (f *Frame) runMirrorPhase() bool {
	busy := f.systems.Len(schedule.Mirror) > 0 || ecs.Internals(plumbing.Key{}, f.world).Undelivered()
	f.runPhase(schedule.Mirror)
	return busy || f.systems.Len(schedule.Mirror) > 0
}

func (f *Frame) placeForDrawing() {
	f.physics.ShowTeleports() // no push may have seen them yet
	f.run(propagate)
}
