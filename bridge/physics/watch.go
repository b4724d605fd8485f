package physics

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// watch is where a push gets the rows to compare with the mirror: those that were marked,
// or in full mode all of them. A push has change readers in dirty mode only.
type watch struct {
	world *ecs.World

	bodies, colliders, terrains, joints feed
	// bodyEdits is read between pushes, for the teleports that must be drawn at once.
	bodyEdits feed
	// owners are the bodies with children, even inactive or disabled: one that comes
	// or goes changes whose the colliders below it are.
	owners feed
	// pending is the overlay's. Nothing is propagated for that, so it hears of parents too.
	// It keeps its readers in full mode, or every query would cost as much as a push.
	pending feed
	// pendingTerrains is the overlay's too. It has a source for each type of component that gives terrain.
	pendingTerrains feed
	muted           []*ecs.Changes // the readers that must not hear of the bridge's own writes

	full bool
}

// feed yields the rows of some queries.
type feed struct {
	sources []source
	readers []*ecs.Changes // one for each source; none in full mode
	// Entities may have left while no reader was listening, unless the readers are those of the last scan.
	generation, scanned int
}

// source is a query, and the components to watch in it.
type source struct {
	query   *ecs.Query
	watched []ecs.Watchable
}

func newWatch(w *ecs.World, c *components) *watch {
	owners := ecs.NewQuery(w)
	owners.IncludeInactive()
	ecs.With[Body](owners)
	ecs.With[ecs.HasChildren](owners)
	t := &watch{
		world:     w,
		full:      true,
		bodies:    placedFeed[Body](w, c, c.bodies, c.velocities, c.masses, c.gravities, c.constantForces),
		colliders: placedFeed[Collider](w, c, c.colliders, c.bodies),
		terrains:  placedFeed[terrainCache](w, c, c.bodies),
		joints:    feedOf(c.liveJoints, c.joints, c.reactions),
		bodyEdits: feedOf(c.liveBodies, c.bodies),
		owners:    feedOf(owners),
		pending:   pendingFeed(w, c),
	}
	t.pending.listen(w, true)
	t.setFull(false)
	return t
}

// newHistory leaves the readers to the world, and the mode as it is. Readers that are
// newer than a restored state report every row, and have missed its removals.
func (t *watch) newHistory(depth int) history.Owner {
	return history.Owners{history.Value(depth, &t.bodies.scanned), history.Value(depth, &t.joints.scanned)}
}

func feedOf(q *ecs.Query, watched ...ecs.Watchable) feed {
	return feed{sources: []source{{q, watched}}}
}

// placedFeed watches roots through their Transform, which write-back writes unheard, so
// an awake root costs a push nothing. The others must be watched through their World.
func placedFeed[T any](w *ecs.World, c *components, watched ...ecs.Watchable) feed {
	roots, nested := placedWith[T](w), placedWith[T](w)
	ecs.Without[ecs.HasParent](roots)
	ecs.With[ecs.HasParent](nested)
	return feed{sources: []source{
		{roots, append([]ecs.Watchable{c.locals}, watched...)},
		{nested, append([]ecs.Watchable{c.worlds}, watched...)},
	}}
}

func pendingFeed(w *ecs.World, c *components) feed {
	parents := ecs.NewQuery(w)
	parents.IncludeInactive()
	ecs.With[ecs.HasChildren](parents)
	return feed{sources: []source{
		{c.liveColliders, []ecs.Watchable{c.locals, c.hasParent, c.colliders, c.bodies}},
		{c.liveBodies, []ecs.Watchable{c.locals, c.hasParent, c.bodies, c.velocities, c.gravities, c.constantForces}},
		{parents, []ecs.Watchable{c.locals, c.hasParent, c.bodies}},
		{c.liveJoints, []ecs.Watchable{c.joints}},
		{c.withTerrain, []ecs.Watchable{c.locals, c.hasParent, c.bodies}},
	}}
}

