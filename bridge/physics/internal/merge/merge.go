// Package merge turns convex pieces that touch or overlap into the outline of their union, so
// that a solver meets no join between them.
//
// Each side of a polygon is cut down to what no other polygon covers. What is left becomes
// a segment that knows its neighbours, as the links of a chain do. Sides in line stay
// separate, so that a change of one piece changes no segment that lies elsewhere.
package merge

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Tolerance is the widest gap, in metres, between two sides that count as one.
const Tolerance = driver.MinEdge

// Merger merges pieces, reusing its memory. The zero Merger is ready.
type Merger struct {
	pieces []piece
	edges  []edge
	spans  []span
}

// Shape is a shape of the result, and the part that it is of.
type Shape struct {
	driver.Shape
	Part int
}

type piece struct {
	driver.Shape
	part    int
	own     bool
	bounds  geom.Rect
	normals [driver.MaxPoints]geom.Vec2
}

func (p *piece) polygon() bool { return p.Geometry.Count > 2 }

func (p *piece) oneWay() bool { return p.OneWay != geom.Vec2{} }

// solid reports whether the piece has an inside, and stops things from every side.
func (p *piece) solid() bool { return p.polygon() && !p.oneWay() }

// edge is a part of the outline. That of a polygon has the air on its right.
type edge struct {
	piece    *piece
	from, to geom.Vec2
	along    geom.Vec2
}

// span is a stretch of a side, in shares of its length.
type span struct{ from, to float64 }

// Reset forgets the pieces.
func (m *Merger) Reset() { m.pieces = m.pieces[:0] }

// Add adds a piece that is no sensor. Those cut from one shape have the same part. A piece
// that is not own only hides and joins the others; add all that touch an own one. Where two
// share a side, the one added first keeps it.
func (m *Merger) Add(shape *driver.Shape, part int, own bool) {
	g := &shape.Geometry
	m.pieces = append(m.pieces, piece{Shape: *shape, part: part, own: own, bounds: g.Bounds(geom.Identity()).Grow(Tolerance)})
	if p := &m.pieces[len(m.pieces)-1]; p.polygon() {
		for i := range int(g.Count) {
			p.normals[i] = g.Points[(i+1)%int(g.Count)].Sub(g.Points[i]).Unit().Perp().Neg()
		}
	}
}

// AppendOutline appends the own pieces' share of the outline. Round pieces stay as they are.
// Of a one-way polygon, only the sides that something can land on remain.
func (m *Merger) AppendOutline(shapes []Shape) []Shape {
	m.findEdges()
	for i := range m.edges {
		if e := &m.edges[i]; e.piece.own {
			shapes = append(shapes, Shape{m.link(e), e.piece.part})
		}
	}
	for i := range m.pieces {
		if p := &m.pieces[i]; p.own && p.Geometry.Radius > 0 {
			shapes = append(shapes, Shape{p.Shape, p.part})
		}
	}
	return shapes
}

// AppendOuter appends the own pieces that reach the outline, for a solver that has no segments.
func (m *Merger) AppendOuter(shapes []Shape) []Shape {
	m.findEdges()
	edges := m.edges
	for i := range m.pieces {
		p, outer := &m.pieces[i], false
		for ; len(edges) > 0 && edges[0].piece == p; edges = edges[1:] {
			outer = true
		}
		if p.own && (outer || !p.polygon()) {
			shapes = append(shapes, Shape{p.Shape, p.part})
		}
	}
	return shapes
}

// findEdges lists, piece by piece, those that may be own or end on one that is.
func (m *Merger) findEdges() {
	m.edges = m.edges[:0]
	near := geom.Rect{Min: geom.V(math.Inf(1), math.Inf(1)), Max: geom.V(math.Inf(-1), math.Inf(-1))}
	for i := range m.pieces {
		if p := &m.pieces[i]; p.own {
			near = near.Union(p.bounds)
		}
	}
	for i := range m.pieces {
		p := &m.pieces[i]
		g := &p.Geometry
		if g.Kind == driver.KindSegment {
			m.edges = append(m.edges, edge{p, g.Points[0], g.Points[1], g.Points[1].Sub(g.Points[0]).Unit()})
		}
		for side := 0; p.polygon() && side < int(g.Count); side++ {
			e := edge{p, g.Points[side], g.Points[(side+1)%int(g.Count)], p.normals[side].Perp()}
			if e.bounds().Overlaps(near) && (!p.oneWay() || p.normals[side].Dot(p.OneWay) >= driver.OneWayCos) {
				m.addUncovered(e, i)
			}
		}
	}
}

func (e *edge) bounds() geom.Rect {
	return geom.Rect{Min: e.from, Max: e.from}.Union(geom.Rect{Min: e.to, Max: e.to})
}

// addUncovered adds what the other pieces leave of a side of the one at an index.
func (m *Merger) addUncovered(side edge, index int) {
	m.spans = append(m.spans[:0], span{0, 1})
	p, bounds := side.piece, side.bounds()
	for i := 0; i < len(m.pieces) && len(m.spans) > 0; i++ {
		// One-way pieces do not hide each other: each of a stack is a platform.
		other := &m.pieces[i]
		if other.bounds.Overlaps(bounds) && other != p && other.Filter == p.Filter && (other.solid() || other.polygon() && other.part == p.part) {
			m.subtract(other.covers(&side, i < index && other.oneWay() == p.oneWay() || p.oneWay() && !other.oneWay()))
		}
	}
	for _, s := range m.spans {
		e := side
		if e.from = side.from.Lerp(side.to, s.from); s.to < 1 {
			e.to = side.from.Lerp(side.to, s.to)
		}
		if e.to.Sub(e.from).Len() > Tolerance {
			m.edges = append(m.edges, e)
		}
	}
}

// covers returns the stretch of an edge that lies inside p or against it. With keeps,
// that includes one that is also a side of p, and faces the same way.
func (p *piece) covers(e *edge, keeps bool) span {
	inside := span{0, 1}
	for i, normal := range p.normals[:p.Geometry.Count] {
		corner := p.Geometry.Points[i]
		from, to := e.from.Sub(corner).Dot(normal), e.to.Sub(corner).Dot(normal)
		switch low, high := min(from, to), max(from, to); {
		case low >= -Tolerance && high <= Tolerance:
			if sameWay := normal.Cross(e.along) > 0; sameWay && !keeps {
				return span{}
			}
		case low >= -Tolerance:
			return span{}
		case high <= Tolerance:
		case from > 0:
			inside.from = max(inside.from, from/(from-to))
		default:
			inside.to = min(inside.to, from/(from-to))
		}
	}
	return inside
}

func (m *Merger) subtract(gone span) {
	if gone.from >= gone.to {
		return
	}
	for i := len(m.spans) - 1; i >= 0; i-- {
		switch s := m.spans[i]; {
		case gone.to <= s.from || gone.from >= s.to:
		case gone.from > s.from && gone.to < s.to:
			m.spans[i].to = gone.from
			m.spans = append(m.spans, span{gone.to, s.to})
		case gone.from > s.from:
			m.spans[i].to = gone.from
		case gone.to < s.to:
			m.spans[i].from = gone.to
		default:
			m.spans = append(m.spans[:i], m.spans[i+1:]...)
		}
	}
}
