package physics

import (
	"cmp"
	"reflect"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/bridge/physics/internal/outline"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/storage"
)

// The overlay lets a serial query see the edits that no push has sent yet. It works out what
// the next push will make of the edited bodies and colliders, and a query takes those from
// here and all others from the backend.
//
// It is a cache: a function of the components and the mirror, which it never changes. It has
// change readers of its own, and every push empties it. All that it writes is the Mass of
// the pending bodies, and it takes that back before the push.

type overlay struct {
	*mirror
	late plumbing.LateWrites[ecs.Entity]

	pendingBodies    dense.Memo[pendingBody]
	pendingColliders dense.Memo[pendingCollider]
	destroyed        []ecs.Entity     // those that have a record; the tables above are for the living
	masses           dense.Memo[Mass] // what it has overwritten
	shapes           shapeIndex
	inPhase          dense.Memo[struct{}] // those whose marks it has taken in this phase
	terrains         dense.Memo[Terrain]  // as last seen, of those that are marked and so may be written again

	// Scratch of one update.
	edited   []ecs.Entity
	affected dense.Memo[struct{}] // the edited entities and all below them
	reweigh  []ecs.Entity
	cutter   outline.Cutter
	memo     outline.Memo
	pieces   []driver.Geometry
}

// pendingBody is a body as the next push will leave it.
type pendingBody struct {
	differs  bool // from the mirror
	valid    bool
	dynamic  bool
	pose     geom.Pose
	velocity driver.Velocity
	stretch  geom.Affine
	// teleported says that the kinematic bodies below it will jump too.
	teleported bool
}

// pendingCollider is a collider as the next push will leave it.
type pendingCollider struct {
	differs bool // from the mirror, whose shapes it hides
	owner   ecs.Entity
	shapes  shapeRun
	terrain placedTerrain
}

func newOverlay(m *mirror) *overlay {
	var queries []ecs.Scope
	for _, s := range m.watch.pending.sources {
		queries = append(queries, s.query)
	}
	seen := []reflect.Type{
		reflect.TypeFor[transform.Transform](), reflect.TypeFor[Body](), reflect.TypeFor[Collider](), reflect.TypeFor[Velocity](),
	}
	return &overlay{mirror: m, late: ecs.Internals(plumbing.Key{}, m.world).NewLateWrites(seen, queries)}
}

// newHistory copies all that is pending. Working it out anew would show edits that no query had yet seen.
func (o *overlay) newHistory(depth int) history.Owner {
	return history.Owners{
		o.pendingBodies.NewHistory(depth), o.pendingColliders.NewHistory(depth), history.List(depth, &o.destroyed),
		o.masses.NewHistory(depth), o.inPhase.NewHistory(depth), o.terrains.NewHistory(depth), o.shapes.newHistory(depth),
	}
}

// update takes in the edits since it was last called.
func (o *overlay) update() {
	o.findEdited()
	if len(o.edited) == 0 {
		return
	}
	o.hierarchy.forget()
	for _, e := range o.edited {
		if !o.world.Alive(e) { // first, since a live entity may have taken its index
			o.updateDestroyed(e)
		}
	}
	affected := o.findAffected()
	for _, e := range affected {
		o.updateBody(e)
	}
	for _, e := range affected {
		o.updateCollider(e)
	}
	for _, e := range o.edited {
		o.involveEndsOf(e)
	}
	for _, e := range inCreationOrder(o.reweigh) {
		if o.world.Alive(e) {
			o.updateMass(e)
		}
	}
	o.edited, o.reweigh = o.edited[:0], o.reweigh[:0]
}

func (o *overlay) findEdited() {
	if o.late.PhaseEnded() {
		o.edited = append(o.edited, o.inPhase.Entities()...)
		o.inPhase.Forget()
	}
	o.edited = append(o.late.Drain(o.edited), o.carried...)
	o.carried = o.carried[:0]
	if len(o.terrainTypes.all) > 0 {
		o.findEditedTerrains()
	}
	unmarked := len(o.edited)
	o.watch.pending.appendAll(&o.edited)
	for _, e := range o.edited[unmarked:] {
		if o.world.Alive(e) && o.inPhase.Find(e) == nil {
			o.inPhase.Remember(e, struct{}{})
		}
	}
}

func (o *overlay) findEditedTerrains() {
	o.watch.adopt(o.terrainTypes)
	first := len(o.edited)
	o.watch.pendingTerrains.appendAll(&o.edited)
	for _, e := range o.edited[first:] {
		if o.world.Alive(e) {
			o.terrains.Set(e, o.terrainOf(e))
		}
	}
	for _, e := range o.terrains.Entities() {
		if seen, now := o.terrains.Find(e), o.terrainOf(e); seen != nil && *seen != now {
			*seen, o.edited = now, append(o.edited, e)
		}
	}
}

