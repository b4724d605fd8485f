package physics

import (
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
	toBody geom.Affine
	pose   geom.Pose // of the body
}

func (t *placedTerrain) toWorld() geom.Affine { return t.pose.Affine().Mul(t.toBody) }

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

// cut returns a part's pieces, and leaves what they share in r.piece. An invalid part has none.
func (r *partReader) cut(c *check, part *Part, toBody geom.Affine) []driver.Geometry {
	at := toBody.Mul(part.At)
	c.alias = part.Kind.Name
	c.surface(&part.Kind.Collider)
	r.piece = terrainPiece{part.Kind.Collider.driverShape(at), part.ID}
	return c.cut(&r.cutter, &r.memo, part.Kind.Collider.Shape, at)
}

// near visits the pieces that a probe of the world may meet, perhaps twice. It follows the sweep,
// and leaves out what lies beyond reach, a share of that which each visit returns anew.
func (r *partReader) near(s *shared, t *placedTerrain, probe driver.Probe, reach float64, visit func(*terrainPiece) float64) {
	const spacingsPerLeg = 4
	toLocal, _ := t.toWorld().Inverse()
	layout, local := t.Layout(), driver.Probe{Bounds: probe.Bounds.Transform(toLocal), Sweep: toLocal.ApplyVector(probe.Sweep)}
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
		check := w.shared.silentCheck(ecs.Entity{})
		pieces := w.cut(&check, &w.parts[i].Part, w.terrain.toBody)
		for k := 0; k < len(pieces) && w.reach >= 0; k++ {
			w.piece.Geometry = pieces[k]
			w.reach = visit(&w.piece)
		}
	}
}
