package driver

import "github.com/tandem2d/tandem/ecs/geom"

// Shape is one convex piece of a body. Shapes of one body never collide.
type Shape struct {
	ID   ShapeID
	Body BodyID

	// Sensor makes a shape that only Query sees. It follows its body, collides
	// with nothing, is in no contact, and creating or destroying it wakes nothing.
	Sensor bool
	// SolverOnly marks a solid shape that no query has a use for, so Query may leave it out.
	// It is on a body that is not dynamic, and stays as it was created.
	SolverOnly bool

	Filter   Filter
	Material Material

	// OneWay, unless zero, is a unit vector in the body's space that points out of
	// the shape's only solid side: (0, 1) for a platform to jump up through. A
	// pair passes through, unreported, until the other shape lands on that side: the
	// normal out of this shape is within the angle that [OneWayCos] gives of OneWay,
	// the two are not parting, and they overlap no more than resting or one step's
	// approach explains. From then on the pair is solid until it comes apart.
	OneWay geom.Vec2

	Geometry Geometry
}

// OneWayCos is the least cosine between a contact's normal and Shape.OneWay at
// which the shape is solid.
const OneWayCos = 0.5

// ShapeEdit is the whole of shape ID after a change, and Changed names the fields
// that differ. Pairs that touch both before and after an edit get no end and no
// begin. To change Body, destroy and create.
type ShapeEdit struct {
	Changed ShapeFields
	Shape
}

// ShapeFields is a set of fields of [Shape].
type ShapeFields uint32

// The fields that can be edited. Each applies to existing contacts too.
const (
	FieldGeometry ShapeFields = 1 << iota // the kind may change as well
	FieldSensor
	FieldFilter
	FieldMaterial
	FieldOneWay
)

// HasAny reports whether f holds any field of other.
func (f ShapeFields) HasAny(other ShapeFields) bool { return f&other != 0 }

// Material describes a surface.
type Material struct {
	// Friction is 0 or more. A contact uses the square root of the two's product.
	Friction float64
	// Restitution is 0 or more. A contact uses the larger of the two. An engine
	// may leave out the bounce of impacts slower than 1 m/s.
	Restitution float64
	// SurfaceSpeed makes the surface run clockwise around the shape like a belt:
	// when positive, friction carries what lies on top towards +x.
	SurfaceSpeed float64
}

// Filter says which shapes collide. The zero Filter collides with nothing.
type Filter struct {
	// Layers are those the shape is on, and Mask those it collides with.
	Layers, Mask uint32
	// Group overrides both between shapes that share it: they always collide if
	// it is positive, and never if it is negative.
	Group int32
}

// Collides reports whether shapes with these two filters collide.
func (f Filter) Collides(other Filter) bool {
	if f.Group != 0 && f.Group == other.Group {
		return f.Group > 0
	}
	return f.Mask&other.Layers != 0 && other.Mask&f.Layers != 0
}
