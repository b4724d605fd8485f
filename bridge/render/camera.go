package render

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Camera is the component that shows the world around its entity in a part of
// the picture. It moves and turns with the entity as drawn, and ignores its scale.
// The zero Camera fills the picture with a view 20 m high.
//
// A world with no camera for the screen is drawn by one that frames its sprites.
type Camera struct {
	// Height is the metres that the viewport spans from bottom to top, 20 if left
	// out. The width follows from the viewport's shape.
	Height float64 `scene:",omitzero"`
	// Width, if above 0, is the least that it spans from side to side. A viewport too
	// narrow for that spans more than Height, so Width by Height is always in view.
	Width float64
	// Zoom magnifies the view about its centre: at 2 it spans half of Height. It is 1 if left out.
	Zoom float64 `scene:",omitzero"`
	// Viewport is the whole picture if left out.
	Viewport Viewport
	// Layers says what it shows.
	Layers Layers
	// Order draws it over cameras with a lower one. Among equals the younger entity is on top.
	Order int
	// Background is a dark slate if left out. Earlier cameras show through one that is not opaque.
	Background Color `scene:",omitzero"`

	// Target, if set, names a texture that the camera draws into in place of the
	// screen, for a [Sprite.Texture] to show in the same frame. Such cameras draw
	// before all others, by their Order; one that sees its own texture, or a later
	// camera's, sees it as it was a frame ago. Switching the camera off keeps its last picture.
	Target string `scene:",path"`
	// Resolution is the size of Target, 512 x 512 if left out. Cameras can share a
	// target as they do the screen; the largest Resolution given then counts.
	Resolution Resolution `scene:",list"`
}

// Resolution is a size in pixels.
type Resolution struct{ Width, Height int }

// Viewport is a part of the picture, in fractions of its size from its bottom left.
type Viewport struct{ X, Y, Width, Height float64 }

// noWidth keeps a file's viewport of four zeros, which shows nothing, apart from one that is left out.
const noWidth = math.SmallestNonzeroFloat64

// MarshalScene gives v the form [x, y, width, height] in a scene file.
func (v Viewport) MarshalScene() (any, error) {
	switch v {
	case Viewport{}:
		v = Viewport{Width: 1, Height: 1}
	case Viewport{Width: noWidth}:
		v = Viewport{}
	}
	return [4]float64{v.X, v.Y, v.Width, v.Height}, nil
}

// UnmarshalScene reads what MarshalScene gives.
func (v *Viewport) UnmarshalScene(decode func(into any) error) error {
	var list [4]float64
	if err := decode(&list); err != nil {
		return err
	}
	*v = cmp.Or(Viewport{list[0], list[1], list[2], list[3]}, Viewport{Width: noWidth})
	return nil
}

// Declare implements [ecs.Declarer]. A Transform comes with a camera.
func (Camera) Declare(t *ecs.Type) {
	t.SetDefault(Camera{}.withDefaults())
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
}

func (c Camera) withDefaults() Camera {
	c.Height, c.Zoom = cmp.Or(c.Height, 20), cmp.Or(c.Zoom, 1)
	c.Viewport = cmp.Or(c.Viewport, Viewport{Width: 1, Height: 1})
	c.Background = c.Background.Or(Hex(0x101418))
	return c
}
