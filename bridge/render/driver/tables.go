package driver

import "github.com/tandem2d/tandem/internal/storage"

// Tables is a backend's own copy of the retained instances and points. The zero
// value is empty. It trusts its input, so put a [Ledger] in front of it.
type Tables struct {
	instances storage.Array[Instance]
	points    storage.Flat[Point]
}

// Update grows the tables to the lengths of b's, or shrinks them if b says so, and copies b's dirty ranges.
func (t *Tables) Update(b *Batch) {
	if b.Shrink {
		t.instances.Truncate(len(b.Instances))
	}
	for _, r := range b.DirtyInstances {
		for at, end := r.First, r.First+r.Count; at < end; {
			at += uint32(copy(t.instances.MakeRun(at), b.Instances[at:end]))
		}
	}
	if b.Shrink || len(b.Points) > t.points.Len() {
		t.points.SetLen(len(b.Points))
	}
	t.points.Reserve(0)
	for _, r := range b.DirtyPoints {
		t.points.Write(int(r.First), b.Points[r.First:][:r.Count])
	}
}

// Lookup returns the instance that an index of f names, retained or transient,
// with the points of a polygon, chain or loop. It reports false if the instance
// has no shape to draw. The results are valid until the next Update.
func (t *Tables) Lookup(f *Frame, index Index) (*Instance, []Point, bool) {
	in, points := t.instances.At(index), t.points.Rows()
	if index&Transient != 0 {
		in, points = &f.Instances[index&^Transient], f.Points
	}
	if in == nil || !in.Min.Vec2().Finite() || !in.Max.Vec2().Finite() {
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
