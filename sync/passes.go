package sync

import (
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/schedule"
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
	renderPush
	renderUpload
	renderGraph
	visibilityCull
	renderDraw
	renderSubmit
	passCount
)

func (p pass) name() string {
	return [passCount]string{
		"transform.propagate",
		"physics.push", "physics.apply", "physics.step", "physics.writeback", "physics.events",
		"render.push", "render.upload", "render.graph", "visibility.cull", "render.draw", "render.submit",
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
	started, lap time.Time // only while profiling
	stepsLeft    int
	switched     bool // SetFull was called
	size         image.Point
	totals       profile.Frame
	err          error
}

func (f *Frame) runRenderGraph(size image.Point) {
	f.now.size = size
	f.run(renderGraph)
}

func (f *Frame) run(p pass) {
	region := f.enterPass(p)
	counts, err := f.execute(p)
	f.leavePass(region)
	if err != nil {
		f.fail(fmt.Errorf("%s: %w", p.name(), err))
	}
	if f.profile != nil {
		start := f.now.lap
		f.startLap()
		f.profile.Record(profile.Span{Name: p.name(), Kind: p.kind(), Start: start, Duration: f.now.lap.Sub(start), Counts: counts})
	}
}

func (f *Frame) execute(p pass) (profile.Counts, error) {
	switch p {
	case propagate:
		return profile.Counts{Visited: f.transforms.Run()}, nil
	case physicsPush:
		return ofPhysics(f.physics.Push(f.now.stepsLeft), nil)
	case physicsApply:
		return ofPhysics(f.physics.Apply())
	case physicsStep:
		return ofPhysics(f.physics.Step(f.clock.step))
	case physicsWriteBack:
		return ofPhysics(f.physics.WriteBack())
	case physicsEvents:
		return ofPhysics(f.physics.Events(), nil)
	case renderPush:
		return f.ofRender(f.render.Push(), nil)
	case renderUpload:
		return f.ofRender(f.render.Upload())
	case renderGraph:
		stats, err := f.render.Graph(f.now.size.X, f.now.size.Y)
		f.reportGraphFault(err)
		return f.ofRender(stats, nil)
	case visibilityCull:
		return f.ofRender(f.render.Cull(), nil)
	case renderDraw:
		return f.ofRender(f.render.Draw(), nil)
	default:
		return f.ofRender(f.render.Submit())
	}
}

func ofPhysics(counts physics.Counts, err error) (profile.Counts, error) {
	return profile.Counts(counts), err
}

func (f *Frame) ofRender(stats render.Stats, err error) (profile.Counts, error) {
	f.now.totals.DrawCalls += stats.DrawCalls
	f.now.totals.GPUTime += stats.GPUTime
	return profile.Counts{Visited: stats.Visited, Sent: stats.Sent, Bytes: stats.Bytes}, err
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

func (f *Frame) runPhase(phase schedule.Phase) {
	f.fail(f.systems.Run(phase))
	f.startLap()
}

// startLap reads the clock once for the end of one pass and the start of the next.
func (f *Frame) startLap() {
	if f.profile != nil {
		f.now.lap = f.now.started.Add(time.Since(f.now.started)) // half the cost of time.Now
	}
}

func (f *Frame) fail(err error) {
	if err != nil {
		f.now.err = errors.Join(f.now.err, err)
	}
}
