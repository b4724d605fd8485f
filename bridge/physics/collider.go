package physics

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Collider is the component that gives a shape to the nearest [Body] at or above
// its entity. With no such body it is static. For several shapes on one body, put
// each on a child entity. The entity's world scale resizes the shape.
type Collider struct {
	Shape geom.Shape

	// Density is in kilograms per square metre.
	Density float64
	// Friction is 0 for ice and about 1 for rubber. A contact uses the square
	// root of the two colliders' product.
	Friction float64
	// Restitution is 0 for no bounce and 1 for a bounce that loses nothing. A
	// contact uses the larger of the two colliders'.
	Restitution float64
	// SurfaceSpeed makes the surface run clockwise like a belt: when positive, it
	// carries what lies on top towards +x.
	SurfaceSpeed float64

	// Layers are those the collider is on. None means [DefaultLayer].
	Layers Layers
	// Ignore lists the layers that it does not collide with. Two colliders meet
	// only if each is on a layer that the other does not ignore.
	Ignore Layers
	// Group overrides the layers between colliders that share it: they always
	// collide if it is positive, and never if it is negative.
	Group int32

	// Sensor makes a collider that stops nothing and weighs nothing. It notices every
	// collider of another body that the layers let it meet, other sensors too; see
	// [Contacts] and the events of package ecs/contact.
	Sensor bool
	// OneWay makes the collider solid only to what lands on its +y side.
	OneWay bool
}

// Solid returns a collider with density 1, friction 0.6 and no bounce.
func Solid(shape geom.Shape) Collider { return Collider{Shape: shape, Density: 1, Friction: 0.6} }

// Sensor returns a collider that things pass through.
func Sensor(shape geom.Shape) Collider {
	c := Solid(shape)
	c.Sensor = true
	return c
}

// Declare implements [ecs.Declarer].
func (Collider) Declare(t *ecs.Type) {
	t.SetDefault(Solid(geom.Shape{}))
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
}

// Layers is a set of collision layers, one to a bit.
type Layers uint32

const (
	// DefaultLayer is the layer of a collider that names none.
	DefaultLayer Layers = 1
	// AllLayers holds every layer.
	AllLayers = ^Layers(0)
)
