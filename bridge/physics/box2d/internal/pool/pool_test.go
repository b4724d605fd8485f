package pool

import (
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

type taskFunc func(from, to int)

func (f taskFunc) Run(from, to int) { f(from, to) }

func TestEveryLoopCoversItsRangeOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var p Pool
	for round := range 200 {
		p.aloneTill = time.Time{}
		p.Start(1 + round%5)
		counts := make([]int, 7*round)
		for range 20 {
			p.Run(taskFunc(func(from, to int) {
				for i := from; i < to; i++ {
					counts[i]++
				}
			}), len(counts), 10)
		}
		p.Stop()
		for i, count := range counts {
			if count != 20 {
				t.Fatalf("round %d: index %d was visited %d times in 20 loops", round, i, count)
			}
		}
	}
}

// onHelper runs a loop in which a helper calls f. The caller's first piece waits until it has begun to.
func onHelper(p *Pool, f func()) {
	var begun atomic.Bool
	p.Start(2)
	defer p.Stop()
	p.Run(taskFunc(func(from, _ int) {
		if from == piecesPerWorker {
			begun.Store(true)
			f()
		}
		for from == 0 && !begun.Load() {
			runtime.Gosched()
		}
	}), 2*piecesPerWorker, 0)
}

func TestPanicOnAHelperReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	onHelper(new(Pool), func() { panic("broken") })
}

func TestALongWaitForAHelperIsAStall(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so the helper gets on only when the caller yields
	var p Pool
	p.unfinished.Store(1)
	go func() {
		for range 100 {
			runtime.Gosched()
		}
		p.unfinished.Store(0)
	}()
	if p.wait(); p.stalled == 0 {
		t.Error("the stall went unnoticed")
	}
}

func TestCallerWorksAloneForAWhileAfterAStall(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		var p Pool
		pieces := func() int32 {
			var calls atomic.Int32
			p.Start(2)
			defer p.Stop()
			p.Run(taskFunc(func(int, int) { calls.Add(1) }), 1000, 0)
			return calls.Load()
		}
		p.Start(2)
		p.stalled = time.Millisecond
		p.Stop()
		if got := pieces(); got != 1 {
			t.Errorf("the next loop was cut into %d pieces", got)
		}
		if time.Sleep(maxPenalty); pieces() == 1 {
			t.Error("the helper never came back")
		}
	})
}
