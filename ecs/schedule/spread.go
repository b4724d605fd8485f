package schedule

import (
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/finetime"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// maxParts is how many parts the rows are cut into, whatever the number of workers.
// It leaves room to even out parts that take longer than others.
const maxParts = 64

// spread is the job of running one system's batches side by side.
type spread struct {
	job
	owner   *system
	body    func(ecs.Batch, *ecs.Commands)
	ranged  func(lo, hi int, commands *ecs.Commands) // instead of body
	parts   []part
	batches []ecs.Batch
	busy    atomic.Int64 // nanoseconds, over all workers
	perRow  []cost       // for each of the system's calls to Spread in one run, the time of 1024 rows
	calls   int
}

type part struct {
	from, to int // in batches, or the range itself
	commands *ecs.Commands
	err      *ecs.PanicError
	ran      plumbing.Span // if the workers shared it
}

// Spread calls body for all the query's entities, in batches that the workers
// share, and returns when all are done. Body may write the components of its own
// batch, read what no call writes, and queue anything else on the commands it is
// given, which are applied in row order. Using the system's own Commands or
// Senders there panics. A panic ends one part of the work; the others finish.
//
// Make body once, in the system's set-up; a new closure on each run allocates.
func (c *Context) Spread(q *ecs.Query, body func(batch ecs.Batch, commands *ecs.Commands)) {
	s := c.idleSpread()
	rows := q.Count()
	if rows == 0 {
		return
	}
	s.body = body
	s.cut(q, rows/maxParts+1)
	c.share(rows)
}

// SpreadRange is [Context.Spread] for a list of the system's own: it calls body
// for ranges of indices that together make up 0 to n-1. What it queues is applied
// in the order of the indices.
func (c *Context) SpreadRange(n int, body func(lo, hi int, commands *ecs.Commands)) {
	s := c.idleSpread()
	if n <= 0 {
		return
	}
	s.ranged, s.parts = body, s.parts[:0]
	for lo, size := 0, n/maxParts+1; lo < n; lo += size {
		s.parts = append(s.parts, part{from: lo, to: min(lo+size, n)})
	}
	c.share(n)
}

func (c *Context) idleSpread() *spread {
	s := &c.system.spread
	if s.body != nil || s.ranged != nil {
		panic("schedule: Spread was called from inside Spread; use a plain loop there")
	}
	return s
}

// share runs the parts, on the workers if that is worth it.
func (c *Context) share(rows int) {
	s, schedule := &c.system.spread, c.system.schedule
	if s.calls == len(s.perRow) {
		s.perRow = append(s.perRow, cost{})
	}
	perRow, workers := &s.perRow[s.calls], schedule.pool.size
	if perRow.measured && perRow.recent*time.Duration(rows)/1024 < 2*worthSharing {
		workers = 1
	}
	s.owner = c.system
	s.calls++
	s.busy.Store(0)
	defer func() { s.body, s.ranged = nil, nil }()

	if schedule.observed() { // now, so that the first run to be shared does not allocate
		c.system.pieces = slices.Grow(c.system.pieces, len(s.parts))
	}

	var commands *ecs.Commands
	for i := range s.parts {
		if i == 0 || workers > 1 {
			commands = c.Commands.Fork()
		}
		s.parts[i].commands = commands
	}
	if c.system.serial {
		schedule.runPrologue()
	}
	c.system.access.SetFrozen(true)
	defer c.system.access.SetFrozen(false)
	schedule.world.Concurrently(workers, func() {
		if workers == 1 {
			s.runTimed(s.parts)
		} else {
			s.runShared()
		}
	})
	perRow.observe(time.Duration(s.busy.Load()) * 1024 / time.Duration(rows))
	for i := range s.parts {
		p := &s.parts[i]
		if workers > 1 && schedule.observed() {
			c.system.pieces = append(c.system.pieces, p.ran)
		}
		if p.err != nil {
			panic(p.err)
		}
	}
}

// cut makes parts of the given number of rows, each of one batch or of several short ones.
func (s *spread) cut(q *ecs.Query, size int) {
	s.parts, s.batches = s.parts[:0], s.batches[:0]
	room := 0
	for batch := range q.Batches() {
		for lo := 0; lo < batch.Len(); {
			if room == 0 {
				s.parts, room = append(s.parts, part{from: len(s.batches)}), size
			}
			n := min(room, batch.Len()-lo)
			s.batches = append(s.batches, batch.Slice(lo, lo+n))
			s.parts[len(s.parts)-1].to = len(s.batches)
			lo, room = lo+n, room-n
		}
	}
}

func (s *spread) work(i, worker int) {
	name := s.owner.last.Name
	if s.owner.schedule.observed() && worker != s.owner.last.Worker {
		defer endRegion(beginRegion(s.owner.labels.current, name))
	}
	start, took := s.runTimed(s.parts[i : i+1])
	s.parts[i].ran = plumbing.Span{Name: name, Start: start, Duration: took, Worker: worker, Piece: true}
}

func (s *spread) runTimed(parts []part) (start time.Time, took time.Duration) {
	start = finetime.Now()
	for i := range parts {
		s.runPart(&parts[i])
	}
	took = finetime.Since(start)
	s.busy.Add(int64(took))
	return start, took
}

func (s *spread) runPart(p *part) {
	defer func() {
		if value := recover(); value != nil {
			p.err = &ecs.PanicError{Value: value, Stack: debug.Stack()}
		}
	}()
	if s.ranged != nil {
		s.ranged(p.from, p.to, p.commands)
		return
	}
	for _, batch := range s.batches[p.from:p.to] {
		s.body(batch, p.commands)
	}
}
