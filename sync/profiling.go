package sync

import (
	"context"
	"runtime/pprof"
	"runtime/trace"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync/profile"
)

// attachProfile has the schedule and the passes report to the recorder.
func (f *Frame) attachProfile(options *schedule.Config) {
	f.probe = ecs.NewProbe(f.world)
	options.Probe = f.probe
	options.Observe = func(s schedule.Sample) { f.recordSystem(s, false) }
	options.ObservePiece = func(s schedule.Sample) { f.recordSystem(s, true) }
	options.ObserveWrites = func(system string, w ecs.Writes) {
		f.profile.RecordWrites(system, w.Type.String(), w.Marked, w.Unchanged)
	}
	for p := range passCount {
		f.profile.Declare(p.name(), p.kind())
		f.labels[p] = pprof.WithLabels(context.Background(), pprof.Labels("pass", p.name(), "kind", string(p.kind())))
	}
}

func (f *Frame) recordSystem(s schedule.Sample, piece bool) {
	f.profile.Record(profile.Span{
		Name: s.Name, Kind: profile.User, Start: s.Start, Duration: s.Duration, Worker: s.Worker, Piece: piece,
		Counts: profile.Counts{Visited: s.Visited, Sent: s.Sent, Bytes: s.Bytes},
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
		for moves := range f.probe.Moves() {
			f.profile.RecordMoves(moves.Type.String(), moves.Added, moves.Removed)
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
