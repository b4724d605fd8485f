package driver

import (
	"image/color"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Instance is one shape to draw, at lerp(From, To, Frame.Alpha) * Local. It holds
// no pointers and can be compared with ==. The zero Instance draws nothing, nor
// does one whose placement is flat or not finite, an area whose bounds are empty,
// or one whose points lie beyond their table.
//
// Edges are antialiased over one pixel, whatever the scale, mirroring or shear.
// A shape or stroke thinner than a pixel is widened to one, so it stays visible.
type Instance struct {
	// From and To are the last two poses; they are equal for a thing at rest.
	From, To Pose
	// Local maps shape space to the pose's space. Its zero value is flat: see [Identity].
	// Axes within about a millionth of a radian of parallel may count as flat, since they have been rounded.
	Local Affine
	// Min and Max are the corners of the shape's bounds, in shape space. A
	// polygon's or polyline's points lie within them. For KindLine they are its ends.
	Min, Max Point
	// FirstPoint and PointCount name the points of a polygon, chain or loop: in
	// Batch.Points for a retained instance, in Frame.Points for a transient one.
	FirstPoint, PointCount uint32
	// Region is the part of the draw's texture that a Textured instance shows,
	// upright and stretched from Min to Max. The shape cuts it out.
	Region Region
	// Stroke is a line's width, in world metres, which Local does not scale, or
	// in pixels with PixelStroke. An area is filled if it is 0, and otherwise gets
	// only an outline of this width, inside its edge. A line, chain or loop is
	// centred on its points, with round ends and joins; 0 is one pixel wide. Along
	// a curve that is stretched unevenly, an outline may come out a little thinner.
	Stroke float32
	// Corner rounds a box's corners by this radius, in shape space.
	Corner float32
	// Color is the shape's colour; it multiplies the texture, if there is one.
	Color color.NRGBA
	Kind  Kind
	Flags Flags
	_     [2]byte
}

// Kind says what an [Instance] draws.
type Kind uint8

// The kinds of instance. The first four after KindNone are areas.
const (
	// KindNone draws nothing.
	KindNone Kind = iota
	// KindBox fills the bounds.
	KindBox
	// KindCircle is the disc in square bounds.
	KindCircle
	// KindCapsule is the bounds with their shorter sides made half circles.
	KindCapsule
	// KindPolygon is the inside of three or more points by the even-odd rule.
	KindPolygon
	// KindChain is the open line through two or more points.
	KindChain
	// KindLoop is the line through two or more points and back to the first.
	KindLoop
	// KindLine is the line from Min to Max. It needs no points and takes no texture.
	KindLine
)

// Flags are an instance's options.
type Flags uint8

// The options of an instance.
const (
	// PixelStroke gives Stroke in pixels.
	PixelStroke Flags = 1 << iota
	// Textured shows Region of the draw's texture. Instances without it ignore
	// the texture, so they can share any draw.
	Textured
	// FlipX mirrors the region left to right.
	FlipX
	// FlipY mirrors the region top to bottom.
	FlipY
	// Nearest takes the nearest texel in place of a blend of the nearest four.
	Nearest
	// Projected stretches the region over the pass's viewport, not over the
	// bounds, so that the shape is a window on to it.
	Projected
	// HardEdges turns antialiasing off, so that adjoining tiles show no seam. A pixel
	// whose centre lies on an edge, of the shape or of a Nearest texel, goes to one side only.
	HardEdges
	// Watertight refines HardEdges for a filled box without rounded corners: it covers just the pixels
	// whose centres lie inside it, even if that is none. Boxes with a side in common then share
	// no pixel, which would show where they are translucent. A backend without [CapWatertight] ignores it.
	Watertight
)

// Region is a rectangle of texels, from the top left of a texture and within it.
// Filtering never reads outside it. The zero Region is the whole texture.
type Region struct{ X, Y, Width, Height uint16 }

// Point is a position or a direction in single precision.
type Point struct{ X, Y float32 }

// PointOf rounds v to single precision.
func PointOf(v geom.Vec2) Point { return Point{float32(v.X), float32(v.Y)} }

// Vec2 returns p in double precision.
func (p Point) Vec2() geom.Vec2 { return geom.V(float64(p.X), float64(p.Y)) }

// Pose is a [geom.Pose] in single precision. Angles are interpolated as plain
// numbers, so the two poses of an instance must not be wrapped apart.
type Pose struct{ X, Y, Rotation float32 }

// PoseOf rounds p to single precision.
func PoseOf(p geom.Pose) Pose {
	return Pose{float32(p.Position.X), float32(p.Position.Y), float32(p.Rotation)}
}

func (p Pose) widen() geom.Pose {
	return geom.Pose{Position: Point{p.X, p.Y}.Vec2(), Rotation: float64(p.Rotation)}
}

// Affine is a [geom.Affine] in single precision.
type Affine struct{ X, Y, Origin Point }

// AffineOf rounds a to single precision.
func AffineOf(a geom.Affine) Affine { return Affine{PointOf(a.X), PointOf(a.Y), PointOf(a.Origin)} }

// Identity returns the map that changes nothing.
func Identity() Affine { return Affine{X: Point{1, 0}, Y: Point{0, 1}} }

// Placement returns the map from shape space to the world, a fraction alpha of
// the way from From to To.
func (in *Instance) Placement(alpha float64) geom.Affine {
	local := geom.Affine{X: in.Local.X.Vec2(), Y: in.Local.Y.Vec2(), Origin: in.Local.Origin.Vec2()}
	return in.From.widen().Lerp(in.To.widen(), alpha).Affine().Mul(local)
}

// SetShape sets Kind, Min, Max and PointCount to draw shape. If PointCount is
// then above zero, the caller stores the shape's points and sets FirstPoint.
func (in *Instance) SetShape(shape geom.Shape) {
	in.Kind = [...]Kind{
		geom.KindBox: KindBox, geom.KindCircle: KindCircle, geom.KindCapsule: KindCapsule,
		geom.KindPolygon: KindPolygon, geom.KindSegment: KindLine, geom.KindChain: KindChain, geom.KindLoop: KindLoop,
	}[shape.Kind()]
	if in.Kind == KindLine {
		in.Min, in.Max, in.PointCount = PointOf(shape.Point(0)), PointOf(shape.Point(1)), 0
		return
	}
	bounds := shape.Bounds()
	in.Min, in.Max, in.PointCount = PointOf(bounds.Min), PointOf(bounds.Max), uint32(shape.NumPoints())
}
