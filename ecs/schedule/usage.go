package schedule

import (
	"slices"
	"time"

	"github.com/tandem2d/tandem/internal/finetime"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// A system that runs alone is given all that the world's meter counts meanwhile. This
// file tells apart the queries and allocations of those that run side by side, and
// allows for the workers' overlap.

// skipUsage follows whatever is no system, and so must not count for the next one.
func (s *Schedule) skipUsage() {
	if s.observed() {
		s.meter.Skip()
	}
}

// runShared runs the parts of a Spread on the workers. The times of their queries overlap,
// and are scaled down to what they add to the system's.
func (s *spread) runShared() {
	schedule, last := s.owner.schedule, &s.owner.last
	// A game's own schedule leaves the meter to the frame's system that runs it.
	alone, start := schedule.observed() && !schedule.meter.Shared, finetime.Now()
	if alone {
		last.Used.Queries.Add(schedule.meter.Queries.Take())
	}
	schedule.pool.run(&s.job, s, len(s.parts), last.Worker)
	busy := time.Duration(s.busy.Load())
	wall := min(finetime.Since(start), busy)
	if !alone { // its queries are not known until the wave ends
		last.Helped += busy - wall
		return
	}
	inside := schedule.meter.Queries.Take()
	inside.Time = time.Duration(float64(inside.Time) * float64(wall) / float64(max(busy, 1)))
	last.Used.Queries.Add(inside)
}

// runOneAlone returns the systems that are left to run. Allocations are counted for the whole
// process, so the systems of a wave that allocates take turns to run alone in the counted
// frames. They do not conflict, so their order changes no result.
func (s *Schedule) runOneAlone(systems []*system) []*system {
	longest := slices.MaxFunc(systems, func(a, b *system) int { return a.uncounted - b.uncounted })
	if !s.meter.Counting() || longest.uncounted == 0 {
		return systems
	}
	at := slices.Index(systems, longest)
	systems[0], systems[at] = longest, systems[0]
	longest.execute(0)
	longest.uncounted = 0
	for span := range longest.spans {
		if span.Used.Allocs.Objects > 0 {
			longest.uncounted = 1 // it goes alone again, unless the rest allocate too
		}
	}
	s.meter.Cost.Alone += longest.runTime()
	return systems[1:]
}

// shareOutUsage follows the wave.
func (s *Schedule) shareOutUsage(systems []*system, start time.Time) {
	wall := finetime.Since(start)
	s.meter.Shared = false
	used, busy := s.meter.Take(), time.Duration(0)
	for _, system := range systems {
		busy += system.runTime()
	}
	known := used.Counted && (used.Allocs == plumbing.Allocs{} || len(systems) == 1)
	overlap := max(1-float64(wall)/float64(max(busy, 1)), 0)
	for _, system := range systems {
		// Who asked through a handle that was made from the world is unknown.
		queries, left := system.access.Queries().Take(), system.runTime()
		queries.Add(used.Queries.Cut(left, busy))
		busy -= left
		for span := range system.spans {
			span.Used, span.Overlap = plumbing.Usage{Queries: queries.Cut(span.Duration, left), Counted: known}, overlap
			left -= span.Duration
		}
		if known {
			system.last.Used.Allocs, system.uncounted = used.Allocs, 0
		} else if used.Counted {
			system.uncounted++
		}
	}
}

// spans yields the sections of the latest run.
func (s *system) spans(yield func(*plumbing.Span) bool) {
	for i := range s.sections {
		if !yield(&s.sections[i]) {
			return
		}
	}
	yield(&s.last)
}

func (s *system) runTime() (total time.Duration) {
	for span := range s.spans {
		total += span.Duration
	}
	return total
}