func (t *watch) setFull(full bool) {
	if full == t.full {
		return
	}
	t.full = full
	for _, f := range [...]*feed{&t.bodies, &t.colliders, &t.terrains, &t.joints, &t.bodyEdits, &t.owners} {
		f.listen(t.world, !full)
	}
	t.muted = slices.Concat(t.bodies.readers, t.colliders.readers, t.terrains.readers, t.joints.readers, t.pending.readers)
}

// adopt watches the types that have been declared since it was last called.
func (t *watch) adopt(types *terrainTypes) {
	for _, declared := range types.all[len(t.pendingTerrains.sources):] {
		t.terrains.add(t.world, declared.source(), !t.full)
		t.pendingTerrains.add(t.world, declared.source(), true)
	}
}

func (f *feed) add(w *ecs.World, s source, listening bool) {
	if f.sources = append(f.sources, s); listening {
		f.open(w, s)
	}
}

func (f *feed) open(w *ecs.World, s source) {
	reader := s.query.Changes(s.watched...)
	ecs.Internals(plumbing.Key{}, w).Rewinds(reader)
	f.readers = append(f.readers, reader)
}

func (t *watch) close() {
	t.pending.listen(t.world, false)
	t.pendingTerrains.listen(t.world, false)
	t.setFull(true)
	t.muted = nil
}

// listen opens or closes the feed's readers.
func (f *feed) listen(w *ecs.World, on bool) {
	for _, reader := range f.readers {
		reader.Close()
	}
	if f.readers, f.generation = nil, f.generation+1; on {
		for _, s := range f.sources {
			f.open(w, s)
		}
	}
}

// mute keeps the bridge from hearing of its own writes.
func (t *watch) mute(write func()) {
	muteAll(t.muted, write)
}

func muteAll(readers []*ecs.Changes, write func()) {
	if len(readers) == 0 {
		write()
		return
	}
	readers[0].Mute(func() { muteAll(readers[1:], write) })
}

// missedRemovals reports whether the scan just made could not have told of all that has left.
func (f *feed) missedRemovals() bool {
	missed := f.readers == nil || f.scanned != f.generation
	f.scanned = f.generation
	return missed
}

// scanOwners visits the bodies with children that have come or gone, and returns how many
// there were. Full mode has no need to, since it compares every collider.
func (t *watch) scanOwners(visit func(ecs.Entity)) (visited int) {
	for _, reader := range t.owners.readers {
		for _, batch := range reader.Drain() {
			visited += batch.Len()
			for _, e := range batch.Entities() {
				visit(e)
			}
		}
	}
	return visited
}

// scanned counts the rows of a scan, and the records of the mirror that they account for.
type scanned struct{ visited, known int }

// scan hands the feed's rows to compare, which returns how many records they account
// for. The entities that have left are added to removed.
func (f *feed) scan(removed *[]ecs.Entity, compare func(ecs.Batch) int) (n scanned) {
	if f.readers == nil {
		for _, s := range f.sources {
			for batch := range s.query.Batches() {
				n.visited += batch.Len()
				n.known += compare(batch)
			}
		}
	}
	for _, reader := range f.readers {
		for change, batch := range reader.Drain() {
			n.visited += batch.Len()
			if change == ecs.Removed {
				*removed = append(*removed, batch.Entities()...)
			} else {
				n.known += compare(batch)
			}
		}
	}
	return n
}

// skip drains the feed unread.
func (f *feed) skip() {
	for _, reader := range f.readers {
		for range reader.Drain() {
		}
	}
}

// appendAll adds the entities of all the feed's rows, and those that have left, to a list, and returns how many.
func (f *feed) appendAll(entities *[]ecs.Entity) int {
	return f.scan(entities, func(batch ecs.Batch) int {
		*entities = append(*entities, batch.Entities()...)
		return 0
	}).visited
}
