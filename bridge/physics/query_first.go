package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// firstHits tests each candidate as soon as the backend finds it, and tells the backend how
// much of the way is left to search. Its answers are those that testing all would give:
// a candidate that could tie with the best so far is still within reach.
type firstHits struct {
	*search
	candidates driver.Candidates
	// These are kept, since new closures would escape to the backend and the terrain.
	clip      func(probe int, id driver.ShapeID) float64
	yieldPart func(Part) float64

	goal     hitGoal
	casts    []pieceCast  // by piece and probe
	excluded []ecs.Entity // copied, or every caller's list would escape to the heap
	along    terrainCast
}

// terrainCast is a piece on its way through a [SweptTerrain].
type terrainCast struct {
	piece   int
	terrain *placedTerrain
	view    shapeView   // of the terrain's piece in hand
	scan    driver.Scan // in the terrain's space
}

type hitGoal uint8

const (
	nearestHit hitGoal = iota
	anyHit
)

type pieceCast struct {
	filter Filter
	hit    int // the index of its best so far; the pieces of one shape share theirs
}

// ofAllPieces returns the first hit of the search's pieces, which slide together.
func (f *firstHits) ofAllPieces(sweep geom.Vec2, filter *Filter, goal hitGoal) (Hit, bool, error) {
	f.start(goal)
	f.hits = append(f.hits, Hit{Fraction: 1})
	for range f.pieces {
		f.add(sweep, filter)
	}
	if err := f.run(); err != nil || f.hits[0].Collider.IsZero() {
		return Hit{}, false, err
	}
	return f.hits[0], true, nil
}

// ofEachRay appends one hit for each ray.
func (f *firstHits) ofEachRay(hits []Hit, rays []Ray) ([]Hit, error) {
	f.start(nearestHit)
	f.pieces = f.pieces[:0]
	for i := range rays {
		ray := &rays[i]
		sweep := ray.To.Sub(ray.From)
		f.pieces = append(f.pieces, collide.Point(ray.From))
		f.hits = append(f.hits, Hit{Point: ray.To, Distance: sweep.Len(), Fraction: 1})
		f.add(sweep, &ray.Filter)
	}
	if err := f.run(); err != nil {
		return hits, err
	}
	for i, hit := range f.hits {
		hits = append(hits, startedAt(hit, rays[i].From))
	}
	return hits, nil
}

func (f *firstHits) start(goal hitGoal) {
	f.goal, f.casts, f.excluded, f.probes, f.hits = goal, f.casts[:0], f.excluded[:0], f.probes[:0], f.hits[:0]
}

// add has the next piece compete for the last hit.
func (f *firstHits) add(sweep geom.Vec2, filter *Filter) {
	before := len(f.excluded)
	f.excluded = append(f.excluded, filter.Exclude...)
	f.probes = append(f.probes, filter.probe(&f.pieces[len(f.casts)], sweep))
	f.casts = append(f.casts, pieceCast{Filter{filter.Layers, filter.Sensors, f.excluded[before:]}, len(f.hits) - 1})
}

// run takes the overlay first, whose hits then cut short the walk over the shapes that it hides.
func (f *firstHits) run() error {
	if pending := f.pendingShapes(); pending != nil {
		for i, probe := range f.probes {
			for start, leg := range pending.legs(probe) {
				if start > f.reach(i) {
					break
				}
				for shape := range pending.near(leg) {
					f.cost.candidates++
					f.test(i, &shape)
				}
			}
		}
	}
	f.admitTerrainBounds()
	f.candidates.Clip = f.clip
	if err := f.server.backend.Query(f.probes, &f.candidates); err != nil {
		return err
	}
	if f.candidates.Clip == nil { // the backend has answered by assignment
		for i := range f.probes {
			for _, id := range f.candidates.Of(i) {
				f.testPushed(i, id)
			}
		}
	}
	return nil
}

func (f *firstHits) testPushed(piece int, id driver.ShapeID) (reach float64) {
	if shape, current := f.pushedShape(id); current {
		f.test(piece, &shape)
	}
	return f.reach(piece)
}

func (f *firstHits) test(piece int, shape *shapeView) {
	switch c, probe := &f.casts[piece], &f.probes[piece]; {
	case f.reach(piece) < 0:
	case shape.terrain:
		if !c.filter.excludes(shape) {
			f.testTerrain(piece, shape)
		}
	case c.filter.admits(shape):
		if hit, ok := shape.hitBy(&f.pieces[piece], probe.Sweep); ok {
			f.keepNearer(c, &hit)
		}
	}
}

func (f *firstHits) testTerrain(piece int, bounds *shapeView) {
	t, probe := f.terrainOf(bounds.collider), &f.probes[piece]
	swept, ok := t.Terrain.(SweptTerrain)
	if !ok {
		f.eachPiece(&f.parts, bounds, *probe, f.reach(piece), &f.casts[piece].filter, func(part shapeView) float64 {
			return f.testPiece(piece, &part)
		})
		return
	}
	local := t.localProbe(probe)
	f.along.piece, f.along.terrain, f.along.view, f.along.scan = piece, t, *bounds, local.Scan()
	swept.PartsAlong(local.Bounds.Grow(minScale), local.Sweep, f.yieldPart)
}

// testPart takes the parts of the terrain that is being followed.
func (f *firstHits) testPart(part Part) (reach float64) {
	along := &f.along
	filter, reach := &f.casts[along.piece].filter, f.reach(along.piece)
	if !filter.admitsKind(part.Kind) || along.scan.Enter(part.bounds()) > reach {
		return reach
	}
	for piece := range f.parts.pieces(f.server.mirror.shared, &part, &along.terrain.toBody) {
		f.cost.candidates++
		along.view.geometry, along.view.surface = &piece.Geometry, surfaceOf(&piece.Shape)
		if reach = f.testPiece(along.piece, &along.view); reach < 0 {
			break
		}
	}
	return reach
}

func (f *firstHits) testPiece(piece int, part *shapeView) (reach float64) {
	c := &f.casts[piece]
	if hit, ok := f.hitPart(part, &f.pieces[piece], f.probes[piece].Sweep, &c.filter); ok {
		f.keepNearer(c, &hit)
	}
	return f.reach(piece)
}

func (f *firstHits) keepNearer(c *pieceCast, hit *Hit) {
	if best := &f.hits[c.hit]; best.Collider.IsZero() || nearerHit(*hit, *best) < 0 {
		*best = *hit
	}
}

func (f *firstHits) reach(piece int) float64 {
	best := &f.hits[f.casts[piece].hit]
	if f.goal == anyHit && !best.Collider.IsZero() {
		return -1
	}
	return best.Fraction
}
