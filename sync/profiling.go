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

// profiler times a frame's passes for a recorder. A frame without a recorder has a nil one,
// on which startLap, enterPass and leavePass do nothing.
type profiler struct {
	recorder *profile.Recorder
	feed     plumbing.Feed[profile.Kind]
	world    *ecs.World
	probe    plumbing.Probe
	meter    *plumbing.Meter

	// These are of the running frame. Lap is when its next pass began.
	started, lap time.Time
	spawned      uint64 // the entities ever spawned, and those alive, at the start
	alive        int
}

// attachProfile has the schedule and the passes report to the recorder.
func (f *Frame) attachProfile(recorder *profile.Recorder) {
	var key plumbing.Key
	internals := ecs.Internals(key, f.world)
	p := &profiler{recorder: recorder, feed: profile.FeedOf(key, recorder), world: f.world, probe: internals.NewProbe(), meter: internals.Meter()}
	f.profiler = p
	schedule.Observe(key, f.systems, plumbing.Observer{
		Ran:   func(span plumbing.Span) { p.feed.Record(profile.User, span) },
		Wrote: p.feed.RecordWrites,
		Read:  func(name, component string) { p.feed.RecordRead(profile.User, name, component) },
		Probe: p.probe,
	})
	p.feed.Keep(f) // in place of any earlier frame
	for pass := range snapshotSave {
		p.declare(&f.rows[pass])
	}
	if f.declareHistory(); f.past != nil {
		f.past.unreported = restores{}
	}
	for _, m := range f.mirrors {
		p.declare(&m.push, &m.apply)
	}
}

func (f *Frame) declareHistory() {
	if f.profiler != nil && f.past != nil {
		f.profiler.declare(&f.rows[snapshotSave], &f.rows[snapshotRestore])
	}
}

func (f *Frame) beginProfile() {
	start := finetime.Now()
	if f.past != nil { // a restore counts as the start of the frame that follows it
		start = start.Add(-f.past.unreported.time)
		defer f.recordRestores(start)
	}
	f.profiler.feed.Keep(f)
	f.profiler.beginFrame(start)
}

func (f *Frame) recordRestores(start time.Time) {
	if work := &f.past.unreported; work.Visited > 0 {
		f.profiler.lap = start
		f.profiler.recordPass(&f.rows[snapshotRestore], countsOf(work.Counts))
		*work = restores{}
	}
}

func (p *profiler) declare(rows ...*row) {
	for _, r := range rows {
		p.feed.Declare(r.kind, r.name)
		r.labels = pprof.WithLabels(context.Background(), pprof.Labels("pass", r.name, "kind", string(r.kind)))
	}
}

func (p *profiler) beginFrame(start time.Time) {
	p.started, p.spawned, p.alive = start, ecs.Internals(plumbing.Key{}, p.world).Spawned(), p.world.Len()
	p.feed.BeginFrame(start)
	if p.feed.Sampling() {
		p.probe.Start()
	}
	p.meter.Start(p.feed.Counting())
}

// enterPass names what follows for pprof and the execution tracer. It allocates only while the latter runs.
func (p *profiler) enterPass(r *row) *trace.Region {
	if p == nil {
		return nil
	}
	pprof.SetGoroutineLabels(r.labels)
	return trace.StartRegion(r.labels, r.name)
}

func (*profiler) leavePass(region *trace.Region) {
	if region != nil {
		region.End()
		pprof.SetGoroutineLabels(context.Background())
	}
}

func (p *profiler) recordPass(r *row, work seam.Counts) {
	start := p.lap
	p.readClock() // once, for the end of this pass and the start of the next
	p.feed.Record(r.kind, plumbing.Span{
		Name: r.name, Start: start, Duration: p.lap.Sub(start),
		Visited: work.Visited, Sent: work.Sent, Bytes: work.Bytes, Used: p.meter.Take(),
	})
	if p.probe.Running() {
		for _, component := range p.probe.TakeReads(nil) {
			p.feed.RecordRead(r.kind, r.name, component)
		}
		p.readClock() // sampling is no part of the next pass
	}
}

// startLap follows whatever is no pass, and so must not count for the next one.
func (p *profiler) startLap() {
	if p == nil {
		return
	}
	p.meter.Skip()
	if p.probe.Running() {
		p.probe.TakeReads(nil)
	}
	p.readClock()
}

func (p *profiler) readClock() { p.lap = p.started.Add(finetime.Since(p.started)) } // half the cost of Now

// endFrame completes the frame's totals, and hands them to the recorder. Step is in seconds.
func (p *profiler) endFrame(totals *plumbing.Totals, step float64) {
	if p.probe.Running() {
		for _, moves := range p.probe.Moves() {
			p.feed.RecordMoves(moves)
		}
	}
	totals.Step, totals.Entities = time.Duration(step*float64(time.Second)), p.world.Len()
	spawned := int(ecs.Internals(plumbing.Key{}, p.world).Spawned() - p.spawned)
	totals.Unclaimed = p.meter.Stop()
	totals.Events, totals.Counting = p.meter.Events, p.meter.Cost
	totals.Events.Note(plumbing.EntitySpawned, spawned, "")
	totals.Events.Note(plumbing.EntityDestroyed, p.alive+spawned-totals.Entities, "")
	totals.Events.Note(plumbing.StepRun, totals.Steps, "")
	totals.Start, totals.Duration = p.started, finetime.Since(p.started)
	p.feed.EndFrame(*totals)
}
