package physics

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// PartAt returns the id of the part of a [Terrain] at the point of a hit or a contact: the nearest,
// if that is within a quarter of its spacing. It returns false if there is none, or the collider is no terrain.
func (q Queries) PartAt(collider ecs.Entity, point geom.Vec2) (id uint64, ok bool, err error) {
	if err := checkPoint("point", point); err != nil {
		return 0, false, err
	}
	s, err := beginSearch(q)
	if err != nil {
		return 0, false, err
	}
	defer s.end()
	t := s.terrainOf(collider)
	if t == nil {
		return 0, false, nil
	}
	// A contact's point is in the skin, where a sensor such as water may be too.
	const skins = 3 * driver.Skin
	hull, nearest := collide.Point(point), skins+t.Layout().Spacing/4*math.Sqrt(math.Abs(t.toBody.Det()))
	s.parts.near(s.server.mirror.shared, t, driver.Probe{Bounds: hull.Bounds().Grow(nearest)}, goOn, func(piece *terrainPiece) float64 {
		s.cost.candidates++
		target := collide.Place(&piece.Geometry, t.pose.Affine())
		distance := collide.Distance(&hull, &target).Distance
		if piece.Sensor {
			distance = max(distance, 0) + skins
		}
		if distance < nearest {
			id, ok, nearest = piece.part, true, distance
		}
		return goOn
	})
	return id, ok, nil
}

// PartsOn appends to ids, in ascending order, those of the parts of a [Terrain] that a collider overlaps or is
// in contact with, if the layers let the two meet. For a body, it goes by all its colliders.
func (q Queries) PartsOn(ids []uint64, terrain, collider ecs.Entity) ([]uint64, error) {
	s, err := beginSearch(q)
	if err != nil {
		return ids, err
	}
	defer s.end()
	t, first := s.terrainOf(terrain), len(ids)
	if t == nil || !q.view.Alive(collider) {
		return ids, nil
	}
	ids = s.appendPartsOn(ids, t, collider, collider)
	slices.Sort(ids[first:])
	return ids[:first+len(slices.Compact(ids[first:]))], nil
}

// appendPartsOn takes the collider of e, and those below it, that are root's own or on root's body.
func (s *search) appendPartsOn(ids []uint64, t *placedTerrain, root, e ecs.Entity) []uint64 {
	s.eachShapeOf(e, func(shape shapeView) {
		if shape.terrain || e != root && shape.owner != root {
			return
		}
		hull, filter := shape.hull(), shape.filter
		s.parts.near(s.server.mirror.shared, t, driver.Probe{Bounds: hull.Bounds().Grow(2 * driver.Skin)}, goOn, func(piece *terrainPiece) float64 {
			s.cost.candidates++
			reach := 2 * driver.Skin
			if shape.sensor || piece.Sensor {
				reach = collide.Tolerance
			}
			target := collide.Place(&piece.Geometry, t.pose.Affine())
			if filter.Collides(piece.Filter) && collide.Distance(&hull, &target).Distance <= reach {
				ids = append(ids, piece.part)
			}
			return goOn
		})
	})
	for child := range s.server.mirror.world.Children(e) {
		ids = s.appendPartsOn(ids, t, root, child)
	}
	return ids
}

// eachShapeOf visits the shapes of e's collider.
func (s *search) eachShapeOf(e ecs.Entity, visit func(shapeView)) {
	if s.pending != nil && s.pending.hides(e) {
		shapes := s.pending.shapes.of(s.pending.pendingColliders.Find(e).shapes)
		for i := range shapes {
			view := shapes[i].view
			view.geometry = &shapes[i].geometry
			visit(view)
		}
	} else if c := s.server.mirror.colliders.PeekOf(e); c != nil {
		for _, id := range c.shapes {
			view, _ := s.pushedShape(id)
			visit(view)
		}
	}
}

// terrainOf returns e's terrain as the search sees it, or nil.
func (s *search) terrainOf(e ecs.Entity) *placedTerrain {
	if s.pending != nil && s.pending.hides(e) {
		if p := s.pending.pendingColliders.Find(e); p != nil && p.terrain.Terrain != nil && s.pending.world.Alive(e) {
			return &p.terrain
		}
	} else if c := s.server.mirror.colliders.PeekOf(e); c != nil && c.terrain != nil {
		return &c.terrain.placedTerrain
	}
	return nil
}

