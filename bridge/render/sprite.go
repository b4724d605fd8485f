package render

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/visibility"
)

// Layers is a set of up to 32 groups, one bit each. A camera shows what shares a
// layer with it. Zero means every layer.
type Layers = visibility.Layers

// Sprite is the component that draws a shape where its entity is.
type Sprite struct {
	// Shape is in the entity's own space, so its scale stretches it.
	Shape geom.Shape
	// Outline, if above 0, draws only a border this many metres wide, inside the
	// shape's edge. For a segment, chain or loop it is the line's width, and 0 is
	// one pixel. The entity's scale does not change it.
	Outline float64
	// Order puts the sprite over those with a lower one. Among equals the younger
	// entity is on top. It must fit in 32 bits.
	Order int
	// Layers says which cameras show it.
	Layers Layers
	// Color is white if left out.
	Color Color
	Blend Blend
}

// Fill returns a sprite that fills shape with a colour.
func Fill(shape geom.Shape, color Color) Sprite { return Sprite{Shape: shape, Color: color} }

// Outline returns a sprite that draws shape's edge, width metres wide.
func Outline(shape geom.Shape, color Color, width float64) Sprite {
	return Sprite{Shape: shape, Color: color, Outline: width}
}

// WithOrder returns s with the given order.
func (s Sprite) WithOrder(order int) Sprite {
	s.Order = order
	return s
}

// Declare implements [ecs.Declarer]. The default is a white 1 m box, and a Transform comes with it.
func (Sprite) Declare(t *ecs.Type) {
	t.SetDefault(Fill(geom.Box(1, 1), Hex(0xffffff)))
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
}
