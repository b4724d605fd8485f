package physics

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

// components holds the bridge's handles.
type components struct {
	bodies      ecs.Writer[Body]
	colliders   ecs.Reader[Collider]
	velocities  ecs.Writer[Velocity]
	masses      ecs.Writer[Mass]
	gravities   ecs.Reader[GravityScale]
	locals      ecs.Writer[transform.Transform]
	worlds      ecs.Reader[transform.World]
	motions     ecs.Writer[transform.Motion]
	hasParent   ecs.Reader[ecs.HasParent]
	hasChildren ecs.Reader[ecs.HasChildren]

	joints         ecs.Writer[Joint]
	reactions      ecs.Writer[Reaction]
	breaks         ecs.Sender[JointBroke]
	constantForces ecs.Reader[ConstantForce]
	loads          *loadQueue
}

func componentsOf(w *ecs.World) components {
	return components{
		bodies: ecs.Write[Body](w), colliders: ecs.Read[Collider](w), velocities: ecs.Write[Velocity](w),
		masses: ecs.Write[Mass](w), gravities: ecs.Read[GravityScale](w),
		locals: ecs.Write[transform.Transform](w), worlds: ecs.Read[transform.World](w), motions: ecs.Write[transform.Motion](w),
		hasParent: ecs.Read[ecs.HasParent](w), hasChildren: ecs.Read[ecs.HasChildren](w),
		joints: ecs.Write[Joint](w), reactions: ecs.Write[Reaction](w), breaks: ecs.SenderOf[JointBroke](w),
		constantForces: ecs.Read[ConstantForce](w), loads: loadQueueOf(w),
	}
}

// watch is where a push gets the rows to compare with the mirror.
type watch struct {
	bodies, colliders feed
	// bodyEdits is read between pushes, for the teleports that must be drawn at once.
	bodyEdits *ecs.Changes
	// owners are the bodies with children, even inactive or disabled: one that comes
	// or goes changes whose the colliders below it are.
	owners       *ecs.Query
	ownerChanges *ecs.Changes
	joints       *ecs.Query
	jointChanges *ecs.Changes
	full         bool
	// unswept says that entities may have left while no reader was listening.
	unswept bool
}

// feed follows the placed entities that have one component enabled. Roots are
// watched through their Transform, which write-back writes unheard, so an awake
// root costs a push nothing. The others must be watched through their World.
type feed struct {
	all, roots, nested         *ecs.Query
	rootChanges, nestedChanges *ecs.Changes // nil in full mode
}

func feedOf[T any](w *ecs.World) feed {
	f := feed{all: ecs.NewQuery(w), roots: ecs.NewQuery(w), nested: ecs.NewQuery(w)}
	for _, q := range [...]*ecs.Query{f.all, f.roots, f.nested} {
		ecs.WithEnabled[T](q)
		ecs.With[transform.Transform](q)
	}
	ecs.Without[ecs.HasParent](f.roots)
	ecs.With[ecs.HasParent](f.nested)
	return f
}

func (f *feed) open(c *components, watched ...ecs.Watchable) {
	f.rootChanges = f.roots.Changes(append([]ecs.Watchable{c.locals}, watched...)...)
	f.nestedChanges = f.nested.Changes(append([]ecs.Watchable{c.worlds}, watched...)...)
}

func (f *feed) close() {
	f.rootChanges.Close()
	f.nestedChanges.Close()
	f.rootChanges, f.nestedChanges = nil, nil
}

func (f *feed) mute(write func()) { f.rootChanges.Mute(func() { f.nestedChanges.Mute(write) }) }

func (t *watch) init(w *ecs.World, c *components) {
	*t = watch{bodies: feedOf[Body](w), colliders: feedOf[Collider](w), owners: ecs.NewQuery(w), full: true}
	t.owners.IncludeInactive()
	ecs.With[Body](t.owners)
	ecs.With[ecs.HasChildren](t.owners)
	t.joints = ecs.NewQuery(w)
	ecs.WithEnabled[Joint](t.joints)
	t.setFull(false, c)
}

