package physics

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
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
	restInput
}

// restInput is the part of a body's input on which its rest, or that of another, depends.
type restInput struct {
	kind    BodyType
	gravity float64
	force   ConstantForce
	placement
}

func (in *bodyInput) restInput() restInput {
	return restInput{in.body.Type, in.gravity, in.force, in.placement}
}

// restInputOf is bodyMirror.read(e).restInput(). It asks no query, since none has yet met a scene that is being loaded.
func (s *shared) restInputOf(e ecs.Entity) (restInput, bool) {
	switch c := &s.components; {
	case c.bodies.Enabled(e) && s.placed(e):
		return restInput{c.bodies.Peek(e).Type, c.gravityOf(e), c.constantForceOf(e), s.hierarchy.placementOf(e)}, true
	case s.collidesOnceLoaded(e) && s.hierarchy.chainOf(e).owner.IsZero():
		return restInput{kind: StaticBody, gravity: 1, placement: s.hierarchy.placementOf(e)}, true
	}
	return restInput{}, false
}

// collidesOnceLoaded is collides that also counts the entities of a scene that is being loaded.
func (s *shared) collidesOnceLoaded(e ecs.Entity) bool {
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
			b.bodies = append(b.bodies, baselineBody{r.entity, r.synced.restInput()})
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
		if now, ok := s.restInputOf(e); ok {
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
		if addBody(e); !s.collidesOnceLoaded(e) {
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
			if solid, ok := readSolid(e); ok && s.collidesOnceLoaded(e) && solid.bounds.Overlaps(near) {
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
		if now, ok := s.restInputOf(was.entity); !ok || omitted(was.entity) || differs(was.restInput, now) {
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
