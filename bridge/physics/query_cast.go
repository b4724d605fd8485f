package physics

import (
	"cmp"
	"fmt"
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
	scope ecs.Scope // tells the profiler which of several running systems asks
	view  ecs.View
	link  ecs.Resource[queryLink]
}

// QueriesOf returns the queries of the scope's world. They are answered by whichever
// bridge the world has at the time, and give an error while it has none.
func QueriesOf(s ecs.Scope) Queries {
	return Queries{scope: s, view: ecs.ViewOf(s), link: ecs.ReadResource[queryLink](s)}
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
// is none. Of several equally near it returns the oldest. What lies beyond costs nothing.
func (q Queries) Ray(from, to geom.Vec2, filter Filter) (Hit, bool, error) {
	s, err := beginRay(q, from, to, &filter)
	if err != nil {
		return Hit{}, false, err
	}
	defer s.end()
	hit, ok, err := s.first.ofAllPieces(to.Sub(from), &filter, nearestHit)
	return startedAt(hit, from), ok, err
}

// RayAll appends to hits every collider on the line between two points: the nearest
// first, and of those equally near the oldest.
func (q Queries) RayAll(hits []Hit, from, to geom.Vec2, filter Filter) ([]Hit, error) {
	s, err := beginRay(q, from, to, &filter)
	if err != nil {
		return hits, err
	}
	defer s.end()
	all, err := s.appendHits(hits, to.Sub(from), &filter)
	for i := len(hits); i < len(all); i++ {
		all[i] = startedAt(all[i], from)
	}
	return all, err
}

// Blocked reports whether any collider is on the line between two points, which may be the
// same. It is quicker than [Queries.Ray], since it need not find the nearest.
func (q Queries) Blocked(from, to geom.Vec2, filter Filter) (bool, error) {
	if err := checkLine(from, to, &filter); err != nil {
		return false, err
	}
	s, err := beginSearch(q)
	if err != nil {
		return false, err
	}
	defer s.end()
	s.pieces = append(s.pieces, collide.Point(from))
	_, blocked, err := s.first.ofAllPieces(to.Sub(from), &filter, anyHit)
	return blocked, err
}

// Ray is one of the lines that [Queries.Rays] follows. It may have no length.
type Ray struct {
	From, To geom.Vec2
	Filter   Filter
}

// Rays appends to hits the first hit of each ray, in their order. A ray that meets nothing
// gets a Hit with no Collider, whose Point is the ray's end. The backend is asked about many at once.
func (q Queries) Rays(hits []Hit, rays []Ray) ([]Hit, error) {
	const raysPerCall = 64 // few enough to stay in the cache
	for i := range rays {
		if err := checkLine(rays[i].From, rays[i].To, &rays[i].Filter); err != nil {
			return hits, fmt.Errorf("%w (ray %d)", err, i)
		}
	}
	s, err := beginMany(q, len(rays))
	if err != nil {
		return hits, err
	}
	defer s.end()
	all := hits
	for done := 0; done < len(rays); done += raysPerCall { // slices.Chunk would move the rays to the heap
		if all, err = s.first.ofEachRay(all, rays[done:min(done+raysPerCall, len(rays))]); err != nil {
			return hits, err
		}
	}
	return all, nil
}

// Cast is [Queries.Ray] for any shape, which starts at a pose and slides by sweep
// without turning. It does not hit what it only touches at the start, unless it
// moves into it.
func (q Queries) Cast(shape geom.Shape, from geom.Pose, sweep geom.Vec2, filter Filter) (Hit, bool, error) {
	s, err := beginCast(q, shape, from, sweep, &filter)
	if err != nil {
		return Hit{}, false, err
	}
	defer s.end()
	return s.first.ofAllPieces(sweep, &filter, nearestHit)
}

// CastAll is to [Queries.Cast] as [Queries.RayAll] is to [Queries.Ray].
func (q Queries) CastAll(hits []Hit, shape geom.Shape, from geom.Pose, sweep geom.Vec2, filter Filter) ([]Hit, error) {
	s, err := beginCast(q, shape, from, sweep, &filter)
	if err != nil {
		return hits, err
	}
	defer s.end()
	return s.appendHits(hits, sweep, &filter)
}

func checkLine(from, to geom.Vec2, filter *Filter) error {
	return cmp.Or(checkPoint("from", from), checkPoint("to", to), filter.check())
}

// beginRay returns a search whose one piece is the ray's start.
func beginRay(q Queries, from, to geom.Vec2, filter *Filter) (*search, error) {
	if err := checkLine(from, to, filter); err != nil {
		return nil, err
	}
	if to.Sub(from).Len() < collide.Tolerance {
		return nil, badArgument("to", to, "differ from its from, or the ray has no length")
	}
	s, err := beginSearch(q)
	if err == nil {
		s.pieces = append(s.pieces, collide.Point(from))
	}
	return s, err
}

// beginCast returns a search with the shape's pieces.
func beginCast(q Queries, shape geom.Shape, from geom.Pose, sweep geom.Vec2, filter *Filter) (*search, error) {
	if err := cmp.Or(checkPose("from", from), checkPoint("sweep", sweep), filter.check()); err != nil {
		return nil, err
	}
	if sweep.Len() < collide.Tolerance {
		return nil, badArgument("sweep", sweep, "have a length; for a shape that stands still use InShape")
	}
	return beginShape(q, shape, from)
}

// appendHits appends the nearest hit on each collider that the pieces meet.
func (s *search) appendHits(hits []Hit, sweep geom.Vec2, filter *Filter) ([]Hit, error) {
	s.hits = s.hits[:0]
	err := s.eachNear(sweep, filter, func(piece int, shape shapeView) float64 {
		if hit, ok := s.hit(&shape, &s.pieces[piece], sweep, filter); ok {
			s.hits = append(s.hits, hit)
			return hit.Fraction
		}
		return goOn
	})
	slices.SortFunc(s.hits, func(a, b Hit) int { return cmp.Or(a.Collider.Compare(b.Collider), nearerHit(a, b)) })
	nearest := slices.CompactFunc(s.hits, func(a, b Hit) bool { return a.Collider == b.Collider })
	slices.SortFunc(nearest, nearerHit)
	return append(hits, nearest...), err
}

func (s *search) hit(shape *shapeView, piece *collide.Hull, sweep geom.Vec2, filter *Filter) (Hit, bool) {
	if shape.part {
		return s.hitPart(shape, piece, sweep, filter)
	}
	return shape.hitBy(piece, sweep)
}

func (s *shapeView) hitBy(piece *collide.Hull, sweep geom.Vec2) (Hit, bool) {
	target := s.hull()
	hit, ok := collide.Cast(piece, sweep, &target)
	if !ok {
		return Hit{}, false
	}
	return s.hitOf(&hit, sweep), true
}

func (s *shapeView) hitOf(hit *collide.Hit, sweep geom.Vec2) Hit {
	return Hit{
		Collider: s.collider, Body: s.owner, Point: hit.Point, Normal: hit.Normal,
		Distance: hit.Fraction * sweep.Len(), Fraction: hit.Fraction, Inside: hit.Depth > 0,
	}
}

// startedAt gives the hit of a ray that began inside a collider its Point.
func startedAt(hit Hit, from geom.Vec2) Hit {
	if hit.Inside {
		hit.Point = from
	}
	return hit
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
