package physics

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A solver knows only a terrain's outline, and pushes a shape to the side of it on which the shape's
// middle is. One whose middle has crossed would fall through the ground, so just before a step the
// depenetrator moves its body: back if the last step took it across, and otherwise to the nearest air.

type depenetrator struct {
	*shared
	terrains  *terrainMirror
	bodies    *bodyMirror
	colliders *colliderMirror
	joints    *jointMirror
	dirty     []ecs.Entity // bodies to check, oldest first
}

// markDirty takes bodies in creation order.
func (d *depenetrator) markDirty(bodies []ecs.Entity) {
	if d.dirty = append(d.dirty, bodies...); len(d.dirty) > len(bodies) {
		d.dirty = inCreationOrder(d.dirty)
	}
}

// run checks the dirty bodies, and appends them to checked.
func (d *depenetrator) run(checked []ecs.Entity) []ecs.Entity {
	for _, e := range d.dirty {
		if r := d.bodies.PeekOf(e); r.is(driver.DynamicBody) {
			d.move(r, d.wayBack(r))
			d.move(r, d.wayOut(r))
		}
	}
	checked, d.dirty = append(checked, d.dirty...), d.dirty[:0]
	return checked
}

// move teleports a body, as a game would.
func (d *depenetrator) move(r *bodyRecord, shift geom.Vec2) {
	if shift == (geom.Vec2{}) {
		return
	}
	if parent := d.world.Parent(r.entity); !parent.IsZero() {
		toParent, _ := d.hierarchy.worldOf(parent).Inverse()
		shift = toParent.ApplyVector(shift)
	}
	local := d.components.locals.Edit(r.entity)
	local.Position = local.Position.Add(shift)
	d.hierarchy.forget()
	d.bodies.reconcile(r.entity)
	d.bodies.teleportChildren()
}

// wayBack returns the shift to where the last step should have stopped a body, if it tunnelled.
func (d *depenetrator) wayBack(r *bodyRecord) (shift geom.Vec2) {
	path := d.bodies.pathOf(r)
	if r.placedAt == d.step || path.From == path.To ||
		d.info.Capabilities.Has(driver.CapBullets) && path.To.Position.Sub(path.From.Position).Len() <= stepReach {
		return shift
	}
	from, to := path.From.Affine(), path.To.Affine()
	for shape := range d.colliders.solidsOn(r) {
		middle := middleOf(&shape.Geometry)
		sweep := to.Apply(middle).Sub(from.Apply(middle))
		hull := collide.Place(&shape.Geometry, to)
		hull = hull.Shifted(sweep.Neg())
		point, first := collide.Point(from.Apply(middle)), goOn
		d.eachObstacle(shape, driver.Probe{Bounds: point.Bounds(), Sweep: sweep}, func(t *terrainRecord, piece *terrainPiece, target *collide.Hull) float64 {
			crossing, crosses := collide.Cast(&point, sweep, target)
			if !crosses || crossing.Depth > 0 || crossing.Fraction >= first || t.movedAt == d.step {
				return first
			}
			contact, _ := collide.Cast(&hull, sweep, target)
			if piece.OneWay == (geom.Vec2{}) || contact.Depth == 0 && contact.Normal.Dot(piece.OneWay.Rotate(t.pose.Rotation)) >= driver.OneWayCos {
				if back := sweep.Mul(contact.Fraction - 1); back.Len() > shift.Len() {
					shift = back
				}
				first = crossing.Fraction
			}
			return first
		})
	}
	return shift
}

// wayOut returns the shift that takes a body out of the solid terrain that it is in, if any.
func (d *depenetrator) wayOut(r *bodyRecord) geom.Vec2 {
	at := r.Pose.Affine()
	for shape := range d.colliders.solidsOn(r) {
		middle := at.Apply(middleOf(&shape.Geometry))
		if d.depthAlong(shape, middle, geom.V(0, 1)) == 0 {
			continue
		}
		// Clear of the ground if there is room, or else just far enough for the solver to do the rest.
		way, distance := d.nearestAir(shape, middle)
		hull, point := collide.Place(&shape.Geometry, at), collide.Point(middle)
		if shift := way.Mul(distance + driver.Skin - collide.Gap(&point, &hull, way)); d.depthAlong(shape, middle.Add(shift), way) == 0 {
			return shift
		}
		return way.Mul(distance)
	}
	return geom.Vec2{}
}

