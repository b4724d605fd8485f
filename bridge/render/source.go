package render

import (
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/storage"
	"github.com/tandem2d/tandem/internal/workers"
)

// chunkRows is how many rows are described and then placed while still in the cache.
const chunkRows = 128

// source keeps one component type's objects in step with the world.
//
// It listens to the component and to the transform apart, so that moving an
// entity never reads its component, and recolouring it never recomputes its bounds.
type source struct {
	Mirror
	id           uint16
	typ          *ecs.Type
	query        *ecs.Query
	watch        []ecs.Watchable
	modifiable   bool // modifiers apply, as they do not to an effect
	worlds       ecs.Reader[transform.World]
	locals       ecs.Reader[transform.Transform]
	motions      ecs.Reader[transform.Motion]
	hasParent    ecs.Reader[ecs.HasParent]
	describe     func(*Mirror, ecs.Batch)
	edits, moves *ecs.Changes // nil in full mode

	rowOf      storage.Array[uint32] // by entity index, plus one: zero is noRow
	rowCount   int
	overflowed bool         // the backend had no room for some entity
	needsSweep bool         // entities may have left while there was no change reader
	outdated   bool         // descriptions may have changed, though their components have not
	panicked   bool         // some component is left out because describing it did
	stale      []ecs.Entity // whose textures have changed, the newest first
	visited    int

	pool       *workers.Pool
	parallel   parallelRun
	long       []ecs.Batch // pieces of long runs, waiting to be placed
	scattered  []move
	prefetched uint32 // keeps the compiler from dropping reads made to warm the cache

	seen []uint32 // places in the last cull's objects
}

func newSource[T any](h *host, t *table, id int, mirror func(*Mirror, []T)) (*source, ecs.Reader[T]) {
	q := ecs.NewQuery(h.world)
	ecs.WithEnabled[T](q)
	components := ecs.Read[T](q)
	return &source{
		Mirror:    Mirror{host: h, table: t, component: ecs.TypeOf[T](h.world).String()},
		id:        uint16(id),
		typ:       ecs.TypeOf[T](h.world),
		query:     q,
		pool:      ecs.WriteResource[workers.Pool](h.world),
		watch:     []ecs.Watchable{components},
		worlds:    ecs.Read[transform.World](q.Optional()),
		locals:    ecs.Read[transform.Transform](h.world),
		motions:   ecs.Read[transform.Motion](h.world),
		hasParent: ecs.Read[ecs.HasParent](h.world),
		describe:  func(m *Mirror, batch ecs.Batch) { mirror(m, components.Of(batch)) },
	}, components
}

// watchModifiers has the entities' modifiers apply. Call it before listen.
func (s *source) watchModifiers() {
	watched := modifiersOf(s.query.Optional())
	s.watch, s.modifiable = append(s.watch, watched.all()...), true
}

// listen opens or closes the change readers. New ones report every entity as added.
func (s *source) listen(on bool) {
	switch {
	case on && s.edits == nil:
		s.edits, s.moves, s.needsSweep = s.query.Changes(s.watch...), s.query.Changes(s.worlds), true
	case !on && s.edits != nil:
		s.edits.Close()
		s.moves.Close()
		s.edits, s.moves = nil, nil
	}
}

// push brings the objects up to date, and returns how many rows it looked at.
func (s *source) push() int {
	outdated := s.outdated || s.panicked
	s.visited, s.outdated, s.panicked = 0, false, false
	if s.edits == nil {
		s.compareAll()
	} else {
		s.followEdits()
		s.world.Defer(s.followMoves) // so that the waiting batches outlast the loop that yields them
		s.followTextures()
	}
	s.stale = nil
	if s.overflowed && s.hasRoom() || outdated && s.edits != nil {
		s.compareAll()
	}
	return s.visited
}

func (s *source) compareAll() {
	matched, withRows := 0, 0
	for batch := range s.query.Batches() {
		matched += batch.Len()
		withRows += s.mirror(batch, true)
	}
	if withRows < s.rowCount {
		s.sweep()
	}
	s.overflowed = withRows < matched
}

