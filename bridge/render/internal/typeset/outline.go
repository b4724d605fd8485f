package typeset

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/image/font/sfnt"

	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// tolerance is how far a polygon may stray from its curve.
	tolerance = 1.0 / 8192
	// maxOutlines bounds the cache.
	maxOutlines = 1024
)

// Outline is a glyph as polygons, for where a picture of it will not do.
type Outline struct {
	// Contours are the edges of the glyph's ink, however its own contours overlap.
	Contours []geom.Shape
	// Areas are its solid parts, filled by the even-odd rule. Each runs along a
	// slit to any hole in it, round that and back.
	Areas []geom.Shape
}

// Outlines is a bounded cache of outlines. The zero value is empty.
type Outlines struct{ known map[*Glyph]Outline }

// Of returns a glyph's outline.
func (o *Outlines) Of(g *Glyph) Outline {
	outline, ok := o.known[g]
	if !ok {
		if o.known == nil || len(o.known) >= maxOutlines {
			o.known = map[*Glyph]Outline{}
		}
		outline = trace(flatten(g))
		o.known[g] = outline
	}
	return outline
}

type contour []geom.Vec2

func trace(contours []contour) (outline Outline) {
	contours = union(contours)
	// From the largest down, so that a hole comes after all that could hold it.
	slices.SortStableFunc(contours, func(a, b contour) int {
		return cmp.Compare(math.Abs(b.area()), math.Abs(a.area()))
	})
	var areas []contour
	for _, c := range contours {
		outline.Contours = append(outline.Contours, geom.Loop(c...))
		holder := -1
		for i, solid := range areas {
			if c.area()*solid.area() < 0 && solid.winding(c[0].Lerp(c[1], 0.5)) != 0 {
				holder = i
			}
		}
		if holder < 0 {
			areas = append(areas, c)
		} else {
			areas[holder] = areas[holder].pierced(c)
		}
	}
	for _, area := range areas {
		outline.Areas = append(outline.Areas, geom.Polygon(area...))
	}
	return outline
}

func flatten(g *Glyph) (contours []contour) {
	for _, s := range g.segments() {
		a, b, c := g.face.point(s.Args[0]), g.face.point(s.Args[1]), g.face.point(s.Args[2])
		if s.Op == sfnt.SegmentOpMoveTo || contours == nil {
			contours = append(contours, contour{a})
			continue
		}
		last := &contours[len(contours)-1]
		switch from := (*last)[len(*last)-1]; s.Op {
		case sfnt.SegmentOpQuadTo:
			*last = last.curve(from, from.Lerp(a, 2.0/3), b.Lerp(a, 2.0/3), b)
		case sfnt.SegmentOpCubeTo:
			*last = last.curve(from, a, b, c)
		default:
			*last = append(*last, a)
		}
	}
	return slices.DeleteFunc(contours, func(c contour) bool { return c.area() == 0 })
}

// curve appends a cubic Bézier curve, less its first point.
func (c contour) curve(p0, p1, p2, p3 geom.Vec2) contour {
	bend := max(p0.Add(p2).Sub(p1.Mul(2)).Len(), p1.Add(p3).Sub(p2.Mul(2)).Len())
	pieces := 1 + int(math.Sqrt(0.75*bend/tolerance))
	for i := range pieces {
		t := float64(i+1) / float64(pieces)
		a, b, d := p0.Lerp(p1, t), p1.Lerp(p2, t), p2.Lerp(p3, t)
		c = append(c, a.Lerp(b, t).Lerp(b.Lerp(d, t), t))
	}
	return c
}

// area is signed by the way round that the contour runs.
func (c contour) area() (sum float64) {
	for i, p := range c {
		sum += p.Cross(c[(i+1)%len(c)])
	}
	return sum / 2
}

// winding returns how many times c runs round a point, anticlockwise.
func (c contour) winding(point geom.Vec2) (turns int) {
	from := c[len(c)-1]
	for _, to := range c {
		switch up := to.Y > point.Y; {
		case up == (from.Y > point.Y), up != (to.Sub(from).Cross(point.Sub(from)) > 0):
		case up:
			turns++
		default:
			turns--
		}
		from = to
	}
	return turns
}

// pierced returns c with a hole joined on where the two come nearest.
func (c contour) pierced(hole contour) contour {
	at, entry, nearest := 0, 0, math.Inf(1)
	for i, p := range c {
		for j, q := range hole {
			if gap := p.Sub(q); gap.Dot(gap) < nearest {
				at, entry, nearest = i, j, gap.Dot(gap)
			}
		}
	}
	return slices.Concat(c[:at+1], hole[entry:], hole[:entry+1], c[at:])
}
