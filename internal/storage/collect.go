package storage

import (
	"runtime"
	"runtime/metrics"
)

// manyBytes is an allocation that can carry the heap well past the collector's goal.
const manyBytes = 16 << 20

// collectAhead runs now the collection that allocating so many bytes would soon start. One
// that starts past its goal has no time left, so the next frame to allocate would wait for all of it.
func collectAhead(bytes int) {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}
	metrics.Read(heap)
	if used, goal := heap[0].Value.Uint64(), heap[1].Value.Uint64(); used+uint64(bytes) > goal-goal/4 {
		runtime.GC()
	}
}