// sweep removes the objects whose entities have left the query.
func (s *source) sweep() {
	for row := range uint32(s.table.instances.Len()) {
		if o := s.table.objects.Get(row); o.source == s.id && !o.entity.IsZero() && !s.query.Matches(o.entity) {
			s.removeRow(o.entity)
		}
	}
}

func (s *source) followEdits() {
	if s.needsSweep {
		s.needsSweep = false
		s.sweep()
	}
	for change, batch := range s.edits.Drain() {
		if change != ecs.Removed {
			s.mirror(batch, change == ecs.Added)
			continue
		}
		s.visited += batch.Len()
		for _, e := range batch.Entities() {
			s.removeRow(e)
		}
	}
}

// followTextures describes the stale components that remain.
func (s *source) followTextures() {
	s.stale = slices.DeleteFunc(s.stale, func(e ecs.Entity) bool { return s.find(e) == noRow })
	slices.Reverse(s.stale) // so that those spawned together form batches
	for batch := range s.world.BatchesOf(s.stale) {
		s.mirror(batch, false)
	}
}

// mirror describes a batch, places it if asked to, and returns how many of it have rows.
func (s *source) mirror(batch ecs.Batch, place bool) (withRows int) {
	s.visited += batch.Len()
	s.modified = s.modifiable && s.modifiers.anyIn(batch)
	for start := 0; start < batch.Len(); start += chunkRows {
		chunk := batch.Slice(start, min(start+chunkRows, batch.Len()))
		s.entities, s.rows = chunk.Entities(), s.rows[:0]
		added := false
		for _, e := range s.entities {
			row := s.find(e)
			if row == noRow {
				row, added = s.addRow(e), true
			}
			if s.rows = append(s.rows, row); row != noRow {
				withRows++
			}
		}
		s.describeRun(chunk)
		if place || added {
			s.placeRun(chunk)
		}
	}
	s.entities = nil
	return withRows
}

// describeRun has a chunk described. If that panics it goes through the components
// one by one, so that only those at fault are left out.
func (s *source) describeRun(chunk ecs.Batch) {
	site := callSite{format: "Mirror for %s", name: s.component}
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		entities, rows := s.entities, s.rows
		for i, row := range rows {
			s.entities, s.rows = entities[i:i+1], rows[i:i+1]
			one := callSite{entities[i], site.format, site.name}
			if !s.try(one, func() { s.describe(&s.Mirror, chunk.Slice(i, i+1)) }) && row != noRow {
				s.table.undescribe(row)
				s.panicked = true
			}
		}
		s.rows = rows
		s.recordPanic(site, value) // unless one of them has been named
	}()
	s.describe(&s.Mirror, chunk)
}

// find returns the row that e holds, or noRow.
func (s *source) find(e ecs.Entity) uint32 {
	if row := s.rowAt(e.Index()); row != noRow && s.table.objects.At(row).entity == e {
		return row
	}
	return noRow
}

func (s *source) rowAt(index int) uint32 { return s.rowOf.Get(uint32(index)) - 1 }

func (s *source) setRow(e ecs.Entity, row uint32) { *s.rowOf.Make(uint32(e.Index())) = row + 1 }

// addRow gives e a row if there is room.
func (s *source) addRow(e ecs.Entity) uint32 {
	if row := s.rowAt(e.Index()); row != noRow {
		s.removeRow(s.table.objects.At(row).entity) // it had the index before, so it is dead
	}
	if !s.hasRoom() {
		if !s.overflowed {
			s.report(fmt.Errorf("%s: its %s and later ones are left out: the %s renderer holds at most %d objects",
				s.world.Describe(e), s.component, s.info.Name, s.info.Limits.Instances))
		}
		s.overflowed = true
		return noRow
	}
	if t := s.table; t.live() == t.instances.Len() && t.instances.Full() {
		t.instances.Reserve(max(s.query.Count()-s.rowCount, 1)) // at once, so that loading a world leaves little slack
	}
	row := s.table.add(e, s.id)
	s.setRow(e, row)
	s.rowCount++
	return row
}

func (s *source) hasRoom() bool {
	limit := s.info.Limits.Instances
	return limit == 0 || s.table.live() < limit
}

func (s *source) removeRow(e ecs.Entity) {
	if row := s.find(e); row != noRow {
		s.table.remove(row)
		s.setRow(e, noRow)
		s.rowCount--
	}
}
