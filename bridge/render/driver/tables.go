package driver

import "slices"

// Tables is a backend's own copy of the retained instances and points. The zero
// value is empty. It trusts its input, so put a [Ledger] in front of it.
type Tables struct {
	instances []Instance
	points    []Point
}

// Update grows the tables to the lengths of b's, and copies b's dirty ranges.
func (t *Tables) Update(b *Batch) {
	t.instances = mirror(t.instances, b.Instances, b.DirtyInstances)
	t.points = mirror(t.points, b.Points, b.DirtyPoints)
}

func mirror[Row any](table, source []Row, dirty []Range) []Row {
	if missing := len(source) - len(table); missing > 0 {
		table = slices.Grow(table, missing)[:len(source)]
	}
	for _, r := range dirty {
		copy(table[r.First:], source[r.First:][:r.Count])
	}
	return table
}

// Lookup returns the instance that an index of f names, retained or transient,
// with the points of a polygon, chain or loop. It reports false if the instance
// has no shape to draw. The results are valid until the next Update.
func (t *Tables) Lookup(f *Frame, index Index) (*Instance, []Point, bool) {
	instances, points := t.instances, t.points
	if index&Transient != 0 {
		instances, points = f.Instances, f.Points
	}
	in := &instances[index&^Transient]
	if !in.Min.Vec2().Finite() || !in.Max.Vec2().Finite() {
		return nil, nil, false
	}
	hasArea := in.Min.X < in.Max.X && in.Min.Y < in.Max.Y
	switch in.Kind {
	case KindBox, KindCircle, KindCapsule:
		return in, nil, hasArea
	case KindLine:
		return in, nil, true
	case KindPolygon, KindChain, KindLoop:
		if in.PointCount < 2 || uint64(in.FirstPoint)+uint64(in.PointCount) > uint64(len(points)) {
			return nil, nil, false
		}
		return in, points[in.FirstPoint:][:in.PointCount], in.Kind != KindPolygon || hasArea
	default:
		return nil, nil, false
	}
}
