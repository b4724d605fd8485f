package dense_test

import (
	"runtime"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/storage"
)

func TestAPoolCopiesOnlyWhatWasHandedOutForWriting(t *testing.T) {
	var pool dense.Pool[uint32, int]
	for range 10_000 {
		pool.Add()
	}
	past := pool.NewHistory(4, dense.Records[uint32, int]{})
	always := past.Save().Copied
	for step := range 3 {
		*pool.At(7) += *pool.Peek(8) + 1
		*pool.At(7) += step
		if copied := past.Save().Copied - always; copied != 1 {
			t.Errorf("a save copied %d records, want 1", copied)
		}
	}
	if copied := past.Restore(2).Copied - always; copied != 1 || *pool.Peek(7) != 1 {
		t.Errorf("a restore copied %d records and left %d, want 1 and 1", copied, *pool.Peek(7))
	}
}

// Under rollback, most states are dropped ones at the moment that the demand ebbs.
func TestAHistoryUnderRollbackGivesBackTheMemoryOfABurst(t *testing.T) {
	const depth, count = 8, 5000
	var pool dense.Pool[uint32, [32]int]
	for range count {
		pool.Add()
	}
	past := pool.NewHistory(depth, dense.Records[uint32, [32]int]{})
	before := alloctest.LiveHeap()
	for range depth + 1 {
		for _, record := range pool.All() {
			record[0]++
		}
		past.Save()
	}
	full := alloctest.LiveHeap() - before
	past.Restore(depth - 1)
	for range 2 * storage.Patience {
		past.Save()
		past.Restore(1)
	}
	for range depth {
		past.Save()
	}
	left := alloctest.LiveHeap() - before
	if runtime.KeepAlive(past); left > full/10 {
		t.Errorf("of %.0f bytes, %.0f are left", full, left)
	}
}

func TestARestoreBringsBackWhatTrimHasLetGo(t *testing.T) {
	const count = 10_000
	var pool dense.Pool[uint32, int]
	for range count {
		id, record := pool.Add()
		*record = int(id)
	}
	last := pool.Peek(count)
	past := pool.NewHistory(2, dense.Records[uint32, int]{})
	past.Save()
	for id := range pool.All() {
		pool.Retire(id)
	}
	pool.Recycle()
	for range 4 * storage.Patience {
		pool.Trim()
	}
	if pool.End() != 1 || pool.Peek(count) == last {
		t.Fatal("the records were not let go")
	}

	past.Restore(0)
	if pool.Len() != count || pool.Peek(count) != last || *last != count {
		t.Errorf("the pool has %d records, and the last is %d at %p, want %d at %p", pool.Len(), *pool.Peek(count), pool.Peek(count), count, last)
	}
	if id, _ := pool.Add(); id != count+1 {
		t.Errorf("the next id is %d, want %d", id, count+1)
	}
}
