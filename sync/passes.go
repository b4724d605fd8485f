package sync

import (
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
	"github.com/tandem2d/tandem/sync/profile"
)

type pass uint8

const (
	propagate pass = iota
	physicsPush
	physicsApply
	physicsStep
	physicsWriteBack
	physicsEvents
	physicsQuery // never run: it is a row for the queries of all the others
	renderPush
	renderUpload
	renderGraph
	visibilityCull
	renderDraw
	renderSubmit
	snapshotSave // these two have rows only with a history
	snapshotRestore
	passCount
)

func (p pass) name() string {
	return [passCount]string{
		"transform.propagate",
		"physics.push", "physics.apply", "physics.step", "physics.writeback", "physics.events", plumbing.QueryPass,
		"render.push", "render.upload", "render.graph", "visibility.cull", "render.draw", "render.submit",
		"snapshot.save", "snapshot.restore",
	}[p]
}

func (p pass) kind() profile.Kind {
	if p == physicsApply || p == physicsStep || p == renderUpload || p == renderSubmit {
		return profile.Backend
	}
	return profile.Bridge
}

// progress is the state of the frame being run.
type progress struct {
	simulated bool // it is not a Draw alone
	switched  bool // SetFull was called
	elapsed   time.Duration
	size      image.Point
	totals    plumbing.Totals
	err       error
}

func (f *Frame) run(passes ...pass) {
	for _, p := range passes {
		f.runAs(&f.rows[p], func() (seam.Counts, error) { return f.execute(p) })
	}
}

// timeTargets counts as a push, since it finds the edits that the next one would.
func (f *Frame) timeTargets(steps int) {
	f.runAs(&f.rows[physicsPush], func() (seam.Counts, error) { return f.physics.TimeTargets(steps), nil })
}

func (f *Frame) runAs(r *row, execute func() (seam.Counts, error)) {
	region := f.profiler.enterPass(r)
	work, err := execute()
	f.profiler.leavePass(region)
	if f.checker != nil {
		f.checker.notePass(r)
	}
	if err != nil {
		f.fail(fmt.Errorf("%s: %w", r.name, err))
	}
	if f.profiler != nil {
		f.now.totals.DrawCalls += work.DrawCalls
		f.now.totals.GPUTime += work.GPUTime
		f.profiler.recordPass(r, work)
	}
}

func (f *Frame) execute(p pass) (seam.Counts, error) {
	switch p {
	case propagate:
		return seam.Counts{Visited: f.transforms.Run()}, nil
	case physicsPush:
		return f.physics.Push(f.clock.halted), nil
	case physicsApply:
		return f.physics.Apply()
	case physicsStep:
		return f.physics.Step(f.clock.step)
	case physicsWriteBack:
		return f.physics.WriteBack()
	case physicsEvents:
		return f.physics.Events(), nil
	case renderPush:
		return f.render.Push(), nil
	case renderUpload:
		return f.render.Upload()
	case renderGraph:
		counts, err := f.render.Graph(f.now.size.X, f.now.size.Y)
		f.reportGraphFault(err)
		return counts, nil
	case visibilityCull:
		return f.render.Cull(), nil
	case renderDraw:
		return f.render.Draw(), nil
	case snapshotSave:
		return f.save(), nil
	default:
		return f.render.Submit()
	}
}

// reportGraphFault treats a graph that cannot run as bad data: the cameras still
// draw, and the fault is reported once rather than in every frame that it lasts.
func (f *Frame) reportGraphFault(err error) {
	if err == nil {
		f.graphFault = ""
	} else if err.Error() != f.graphFault {
		f.graphFault = err.Error()
		f.world.Report(err)
	}
}

// runPhase reports whether any of the game's code may have run: a system, which
// can join or leave within the phase, or a handler of what the phase delivers.
func (f *Frame) runPhase(phase schedule.Phase) (busy bool) {
	busy = f.systems.Len(phase) > 0 || f.undelivered()
	f.fail(f.systems.Run(phase))
	f.profiler.startLap()
	return busy || f.systems.Len(phase) > 0
}

func (f *Frame) undelivered() bool { return ecs.Internals(plumbing.Key{}, f.world).Undelivered() }

func (f *Frame) fail(err error) {
	if err != nil {
		f.now.err = errors.Join(f.now.err, err)
	}
}
