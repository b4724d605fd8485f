// Package workers lets the passes that run between a schedule's phases use its worker pool.
package workers

// Task is work that comes in pieces which may run in parallel.
type Task interface{ Work(piece int) }

// Pool is a resource. A world's schedule fills it in; without one, or with a
// single worker, all work stays on the calling goroutine.
type Pool struct {
	Size int
	// Run returns when all the pieces are done.
	Run func(task Task, pieces int)
}

// RowsPerPiece is about 50 µs of the cheapest pass, which is what waking a worker is worth.
const RowsPerPiece = 8192

// Pieces returns how many pieces to cut a number of rows into. It is 1 if running in parallel would not pay.
func (p *Pool) Pieces(rows int) int {
	if p.Size < 2 {
		return 1
	}
	return max(rows/RowsPerPiece, 1)
}

// Bounds returns the rows of one piece.
func Bounds(piece, pieces, rows int) (lo, hi int) {
	return int(int64(rows) * int64(piece) / int64(pieces)), int(int64(rows) * int64(piece+1) / int64(pieces))
}
