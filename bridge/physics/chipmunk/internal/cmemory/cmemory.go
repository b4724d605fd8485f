//go:build chipmunk && cgo && linux

// Package cmemory measures glibc's heap for tests, which cannot use cgo themselves.
package cmemory

/*
#include <malloc.h>

// Freed blocks that wait in the thread's cache count as in use. It holds 7 of each
// size up to 1,032 bytes, so filling it makes that part the same in every reading.
static void fill_thread_cache(void) {
	enum { plenty = 32 };
	void *volatile blocks[plenty];
	for (size_t size = 24; size <= 1032; size += 16) {
		for (int i = 0; i < plenty; i++) blocks[i] = malloc(size);
		for (int i = 0; i < plenty; i++) free(blocks[i]);
	}
}
*/
import "C"

// InUse returns how many bytes malloc has handed out and not got back, plus a constant
// for each thread that has called it.
func InUse() int {
	C.fill_thread_cache()
	info := C.mallinfo2()
	return int(info.uordblks + info.hblkhd)
}