func middleOf(g *driver.Geometry) (sum geom.Vec2) {
	for _, point := range g.Points[:g.Count] {
		sum = sum.Add(point)
	}
	return sum.Mul(1 / float64(g.Count))
}

// nearestAir returns the shortest way out for a point of a shape, of up, left, right and down.
func (d *depenetrator) nearestAir(shape *contacts.Shape, point geom.Vec2) (way geom.Vec2, distance float64) {
	for limit := 1.0; ; limit *= 4 { // or a wide level would be walked to its end
		distance = math.Inf(1)
		for _, direction := range [...]geom.Vec2{{Y: 1}, {X: -1}, {X: 1}, {Y: -1}} {
			length := 0.0
			for depth := 1.0; depth > 0 && length <= limit; length += depth {
				depth = d.depthAlong(shape, point.Add(direction.Mul(length)), direction)
			}
			if length < distance-driver.MinEdge {
				way, distance = direction, length
			}
		}
		if distance <= limit {
			return way, distance
		}
	}
}

// depthAlong returns how far a point of a shape must go to leave the solid pieces that it is in, which is 0 if there are none.
func (d *depenetrator) depthAlong(shape *contacts.Shape, point, direction geom.Vec2) (depth float64) {
	const beyond = 2 * driver.MinEdge
	hull := collide.Point(point)
	d.eachObstacle(shape, driver.Probe{Bounds: hull.Bounds()}, func(_ *terrainRecord, piece *terrainPiece, target *collide.Hull) float64 {
		if piece.Geometry.Kind != driver.KindSegment && piece.OneWay == (geom.Vec2{}) && collide.Overlap(&hull, target) {
			across := target.Bounds().Size().Len() + beyond
			exit, hit := collide.Ray(point.Add(direction.Mul(across)), direction.Mul(-across), target)
			if depth = max(depth, beyond); hit {
				depth = max(depth, (1-exit.Fraction)*across+beyond)
			}
		}
		return goOn
	})
	return depth
}

// eachObstacle visits the pieces of terrain that a shape collides with and a probe may meet. Visit is as for [partReader.near].
func (d *depenetrator) eachObstacle(shape *contacts.Shape, probe driver.Probe, visit func(*terrainRecord, *terrainPiece, *collide.Hull) float64) {
	if shape.Geometry.Kind == driver.KindSegment { // two of those never collide
		return
	}
	probe.NoSensors = true
	swept := probe.Bounds.Union(shifted(probe.Bounds, probe.Sweep))
	for _, t := range d.terrains.all {
		if !t.worldBounds.Overlaps(swept) {
			continue
		}
		reach, target := goOn, &d.terrains.parts.hull
		d.terrains.parts.near(d.shared, &t.placedTerrain, probe, reach, func(piece *terrainPiece) float64 {
			if piece.Filter.Collides(shape.Filter) && !d.joined(shape.Body, t.collider.body) {
				*target = collide.Place(&piece.Geometry, t.pose.Affine())
				reach = visit(t, piece, target)
			}
			return reach
		})
	}
}

// joined reports whether a joint keeps two bodies from colliding, or one that this push has yet to add.
func (d *depenetrator) joined(a, b driver.BodyID) bool {
	x, y := d.bodies.Peek(a), d.bodies.Peek(b)
	isOn := func(e ecs.Entity, r *bodyRecord) bool {
		return d.world.Alive(e) && cmp.Or(d.hierarchy.chainOf(e).owner, e) == r.entity
	}
	for _, e := range d.joints.dirty {
		if j := d.components.joints.Peek(e); d.components.liveJoints.Matches(e) && !j.CollideConnected && !j.Broken &&
			(isOn(j.B, x) && isOn(j.first(), y) || isOn(j.B, y) && isOn(j.first(), x)) {
			return true
		}
	}
	return d.joints.filters(x, y)
}
