package ebiten

import (
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A polygon, chain or loop is drawn in cells that do not overlap, so that a translucent one is blended once.
// The outline is clipped to each cell and a margin around it. That keeps which pixels are inside, and every
// distance that matters, since what the clipping adds lies a whole margin away. A pixel then tests only its
// cell's few edges, and a cell that no edge comes near is plain colour, or is left out.

const (
	// cellWork is the most pixels times points that a cell may have before halving it pays.
	cellWork = 8192
	// cellSpan is the longest side of a cell with edges, which keeps 16 bits of a coordinate finer than 1/128 pixel.
	cellSpan = 256
)

func (s *shaper) addOutline(kind driver.Kind, points []driver.Point, area image.Rectangle) {
	// Dropping points that are closer than this bounds the work on a detailed shape that is drawn small.
	const nearest = 1.0 / 64
	s.outlines = s.outlines[:0]
	for i, point := range points {
		at := s.figure.Point(point)
		if !at.Finite() {
			return
		}
		if i > 1 {
			if step := at.Sub(s.outlines[len(s.outlines)-1]); step.Dot(step) < nearest*nearest {
				continue
			}
		}
		s.outlines = append(s.outlines, at)
	}
	s.filled = s.filled[:0]
	s.addCell(kind, s.outlines, area)
	// The largest come first, so that the rest can join their call.
	slices.SortFunc(s.filled, func(a, b image.Rectangle) int { return pixelsIn(b) - pixelsIn(a) })
	for _, cell := range s.filled {
		s.fill(cell)
	}
}

func (s *shaper) addCell(kind driver.Kind, outline []geom.Vec2, cell image.Rectangle) {
	f, top := &s.figure, len(s.outlines)
	// A stroke that is wider than any target would only cost precision.
	margin := min(f.Outline+f.LineHalf, 4*maxSide) + 1
	box, size := rectOf(cell).Grow(margin), cell.Size()
	outline = s.clip(outline, kind != driver.KindChain, box)
	switch longest := max(size.X, size.Y); {
	case !entersBox(outline, kind != driver.KindChain, box):
		if kind == driver.KindPolygon && f.Outline == 0 && encloses(outline, box.Center()) {
			s.filled = append(s.filled, cell)
		}
	case longest > cellSpan || pixelsIn(cell)*len(outline) > cellWork && float64(longest) > max(margin, 4): // a smaller cell would keep most points
		first, second := cell, cell
		if size.X > size.Y {
			first.Max.X -= size.X / 2
			second.Min.X = first.Max.X
		} else {
			first.Max.Y -= size.Y / 2
			second.Min.Y = first.Max.Y
		}
		s.addCell(kind, outline, first)
		s.addCell(kind, outline, second)
	default:
		s.addEdges(kind, outline, cell, margin)
	}
	s.outlines = s.outlines[:top]
}

// addEdges puts a cell's points into the table, after two texels: its corner, and its longest side with their number.
func (s *shaper) addEdges(kind driver.Kind, outline []geom.Vec2, cell image.Rectangle, margin float64) {
	m, longest := modePolyline, float64(max(cell.Dx(), cell.Dy()))
	if kind == driver.KindPolygon {
		m = modePolygon
	}
	column, row := s.tableEnd()
	v := s.inMode(m, column, row, float32(margin-1))
	s.begin(withOutlines, cell)
	s.addRect(cell, &v, &s.toSquare)

	count := len(outline)
	if kind != driver.KindChain {
		count++
	}
	count = min(count, math.MaxUint16)
	s.addTexel(float64(cell.Min.X), float64(cell.Min.Y))
	s.addTexel(longest, float64(count))
	origin, scale := rectOf(cell).Grow(margin).Min, math.MaxUint16/(longest+2*margin)
	for i := range count {
		at := outline[i%len(outline)].Sub(origin).Mul(scale)
		s.addTexel(at.X, at.Y)
	}
}

// clip returns an outline whose parts beyond a box are replaced by runs along the box's sides (Sutherland and Hodgman).
// The result is the outline itself, or lies on top of the stack.
func (m *mesh) clip(outline []geom.Vec2, closed bool, box geom.Rect) []geom.Vec2 {
	var beyond [4]bool
	for _, p := range outline {
		beyond = [...]bool{beyond[0] || p.X < box.Min.X, beyond[1] || p.X > box.Max.X, beyond[2] || p.Y < box.Min.Y, beyond[3] || p.Y > box.Max.Y}
	}
	if beyond == [4]bool{} {
		return outline
	}
	for i, h := range [...]halfPlane{{false, 1, box.Min.X}, {false, -1, box.Max.X}, {true, 1, box.Min.Y}, {true, -1, box.Max.Y}} {
		if !beyond[i] || len(outline) == 0 {
			continue
		}
		start, from := len(m.outlines), outline[0]
		if closed {
			from = outline[len(outline)-1]
		}
		for _, to := range outline {
			switch wasIn, isIn := h.depth(from) >= 0, h.depth(to) >= 0; {
			case wasIn && isIn:
				m.outlines = append(m.outlines, to)
			case wasIn:
				m.outlines = append(m.outlines, h.crossing(from, to))
			case isIn:
				m.outlines = append(m.outlines, h.crossing(to, from), to)
			}
			from = to
		}
		outline = m.outlines[start:]
	}
	return outline
}

// halfPlane is the points whose x, or y, lies on one side of a limit.
type halfPlane struct {
	ofY         bool
	side, limit float64
}

func (h halfPlane) depth(p geom.Vec2) float64 {
	if h.ofY {
		return (p.Y - h.limit) * h.side
	}
	return (p.X - h.limit) * h.side
}

// crossing always goes from the inside out, so two boxes cut a side that they share at the same point.
func (h halfPlane) crossing(inside, outside geom.Vec2) geom.Vec2 {
	at := inside.Lerp(outside, h.depth(inside)/(h.depth(inside)-h.depth(outside)))
	if h.ofY {
		return geom.V(at.X, h.limit)
	}
	return geom.V(h.limit, at.Y)
}

// entersBox reports whether an outline that was clipped to a box has an edge that does not run along a side.
func entersBox(outline []geom.Vec2, closed bool, box geom.Rect) bool {
	const slack = 1e-6
	inner := box.Grow(-slack)
	for i, to := range outline {
		if i == 0 && !closed {
			continue
		}
		from := outline[(i+len(outline)-1)%len(outline)]
		if max(from.X, to.X) > inner.Min.X && min(from.X, to.X) < inner.Max.X && max(from.Y, to.Y) > inner.Min.Y && min(from.Y, to.Y) < inner.Max.Y {
			return true
		}
	}
	return false
}

// encloses is the even-odd rule for an outline of level and upright edges.
func encloses(outline []geom.Vec2, p geom.Vec2) (inside bool) {
	for i, from := range outline {
		if to := outline[(i+1)%len(outline)]; from.X > p.X && (from.Y > p.Y) != (to.Y > p.Y) {
			inside = !inside
		}
	}
	return inside
}
