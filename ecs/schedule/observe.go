package schedule

import (
	"cmp"
	"context"
	"runtime/pprof"
	"runtime/trace"

	"github.com/tandem2d/tandem/internal/finetime"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Observe is for Tandem's own packages; not part of the API.
func Observe(_ plumbing.Key, s *Schedule, observer plumbing.Observer) { s.observer = observer }

// observed systems also run under the pprof label "pass", and in a region of Go's execution tracer.
func (s *Schedule) observed() bool { return s.observer.Ran != nil }

// Count adds to the system's row in the profile: rows looked at, and records
// and bytes handed on to whatever it mirrors. A run that counts no rows itself
// is given those that its queries and change readers yielded.
func (c *Context) Count(visited, sent, bytes int) {
	last := &c.system.last
	last.Visited, last.Sent, last.Bytes = last.Visited+visited, last.Sent+sent, last.Bytes+bytes
}

// Section gives the rest of this run, or up to the next call, a row of its own
// in the profile. Sections with one name share a row.
func (c *Context) Section(name string) {
	s := c.system
	if !s.schedule.observed() {
		return
	}
	now := finetime.Now()
	s.last.Duration = now.Sub(s.last.Start)
	if s.serial {
		s.schedule.takeWrites(s)
	}
	if s.endSection(); s.schedule.meter.Counting() {
		now = finetime.Now() // counting is no part of either section
	}
	s.sections = append(s.sections, s.last)
	s.last = plumbing.Span{Name: name, Worker: s.last.Worker, Start: now}
	s.labels.enter(name)
}

func (s *system) endSection() {
	s.labels.leave()
	s.last.Visited = cmp.Or(s.last.Visited, s.access.TakeVisited())
	if meter := s.schedule.meter; !meter.Shared {
		earlier := s.last.Used.Queries
		s.last.Used = meter.Take()
		s.last.Used.Queries.Add(earlier)
	}
}

// maxLabels bounds the labels kept by a system whose sections keep changing their names.
const maxLabels = 256

// labels names a system's work for pprof and the execution tracer.
type labels struct {
	byName  map[string]context.Context // making one allocates
	current context.Context
	region  *trace.Region
}

func (l *labels) enter(name string) {
	if l.current = l.byName[name]; l.current == nil {
		if l.byName == nil || len(l.byName) == maxLabels {
			l.byName = map[string]context.Context{}
		}
		l.current = pprof.WithLabels(context.Background(), pprof.Labels("pass", name, "kind", "user"))
		l.byName[name] = l.current
	}
	l.region = beginRegion(l.current, name)
}

func (l *labels) leave() { endRegion(l.region) }

func beginRegion(labelled context.Context, name string) *trace.Region {
	pprof.SetGoroutineLabels(labelled)
	return trace.StartRegion(labelled, name)
}

func endRegion(region *trace.Region) {
	region.End()
	pprof.SetGoroutineLabels(context.Background())
}

// takeWrites attributes the writes that the probe has sampled to the systems that just ran.
// Systems that run side by side never write the same type, so each write has one owner.
func (s *Schedule) takeWrites(ran ...*system) {
	probe := s.observer.Probe
	if probe == nil || !probe.Running() {
		return
	}
	for _, writes := range probe.TakeWrites() {
		for _, system := range ran {
			if len(ran) == 1 || system.access.Writes(writes.Type) {
				s.observer.Wrote(system.rowName(), writes)
			}
		}
	}
}

// rowName is that of the running section of a serial system, and otherwise the system's own.
func (s *system) rowName() string {
	if s.serial && s.last.Name != "" {
		return s.last.Name
	}
	return s.Name
}

// reportRun hands the observer the spans of a system, if it ran, and forgets them.
func (s *Schedule) reportRun(system *system) {
	if s.observed() && system.last.Name != "" {
		for _, section := range system.sections {
			s.observer.Ran(section)
		}
		s.observer.Ran(system.last)
		if probe := s.observer.Probe; probe != nil && probe.Running() {
			for _, component := range probe.TakeReads(system.access) {
				s.observer.Read(system.Name, component)
			}
		}
	}
	for _, piece := range system.pieces {
		s.observer.Ran(piece)
	}
	system.last, system.sections, system.pieces = plumbing.Span{}, system.sections[:0], system.pieces[:0]
}
