// Package alloctest counts allocations, for tests that allow not even one, and weighs the heap.
package alloctest

import (
	"runtime"
	"strings"
	"sync/atomic"
)

// Count calls f twice, and returns how often the second call allocated. Unlike
// testing.AllocsPerRun it leaves out what the runtime allocates at times of its own
// choosing: in its own goroutines, and for the caches of type assertions.
func Count(f func()) int {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	stopProfiling()
	earlier := profiledInRuntime()
	f()

	var before, after runtime.MemStats
	runtime.MemProfileRate = 1
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	stopProfiling()
	return max(int(after.Mallocs-before.Mallocs)-(profiledInRuntime()-earlier), 0)
}

var decoy atomic.Pointer[[64]byte]

// stopProfiling spends the one sample that follows any change of the rate. Were that
// the runtime's own allocation, Count would subtract one that it had not counted.
func stopProfiling() {
	runtime.MemProfileRate = 0
	decoy.Store(new([64]byte))
}

// profiledInRuntime adds up the heap profile's allocations that are the runtime's own.
func profiledInRuntime() (count int) {
	runtime.GC() // publishes the profile
	var records []runtime.MemProfileRecord
	n, ok := runtime.MemProfile(nil, true)
	for !ok {
		records = make([]runtime.MemProfileRecord, n)
		n, ok = runtime.MemProfile(records, true)
	}
	for i := range records[:n] {
		if runtimesOwn(records[i].Stack()) {
			count += int(records[i].AllocObjects)
		}
	}
	return count
}

func runtimesOwn(stack []uintptr) bool {
	for frames := runtime.CallersFrames(stack); ; {
		frame, more := frames.Next()
		// An assertion or a switch caches its answer once, in about one call of 1,024.
		if frame.Function == "runtime.buildTypeAssertCache" || frame.Function == "runtime.buildInterfaceSwitchCache" {
			return true
		}
		if inRuntime := strings.HasPrefix(frame.Function, "runtime."); !inRuntime || !more {
			return inRuntime
		}
	}
}

// LiveHeap collects the garbage, and returns the bytes that are left.
func LiveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
