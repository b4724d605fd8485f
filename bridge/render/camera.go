package render

import (
	"cmp"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Camera is the component that shows the world around its entity in a part of
// the picture. It moves and turns with the entity as drawn, and ignores its scale.
// The zero Camera fills the picture with a view 20 m high.
//
// A world with no camera at all is drawn by one that frames its sprites.
type Camera struct {
	// Height is the metres that the viewport spans from bottom to top, 20 if left
	// out. The width follows from the viewport's shape.
	Height float64
	// Viewport is the whole picture if left out.
	Viewport Viewport `scene:",list"`
	// Layers says what it shows.
	Layers Layers
	// Order draws it over cameras with a lower one. Among equals the younger entity is on top.
	Order int
	// Background is a dark slate if left out. Earlier cameras show through one that is not opaque.
	Background Color
}

// Viewport is a part of the picture, in fractions of its size from its bottom left.
type Viewport struct{ X, Y, Width, Height float64 }

// Declare implements [ecs.Declarer]. A Transform comes with a camera.
func (Camera) Declare(t *ecs.Type) {
	t.SetDefault(Camera{}.withDefaults())
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
}

func (c Camera) withDefaults() Camera {
	c.Height = cmp.Or(c.Height, 20)
	c.Viewport = cmp.Or(c.Viewport, Viewport{Width: 1, Height: 1})
	c.Background = c.Background.Or(Hex(0x101418))
	return c
}
