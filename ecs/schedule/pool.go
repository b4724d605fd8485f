package schedule

import (
	"sync"
	"sync/atomic"
)

// pool is a set of goroutines that start on first use and help with jobs. The
// goroutine that submits a job works on it too, so jobs can nest without deadlock.
type pool struct {
	size    int // the caller included
	start   sync.Once
	offers  chan *job
	workers sync.WaitGroup
}

type task interface{ work(i, worker int) }

// job hands out the pieces of a task. It is reused; a worker that picks up an
// old offer finds nothing to claim, or helps with the job's next use.
type job struct {
	task      task
	pieces    int
	unclaimed atomic.Int64
	pending   sync.WaitGroup
}

// run calls t.work for each piece, and returns when all are done.
func (p *pool) run(j *job, t task, pieces, worker int) {
	p.start.Do(p.launch)
	j.task, j.pieces = t, pieces
	j.pending.Add(pieces)
	j.unclaimed.Store(int64(pieces))
	for range min(pieces, p.size) - 1 {
		select {
		case p.offers <- j:
		default: // every worker has enough to do
		}
	}
	j.help(worker)
	j.pending.Wait()
}

func (j *job) help(worker int) {
	for left := j.unclaimed.Add(-1); left >= 0; left = j.unclaimed.Add(-1) {
		j.task.work(j.pieces-1-int(left), worker)
		j.pending.Done()
	}
}

func (p *pool) launch() {
	offers := make(chan *job, 2*p.size)
	p.offers = offers
	for worker := 1; worker < p.size; worker++ {
		p.workers.Go(func() {
			for j := range offers {
				j.help(worker)
			}
		})
	}
}

func (p *pool) close() {
	p.start.Do(func() {})
	if p.offers != nil {
		close(p.offers)
		p.offers = nil
	}
	p.workers.Wait()
}
