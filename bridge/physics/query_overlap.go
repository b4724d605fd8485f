package physics

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Found is a collider that overlaps or touches a point or a region.
type Found struct {
	// Body is the entity whose [Body] owns Collider, or Collider itself if none does.
	Collider, Body ecs.Entity
}

// AtPoint appends to found the colliders that hold a point, the oldest first.
func (q Queries) AtPoint(found []Found, point geom.Vec2, filter Filter) ([]Found, error) {
	if err := cmp.Or(checkPoint("point", point), filter.check()); err != nil {
		return found, err
	}
	return q.inHull(found, collide.Point(point), &filter)
}

// InRect appends to found the colliders that overlap or touch a box, the oldest first.
// It goes by their shapes, not their bounds.
func (q Queries) InRect(found []Found, box geom.Rect, filter Filter) ([]Found, error) {
	if err := cmp.Or(checkPoint("box.Min", box.Min), checkPoint("box.Max", box.Max), filter.check()); err != nil {
		return found, err
	}
	if box.Max.X < box.Min.X || box.Max.Y < box.Min.Y {
		return found, badArgument("box.Max", box.Max, "be at least box.Min on both axes")
	}
	return q.inHull(found, collide.Rect(box), &filter)
}

// InShape appends to found the colliders that overlap or touch any shape at a pose,
// the oldest first.
func (q Queries) InShape(found []Found, shape geom.Shape, at geom.Pose, filter Filter) ([]Found, error) {
	if err := cmp.Or(checkPose("at", at), filter.check()); err != nil {
		return found, err
	}
	s, err := beginShape(q, shape, at)
	if err != nil {
		return found, err
	}
	defer s.end()
	return s.appendOverlaps(found, &filter)
}

func (q Queries) inHull(found []Found, hull collide.Hull, filter *Filter) ([]Found, error) {
	s, err := beginSearch(q)
	if err != nil {
		return found, err
	}
	defer s.end()
	s.pieces = append(s.pieces, hull)
	return s.appendOverlaps(found, filter)
}

func (s *search) appendOverlaps(found []Found, filter *Filter) ([]Found, error) {
	s.found = s.found[:0]
	err := s.eachNear(geom.Vec2{}, filter, func(piece int, shape shapeView) float64 {
		if target := shape.hull(); collide.Overlap(&s.pieces[piece], &target) {
			s.found = append(s.found, Found{Collider: shape.collider, Body: shape.owner})
			return stop
		}
		return goOn
	})
	slices.SortFunc(s.found, func(a, b Found) int { return a.Collider.Compare(b.Collider) })
	return append(found, slices.Compact(s.found)...), err
}
