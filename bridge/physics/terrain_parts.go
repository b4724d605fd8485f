package physics

import (
	"iter"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/bridge/physics/internal/outline"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// placedTerrain is a terrain on a body.
type placedTerrain struct {
	Terrain
	toBody  geom.Affine
	pose    geom.Pose   // of the body
	toLocal geom.Affine // from the world
}

func placeTerrain(terrain Terrain, toBody geom.Affine, pose geom.Pose) placedTerrain {
	t := placedTerrain{Terrain: terrain, toBody: toBody, pose: pose}
	t.toLocal, _ = t.toWorld().Inverse()
	return t
}

func (t *placedTerrain) toWorld() geom.Affine { return t.pose.Affine().Mul(t.toBody) }

// localProbe returns a probe's region in the terrain's own space.
func (t *placedTerrain) localProbe(probe *driver.Probe) driver.Probe {
	return driver.Probe{Bounds: probe.Bounds.Transform(t.toLocal), Sweep: t.toLocal.ApplyVector(probe.Sweep)}
}

// terrainPiece is a convex piece of a part, in its body's space.
type terrainPiece struct {
	driver.Shape
	part uint64
}

// What a visitor of pieces returns, unless it is the share of a sweep that still matters.
const goOn, stop = 1.0, -1.0

// partReader cuts a terrain's parts into pieces. It is all scratch, and must not be copied.
type partReader struct {
	cutter outline.Cutter
	memo   outline.Memo
	recent [16]cutKind
	oldest int // of those
	piece  terrainPiece
	hull   collide.Hull // for a visitor to place the piece in

	parts  []gatheredPart
	region geom.Rect
	limit  int
	// noSolids and noSensors leave parts out of what is gathered.
	noSolids, noSensors bool
	add                 func(Part) bool // kept, since a new closure would escape to the terrain
}

type gatheredPart struct {
	Part
	bounds geom.Rect
}

// gather lists the parts that meet a region, and reports false if it stopped at the limit.
func (r *partReader) gather(t Terrain, region geom.Rect, limit int) (all bool) {
	if r.add == nil {
		r.add = func(p Part) bool {
			if sensor := p.Kind.Collider.Sensor; sensor && r.noSensors || !sensor && r.noSolids {
				return true
			}
			if bounds := p.bounds(); bounds.Overlaps(r.region) {
				r.parts = append(r.parts, gatheredPart{p, bounds})
			}
			return len(r.parts) < r.limit
		}
	}
	r.parts, r.region, r.limit = r.parts[:0], region, limit
	t.Parts(region, r.add)
	return len(r.parts) < limit
}

func (p *Part) bounds() geom.Rect { return p.Kind.Collider.Shape.Bounds().Transform(p.At) }

// cutKind is a kind of part as turned, scaled and cut around the origin. Its parts differ only by a shift.
type cutKind struct {
	kind         *PartKind
	x, y         geom.Vec2
	capabilities driver.Capability
	shape        driver.Shape // what the pieces share
	pieces       []driver.Geometry
	room         [2]driver.Geometry // for them, so that a new kind allocates nothing
}

// cut returns a part's pieces, or none if it is invalid.
func (r *partReader) cut(c *check, kind *PartKind, at geom.Affine) []driver.Geometry {
	c.alias = kind.Name
	c.surface(&kind.Collider)
	return c.cut(&r.cutter, &r.memo, kind.Collider.Shape, at)
}

// pieces yields those of a part, each in r.piece.
func (r *partReader) pieces(s *shared, part *Part, toBody *geom.Affine) iter.Seq[*terrainPiece] {
	return func(yield func(*terrainPiece) bool) {
		cut, origin := r.kindOf(s, part, toBody), toBody.Apply(part.At.Origin)
		for i := range cut.pieces {
			if r.place(cut, i, origin, part.ID); !yield(&r.piece) {
				return
			}
		}
	}
}

// kindOf returns one of the recent kinds, or cuts the part in the place of the oldest.
func (r *partReader) kindOf(s *shared, part *Part, toBody *geom.Affine) *cutKind {
	x, y := toBody.ApplyVector(part.At.X), toBody.ApplyVector(part.At.Y)
	for i := range r.recent {
		if k := &r.recent[i]; k.kind == part.Kind && k.x == x && k.y == y && k.capabilities == s.info.Capabilities {
			return k
		}
	}
	k, at, check := &r.recent[r.oldest], geom.Affine{X: x, Y: y}, s.silentCheck(ecs.Entity{})
	*k = cutKind{x: x, y: y, capabilities: s.info.Capabilities, shape: part.Kind.Collider.driverShape(at), pieces: r.cut(&check, part.Kind, at)}
	if len(k.pieces) <= len(k.room) { // or else they stay the cutter's, and are cut anew each time
		k.kind, k.pieces, r.oldest = part.Kind, append(k.room[:0], k.pieces...), (r.oldest+1)%len(r.recent)
	}
	return k
}

func (r *partReader) place(cut *cutKind, piece int, origin geom.Vec2, part uint64) {
	p, g := &r.piece, &r.piece.Geometry
	p.Sensor, p.Filter, p.Material, p.OneWay, p.part = cut.shape.Sensor, cut.shape.Filter, cut.shape.Material, cut.shape.OneWay, part
	*g = cut.pieces[piece]
	for i := range g.Points[:g.Count] {
		g.Points[i] = g.Points[i].Add(origin)
	}
	if g.HasBefore {
		g.Before = g.Before.Add(origin)
	}
	if g.HasAfter {
		g.After = g.After.Add(origin)
	}
}

// near visits the pieces that a probe of the world may meet, perhaps twice. It follows the sweep,
// and leaves out what lies beyond reach, a share of that which each visit returns anew.
func (r *partReader) near(s *shared, t *placedTerrain, probe driver.Probe, reach float64, visit func(*terrainPiece) float64) {
	const spacingsPerLeg = 4
	layout, local := t.Layout(), t.localProbe(&probe)
	r.noSolids, r.noSensors = probe.NoSolids, probe.NoSensors
	w := partWalk{r, s, t, layout.Spacing, local.Scan(), reach}
	start := w.scan.Enter(layout.Bounds)
	leg := max(spacingsPerLeg*layout.Spacing, local.Bounds.Size().Len()) / local.Sweep.Len()
	for first := true; start <= w.reach && (first || start < 1); start, first = start+leg, false {
		region := shifted(local.Bounds, local.Sweep.Mul(start)).Union(shifted(local.Bounds, local.Sweep.Mul(min(start+leg, 1))))
		if region = region.Grow(minScale); !region.Overlaps(layout.Bounds) {
			return
		}
		w.within(region, visit)
	}
}

func shifted(r geom.Rect, by geom.Vec2) geom.Rect {
	return geom.Rect{Min: r.Min.Add(by), Max: r.Max.Add(by)}
}

// partWalk is one call of partReader.near.
type partWalk struct {
	*partReader
	shared  *shared
	terrain *placedTerrain
	spacing float64
	scan    driver.Scan
	reach   float64
}

// within halves a region until it has few parts, so that a visitor that stops early has paid for few.
func (w *partWalk) within(region geom.Rect, visit func(*terrainPiece) float64) {
	limit, size := 256, region.Size()
	if max(size.X, size.Y) <= w.spacing {
		limit = math.MaxInt
	}
	if !w.gather(w.terrain.Terrain, region, limit) {
		low, high := region, region
		if middle := region.Center(); size.X > size.Y {
			low.Max.X, high.Min.X = middle.X, middle.X
		} else {
			low.Max.Y, high.Min.Y = middle.Y, middle.Y
		}
		if w.within(low, visit); w.reach >= 0 {
			w.within(high, visit)
		}
		return
	}
	for i := range w.parts {
		if w.scan.Enter(w.parts[i].bounds) > w.reach {
			continue
		}
		for piece := range w.pieces(w.shared, &w.parts[i].Part, &w.terrain.toBody) {
			if w.reach = visit(piece); w.reach < 0 {
				return
			}
		}
	}
}
