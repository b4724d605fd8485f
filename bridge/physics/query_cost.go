package physics

import (
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/finetime"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// queryCost measures one search for the profiler. Open and close need the server's mutex.
type queryCost struct {
	tally               *plumbing.QueryTally // nil outside a profiled frame
	queries, candidates int
	weight              int // 0 if it is not being timed
	started             time.Time
}

// tallyFor returns where the queries of a scope's handles count at present, or nil.
func (q *queryServer) tallyFor(scope ecs.Scope) *plumbing.QueryTally {
	if !q.meter.Running {
		return nil
	}
	if q.meter.Shared {
		if system := ecs.Internals(plumbing.Key{}, q.mirror.world).AccessOf(scope); system != nil {
			return system.Queries()
		}
	}
	return &q.meter.Queries
}

func (c *queryCost) open(tally *plumbing.QueryTally, queries int) {
	if c.tally, c.queries, c.candidates, c.weight = tally, queries, 0, 0; tally != nil {
		c.weight = tally.Begin(queries)
	}
}

func (c *queryCost) start() {
	if c.weight > 0 {
		c.started = finetime.Now()
	}
}

func (c *queryCost) stop() time.Duration {
	if c.weight == 0 {
		return 0
	}
	return finetime.Since(c.started)
}

func (c *queryCost) close(took time.Duration) {
	if c.tally != nil {
		c.tally.End(c.queries, c.candidates, c.weight, took)
	}
}
