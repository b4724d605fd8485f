package tiles

import (
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Style says how a [Layer] or a [Sprite] is drawn. It has no effect on collision.
// Start from [NewLayer] or [NewSprite]: the zero Style is invisible.
type Style struct {
	// Tint multiplies the tiles' colours. It is white if left out.
	Tint render.Color
	// Opacity runs from 0, invisible, to 1.
	Opacity float64
	// Parallax is the speed at which the tiles scroll, for each camera: 1 is that of the
	// world, less is further away, and 0 moves with the camera.
	Parallax geom.Vec2
	// ParallaxOrigin is the point of the entity's space at which a camera sees the tiles unshifted.
	ParallaxOrigin geom.Vec2

	// Order, Layers, Blend and Filter are as for a [render.Sprite].
	Order  int
	Layers render.Layers
	Blend  render.Blend
	Filter render.Filter
	// CastShadows makes the tiles block lights with their rectangles, even at an opacity of 0. Those with parallax never do.
	// Adjoining tiles that fill orthogonal cells cast as one shape.
	CastShadows bool
}

func defaultStyle() Style {
	return Style{Opacity: 1, Parallax: geom.V(1, 1), Filter: render.FilterNearest}
}

// NoParallax is the component that makes its entity's camera see all tiles unshifted, as a minimap should.
type NoParallax struct{}
