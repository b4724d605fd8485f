package finetime

import (
	"syscall"
	"time"
	"unsafe"
)

var (
	kernel32  = syscall.NewLazyDLL("kernel32.dll")
	counter   = kernel32.NewProc("QueryPerformanceCounter").Addr()
	frequency = query(kernel32.NewProc("QueryPerformanceFrequency").Addr())

	origin, originTicks = time.Now(), query(counter)
)

// query cannot fail on any Windows that Go runs on. Unlike Proc.Call, it allocates nothing.
func query(proc uintptr) (value int64) {
	_, _, _ = syscall.SyscallN(proc, uintptr(unsafe.Pointer(&value)))
	return value
}

// Now returns the time.
func Now() time.Time {
	if now := time.Now(); isSimulated(now) {
		return now
	}
	return origin.Add(ticksToDuration(query(counter)-originTicks, frequency))
}

// Since returns how long ago Now returned t.
func Since(t time.Time) time.Duration { return Now().Sub(t) }
