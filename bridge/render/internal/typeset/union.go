package typeset

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// touching is how near a corner must be to an edge to lie on it.
	touching = 1e-9
	// maxEdges bounds the work, which is quadratic. Real glyphs have a few hundred.
	maxEdges = 8192
)

type edge struct{ from, to geom.Vec2 }

// union returns the boundary of what contours fill by the non-zero rule, as fonts do. No two
// of its edges cross or coincide, so the even-odd rule fills it alike. It cuts the edges where
// they meet, keeps the pieces that have ink on one side only, and joins them end to end.
// Contours with over maxEdges pieces come back as they are.
func union(contours []contour) []contour {
	pieces, ok := cutApart(edgesOf(contours))
	if !ok {
		return contours
	}
	inked := func(point geom.Vec2) bool {
		turns := 0
		for _, c := range contours {
			turns += c.winding(point)
		}
		return turns != 0
	}
	var boundary []edge
	for _, e := range pieces {
		middle, aside := e.from.Lerp(e.to, 0.5), e.to.Sub(e.from).Unit().Perp().Mul(2*touching)
		left, right := inked(middle.Add(aside)), inked(middle.Sub(aside))
		if right {
			e = edge{e.to, e.from}
		}
		if left != right && !slices.ContainsFunc(boundary, e.coincides) {
			boundary = append(boundary, e)
		}
	}
	return join(boundary)
}

func edgesOf(contours []contour) (edges []edge) {
	for _, c := range contours {
		for i, from := range c {
			if to := c[(i+1)%len(c)]; to != from {
				edges = append(edges, edge{from, to})
			}
		}
	}
	return edges
}

// cutApart cuts edges wherever another meets them, and reports whether that is within maxEdges.
func cutApart(edges []edge) (pieces []edge, ok bool) {
	if len(edges) > maxEdges {
		return nil, false
	}
	bounds := make([]geom.Rect, len(edges))
	for i, e := range edges {
		bounds[i] = geom.Rect{Min: e.from, Max: e.from}.Union(geom.Rect{Min: e.to, Max: e.to}).Grow(touching)
	}
	var cuts []geom.Vec2
	for i, e := range edges {
		cuts = cuts[:0]
		for j := range edges {
			if bounds[i].Overlaps(bounds[j]) {
				cuts = e.appendCuts(cuts, edges[j])
			}
		}
		slices.SortFunc(cuts, func(a, b geom.Vec2) int { return cmp.Compare(e.along(a), e.along(b)) })
		for _, cut := range append(cuts, e.to) {
			if cut.Sub(e.from).Len() > touching {
				pieces, e.from = append(pieces, edge{e.from, cut}), cut
			}
		}
		if len(pieces) > maxEdges {
			return nil, false
		}
	}
	return pieces, true
}

func (e edge) coincides(other edge) bool {
	from, to := e.from.Sub(other.from), e.to.Sub(other.to)
	return from.Dot(from)+to.Dot(to) < touching*touching
}

// along returns how far along e a point lies, from 0 at its start to 1 at its end.
func (e edge) along(point geom.Vec2) float64 {
	run := e.to.Sub(e.from)
	return point.Sub(e.from).Dot(run) / run.Dot(run)
}

// side returns how far a point is to the left of e's line.
func (e edge) side(point geom.Vec2) float64 { return e.to.Sub(e.from).Unit().Cross(point.Sub(e.from)) }

// appendCuts appends where other starts on e or crosses it. Its end is the next edge's start.
func (e edge) appendCuts(cuts []geom.Vec2, other edge) []geom.Vec2 {
	at, from, to := other.from, e.side(other.from), e.side(other.to)
	if math.Abs(from) > touching {
		if math.Abs(to) <= touching || from*to > 0 {
			return cuts
		}
		at = other.from.Lerp(other.to, from/(from-to))
	}
	if t := e.along(at); t > 0 && t < 1 {
		return append(cuts, at)
	}
	return cuts
}

// join strings edges, which have the ink on their left, into contours.
func join(edges []edge) (contours []contour) {
	for len(edges) > 0 {
		c := contour{edges[0].from}
		for next := edges[0].successor(edges); next != 0; {
			e := edges[next]
			c, edges = append(c, e.from), slices.Delete(edges, next, next+1)
			next = e.successor(edges)
		}
		if edges = edges[1:]; len(c) > 2 {
			contours = append(contours, c)
		}
	}
	return contours
}

// successor returns the edge that starts nearest e's end, as rounding keeps two edges from
// being cut at quite one point. Where several start, the leftmost stays with e's patch of ink.
func (e edge) successor(edges []edge) (best int) {
	turn := func(i int) float64 {
		before, after := e.to.Sub(e.from), edges[i].to.Sub(edges[i].from)
		return math.Atan2(before.Cross(after), before.Dot(after))
	}
	nearest := math.Inf(1)
	for i := range edges {
		gap := edges[i].from.Sub(e.to)
		if square := max(gap.Dot(gap), touching*touching); square < nearest || square == nearest && turn(i) > turn(best) {
			best, nearest = i, square
		}
	}
	return best
}
