package arcade

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A solid is a shape placed in the world: a core, padded on every side. A circle
// is a point padded by its radius, and a box is padded by the contract's skin.
type solid struct {
	*driver.Shape
	core    geom.Rect
	padding float64
}

func (s solid) left() float64  { return s.core.Min.X - s.padding }
func (s solid) right() float64 { return s.core.Max.X + s.padding }

func (e *Engine) place(s *driver.Shape) solid {
	return solid{Shape: s, core: e.core(s), padding: cmp.Or(s.Geometry.Radius, driver.Skin)}
}

func (e *Engine) core(s *driver.Shape) geom.Rect {
	core := geom.Rect{Min: s.Geometry.Points[0], Max: s.Geometry.Points[0]}
	if s.Geometry.Kind == driver.KindBox {
		core.Max = s.Geometry.Points[2]
	}
	return shifted(core, e.bodies[s.Body].Pose.Position)
}

func shifted(r geom.Rect, by geom.Vec2) geom.Rect {
	return geom.Rect{Min: r.Min.Add(by), Max: r.Max.Add(by)}
}

// findContacts sorts the solids from left to right, so that each is tested only
// against those that start before it ends.
func (e *Engine) findContacts() {
	e.solids = e.solids[:0]
	for i := range e.shapes {
		if s := &e.shapes[i]; s.ID != 0 && !s.Sensor {
			e.solids = append(e.solids, e.place(s))
		}
	}
	slices.SortFunc(e.solids, func(a, b solid) int { return cmp.Compare(a.left(), b.left()) })

	e.previous, e.contacts = e.contacts, e.previous[:0]
	for i, a := range e.solids {
		for _, b := range e.solids[i+1:] {
			if b.left() > a.right() {
				break
			}
			e.collide(a, b)
		}
	}
	slices.SortFunc(e.contacts, byPair)
}

func byPair(c, d contact) int { return cmp.Or(cmp.Compare(c.A, d.A), cmp.Compare(c.B, d.B)) }

// collide adds the contact of two solids, if they have one.
func (e *Engine) collide(a, b solid) {
	if a.ID > b.ID {
		a, b = b, a
	}
	movable := e.bodies[a.Body].Type == driver.DynamicBody || e.bodies[b.Body].Type == driver.DynamicBody
	if a.Body == b.Body || !movable || !a.Filter.Collides(b.Filter) {
		return
	}
	if point, normal, depth := overlap(a, b); depth >= 0 {
		e.contacts = append(e.contacts, contact{
			Contact:     driver.Contact{Pair: driver.Pair{A: a.ID, B: b.ID}, Point: point, Normal: normal},
			friction:    math.Sqrt(a.Material.Friction * b.Material.Friction),
			restitution: max(a.Material.Restitution, b.Material.Restitution),
		})
	}
}

// overlap returns where two solids meet, the direction from a to b, and how far
// they overlap in it. The depth is negative if they are apart.
func overlap(a, b solid) (point, normal geom.Vec2, depth float64) {
	gapX, sideX := gap(a.core.Min.X, a.core.Max.X, b.core.Min.X, b.core.Max.X)
	gapY, sideY := gap(a.core.Min.Y, a.core.Max.Y, b.core.Min.Y, b.core.Max.Y)
	var distance float64
	switch diagonal := gapX > 0 && gapY > 0; {
	case diagonal && a.Geometry.Kind == driver.KindBox && b.Geometry.Kind == driver.KindBox:
		distance = math.Inf(1) // or a box would catch on the joins of a tiled floor
	case diagonal:
		corner := geom.V(gapX*sideX, gapY*sideY)
		normal, distance = corner.Unit(), corner.Len()
	case gapX > gapY:
		normal, distance = geom.V(sideX, 0), gapX
	default:
		normal, distance = geom.V(0, sideY), gapY
	}
	// On each axis, low and high bound what the cores share, or the gap between them.
	low := geom.V(max(a.core.Min.X, b.core.Min.X), max(a.core.Min.Y, b.core.Min.Y))
	high := geom.V(min(a.core.Max.X, b.core.Max.X), min(a.core.Max.Y, b.core.Max.Y))
	point = low.Lerp(high, 0.5).Add(normal.Mul((a.padding - b.padding) / 2))
	return point, normal, a.padding + b.padding - distance
}

// gap returns the distance between two ranges, which is negative if they overlap,
// and 1 or -1 for the side of a on which b lies.
func gap(minA, maxA, minB, maxB float64) (distance, side float64) {
	after, before := minB-maxA, minA-maxB
	if before > after {
		return before, -1
	}
	return after, 1
}
