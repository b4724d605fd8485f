package physics

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Queries asks where a world's colliders are. It tests their exact shapes, with no
// skin and from every side, so all backends answer alike. Each collider is in an
// answer once, however many pieces it has. A query allocates only to grow the slice
// that it is given; on an error it returns that slice as it was.
//
// From serial code, loops, hooks and event handlers included, a query sees every edit so
// far, paused too. Parallel systems see the last push, and may share one Queries among any
// number of goroutines. A kinematic body is seen where it is, not at its target. As
// everywhere, what a loop spawns, adds or removes exists only once the loop has ended.
//
// A query sends nothing to the backend, so asking does not change a run.
type Queries struct {
	view ecs.View
	link ecs.Resource[queryLink]
}

// QueriesOf returns the queries of the scope's world. They are answered by whichever
// bridge the world has at the time, and give an error while it has none.
func QueriesOf(s ecs.Scope) Queries {
	return Queries{view: ecs.ViewOf(s), link: ecs.ReadResource[queryLink](s)}
}

// Hit is where a ray or a moving shape first meets a collider.
type Hit struct {
	// Body is the entity whose [Body] owns Collider, or Collider itself if none does.
	Collider, Body ecs.Entity
	// Point is on the collider's outline, and Normal is the unit vector out of it there.
	Point, Normal geom.Vec2
	// Distance is how far the ray or shape went, and Fraction what share of the way that is.
	Distance, Fraction float64
	// Inside says that it began inside the collider. Distance is then 0 and Normal
	// points to a near way out; a ray's Point is where it began.
	Inside bool
}

// Ray returns the first collider on the line between two points, and false if there
// is none. Of several equally near it returns the oldest.
func (q Queries) Ray(from, to geom.Vec2, filter Filter) (Hit, bool, error) {
	return firstHit(q.ray(from, to, &filter))
}

// RayAll appends to hits every collider on the line between two points: the nearest
// first, and of those equally near the oldest.
func (q Queries) RayAll(hits []Hit, from, to geom.Vec2, filter Filter) ([]Hit, error) {
	s, err := q.ray(from, to, &filter)
	return appendHits(hits, s, err)
}

// Cast is [Queries.Ray] for any shape, which starts at a pose and slides by sweep
// without turning. It does not hit what it only touches at the start, unless it
// moves into it.
func (q Queries) Cast(shape geom.Shape, from geom.Pose, sweep geom.Vec2, filter Filter) (Hit, bool, error) {
	return firstHit(q.cast(shape, from, sweep, &filter))
}

// CastAll is to [Queries.Cast] as [Queries.RayAll] is to [Queries.Ray].
func (q Queries) CastAll(hits []Hit, shape geom.Shape, from geom.Pose, sweep geom.Vec2, filter Filter) ([]Hit, error) {
	s, err := q.cast(shape, from, sweep, &filter)
	return appendHits(hits, s, err)
}

// ray returns a search that holds the hit of every piece. The caller ends it unless it is nil.
func (q Queries) ray(from, to geom.Vec2, filter *Filter) (*search, error) {
	if err := cmp.Or(checkPoint("from", from), checkPoint("to", to), filter.check()); err != nil {
		return nil, err
	}
	if to.Sub(from).Len() < collide.Tolerance {
		return nil, badArgument("to", to, "differ from its from, or the ray has no length")
	}
	s, err := q.begin()
	if err != nil {
		return nil, err
	}
	s.pieces = append(s.pieces, collide.Point(from))
	err = s.sweep(to.Sub(from), filter)
	for i := range s.hits {
		if s.hits[i].Inside {
			s.hits[i].Point = from
		}
	}
	return s, err
}

// cast is like ray.
func (q Queries) cast(shape geom.Shape, from geom.Pose, sweep geom.Vec2, filter *Filter) (*search, error) {
	if err := cmp.Or(checkPose("from", from), checkPoint("sweep", sweep), filter.check()); err != nil {
		return nil, err
	}
	if sweep.Len() < collide.Tolerance {
		return nil, badArgument("sweep", sweep, "have a length; for a shape that stands still use InShape")
	}
	s, err := q.begin()
	if err != nil {
		return nil, err
	}
	if err := s.cut("shape", shape, from); err != nil {
		return s, err
	}
	return s, s.sweep(sweep, filter)
}

func (s *search) sweep(sweep geom.Vec2, filter *Filter) error {
	length := sweep.Len()
	return s.eachNear(sweep, filter, func(piece int, shape shapeView) {
		target := shape.hull()
		if hit, ok := collide.Cast(&s.pieces[piece], sweep, &target); ok {
			s.hits = append(s.hits, Hit{
				Collider: shape.collider, Body: shape.owner, Point: hit.Point, Normal: hit.Normal,
				Distance: hit.Fraction * length, Fraction: hit.Fraction, Inside: hit.Depth > 0,
			})
		}
	})
}

func firstHit(s *search, err error) (Hit, bool, error) {
	if s != nil {
		defer s.end()
	}
	if err != nil || len(s.hits) == 0 {
		return Hit{}, false, err
	}
	return slices.MinFunc(s.hits, nearerHit), true, nil
}

func appendHits(hits []Hit, s *search, err error) ([]Hit, error) {
	if s != nil {
		defer s.end()
	}
	if err != nil {
		return hits, err
	}
	slices.SortFunc(s.hits, func(a, b Hit) int { return cmp.Or(a.Collider.Compare(b.Collider), nearerHit(a, b)) })
	nearest := slices.CompactFunc(s.hits, func(a, b Hit) bool { return a.Collider == b.Collider })
	slices.SortFunc(nearest, nearerHit)
	return append(hits, nearest...), nil
}

// nearerHit settles ties by geometry, since the order of a collider's pieces is that
// of their ids, which depends on the world's past.
func nearerHit(a, b Hit) int {
	if order := cmp.Or(cmp.Compare(a.Fraction, b.Fraction), a.Collider.Compare(b.Collider)); order != 0 {
		return order
	}
	switch {
	case a.Inside && !b.Inside:
		return -1
	case b.Inside && !a.Inside:
		return 1
	}
	return cmp.Or(collide.ComparePoints(b.Normal, a.Normal), collide.ComparePoints(a.Point, b.Point))
}
