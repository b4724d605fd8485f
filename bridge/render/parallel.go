package render

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/workers"
	"github.com/tandem2d/tandem/visibility"
)

// piecesAtOnce bounds the memory in which workers leave their results.
const piecesAtOnce = 16

// parallelRun is the task of placing a long run of moved rows on several workers.
// They write the rows' own instances; what rows have in common, the dirty set and
// the visibility index, is brought up to date afterwards, in row order.
type parallelRun struct {
	source *source
	batch  ecs.Batch
	pieces []placedPiece
}

type placedPiece struct {
	moved   []visibility.Object
	unusual []int // places in the batch of rows that join, leave or have no bounds
}

// placeLongRun is placeRun for a batch that has transforms.
func (s *source) placeLongRun(batch ecs.Batch) {
	const window = piecesAtOnce * workers.RowsPerPiece
	for start := 0; start < batch.Len(); start += window {
		part := batch.Slice(start, min(start+window, batch.Len()))
		if pieces := s.pool.Pieces(part.Len()); pieces > 1 {
			s.parallel.place(s, part, pieces)
		} else {
			s.placeRun(part)
		}
	}
}

func (r *parallelRun) place(s *source, batch ecs.Batch, pieces int) {
	r.source, r.batch, r.pieces = s, batch, lengthened(r.pieces[:cap(r.pieces)], pieces)[:pieces]
	s.pool.Run(r, pieces)
	s.table.flush()
	for _, piece := range r.pieces {
		for i := range piece.moved {
			s.table.dirty.add(piece.moved[i].ID)
		}
		s.table.index.Set(piece.moved...)
		for _, i := range piece.unusual {
			s.placeRun(batch.Slice(i, i+1))
		}
	}
}

func (r *parallelRun) Work(piece int) {
	s, moved, unusual := r.source, r.pieces[piece].moved[:0], r.pieces[piece].unusual[:0]
	worlds, roots, entities := s.worlds.Of(r.batch), s.rootsOf(r.batch), r.batch.Entities()
	add := func(row uint32, bounds geom.Rect) {
		var next *visibility.Object
		moved, next = recycled(moved)
		next.ID, next.Layers, next.Bounds = row, s.table.objects[row].layers, bounds
	}
	lo, hi := workers.Bounds(piece, len(r.pieces), len(entities))
	for i := lo; i < hi; i++ {
		row := s.rowAt(entities[i].Index())
		if row == noRow || s.table.objects[row].state != 0 {
			unusual = append(unusual, i)
			continue
		}
		in := &s.table.instances[row]
		if roots.motions != nil && roots.simulated(i, &worlds[i]) {
			if roots.place(i, in) {
				add(row, rootBounds(in, &worlds[i]))
			}
		} else if from, to, local, ok := placementOf(&s.drawn, &worlds[i]); !ok {
			unusual = append(unusual, i)
		} else if in.To != to || in.From != from || in.Local != local {
			in.From, in.To, in.Local = from, to, local
			add(row, sweptBounds(in))
		}
	}
	r.pieces[piece] = placedPiece{moved, unusual}
}
