// Package pool spreads the loops of one step over goroutines.
//
// A step has a hundred or so loops of a few microseconds each, far too short to wake
// a thread for. So helpers start once for the step, spin between its loops, and end
// with it. The caller takes every piece that no helper has, and so never waits for
// one to arrive.
//
// On a busy machine help does harm: a helper loses its core in the middle of a piece, or
// spins on the caller's. The pool keeps count, and works alone for a while when help has cost
// more than it saved.
package pool

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/tandem2d/tandem/internal/finetime"
)

// Task is a loop whose iterations are independent.
type Task interface{ Run(from, to int) }

const (
	maxWorkers      = 16
	piecesPerWorker = 4
	pieceBits       = 8

	spinsToYield = 1 << 12 // a wait this long is a stall
	maxSaved     = 10 * time.Millisecond
	// A loss is followed by so many times as long alone.
	lossPenalty = 32
	maxPenalty  = time.Second
)

// Pool is ready for use at its zero value, and runs everything on the caller outside
// Start and Stop. It must not be copied.
type Pool struct {
	// Since Start.
	workers        int // the caller included
	started        time.Time
	stalled        time.Duration
	pieces, helped int

	saved     time.Duration
	aloneTill time.Time
	helpers   [maxWorkers]helper

	open atomic.Bool
	// loop is the number of the latest loop, above pieceBits for how many pieces it has.
	loop atomic.Uint64
	// Only one who holds a piece may read these.
	task   Task
	length int

	unfinished counter
	claimedIn  [maxWorkers * piecesPerWorker]counter // the loop in which each piece was last taken
	failure    atomic.Pointer[any]
}

type helper struct {
	running atomic.Bool
	run     func() // kept, since go with arguments allocates
}

// counter has a cache line to itself.
type counter struct {
	_ [56]byte
	atomic.Uint64
}

// Start brings in helpers, for at most so many workers in all, until Stop.
func (p *Pool) Start(workers int) {
	if workers < 2 {
		return
	}
	if p.started = finetime.Now(); p.started.Before(p.aloneTill) {
		return
	}
	p.workers = min(workers, maxWorkers, runtime.GOMAXPROCS(0))
	p.open.Store(true)
	for i := 1; i < p.workers; i++ {
		h := &p.helpers[i]
		if h.run == nil {
			h.run = func() { p.help(i) }
		}
		if !h.running.Swap(true) {
			go h.run()
		}
	}
}

// Stop lets the helpers end.
func (p *Pool) Stop() {
	if p.workers == 0 {
		return
	}
	p.open.Store(false)
	// Rough shares of the time: what a helper saves, and what one costs that had no core of its own.
	now := finetime.Now()
	if busy := now.Sub(p.started) - p.stalled; p.helped >= p.pieces/8 {
		p.saved += busy / 4
	} else {
		p.saved -= busy / 2
	}
	if p.saved = min(p.saved-p.stalled, maxSaved); p.saved < 0 {
		p.aloneTill, p.saved = now.Add(min(lossPenalty*-p.saved, maxPenalty)), 0
	}
	p.workers, p.stalled, p.pieces, p.helped = 0, 0, 0, 0
}

// Run covers 0 to length with calls of task, and returns when all are done. A loop
// shorter than least is not worth sharing. A panic in any call is raised here.
func (p *Pool) Run(task Task, length, least int) {
	if p.workers < 2 || length < least {
		task.Run(0, length)
		return
	}
	pieces := uint64(p.workers * piecesPerWorker)
	loop := (p.loop.Load()>>pieceBits+1)<<pieceBits | pieces
	p.task, p.length = task, length
	p.unfinished.Store(pieces)
	p.loop.Store(loop)
	p.pieces += int(pieces)
	p.helped += int(pieces - p.work(loop, 0))
	p.wait()
	if cause := p.failure.Load(); cause != nil {
		p.failure.Store(nil)
		panic(*cause)
	}
}

func (p *Pool) wait() {
	var since time.Time
	for spins := 1; p.unfinished.Load() != 0; spins++ {
		if spins == spinsToYield {
			since = finetime.Now()
		}
		if spins%spinsToYield == 0 {
			runtime.Gosched()
		}
	}
	if !since.IsZero() {
		p.stalled += finetime.Since(since)
	}
}

func (p *Pool) help(worker int) {
	defer p.helpers[worker].running.Store(false)
	var last uint64
	for spins := 1; p.open.Load(); spins++ {
		if loop := p.loop.Load(); loop != last {
			p.work(loop, worker)
			last, spins = loop, 0
		} else if spins%(16*spinsToYield) == 0 {
			runtime.Gosched()
		}
	}
}

// work takes the worker's own pieces first, whose data its cache has from the last
// loop, and then goes backwards through those of the others.
func (p *Pool) work(loop uint64, worker int) (done uint64) {
	pieces, own := int(loop%(1<<pieceBits)), worker*piecesPerWorker
	for i := 0; i < pieces && own < pieces; i++ {
		piece := own + i
		if i >= piecesPerWorker {
			piece = (own + pieces + piecesPerWorker - 1 - i) % pieces
		}
		claim := &p.claimedIn[piece]
		if last := claim.Load(); last < loop && claim.CompareAndSwap(last, loop) {
			p.runPiece(piece, pieces)
			done++
		}
	}
	if done > 0 {
		p.unfinished.Add(-done)
	}
	return done
}

func (p *Pool) runPiece(piece, pieces int) {
	defer func() {
		if cause := recover(); cause != nil {
			kept := cause // so that only a panic allocates
			p.failure.Store(&kept)
		}
	}()
	p.task.Run(p.length*piece/pieces, p.length*(piece+1)/pieces)
}