func (t *watch) setFull(full bool, c *components) {
	switch {
	case full == t.full:
	case full:
		t.bodies.close()
		t.colliders.close()
		t.bodyEdits.Close()
		t.ownerChanges.Close()
		t.jointChanges.Close()
	default:
		t.bodies.open(c, c.bodies, c.velocities, c.masses, c.gravities, c.constantForces)
		t.bodyEdits = t.bodies.all.Changes(c.bodies)
		t.jointChanges = t.joints.Changes(c.joints, c.reactions)
		t.colliders.open(c, c.colliders, c.bodies)
		t.ownerChanges, t.unswept = t.owners.Changes(), true
	}
	t.full = full
}

// mute keeps the bridge from hearing of its own writes.
func (t *watch) mute(write func()) {
	if t.full {
		write()
		return
	}
	t.bodies.mute(func() { t.colliders.mute(func() { t.jointChanges.Mute(write) }) })
}

// findSuspects lists the entities that differ from the mirror, and returns how many
// rows it looked at. Both modes make the same comparison; only the rows differ.
func (b *Bridge) findSuspects() (visited int) {
	t := &b.watch
	bodies, knownBodies := b.scan(&t.bodies, b.scanBodies)
	colliders, knownColliders := b.scan(&t.colliders, b.scanColliders)
	if (t.full || t.unswept) && knownBodies+knownColliders != b.bodies.Len()+b.colliders.Len() {
		b.suspectDeparted()
	}
	visited = bodies + colliders + b.findSuspectJoints()
	t.unswept = false
	if !t.full {
		for _, batch := range t.ownerChanges.Drain() {
			visited += batch.Len()
			for _, e := range batch.Entities() {
				b.suspectColliders(b.below(e, b.components.bodies.Has))
			}
		}
	}
	return visited
}

// scan compares the rows that f yields. Compare returns how many records of the
// mirror its batch accounts for.
func (b *Bridge) scan(f *feed, compare func(ecs.Batch) int) (visited, known int) {
	if b.watch.full {
		for batch := range f.all.Batches() {
			visited += batch.Len()
			known += compare(batch)
		}
		return visited, known
	}
	for _, changes := range [...]*ecs.Changes{f.rootChanges, f.nestedChanges} {
		for change, batch := range changes.Drain() {
			visited += batch.Len()
			if change == ecs.Removed {
				b.suspects = append(b.suspects, batch.Entities()...)
			} else {
				known += compare(batch)
			}
		}
	}
	return visited, known
}

// suspectDeparted finds the records whose entities no scan would meet.
func (b *Bridge) suspectDeparted() {
	for i := range b.bodies.Rows {
		if r := &b.bodies.Rows[i]; b.bodies.Of(r.entity) == r && !r.seen.implicit && !b.watch.bodies.all.Matches(r.entity) {
			b.suspects = append(b.suspects, r.entity)
		}
	}
	for i := range b.colliders.Rows {
		if c := &b.colliders.Rows[i]; b.colliders.Of(c.entity) == c && !b.watch.colliders.all.Matches(c.entity) {
			b.suspects = append(b.suspects, c.entity)
		}
	}
}

// suspectColliders lists those of the entities that have a collider.
func (b *Bridge) suspectColliders(entities []ecs.Entity) {
	for _, other := range entities {
		if b.components.colliders.Has(other) {
			b.suspects = append(b.suspects, other)
		}
	}
}

// below returns root and its descendants, parents first, down to and including
// those at which stop is true. The slice is valid until the next call.
func (b *Bridge) below(root ecs.Entity, stop func(ecs.Entity) bool) []ecs.Entity {
	b.found = append(b.found[:0], root)
	for i := 0; i < len(b.found); i++ {
		if e := b.found[i]; i == 0 || !stop(e) {
			for child := range b.world.Children(e) {
				b.found = append(b.found, child)
			}
		}
	}
	return b.found
}