// admitTerrainBounds widens the probes for the backend, which has each terrain as a sensor.
func (s *search) admitTerrainBounds() {
	for i := 0; i < len(s.probes) && len(s.server.mirror.terrains.all) > 0; i++ {
		s.probes[i].NoSensors = false
	}
}

// admit visits a shape if the filter admits it, or for a terrain the pieces that it admits and that
// the probe may meet. Of those it leaves out what is beyond reach, or a share of the sweep that visit has returned.
func (s *search) admit(shape *shapeView, probe *driver.Probe, reach float64, filter *Filter, visit func(shapeView) float64) {
	if !shape.terrain {
		if filter.admits(shape) {
			visit(*shape)
		}
	} else if !filter.excludes(shape) {
		s.eachPiece(&s.parts, shape, *probe, reach, filter, visit)
	}
}

func (s *search) eachPiece(parts *partReader, of *shapeView, probe driver.Probe, reach float64, filter *Filter, visit func(shapeView) float64) {
	parts.near(s.server.mirror.shared, s.terrainOf(of.collider), probe, reach, func(piece *terrainPiece) float64 {
		s.cost.candidates++
		view := shapeView{geometry: &piece.Geometry, surface: surfaceOf(&piece.Shape), collider: of.collider, owner: of.owner, pose: of.pose}
		if view.part = true; filter.admits(&view) {
			reach = min(reach, visit(view))
		}
		return reach
	})
}

// hitPart is shape.hitBy for a piece of terrain. It hides the joins: a ray that starts on one is
// inside, and nothing hits a corner by a side that another piece covers.
func (s *search) hitPart(shape *shapeView, piece *collide.Hull, sweep geom.Vec2, filter *Filter) (Hit, bool) {
	start, ray := piece.AsPoint()
	if ray {
		at := shape.pose.Affine()
		toBody := func(v geom.Vec2) geom.Vec2 { return geom.V(v.Dot(at.X), v.Dot(at.Y)) }
		switch hit, ok, sure := collide.Pierce(toBody(start.Sub(at.Origin)), toBody(sweep), shape.geometry); {
		case ok:
			hit.Point, hit.Normal = at.Apply(hit.Point), at.ApplyVector(hit.Normal)
			return shape.hitOf(&hit, sweep), true
		case sure:
			return Hit{}, false
		}
	}
	hit, ok := shape.hitBy(piece, sweep)
	if hit.Inside || shape.geometry.Count < 3 {
		return hit, ok
	}
	target := shape.hull()
	if ray && collide.Overlap(piece, &target) && s.surrounds(shape, start, filter) {
		normal := collide.Distance(&target, piece).Normal
		return Hit{Collider: shape.collider, Body: shape.owner, Point: start, Normal: normal, Inside: true}, true
	}
	faces, count := target.Faces(hit.Point)
	if !ok || count < 2 {
		return hit, ok
	}
	for i, face := range faces {
		if face.Dot(sweep.Unit()) < -collide.Tolerance && !s.contains(shape, collide.Beside(hit.Point, face, faces[1-i]), filter) {
			if ray {
				hit.Normal = face
			}
			return hit, true
		}
	}
	return Hit{}, false
}

// surrounds reports whether a piece's terrain lies all around a point.
func (s *search) surrounds(of *shapeView, point geom.Vec2, filter *Filter) bool {
	for _, offset := range [...]geom.Vec2{{X: 3, Y: 1}, {X: -1, Y: 3}, {X: -3, Y: -1}, {X: 1, Y: -3}} {
		if !s.contains(of, point.Add(offset.Mul(collide.JoinGap)), filter) {
			return false
		}
	}
	return true
}

// contains reports whether a piece's terrain has a point.
func (s *search) contains(of *shapeView, point geom.Vec2, filter *Filter) (found bool) {
	hull := collide.Point(point)
	s.eachPiece(&s.neighbours, of, driver.Probe{Bounds: hull.Bounds()}, goOn, filter, func(piece shapeView) float64 {
		if found = collide.Overlap(&hull, new(piece.hull())); found {
			return stop
		}
		return goOn
	})
	return found
}
