// Package workers lets the passes that run between a schedule's phases use its worker pool.
package workers

import "github.com/tandem2d/tandem/ecs"

// Task is work that comes in pieces which may run in parallel.
type Task interface{ Work(piece int) }

// Pool is a resource. A world's schedule fills it in; without one, or with a
// single worker, all work stays on the calling goroutine.
type Pool struct {
	ecs.Wiring
	Size int
	// Run returns when all the pieces are done.
	Run func(task Task, pieces int)
}

// Prologue is a resource. A schedule calls Run, if it is set, before each wave of parallel
// systems and each Spread of a serial one, whatever the number of workers.
type Prologue struct {
	ecs.Wiring
	Run func()
}

const (
	// RowsPerPiece is about 50 µs of the cheapest pass, which is what waking a worker is worth.
	RowsPerPiece = 8192
	// LongRun is the length from which a run of rows is worth putting aside as a piece.
	LongRun = RowsPerPiece / 8
)

// Cut appends a run of rows to pieces, in parts of at most RowsPerPiece.
func Cut[Run interface {
	Len() int
	Slice(i, j int) Run
}](pieces []Run, run Run) []Run {
	for lo := 0; lo < run.Len(); lo += RowsPerPiece {
		pieces = append(pieces, run.Slice(lo, min(lo+RowsPerPiece, run.Len())))
	}
	return pieces
}

// Pays reports whether so many rows are worth sharing among the workers.
func (p *Pool) Pays(rows int) bool { return p.Size > 1 && rows >= 2*RowsPerPiece }
