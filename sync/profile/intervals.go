package profile

import (
	"cmp"
	"slices"
	"time"
)

// intervals measures how much of a frame its spans cover. Their sum would be
// too much, since parallel systems overlap.
type intervals struct {
	origin time.Time
	all    []interval
}

type interval struct{ from, to time.Duration }

func (s *intervals) add(start time.Time, length time.Duration) {
	if len(s.all) == 0 {
		s.origin = start
	}
	from := start.Sub(s.origin)
	s.all = append(s.all, interval{from, from + length})
}

// takeCovered returns the length of the union, and empties the set.
func (s *intervals) takeCovered() (covered time.Duration) {
	if len(s.all) == 0 {
		return 0
	}
	slices.SortFunc(s.all, func(a, b interval) int { return cmp.Compare(a.from, b.from) })
	reached := s.all[0].from
	for _, next := range s.all {
		covered += max(next.to-max(next.from, reached), 0)
		reached = max(reached, next.to)
	}
	s.all = s.all[:0]
	return covered
}
