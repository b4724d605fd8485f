//go:build chipmunk && cgo && linux

package soak

// #include <malloc.h>
import "C"

// CHeap returns how many bytes malloc has handed out and not got back. Tests cannot use cgo themselves.
func CHeap() (bytes int, measured bool) {
	info := C.mallinfo2()
	return int(info.uordblks + info.hblkhd), true
}
