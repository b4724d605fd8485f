package sync

import (
	"image"
	"time"

	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// Tick runs one frame: [Frame.Simulate] and then [Frame.Draw]. Elapsed is the real time
// since the previous one; nothing else tells the simulation what time it is. The input may
// be nil; it is only read, so a caller that feeds it clears its events. Size is that of the
// picture in pixels.
//
// It always runs to the end. The error holds the failures of backends, and the
// panics of systems, of drawing code, of the bridges' observers and of the error
// handler; the frame can go on being used after one. Bad data is not an error here:
// it goes to the world's error handler.
func (f *Frame) Tick(elapsed time.Duration, in *input.State, size image.Point) (err error) {
	in = f.filterInput(elapsed, in)
	f.begin("Tick")
	defer f.leave(&err)
	f.render.BeginFrame(size.X, size.Y)
	f.simulate(elapsed, in)
	f.draw(size)
	return f.end()
}

// Simulate is the half of [Frame.Tick] that runs the systems of every phase and the physics.
// It does no work in the render bridge, so a server can call it alone, and a game many
// times for one picture.
func (f *Frame) Simulate(elapsed time.Duration, in *input.State) (err error) {
	return f.simulateAlone(elapsed, f.filterInput(elapsed, in))
}

func (f *Frame) simulateAlone(elapsed time.Duration, in *input.State) (err error) {
	f.begin("Simulate")
	defer f.leave(&err)
	f.simulate(elapsed, in)
	return f.end()
}

// Draw is the half of [Frame.Tick] that draws the world as it is, with what pens drew in
// the latest Simulate. It runs no system, and no time passes.
func (f *Frame) Draw(size image.Point) (err error) {
	f.begin("Draw")
	defer f.leave(&err)
	f.placeForDrawing() // the game may have edited the world since
	f.draw(size)
	return f.end()
}

// simulate does the same around each step wherever in a frame it falls, so that a run owes
// nothing to the frame rate.
func (f *Frame) simulate(elapsed time.Duration, in *input.State) {
	f.now.elapsed = max(elapsed, 0)
	steps, handled := f.advance(elapsed, in), false
	f.runPhase(schedule.PrePhysics)
	for step := 0; step < steps && !f.haltForEditing(); step++ {
		f.run(propagate)
		if step == 0 && steps > 1 {
			f.timeTargets(steps) // a kinematic target set once a frame takes all its steps
		}
		if f.runFixedPhase() {
			f.run(propagate)
		}
		f.run(physicsPush, physicsApply, physicsStep, physicsWriteBack, physicsEvents)
		f.stepMirrors()
		handled = f.endStep()
	}
	if f.clock.halted { // parallel queries and debug drawing must still see edits
		f.run(propagate, physicsPush, physicsApply)
	}

	f.placeForDrawing() // so that the descendants of bodies are final too
	if handled {
		f.timeTargets(1) // one that a handler of the last step set takes one, as after any other
	}
	f.runPhase(schedule.PostPhysics)
	f.placeForDrawing()
	if f.runPhase(schedule.Mirror) { // it should only read, but what it does move must not be drawn stale
		f.run(propagate)
	}
	f.pushMirrors()
}

func (f *Frame) draw(size image.Point) {
	f.beginPicture(size)
	// The graph adds the viewers, so it comes before the one cull that serves them all.
	f.run(renderPush, renderUpload, renderGraph, visibilityCull, renderDraw, renderSubmit)
}

func (f *Frame) placeForDrawing() {
	f.physics.ShowTeleports() // no push may have seen them yet
	f.run(propagate)
}
