package physics

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/visibility"
)

// A backend wakes the sleepers that an edit disturbs, but only if it sees the edit. It sees
// none that comes between a load and the next push, before a save, or between two bridges.
// For those, a baseline says how things stood, and is compared with the components.

// baseline is some sleepers and all that may be holding them up, at one time.
type baseline struct {
	gravity  geom.Vec2
	sleepers map[ecs.Entity]bool
	bodies   []baselineBody
	solids   []baselineSolid
	joints   map[ecs.Entity]Joint
}

type baselineBody struct {
	entity ecs.Entity
	stance
}

// stance is the part of a body's input on which its rest, or that of another, depends.
type stance struct {
	kind    BodyType
	gravity float64
	force   ConstantForce
	placement
}

func (in *bodyInput) stance() stance { return stance{in.body.Type, in.gravity, in.force, in.placement} }

// stanceOf is bodyMirror.read(e).stance(). It asks no query, since none has yet met a scene that is being loaded.
func (s *shared) stanceOf(e ecs.Entity) (stance, bool) {
	switch c := &s.components; {
	case c.bodies.Enabled(e) && s.placed(e):
		return stance{c.bodies.Peek(e).Type, c.gravityOf(e), c.constantForceOf(e), s.hierarchy.placementOf(e)}, true
	case s.hasCollider(e) && s.hierarchy.chainOf(e).owner.IsZero():
		return stance{kind: StaticBody, gravity: 1, placement: s.hierarchy.placementOf(e)}, true
	}
	return stance{}, false
}

// hasCollider is collides, without a query.
func (s *shared) hasCollider(e ecs.Entity) bool {
	return s.components.colliders.Enabled(e) && s.placed(e) || s.terrainOf(e) != nil
}

func (s *shared) placed(e ecs.Entity) bool {
	return s.world.Active(e) && s.components.locals.Has(e)
}

// baselineSolid is a collider that is no sensor.
type baselineSolid struct {
	entity ecs.Entity
	colliderInput
	at     geom.Affine
	bounds geom.Rect
}

func (c *baselineSolid) body() ecs.Entity { return cmp.Or(c.owner, c.entity) }

// baselines is the resource that holds those which the next push must compare.
type baselines struct {
	ecs.Wiring
	reader  *shared // the mirror's, if there is one
	mirror  *mirror // of the last bridge, or nil
	pending []*baseline

	saveAwake map[ecs.Entity]bool // scratch of one save
}

// newHistory shares the baselines themselves, which never change.
func (s *baselines) newHistory(depth int) history.Owner { return history.List(depth, &s.pending) }

// addLoaded takes the baseline of a scene that has just been spawned, if it has sleepers.
func (s *baselines) addLoaded(w *ecs.World, loaded []ecs.Entity) {
	s.pending = slices.DeleteFunc(s.pending, func(b *baseline) bool { return b.unloaded(w) })
	b, bodies := &baseline{sleepers: map[ecs.Entity]bool{}}, ecs.Read[Body](w)
	for _, e := range loaded {
		if body := bodies.Peek(e); body != nil && body.Asleep {
			b.sleepers[e] = true
		}
	}
	if len(b.sleepers) == 0 {
		return
	}
	if s.reader == nil {
		s.reader = newShared(w)
	}
	b.read(s.reader, loaded)
	s.pending = append(s.pending, b)
}

// attach is told of a new mirror, which carries on from any that has closed.
func (s *baselines) attach(m *mirror) {
	if b := s.mirror.baseline(); b != nil {
		s.pending = append(s.pending, b)
	}
	s.reader, s.mirror = m.shared, m
}

// detach lets go of a mirror that has closed, unless it has sleepers. Few worlds
// get another, so the baseline is not worth taking yet.
func (s *baselines) detach(m *mirror) {
	if s.mirror == m && !m.anyAsleep() {
		s.reader, s.mirror = newShared(m.world), nil
	}
}

