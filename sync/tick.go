package sync

import (
	"image"
	"time"

	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// Tick runs one frame. Elapsed is the real time since the previous one; nothing
// else tells the simulation what time it is. The input may be nil, and size is
// that of the picture in pixels.
//
// It always runs to the end. The error holds the panics of systems and the
// failures of backends, and the frame can go on being used after one. Bad data
// is not an error here: it goes to the world's error handler.
func (f *Frame) Tick(elapsed time.Duration, in *input.State, size image.Point) error {
	steps := f.begin(elapsed, in)

	f.runPhase(schedule.PrePhysics)

	for left := steps; left > 0; left-- {
		f.runFixedPhase()
		f.run(propagate)
		f.runPhysicsPush(left) // a kinematic body spreads its move over the steps that are left
		f.run(physicsApply)
		f.run(physicsStep)
		f.run(physicsWriteBack)
		f.run(physicsEvents)
		f.endStep()
	}
	if f.clock.halted { // queries and debug drawing must still see edits
		f.run(propagate)
		f.runPhysicsPush(0)
		f.run(physicsApply)
	}

	f.run(propagate) // so that the descendants of bodies are final too
	f.runPhase(schedule.PostPhysics)
	f.run(propagate)
	f.runPhase(schedule.Mirror)

	f.run(renderPush)
	f.run(renderUpload)
	f.runRenderGraph(size) // adds the viewers, so it comes before the one cull that serves them all
	f.run(visibilityCull)
	f.run(renderDraw)
	f.run(renderSubmit)

	return f.end()
}
