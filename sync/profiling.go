package sync

import (
	"context"
	"runtime/pprof"
	"runtime/trace"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
	"github.com/tandem2d/tandem/sync/profile"
)

// attachProfile has the schedule and the passes report to the recorder.
func (f *Frame) attachProfile(recorder *profile.Recorder) {
	var key plumbing.Key
	f.profile, f.probe = profile.FeedOf(key, recorder), ecs.Internals(key, f.world).NewProbe()
	schedule.Observe(key, f.systems, plumbing.Observer{
		Ran:   func(span plumbing.Span) { f.profile.Record(profile.User, span) },
		Wrote: f.profile.RecordWrites,
		Probe: f.probe,
	})
	for p := range passCount {
		f.profile.Declare(p.kind(), p.name())
		f.labels[p] = pprof.WithLabels(context.Background(), pprof.Labels("pass", p.name(), "kind", string(p.kind())))
	}
}

func (f *Frame) recordPass(p pass, work seam.Counts) {
	f.now.totals.DrawCalls += work.DrawCalls
	f.now.totals.GPUTime += work.GPUTime
	start := f.now.lap
	f.startLap()
	f.profile.Record(p.kind(), plumbing.Span{
		Name: p.name(), Start: start, Duration: f.now.lap.Sub(start), Visited: work.Visited, Sent: work.Sent, Bytes: work.Bytes,
	})
}

func (f *Frame) beginProfile() {
	f.now.started = time.Now()
	if f.profile.Sampling() {
		f.probe.Start()
	}
}

func (f *Frame) endProfile() {
	if f.probe.Running() {
		for _, moves := range f.probe.Moves() {
			f.profile.RecordMoves(moves)
		}
	}
	totals := &f.now.totals
	totals.Step, totals.Entities = time.Duration(f.clock.step*float64(time.Second)), f.world.Len()
	totals.Start, totals.Duration = f.now.started, time.Since(f.now.started)
	f.profile.EndFrame(*totals)
}

// enterPass names what follows for pprof and the execution tracer. It allocates only while the latter runs.
func (f *Frame) enterPass(p pass) *trace.Region {
	if f.profile == nil {
		return nil
	}
	pprof.SetGoroutineLabels(f.labels[p])
	return trace.StartRegion(f.labels[p], p.name())
}

func (f *Frame) leavePass(region *trace.Region) {
	if region != nil {
		region.End()
		pprof.SetGoroutineLabels(context.Background())
	}
}