// wakeDisturbed comes before a push reconciles. It clears Asleep, as a game would.
func (s *baselines) wakeDisturbed() {
	bodies := s.reader.components.bodies
	for _, b := range s.pending {
		b.eachDisturbed(s.reader, func(ecs.Entity) bool { return false }, func(e ecs.Entity) {
			if body := bodies.Peek(e); body != nil && body.Asleep {
				bodies.Edit(e).Asleep, s.reader.dirty = false, append(s.reader.dirty, e)
			}
		})
	}
	s.pending = nil
}

// findDisturbed comes before a save. It lists whom the next push will wake, and who rests on what the file leaves out.
func (s *baselines) findDisturbed(omitted func(ecs.Entity) bool) {
	s.saveAwake = map[ecs.Entity]bool{}
	note := func(e ecs.Entity) { s.saveAwake[e] = true }
	for _, b := range s.pending {
		b.eachDisturbed(s.reader, omitted, note)
	}
	if b := s.mirror.baseline(); b != nil {
		b.eachDisturbed(s.reader, omitted, note)
	}
}

func (m *mirror) anyAsleep() bool {
	for _, r := range m.bodies.PeekAll() {
		if r.inBackend && r.Asleep {
			return true
		}
	}
	return false
}

// baseline returns the world as of the last push, or nil if there is no mirror or nothing slept in it.
func (m *mirror) baseline() *baseline {
	if m == nil || !m.anyAsleep() {
		return nil
	}
	b := &baseline{gravity: m.settings.sent.Gravity, sleepers: map[ecs.Entity]bool{}, joints: map[ecs.Entity]Joint{}}
	for _, r := range m.bodies.PeekAll() {
		if r.inBackend {
			b.bodies = append(b.bodies, baselineBody{r.entity, r.synced.stance()})
			if r.Asleep {
				b.sleepers[r.entity] = true
			}
		}
	}
	for _, c := range m.colliders.PeekAll() {
		if len(c.shapes) > 0 && !c.synced.collider.Sensor {
			b.solids = append(b.solids, solidOf(c.entity, c.synced, m.bodies.Peek(c.body).Pose.Affine().Mul(c.toBody)))
		}
	}
	for _, r := range m.joints.PeekAll() {
		if m.joints.PeekOf(r.entity) == r {
			b.joints[r.entity] = r.synced
		}
	}
	return b
}

// solidOf gives a collider bounds that overlap those of all that it touches.
func solidOf(e ecs.Entity, in colliderInput, at geom.Affine) baselineSolid {
	bounds := in.collider.Shape.Bounds()
	if in.terrain != nil {
		bounds = in.terrain.Layout().Bounds
	}
	return baselineSolid{e, in, at, touching(bounds, at)}
}

func touching(bounds geom.Rect, at geom.Affine) geom.Rect {
	return bounds.Transform(at).Grow(2 * driver.Skin)
}

// read fills the baseline from the components of a scene, and of the older colliders near its sleepers.
func (b *baseline) read(s *shared, loaded []ecs.Entity) {
	s.hierarchy.forget()
	b.gravity, b.joints = SettingsOf(s.world).Gravity, map[ecs.Entity]Joint{}
	addBody := func(e ecs.Entity) {
		if now, ok := s.stanceOf(e); ok {
			b.bodies = append(b.bodies, baselineBody{e, now})
		}
	}
	readSolid := func(e ecs.Entity) (baselineSolid, bool) {
		in := s.readCollider(e)
		solid := solidOf(e, in, s.hierarchy.worldOf(e).Affine)
		return solid, !in.collider.Sensor && inRange(solid.bounds.Min) && inRange(solid.bounds.Max)
	}
	var near geom.Rect
	for _, e := range loaded {
		if addBody(e); !s.hasCollider(e) {
			continue
		}
		if solid, ok := readSolid(e); ok {
			if b.solids = append(b.solids, solid); b.sleepers[solid.body()] {
				near = cmp.Or(near, solid.bounds).Union(solid.bounds)
			}
		}
	}
	for _, older := range [...]*ecs.Query{s.components.liveColliders, s.components.withTerrain} { // which have yet to meet the loaded ones
		for e := range older.Entities() {
			if solid, ok := readSolid(e); ok && s.hasCollider(e) && solid.bounds.Overlaps(near) {
				b.solids = append(b.solids, solid)
				addBody(solid.body())
			}
		}
	}
	for _, e := range slices.Concat(loaded, slices.Collect(s.components.liveJoints.Entities())) {
		if s.components.joints.Enabled(e) && s.world.Active(e) {
			b.joints[e] = *s.components.joints.Peek(e)
		}
	}
}

