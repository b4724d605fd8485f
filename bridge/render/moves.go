package render

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/workers"
)

// shortRun is the length below which a run of moved rows is too short for the processor to read ahead.
const shortRun = 8

type move struct {
	entity *ecs.Entity
	placed *transform.World
	row    uint32
}

// followMoves runs after followEdits, which has dealt with all that came and went.
func (s *source) followMoves() {
	for change, batch := range s.moves.Drain() {
		if change != ecs.Changed {
			continue
		}
		s.visited += batch.Len()
		worlds, entities := s.worlds.Of(batch), batch.Entities()
		switch {
		case worlds != nil && len(entities) >= workers.LongRun:
			s.long = workers.Cut(s.long, batch)
		case worlds == nil || len(entities) >= shortRun || s.motions.Of(batch) != nil:
			s.placeRun(batch)
		default:
			for i := range worlds {
				s.scattered = append(s.scattered, move{entity: &entities[i], placed: &worlds[i]})
			}
		}
		if len(s.scattered) >= chunkRows {
			s.placeScattered()
		}
	}
	s.placeScattered()
	s.placeLongRuns()
}

func (s *source) placeRun(batch ecs.Batch) {
	worlds, roots, origin := s.worlds.Of(batch), s.rootsOf(batch), transform.Identity()
	for i, e := range batch.Entities() {
		switch row := s.rowAt(e.Index()); {
		case worlds == nil:
			s.place(row, &origin)
		case roots.motions != nil && roots.simulated(i, &worlds[i]):
			s.placeRoot(row, &roots, i, &worlds[i])
		default:
			s.place(row, &worlds[i])
		}
	}
}

// placeScattered places rows that lie far apart. Each is a chain of cache misses;
// taking one link of all the chains at a time lets the processor wait for them together.
func (s *source) placeScattered() {
	var sum uint32
	for i := range s.scattered {
		m := &s.scattered[i]
		m.row = s.rowAt(m.entity.Index())
		if m.placed.X.X == 0 || m.placed.Interpolated() { // its first and last fields
			sum++
		}
	}
	instances, objects := &s.table.instances, &s.table.objects
	for _, m := range s.scattered {
		if m.row != noRow {
			in := instances.At(m.row)
			sum += uint32(in.From.X) + uint32(in.Kind) + uint32(objects.At(m.row).state)
		}
	}
	s.prefetched = sum
	for _, m := range s.scattered {
		s.place(m.row, m.placed)
	}
	clear(s.scattered)
	s.scattered = s.scattered[:0]
}

func (s *source) place(row uint32, placed *transform.World) {
	if row == noRow {
		return
	}
	if from, to, local, ok := placementOf(&s.drawn, placed); ok {
		s.table.place(row, from, to, local)
	} else if o := s.table.objects.At(row); o.state&misplaced == 0 {
		s.table.leaveOut(row, unplaced|misplaced)
		s.reportFlaw(o.entity, "Transform", transformFlaw(placed))
	}
}
