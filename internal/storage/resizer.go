package storage

// Buffer is the memory of a table that must lie in one piece.
type Buffer interface {
	// Allocate makes the next memory, with room for so many rows, beside the present.
	Allocate(capacity int)
	// Copy copies rows lo to hi-1 from the present memory to the next.
	Copy(lo, hi int)
	// Swap frees the present memory, and the next takes its place.
	Swap()
}

// Resizer moves a [Buffer] to larger memory before it is full, and to smaller when most
// of it is unused. It copies a little in each frame, at a pace that ends the move in time.
type Resizer struct {
	// RowBytes is the size of a row.
	RowBytes int
	// Limit is the most rows that the buffer can have, unless it is zero.
	Limit int
	// OnDevice says that the memory is not the garbage collector's.
	OnDevice bool

	length, capacity int
	next             int // the capacity being moved to, or zero
	moved            int
}

// Moved returns how many rows have been copied to the next memory. Whatever writes one
// of them must write it there.
func (r *Resizer) Moved() int { return r.moved }

// Room returns how many rows the buffer can have until the next Resize.
func (r *Resizer) Room() int {
	if r.next > 0 {
		return min(r.capacity, r.next)
	}
	return r.capacity
}

// Resize makes room for n rows in a buffer of which at most used are in use, and takes any move
// a step further. Call it at least once a frame.
func (r *Resizer) Resize(b Buffer, used, n int) {
	// A table is loaded with twice the margin at which it starts to move.
	const margin = 32
	added, few, roomy := max(n-r.length, 0), fewBytes/r.RowBytes, n+2*n/margin
	r.lookAhead(n)
	r.length, used = n, min(used, n, r.Room()) // the next memory may be the smaller
	if r.next > 0 && n > r.Room() {
		r.advance(b, used, used)
	}
	switch larger := max(r.capacity+r.capacity/2, roomy); {
	case n > r.capacity: // so many came at once that they pay for the copy
		r.begin(b, larger)
		r.advance(b, used, used)
	case r.next > 0 || r.capacity <= few:
	case r.capacity-n < r.capacity/margin && r.capacity != r.Limit:
		r.begin(b, larger)
	case n < r.capacity/2:
		r.begin(b, max(roomy, few))
	}
	if r.next > 0 {
		share := int64(max(used-r.moved, 0)) * int64(added) / int64(r.Room()-n+added+1)
		r.advance(b, used, few+added+int(share))
	}
}

// lookAhead readies the heap as the table grows into its last eighth.
func (r *Resizer) lookAhead(n int) {
	mark, bytes := r.capacity-r.capacity/8, (r.capacity+r.capacity/2)*r.RowBytes
	if r.length < mark && mark <= n && n <= r.capacity && bytes >= manyBytes && !r.OnDevice {
		go collectAhead(bytes)
	}
}

func (r *Resizer) begin(b Buffer, capacity int) {
	if r.next = capacity; r.Limit > 0 {
		r.next = min(capacity, r.Limit)
	}
	b.Allocate(r.next)
}

// advance copies up to so many more of the used rows, and ends the move if that is all of them.
func (r *Resizer) advance(b Buffer, used, rows int) {
	if end := min(r.moved+rows, used); end > r.moved {
		b.Copy(r.moved, end)
		r.moved = end
	}
	if r.moved >= used {
		b.Swap()
		r.capacity, r.next, r.moved = r.next, 0, 0
	}
}
