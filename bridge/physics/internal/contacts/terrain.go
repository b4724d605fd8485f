package contacts

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs/geom"
)

// PieceTest looks at the pieces of a terrain, each in its body's space.
type PieceTest interface {
	Accepts(piece *driver.Shape) bool
}

// sensing accepts a piece that overlaps a shape.
type sensing struct {
	shape           *Shape
	hull            collide.Hull
	way, terrainWay route
	crossed         bool // it met one on its way
}

func (t *sensing) Accepts(piece *driver.Shape) bool {
	if !t.shape.Filter.Collides(piece.Filter) {
		return false
	}
	if hull := collide.Place(&piece.Geometry, t.terrainWay.To.Affine()); collide.Overlap(&t.hull, &hull) {
		return true
	}
	t.crossed = t.crossed || crossed(&t.shape.Geometry, &t.way, &piece.Geometry, &t.terrainWay)
	return false
}

// testTerrain is the test of two candidates of which one or both belong to a terrain.
func (s *sensors) testTerrain(shape, bounds *Shape) {
	if shape.Role != Piece {
		shape, bounds = bounds, shape
	}
	if shape.Role != Piece || bounds.Role != TerrainBounds || shape.Body == bounds.Body {
		return
	}
	if !shape.Sensor && !s.mirror.Collider(s.mirror.ColliderOf(bounds.Collider)).Senses {
		return
	}
	t := &s.sensing
	*t = sensing{shape: shape, way: s.routeOf(shape.Body), terrainWay: s.routeOf(bounds.Body)}
	t.hull = collide.Place(&shape.Geometry, t.way.To.Affine())
	margin := t.terrainWay.shift().Len() + t.terrainWay.swing(&bounds.Geometry)
	for time := 0.0; time < 1; {
		var leg Path
		leg, time = t.way.legAt(time)
		probe := leg.probe(&shape.Geometry, margin)
		if probe.NoSolids = !shape.Sensor; s.mirror.FindPiece(bounds, probe, t) {
			s.overlaps.between(shape.Collider, bounds.Collider).touching = 1
			return
		}
	}
	if t.crossed {
		s.overlaps.between(shape.Collider, bounds.Collider).met = true
	}
}

// resting accepts a piece with which a shape may be in contact.
type resting struct {
	filter    driver.Filter
	hull      collide.Hull
	terrainAt geom.Affine
	parted    bool
}

func (t *resting) Accepts(piece *driver.Shape) bool {
	oneWay := piece.OneWay != geom.Vec2{}
	if piece.Sensor || !t.filter.Collides(piece.Filter) || oneWay && t.parted {
		return false
	}
	hull := collide.Place(&piece.Geometry, t.terrainAt)
	gap := collide.Distance(&t.hull, &hull).Distance
	return gap <= contactReach && (!oneWay || gap >= -contactReach)
}

// stillOnTerrain is stillTouch for a collider and a terrain.
func (t *Tracker) stillOnTerrain(collider, terrain *side, parted bool) bool {
	if parted && !collider.Reshaped || t.mirror.JointFilters(collider.first.Body, terrain.first.Body) {
		return false
	}
	at := t.mirror.Path(collider.first.Body).To.Affine()
	t.resting = resting{filter: collider.first.Filter, terrainAt: t.mirror.Path(terrain.first.Body).To.Affine(), parted: parted}
	for _, id := range collider.Shapes {
		t.resting.hull = collide.Place(&t.mirror.Shape(id).Geometry, at)
		if t.mirror.FindPiece(terrain.first, driver.Probe{Bounds: t.resting.hull.Bounds().Grow(contactReach)}, &t.resting) {
			return true
		}
	}
	return false
}
