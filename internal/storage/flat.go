package storage

import (
	"strings"
	"unsafe"
)

// Flat is a table in one piece that a [Resizer] moves. T must hold no pointers.
type Flat[T any] struct {
	rows, next []T
	resizer    Resizer
}

// Len returns the number of rows.
func (f *Flat[T]) Len() int { return len(f.rows) }

// Full reports whether one more row would make the table move at once.
func (f *Flat[T]) Full() bool { return len(f.rows) == f.resizer.Room() }

// At returns a row. The pointer is valid until the next Reserve or SetLen.
func (f *Flat[T]) At(i uint32) *T {
	if int(i) < f.resizer.moved {
		return &f.next[i]
	}
	return &f.rows[i]
}

// Rows returns the whole table. What was written through At shows only after Publish.
func (f *Flat[T]) Rows() []T { return f.rows }

// Publish brings some of Rows up to date.
func (f *Flat[T]) Publish(first, count int) {
	if end := min(first+count, f.resizer.moved); first < end {
		copy(f.rows[first:end], f.next[first:end])
	}
}

// Write overwrites rows, and publishes them.
func (f *Flat[T]) Write(first int, rows []T) {
	copy(f.rows[first:], rows)
	if first < f.resizer.moved {
		copy(f.next[first:f.resizer.moved], rows)
	}
}

// SetLen cuts the table, or lengthens it with zeros.
func (f *Flat[T]) SetLen(n int) {
	if n > f.resizer.Room() {
		f.Reserve(n - len(f.rows))
	}
	old := min(len(f.rows), n)
	f.rows, f.resizer.moved = f.rows[:n], min(f.resizer.moved, n)
	clear(f.rows[old:])
}

// Reserve makes room for n more rows, and takes any move a step further. Call it at
// least once a frame.
func (f *Flat[T]) Reserve(n int) {
	f.resizer.RowBytes = int(unsafe.Sizeof(f.rows[0]))
	f.resizer.Resize((*flatBuffer[T])(f), len(f.rows), len(f.rows)+n)
}

type flatBuffer[T any] Flat[T]

// Allocate takes memory from a strings.Builder, which alone does not clear it. Make may
// clear a hundred megabytes on the spot, and each row is written before it is read anyway.
func (f *flatBuffer[T]) Allocate(capacity int) {
	size := capacity * f.resizer.RowBytes
	if size <= fewBytes { // and a small block might not be aligned
		f.next = make([]T, capacity)
		return
	}
	var memory strings.Builder
	memory.Grow(size)
	memory.WriteByte(0)
	f.next = unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(memory.String()))), capacity)
}

func (f *flatBuffer[T]) Copy(lo, hi int) { copy(f.next[lo:hi], f.rows[lo:hi]) }

func (f *flatBuffer[T]) Swap() { f.rows, f.next = f.next[:len(f.rows)], nil }
