package schedule

import (
	"sync/atomic"
	"time"

	"github.com/tandem2d/tandem/ecs"
)

// piecesPerWorker leaves room to even out pieces that take longer than others.
const piecesPerWorker = 4

// spread is the job of running one system's batches side by side.
type spread struct {
	job
	body   func(ecs.Batch, *ecs.Commands)
	parts  []part
	busy   atomic.Int64 // nanoseconds, over all workers
	perRow []cost       // for each of the system's calls to Spread in one run, the time of 1024 rows
	calls  int
}

type part struct {
	batch    ecs.Batch
	commands *ecs.Commands
	err      *ecs.PanicError
}

// Spread calls body for all the query's entities, in batches that the workers
// share, and returns when all are done. How the rows are cut up varies, so body
// must treat each by itself: it may write the components of its own batch, read
// what no call writes, and queue anything else on the commands it is given, which
// are applied in row order.
//
// Make body once, in the system's set-up; a new closure on each run allocates.
func (c *Context) Spread(q *ecs.Query, body func(batch ecs.Batch, commands *ecs.Commands)) {
	s, schedule := &c.system.spread, c.system.schedule
	if s.body != nil {
		panic("schedule: Spread was called from inside Spread; use a plain loop there")
	}
	rows := q.Count()
	if rows == 0 {
		return
	}
	if s.calls == len(s.perRow) {
		s.perRow = append(s.perRow, cost{})
	}
	perRow, workers := &s.perRow[s.calls], schedule.pool.size
	if perRow.measured && perRow.recent*time.Duration(rows)/1024 < 2*worthSharing {
		workers = 1
	}
	s.calls++
	s.body = body
	s.busy.Store(0)
	defer func() { s.body = nil }()

	schedule.world.Concurrently(workers, func() {
		if workers == 1 {
			s.runInline(q, c.Commands)
			return
		}
		s.cut(q, rows/(workers*piecesPerWorker)+1, c.Commands)
		schedule.pool.run(&s.job, s, len(s.parts), c.system.last.Worker)
	})
	perRow.observe(time.Duration(s.busy.Load()) * 1024 / time.Duration(rows))
	for _, p := range s.parts {
		if p.err != nil {
			panic(p.err)
		}
	}
}

func (s *spread) runInline(q *ecs.Query, commands *ecs.Commands) {
	s.parts = s.parts[:0]
	start := time.Now()
	for batch := range q.Batches() {
		s.body(batch, commands)
	}
	s.busy.Store(int64(time.Since(start)))
}

func (s *spread) cut(q *ecs.Query, size int, commands *ecs.Commands) {
	s.parts = s.parts[:0]
	for batch := range q.Batches() {
		for lo := 0; lo < batch.Len(); lo += size {
			s.parts = append(s.parts, part{batch: batch.Slice(lo, min(lo+size, batch.Len())), commands: commands.Fork()})
		}
	}
}

func (s *spread) work(i, _ int) {
	p, start := &s.parts[i], time.Now()
	defer func() {
		if value := recover(); value != nil {
			p.err = ecs.NewPanicError("", value)
		}
		s.busy.Add(int64(time.Since(start)))
	}()
	s.body(p.batch, p.commands)
}
