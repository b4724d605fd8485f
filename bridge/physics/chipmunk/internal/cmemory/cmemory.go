//go:build chipmunk && cgo && linux

// Package cmemory measures glibc's heap for tests, which cannot use cgo themselves.
package cmemory

// #include <malloc.h>
import "C"

// InUse returns how many bytes malloc has handed out and not got back.
func InUse() int {
	info := C.mallinfo2()
	return int(info.uordblks + info.hblkhd)
}
