package ecs

import "slices"

type envelope[T any] struct {
	to    Entity
	event T
}

// fifo holds events until they are delivered or read.
type fifo[T any] struct {
	all     []envelope[T]
	next    int
	dropped int // how many came before all
	past    fifoPast[T]
}

func (f *fifo[T]) unread() []envelope[T] { return f.all[f.next:] }

func (f *fifo[T]) push(e envelope[T]) { f.all = append(f.all, e) }

func (f *fifo[T]) pop() envelope[T] {
	f.next++
	return f.all[f.next-1]
}

// compact lets go of what has been popped, once that is half.
func (f *fifo[T]) compact() {
	if 2*f.next >= len(f.all) {
		f.all, f.next, f.dropped = slices.Delete(f.all, 0, f.next), 0, f.dropped+f.next
	}
}

func (f *fifo[T]) skip() {
	f.next = len(f.all)
	f.compact()
}