// findAffected returns the edited entities that are alive, and all below them.
func (o *overlay) findAffected() []ecs.Entity {
	o.affected.Forget()
	known := func(e ecs.Entity) bool { return o.affected.Find(e) != nil }
	for _, top := range o.edited {
		if !o.world.Alive(top) || known(top) {
			continue
		}
		for _, e := range o.hierarchy.below(top, known) {
			if !known(e) {
				o.affected.Remember(e, struct{}{})
			}
		}
	}
	return o.affected.Entities()
}

// body returns e's body as the next push will leave it.
func (o *overlay) body(e ecs.Entity) pendingBody {
	if !o.world.Alive(e) {
		return pendingBody{}
	}
	if p := o.pendingBodies.Find(e); p != nil && p.differs {
		return *p
	}
	return o.bodies.PeekOf(e).asPending()
}

// asPending returns a body that no edit has changed. The record may be nil.
func (r *bodyRecord) asPending() pendingBody {
	if r == nil || !r.valid {
		return pendingBody{}
	}
	return pendingBody{valid: true, dynamic: r.Type == driver.DynamicBody, pose: r.Pose, velocity: r.Velocity, stretch: r.stretch}
}

func (o *overlay) updateDestroyed(e ecs.Entity) {
	if p := o.pendingColliders.Find(e); p != nil {
		o.shapes.replace(&p.shapes, shapeView{}, nil)
		o.reweigh = append(o.reweigh, p.owner)
	}
	c := o.colliders.PeekOf(e)
	if c != nil {
		o.reweigh = append(o.reweigh, c.synced.owner)
	}
	if c != nil || o.bodies.PeekOf(e) != nil {
		o.destroyed = append(o.destroyed, e)
	}
}

func (o *overlay) updateBody(e ecs.Entity) {
	p, takesTarget := o.predict(e)
	if takesTarget && o.belowTeleport(e) {
		p.pose = o.hierarchy.placementOf(e).pose
	}
	if p.differs || o.pendingBodies.Find(e) != nil {
		o.pendingBodies.Set(e, p)
		o.reweigh = append(o.reweigh, e)
	}
}

// predict follows bodyMirror.reconcile for one body, as if it had no ancestor that teleports.
func (o *overlay) predict(e ecs.Entity) (p pendingBody, takesTarget bool) {
	r := o.bodies.PeekOf(e)
	in, wanted := o.bodies.read(e)
	if !wanted {
		return pendingBody{differs: r != nil}, false
	}
	if r != nil {
		if in.mass = r.synced.mass; in == r.synced {
			return r.asPending(), false
		}
	}
	p = pendingBody{differs: true, pose: in.pose, velocity: in.driverVelocity(), stretch: o.bodies.stretchOf(e, r, &in)}
	c := o.silentCheck(e)
	c.body(&in, p.stretch)
	p.valid, p.dynamic = c.passed(), c.passed() && in.body.Type == DynamicBody
	if !p.valid || r == nil || !r.valid {
		return p, false
	}
	moved := in.pose != r.synced.pose
	leaves := moved || r.target.unreached(o.step)
	if !leaves || in.takesTargets() {
		p.pose = r.Pose
	}
	if in.velocity == r.synced.velocity && in.body.Type == r.synced.body.Type {
		p.velocity = r.Velocity
	}
	p.teleported = moved && in.teleportsChildren()
	return p, leaves && in.takesTargets()
}

// belowTeleport follows bodyMirror.teleportChildren.
func (o *overlay) belowTeleport(e ecs.Entity) bool {
	for {
		if e = o.world.Parent(e); !e.IsZero() {
			e = o.hierarchy.chainOf(e).owner
		}
		if e.IsZero() {
			return false
		}
		if above, _ := o.predict(e); above.teleported || above.dynamic {
			return above.teleported
		}
	}
}

// updateCollider follows colliderMirror.reconcile.
func (o *overlay) updateCollider(e ecs.Entity) {
	c, known := o.colliders.PeekOf(e), o.pendingColliders.Find(e)
	p, view := pendingCollider{differs: c != nil}, shapeView{collider: e}
	o.pieces = o.pieces[:0]
	if o.collides(e) {
		p.differs = o.predictShapes(c, &view, &p.terrain)
		p.owner = view.owner
	}
	if known == nil && !p.differs {
		return
	}
	if known != nil {
		p.shapes, o.reweigh = known.shapes, append(o.reweigh, known.owner)
	}
	if c != nil {
		o.reweigh = append(o.reweigh, c.synced.owner)
	}
	o.reweigh = append(o.reweigh, p.owner)
	o.shapes.replace(&p.shapes, view, o.pieces)
	o.pendingColliders.Set(e, p)
}