func (b *baseline) unloaded(w *ecs.World) bool {
	for e := range b.sleepers {
		if w.Alive(e) {
			return false
		}
	}
	return true
}

// eachDisturbed visits, in any order, the sleepers that were edited since the baseline, or that lay
// against or were joined to something that was. The solver passes a wake on to the rest of an island.
// What is omitted counts as destroyed.
func (b *baseline) eachDisturbed(s *shared, omitted func(ecs.Entity) bool, visit func(ecs.Entity)) {
	if gravity := SettingsOf(s.world).Gravity; gravity != b.gravity && inRange(gravity) {
		for e := range b.sleepers {
			visit(e)
		}
		return
	}
	s.hierarchy.forget()
	wake := func(e ecs.Entity) {
		if b.sleepers[e] {
			visit(e)
		}
	}
	edited := map[ecs.Entity]bool{}
	for i := range b.bodies {
		was := &b.bodies[i]
		if now, ok := s.stanceOf(was.entity); !ok || omitted(was.entity) || differs(was.stance, now) {
			edited[was.entity] = true
			wake(was.entity)
		}
	}
	var places []visibility.Object
	addPlace := func(bounds geom.Rect) {
		places = append(places, visibility.Object{ID: uint32(len(places)), Bounds: bounds})
	}
	for i := range b.solids {
		was, now := &b.solids[i], colliderInput{}
		gone := !s.collides(was.entity) || omitted(was.entity)
		if !gone {
			now = s.readCollider(was.entity)
		}
		if now.terrain != nil && was.terrain != nil {
			now.terrain.Diff(was.terrain, func(region geom.Rect) { addPlace(touching(region, was.at)) })
			now.terrain = was.terrain
		}
		if gone || edited[was.body()] || differs(was.colliderInput, now) {
			edited[was.entity] = true
			addPlace(was.bounds)
		}
	}
	b.eachSleeperAt(places, visit)
	for e := range b.joints {
		edited[e] = edited[e] || !s.components.liveJoints.Matches(e) || omitted(e)
	}
	b.eachEditedJoint(s, edited, func(j *Joint) {
		for _, e := range [...]ecs.Entity{j.first(), j.B} {
			if s.world.Alive(e) {
				wake(s.hierarchy.chainOf(e).owner)
			}
		}
	})
}

func (b *baseline) eachSleeperAt(places []visibility.Object, visit func(ecs.Entity)) {
	if len(places) == 0 {
		return
	}
	var index visibility.Index
	index.Set(places...)
	var found []uint32
	for i := range b.solids {
		if solid := &b.solids[i]; b.sleepers[solid.body()] {
			if found = index.Query(found[:0], visibility.Region(solid.bounds), visibility.AllLayers); len(found) > 0 {
				visit(solid.body())
			}
		}
	}
}

// eachEditedJoint visits the joints that have come, gone or changed, or of which an end has, as they were and as they are.
func (b *baseline) eachEditedJoint(s *shared, edited map[ecs.Entity]bool, visit func(*Joint)) {
	live, joints := s.components.liveJoints, s.components.joints
	for e, was := range b.joints {
		if edited[e] || edited[was.first()] || edited[was.B] || differs(was, *joints.Peek(e)) {
			visit(&was)
		}
	}
	for e := range live.Entities() {
		if was, known := b.joints[e]; !known || differs(was, *joints.Peek(e)) {
			visit(joints.Peek(e))
		}
	}
}

// differs is !=, except that what held a NaN was out of the simulation, and so held nothing up.
func differs[T comparable](was, now T) bool {
	same := was
	return was != now && was == same
}
