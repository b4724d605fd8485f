package render

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/storage"
	"github.com/tandem2d/tandem/visibility"
)

// piecesAtOnce bounds the memory in which workers leave their results.
const piecesAtOnce = 16

// parallelRun is the task of placing long runs of moved rows on several workers.
// They write the rows' own instances; what rows have in common, the dirty set and
// the visibility index, is brought up to date afterwards, in the order of the runs.
type parallelRun struct {
	source *source
	runs   []ecs.Batch
	pieces []placedPiece // by run
}

type placedPiece struct {
	moved   []visibility.Object
	unusual []int // places in the run of rows that join, leave or have no bounds
}

// placeLongRuns is placeRun for the batches that wait, which have transforms.
func (s *source) placeLongRuns() {
	for runs := range slices.Chunk(s.long, piecesAtOnce) {
		rows := 0
		for _, run := range runs {
			rows += run.Len()
		}
		if s.pool.Pays(rows) {
			s.parallel.place(s, runs)
			continue
		}
		for _, run := range runs {
			s.placeRun(run)
		}
	}
	s.long = s.long[:0]
}

func (r *parallelRun) place(s *source, runs []ecs.Batch) {
	r.source, r.runs, r.pieces = s, runs, storage.Lengthened(r.pieces, len(runs))
	s.pool.Run(r, len(runs))
	s.table.flush()
	for at, piece := range r.pieces[:len(runs)] {
		for i := range piece.moved {
			s.table.dirty.add(piece.moved[i].ID)
		}
		s.table.index.Set(piece.moved...)
		for _, i := range piece.unusual {
			s.placeRun(runs[at].Slice(i, i+1))
		}
	}
}

func (r *parallelRun) Work(piece int) {
	s, moved, unusual := r.source, r.pieces[piece].moved[:0], r.pieces[piece].unusual[:0]
	run := r.runs[piece]
	worlds, roots, entities := s.worlds.Of(run), s.rootsOf(run), run.Entities()
	add := func(row uint32, bounds geom.Rect) {
		var next *visibility.Object
		moved, next = recycled(moved)
		next.ID, next.Layers, next.Bounds = row, s.table.objects.At(row).layers, bounds
	}
	for i := range entities {
		row := s.rowAt(entities[i].Index())
		if row == noRow || !s.table.objects.At(row).ordinary() {
			unusual = append(unusual, i)
			continue
		}
		in := s.table.instances.At(row)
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
