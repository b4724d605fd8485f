package pool

import (
	"runtime"
	"sync/atomic"
	"testing"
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

func TestCallerWorksAloneAfterAHelperStalls(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	var p Pool
	onHelper(&p, func() { time.Sleep(time.Second / 2) })
	if p.aloneTill.IsZero() {
		t.Fatal("the stall went unnoticed")
	}
	p.aloneTill = p.aloneTill.Add(time.Hour)
	p.Start(2)
	calls := 0
	p.Run(taskFunc(func(int, int) { calls++ }), 1000, 0)
	if calls != 1 {
		t.Errorf("the next loop was cut into %d pieces", calls)
	}
}