// predictShapes fills in pieces, the view that they share and any terrain, if a live collider
// differs from its record. That may be nil.
func (o *overlay) predictShapes(c *colliderRecord, view *shapeView, terrain *placedTerrain) (differs bool) {
	in := o.readCollider(view.collider)
	view.owner = cmp.Or(in.owner, view.collider)
	body := o.body(view.owner)
	if !body.valid {
		return c == nil || in != c.synced || c.body != 0
	}
	toBody := body.stretch.Mul(in.toOwner)
	switch same := c != nil && in == c.synced && c.body != 0 && toBody == c.toBody; {
	case same && body.pose == o.bodies.Peek(c.body).Pose:
		return false
	case in.terrain != nil:
		check := o.silentCheck(view.collider)
		if bounds := check.terrainBounds(&in, toBody); check.passed() {
			o.pieces, *terrain = append(o.pieces, bounds), placeTerrain(in.terrain, toBody, body.pose)
		}
	case same:
		for _, id := range c.shapes {
			o.pieces = append(o.pieces, o.colliders.shapes.Peek(id).Geometry)
		}
	default:
		check := o.silentCheck(view.collider)
		check.collider(&in, toBody)
		o.pieces = append(o.pieces, check.cut(&o.cutter, &o.memo, in.collider.Shape, toBody)...)
	}
	view.pose, view.surface = body.pose, surfaceOf(new(in.collider.driverShape(toBody)))
	view.terrain = in.terrain != nil
	return true
}

// involveEndsOf counts the edit of a joint as one of the bodies that it did or does join.
func (o *overlay) involveEndsOf(e ecs.Entity) {
	var was, is Joint
	if r := o.joints.PeekOf(e); r != nil {
		was = r.synced
	}
	if o.components.liveJoints.Matches(e) {
		is = *o.components.joints.Peek(e)
	}
	if was == is {
		return
	}
	for _, end := range [...]ecs.Entity{was.first(), was.B, is.first(), is.B} {
		if o.world.Alive(end) {
			o.reweigh = append(o.reweigh, cmp.Or(o.hierarchy.chainOf(end).owner, end))
		}
	}
}

// updateMass writes the Mass that the next push will, for a game that reads it after a query.
func (o *overlay) updateMass(e ecs.Entity) {
	if o.pendingBodies.Find(e) == nil { // only its colliders or joints were edited
		o.pendingBodies.Remember(e, pendingBody{})
	}
	now := o.components.masses.Peek(e)
	if now == nil {
		return
	}
	var mass Mass
	if o.body(e).dynamic {
		mass = o.weigh(e)
	}
	if *now != mass {
		if o.masses.Find(e) == nil {
			o.masses.Remember(e, *now)
		}
		*o.components.masses.Edit(e) = mass
	}
}

func (o *overlay) weigh(body ecs.Entity) Mass {
	var sum massSum
	for _, e := range o.hierarchy.colliderTree(body) {
		switch p, c := o.pendingColliders.Find(e), o.colliders.PeekOf(e); {
		case p != nil && p.differs:
			if p.owner == body && p.terrain.Terrain == nil {
				shapes := o.shapes.of(p.shapes)
				for i := range shapes {
					sum.add(&shapes[i].geometry, o.components.colliders.Peek(e))
				}
			}
		case c != nil && c.synced.owner == body && c.terrain == nil:
			o.colliders.addMass(&sum, c)
		}
	}
	return sum.total(o.components.bodies.Peek(body).Mass)
}

// hides reports whether the backend's shapes of a collider are out of date.
func (o *overlay) hides(collider ecs.Entity) bool {
	p := o.pendingColliders.Find(collider)
	return p != nil && p.differs || len(o.destroyed) > 0 && !o.world.Alive(collider)
}

// involves reports whether a query has seen edits of e's body, its colliders or its joints.
func (o *overlay) involves(e ecs.Entity) bool {
	return o.pendingBodies.Find(e) != nil || len(o.destroyed) > 0 && !o.world.Alive(e) && o.bodies.PeekOf(e) != nil
}

// markDirty hands all that is pending to the mirror.
func (o *overlay) markDirty() {
	o.update()
	o.dirty = append(append(o.dirty, o.destroyed...), o.pendingBodies.Entities()...)
	o.dirty = append(o.dirty, o.pendingColliders.Entities()...)
}

// reset empties the overlay, for a push that is about to take in every edit.
func (o *overlay) reset() {
	for _, e := range o.masses.Entities() {
		if before := o.masses.Find(e); before != nil {
			write(o.components.masses, e, *before)
		}
	}
	o.masses.Forget()
	o.inPhase.Forget()
	o.terrains.Forget()
	o.pendingBodies.Forget()
	o.pendingColliders.Forget()
	o.shapes.reset()
	o.destroyed, o.carried = o.destroyed[:0], o.carried[:0]
	o.watch.pending.skip()
	o.watch.pendingTerrains.skip()
}

func (o *overlay) releaseScratch() {
	o.affected.Forget()
	o.affected.Shed()
	o.pendingBodies.Shed()
	o.pendingColliders.Shed()
	o.masses.Shed()
	o.shapes.shed()
	o.inPhase.Shed()
	storage.Shed(&o.destroyed)
	storage.Shed(&o.edited)
	storage.Shed(&o.reweigh)
}
