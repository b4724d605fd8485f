package geom

import (
	"encoding/binary"
	"fmt"
	"math"
	"unique"
)

// Kind says which constructor made a [Shape].
type Kind uint8

// The kinds of shape. The zero Shape has KindNone.
const (
	KindNone Kind = iota
	KindBox
	KindCircle
	KindCapsule
	KindPolygon
	KindSegment
	KindChain
	KindLoop
)

// String returns the kind's name as scene files spell it.
func (k Kind) String() string {
	names := [...]string{"none", "box", "circle", "capsule", "polygon", "segment", "chain", "loop"}
	if int(k) >= len(names) {
		return fmt.Sprintf("Kind(%d)", k)
	}
	return names[k]
}

// Shape is an immutable outline in its entity's own space. Two shapes are ==
// exactly when they were made from the same numbers, so a shape can be shared,
// compared in constant time and used as a map key.
//
// Constructors accept any numbers; the bridge that uses a shape reports a bad one.
type Shape struct {
	// Sizes are kept as bits so that a shape holding NaN still equals itself.
	width, height uint64
	points        unique.Handle[string]
	kind          Kind
}

const bytesPerPoint = 16

// Box returns a rectangle of the given full size, centred on the origin.
func Box(width, height float64) Shape { return sized(KindBox, width, height) }

// Circle returns a disc centred on the origin.
func Circle(radius float64) Shape { return sized(KindCircle, 2*radius, 2*radius) }

// Capsule returns a box of the given full size whose shorter sides are half circles.
func Capsule(width, height float64) Shape { return sized(KindCapsule, width, height) }

// Polygon returns the area inside points, which may wind either way and be concave.
func Polygon(points ...Vec2) Shape { return through(KindPolygon, points) }

// Segment returns the line from a to b.
func Segment(a, b Vec2) Shape { return through(KindSegment, []Vec2{a, b}) }

// Chain returns the open line through points.
func Chain(points ...Vec2) Shape { return through(KindChain, points) }

// Loop returns the line through points and back to the first. It is hollow.
func Loop(points ...Vec2) Shape { return through(KindLoop, points) }

func sized(kind Kind, width, height float64) Shape {
	return Shape{kind: kind, width: math.Float64bits(width), height: math.Float64bits(height)}
}

func through(kind Kind, points []Vec2) Shape {
	packed := make([]byte, 0, len(points)*bytesPerPoint)
	for _, p := range points {
		packed = binary.LittleEndian.AppendUint64(packed, math.Float64bits(p.X))
		packed = binary.LittleEndian.AppendUint64(packed, math.Float64bits(p.Y))
	}
	return Shape{kind: kind, points: unique.Make(string(packed))}
}

// Kind returns which constructor made s.
func (s Shape) Kind() Kind { return s.kind }

// Size returns the full size of a box, circle or capsule, and zero for other kinds.
func (s Shape) Size() Vec2 {
	return Vec2{math.Float64frombits(s.width), math.Float64frombits(s.height)}
}

// Radius returns the radius of a circle or of a capsule's ends, and 0 for other kinds.
func (s Shape) Radius() float64 {
	if s.kind != KindCircle && s.kind != KindCapsule {
		return 0
	}
	size := s.Size()
	return min(size.X, size.Y) / 2
}

// NumPoints returns how many points a polygon, segment, chain or loop was made from.
func (s Shape) NumPoints() int {
	if s.kind < KindPolygon {
		return 0
	}
	return len(s.points.Value()) / bytesPerPoint
}

// Point returns the i-th of the shape's NumPoints points.
func (s Shape) Point(i int) Vec2 {
	packed := []byte(s.points.Value()[i*bytesPerPoint:][:bytesPerPoint])
	return Vec2{
		math.Float64frombits(binary.LittleEndian.Uint64(packed)),
		math.Float64frombits(binary.LittleEndian.Uint64(packed[8:])),
	}
}

// AppendPoints appends the shape's points to dst.
func (s Shape) AppendPoints(dst []Vec2) []Vec2 {
	for i := range s.NumPoints() {
		dst = append(dst, s.Point(i))
	}
	return dst
}

// Bounds returns the smallest rectangle that holds s.
func (s Shape) Bounds() Rect {
	count := s.NumPoints()
	if count == 0 {
		return RectAround(Vec2{}, s.Size())
	}
	bounds := Rect{s.Point(0), s.Point(0)}
	for i := 1; i < count; i++ {
		p := s.Point(i)
		bounds = bounds.Union(Rect{p, p})
	}
	return bounds
}

// String describes s for error messages, such as "box 2x1" or "polygon of 5 points".
func (s Shape) String() string {
	switch s.kind {
	case KindNone:
		return "no shape"
	case KindCircle:
		return fmt.Sprintf("circle of radius %g", s.Radius())
	case KindBox, KindCapsule:
		return fmt.Sprintf("%s %gx%g", s.kind, s.Size().X, s.Size().Y)
	default:
		return fmt.Sprintf("%s of %d points", s.kind, s.NumPoints())
	}
}
