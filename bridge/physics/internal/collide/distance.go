package collide

import (
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Separation is how two hulls lie to each other.
type Separation struct {
	// Distance is the gap between them, or if negative how deep they overlap.
	Distance float64
	// Normal is the unit vector from the first towards the second. Moving the second
	// by -Distance along it is the shortest way to make them just touch.
	Normal geom.Vec2
	// A and B are the points of each outline that would then meet; where two faces
	// would, their middle.
	A, B geom.Vec2
}

// Overlap reports whether a and b share a point. Touching counts.
func Overlap(a, b *Hull) bool {
	gap, _ := widestGap(a, b, Tolerance)
	return gap <= Tolerance
}

// Distance returns how far apart a and b are, or how deep they overlap.
func Distance(a, b *Hull) Separation {
	gap, normal := widestGap(a, b, math.Inf(1))
	return witness(a, b, gap, normal)
}

// Gap returns how far b lies beyond a along the unit vector axis. It is negative
// if their shadows on it overlap.
func Gap(a, b *Hull, axis geom.Vec2) float64 {
	return b.least(axis, a.points[0]) + a.least(axis.Neg(), a.points[0]) - a.Radius - b.Radius
}

// widestGap returns the signed distance and its axis, from a towards b. It settles
// for the first gap that is above enough.
func widestGap(a, b *Hull, enough float64) (gap float64, axis geom.Vec2) {
	radii := a.Radius + b.Radius
	gap = math.Inf(-1)
	for i, normal := range b.normals[:b.faces()] {
		if across := a.least(normal, b.points[i]); across > gap {
			gap, axis = across, normal.Neg()
		}
	}
	for i, normal := range a.normals[:a.faces()] {
		if across := b.least(normal, a.points[i]); across > gap {
			gap, axis = across, normal
		}
	}
	// No face parts the points of two shapes only if they overlap, or lie in one line.
	if gap-radii > enough || gap < -Tolerance && a.count+b.count > 2 {
		return gap - radii, axis
	}

	between := nearestCorners(a, b)
	switch {
	case between.Dot(between) > Tolerance*Tolerance:
		line := unit(between)
		// A face wins a tie, since its normal is exact.
		if across := Gap(a, b, line) + radii; across > gap+Tolerance/1000 {
			gap, axis = across, line
		}
	case a.count+b.count == 2: // circles about one centre
		gap, axis = 0, geom.V(0, -1)
	}
	return gap - radii, axis
}

// nearestCorners returns the shortest vector from a point of a to one of b.
func nearestCorners(a, b *Hull) (between geom.Vec2) {
	least := math.Inf(1)
	for _, p := range a.points[:a.count] {
		for _, q := range b.points[:b.count] {
			if v := q.Sub(p); v.Dot(v) < least {
				least, between = v.Dot(v), v
			}
		}
	}
	return between
}

// witness finds where a and b face each other along normal.
func witness(a, b *Hull, gap float64, normal geom.Vec2) Separation {
	origin, along := a.points[0], normal.Perp()
	aFrom, aTo := a.front(normal, along, origin)
	bFrom, bTo := b.front(normal.Neg(), along, origin)
	middle := (max(aFrom, bFrom) + min(aTo, bTo)) / 2
	height := a.Radius - a.least(normal.Neg(), origin)
	onA := origin.Add(along.Mul(middle)).Add(normal.Mul(height))
	return Separation{Distance: gap, Normal: normal, A: onA, B: onA.Add(normal.Mul(gap))}
}

// front returns the stretch, on the axis along, of h's corner or face that lies
// farthest in a direction.
func (h *Hull) front(direction, along, origin geom.Vec2) (from, to float64) {
	farthest := -h.least(direction.Neg(), origin)
	from, to = math.Inf(1), math.Inf(-1)
	for _, p := range h.points[:h.count] {
		if p = p.Sub(origin); p.Dot(direction) >= farthest-Tolerance {
			from, to = min(from, p.Dot(along)), max(to, p.Dot(along))
		}
	}
	return from, to
}
