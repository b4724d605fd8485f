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

// Sprite is the component that draws a shape where its entity is, in a flat
// colour or with a texture.
type Sprite struct {
	// Shape is in the entity's own space, so its scale stretches it. If left out it
	// is a box 1 m high: square, or with the proportions of what it shows of a texture.
	Shape geom.Shape
	// Pivot is the point of the shape that lies at the entity, and about which it turns, scales and
	// flips. It is in shares of the shape's size, from its origin: (0, -0.5) is the bottom of a box.
	Pivot geom.Vec2
	// Texture is the path of an image file, or another name that [Textures] knows. It is
	// stretched over the shape's bounds, and the shape cuts it out. A segment takes none.
	Texture string `scene:",path"`
	// Region is the part of the texture shown, all of it if left out. The pixels
	// around it never bleed in, so an atlas needs no padding.
	Region Region `scene:",list"`
	// Outline, if above 0, draws only a border this many metres wide, inside the
	// shape's edge. For a segment, chain or loop it is the line's width, and 0 is
	// one pixel. The entity's scale does not change it.
	Outline float64
	// Order puts the sprite over those with a lower one. Among equals the younger
	// entity is on top. It must fit in 32 bits.
	Order int
	// Layers says which cameras show it.
	Layers Layers
	// Color is white if left out. It tints a texture.
	Color Color `scene:",omitzero"`
	// ColorKey, if set, is a colour of the texture that stands for transparent.
	ColorKey Color
	Blend    Blend
	// Filter says how the texture is read between its pixels.
	Filter Filter
	// FlipX mirrors the texture left to right, and FlipY top to bottom. The shape stays as it is, but for its Pivot.
	FlipX, FlipY bool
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

// pivotOffset returns how far the sprite's Pivot and flips move a shape, in the entity's own space.
func (s *Sprite) pivotOffset(shape geom.Shape) geom.Vec2 {
	size := shape.Bounds().Size()
	if !s.FlipX {
		size.X = -size.X
	}
	if !s.FlipY {
		size.Y = -size.Y
	}
	return geom.V(s.Pivot.X*size.X, s.Pivot.Y*size.Y)
}

func (s *Sprite) isBox() bool {
	return s.Shape.Kind() == geom.KindBox || s.Shape.Kind() == geom.KindNone
}

// Declare implements [ecs.Declarer]. The default is a white 1 m box, and a Transform comes with it.
func (Sprite) Declare(t *ecs.Type) {
	t.SetDefault(Sprite{Color: Hex(0xffffff)})
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
}
