package tiles

import "github.com/tandem2d/tandem/bridge/render"

// Style says how a [Layer] or a [Sprite] is drawn. It has no effect on collision.
// Start from [NewLayer] or [NewSprite]: the zero Style is invisible.
type Style struct {
	// Color multiplies the tiles' colours. It is white if left out.
	Color render.Color
	// Opacity runs from 0, invisible, to 1.
	Opacity float64

	// Order, Layers, Blend and Filter are as for a [render.Sprite].
	Order  int
	Layers render.Layers
	Blend  render.Blend
	Filter render.Filter
	// CastShadows makes the tiles block lights with their rectangles, even at an opacity of 0. Those with a [render.Parallax] never do.
	// Adjoining tiles that fill orthogonal cells cast as one shape.
	CastShadows bool
}

func defaultStyle() Style {
	return Style{Opacity: 1, Filter: render.FilterNearest}
}
