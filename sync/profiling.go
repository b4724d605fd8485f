package sync

import (
	"context"
	"runtime/pprof"
	"runtime/trace"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/finetime"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
	"github.com/tandem2d/tandem/sync/profile"
)

// row is what the profile and errors call a pass.
type row struct {
	name   string
	kind   profile.Kind
	labels context.Context // only while profiling
	writer string          // only for a checker
}

// attachProfile has the schedule and the passes report to the recorder.
func (f *Frame) attachProfile(recorder *profile.Recorder) {
	var key plumbing.Key
	f.profile, f.probe = profile.FeedOf(key, recorder), ecs.Internals(key, f.world).NewProbe()
	schedule.Observe(key, f.systems, plumbing.Observer{
		Ran:   func(span plumbing.Span) { f.profile.Record(profile.User, span) },
		Wrote: f.profile.RecordWrites,
		Read:  func(name, component string) { f.profile.RecordRead(profile.User, name, component) },
		Probe: f.probe,
	})
	f.profile.Keep(f) // in place of any earlier frame
	for p := range snapshotSave {
		f.declare(&f.rows[p])
	}
	if f.declareHistory(); f.past != nil {
		f.past.unreported = restores{}
	}
	for _, m := range f.mirrors {
		f.declare(&m.push, &m.apply)
	}
}

func (f *Frame) declare(rows ...*row) {
	for _, r := range rows {
		f.profile.Declare(r.kind, r.name)
		r.labels = pprof.WithLabels(context.Background(), pprof.Labels("pass", r.name, "kind", string(r.kind)))
	}
}

func (f *Frame) declareHistory() {
	if f.profile != nil && f.past != nil {
		f.declare(&f.rows[snapshotSave], &f.rows[snapshotRestore])
	}
}

func (f *Frame) recordPass(r *row, work seam.Counts) {
	f.now.totals.DrawCalls += work.DrawCalls
	f.now.totals.GPUTime += work.GPUTime
	start := f.now.lap
	f.readClock() // once, for the end of this pass and the start of the next
	f.profile.Record(r.kind, plumbing.Span{
		Name: r.name, Start: start, Duration: f.now.lap.Sub(start),
		Visited: work.Visited, Sent: work.Sent, Bytes: work.Bytes, Used: f.meter.Take(),
	})
	if f.probe.Running() {
		for _, component := range f.probe.TakeReads(nil) {
			f.profile.RecordRead(r.kind, r.name, component)
		}
		f.readClock() // sampling is no part of the next pass
	}
}

// startLap follows whatever is no pass, and so must not count for the next one.
func (f *Frame) startLap() {
	if f.profile == nil {
		return
	}
	f.meter.Skip()
	if f.probe.Running() {
		f.probe.TakeReads(nil)
	}
	f.readClock()
}

func (f *Frame) readClock() { f.now.lap = f.now.started.Add(finetime.Since(f.now.started)) } // half the cost of Now

func (f *Frame) beginProfile() {
	f.now.started = finetime.Now()
	if f.past != nil { // a restore counts as the start of the frame that follows it
		f.now.started = f.now.started.Add(-f.past.unreported.time)
		defer f.recordRestores(f.now.started)
	}
	f.now.spawned, f.now.alive = ecs.Internals(plumbing.Key{}, f.world).Spawned(), f.world.Len()
	f.profile.Keep(f)
	f.profile.BeginFrame(f.now.started)
	if f.profile.Sampling() {
		f.probe.Start()
	}
	f.meter.Start(f.profile.Counting())
}

func (f *Frame) recordRestores(start time.Time) {
	if work := &f.past.unreported; work.Visited > 0 {
		f.now.lap = start
		f.recordPass(&f.rows[snapshotRestore], countsOf(work.Counts))
		*work = restores{}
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
	spawned := int(ecs.Internals(plumbing.Key{}, f.world).Spawned() - f.now.spawned)
	totals.Unclaimed = f.meter.Stop()
	totals.Events, totals.Counting = f.meter.Events, f.meter.Cost
	totals.Events.Note(plumbing.EntitySpawned, spawned, "")
	totals.Events.Note(plumbing.EntityDestroyed, f.now.alive+spawned-totals.Entities, "")
	totals.Events.Note(plumbing.StepRun, totals.Steps, "")
	totals.Start, totals.Duration = f.now.started, finetime.Since(f.now.started)
	f.profile.EndFrame(*totals)
}

// enterPass names what follows for pprof and the execution tracer. It allocates only while the latter runs.
func (f *Frame) enterPass(r *row) *trace.Region {
	if f.profile == nil {
		return nil
	}
	pprof.SetGoroutineLabels(r.labels)
	return trace.StartRegion(r.labels, r.name)
}

func (f *Frame) leavePass(region *trace.Region) {
	if region != nil {
		region.End()
		pprof.SetGoroutineLabels(context.Background())
	}
}
