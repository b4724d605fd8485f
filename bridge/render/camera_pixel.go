package render

import (
	"cmp"
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// PixelPerfect is the component that has a camera draw an image of a fixed size, from a place on its
// pixel grid. The image is enlarged by the largest whole number that fits the viewport, and centred;
// nothing is drawn in the bars around it. A viewport that is too small gets all of it, shrunk smoothly.
//
// It takes the place of the camera's Height and Width. Lights, water and post effects are
// part of the image. World pens and the rest of [AtOverlay] are drawn over it in the screen's pixels.
type PixelPerfect struct {
	// Width and Height are the image's size in pixels, 320 by 180 if left out.
	Width  int `scene:",omitzero" unit:"px"`
	Height int `scene:",omitzero" unit:"px"`
	// PixelsPerMeter is the scale of the art, 16 if left out. [Camera.Zoom] multiplies it.
	PixelsPerMeter float64 `scene:",omitzero"`
}

// Declare implements [ecs.Declarer]. A Camera comes with it.
func (PixelPerfect) Declare(t *ecs.Type) {
	t.SetDefault(PixelPerfect{}.withDefaults())
	t.Require(ecs.TypeOf[Camera](t.World()))
}

func (p PixelPerfect) withDefaults() PixelPerfect {
	return PixelPerfect{cmp.Or(p.Width, 320), cmp.Or(p.Height, 180), cmp.Or(p.PixelsPerMeter, 16)}
}

func (p PixelPerfect) flaw(maxSide int) flaw {
	switch p = p.withDefaults(); {
	case !imageFits(image.Pt(p.Width, 1), maxSide):
		return flaw{"Width", p.Width, resolutionWant(maxSide)}
	case !imageFits(image.Pt(p.Width, p.Height), maxSide):
		return flaw{"Height", p.Height, resolutionWant(maxSide)}
	case !(p.PixelsPerMeter >= 1e-6 && p.PixelsPerMeter <= 1e6):
		return flaw{"PixelsPerMeter", p.PixelsPerMeter, "be from 1e-6 to 1e6"}
	}
	return flaw{}
}

// apply fits the image into the viewport of an ordinary view.
func (p PixelPerfect) apply(view *View) {
	p = p.withDefaults()
	room := view.Pixels
	scale := min(float64(max(room.Width, 1))/float64(p.Width), float64(max(room.Height, 1))/float64(p.Height))
	if scale > 1 {
		scale = math.Floor(scale)
	}
	scaled := func(side int) int { return max(int(math.Round(scale*float64(side))), 1) }
	width, height := scaled(p.Width), scaled(p.Height)
	view.scale, view.letterbox = scale, driver.Viewport{X: room.X + (room.Width-width)/2, Y: room.Y + (room.Height-height)/2, Width: width, Height: height}
	view.Pixels = driver.Viewport{Width: p.Width, Height: p.Height}
	view.Camera.Width, view.Camera.Height = 0, float64(p.Height)/p.PixelsPerMeter
}

func (v View) isPixelPerfect() bool { return v.letterbox != driver.Viewport{} }

// enlarged returns the view that draws the same straight into the picture.
func (v View) enlarged() View {
	v.Pixels, v.letterbox = v.shown(), driver.Viewport{}
	return v
}

// toGrid returns where the image's corner is, in pixels from the world's origin, for a camera at a
// point. It is the corner that must be on the grid: the centre of an odd size is half a pixel off.
func (v View) toGrid(at geom.Vec2) geom.Vec2 {
	return at.Mul(v.PixelsPerMeter()).Sub(v.pixelSize().Mul(0.5))
}

func (v View) fromGrid(corner geom.Vec2) geom.Vec2 {
	center, scale := corner.Add(v.pixelSize().Mul(0.5)), v.PixelsPerMeter()
	return geom.V(center.X/scale, center.Y/scale)
}

// tieBreak shifts the image by a part of a pixel that is too small to show. Round speeds bring an edge
// exactly to where the renderers tip over, and there single precision would round it otherwise than RoundPixels.
const tieBreak = 0.0007

// RoundPixels rounds a point in pixels, with +y up, as the renderers do a hard edge: one that is about
// half way goes left, or up. A drawable that snaps by it moves in step with sprites and crisp text.
func RoundPixels(v geom.Vec2) geom.Vec2 {
	const half = 0.5 + raster.Nudge
	return geom.V(math.Ceil(v.X+tieBreak-half), math.Floor(v.Y+tieBreak+half))
}

// snap returns the camera's nearest place on the grid.
func (v View) snap(at geom.Vec2) geom.Vec2 { return v.fromGrid(RoundPixels(v.toGrid(at))) }

// gridWithin shrinks a range of places for the camera to those on the grid.
func (v View) gridWithin(r geom.Rect) geom.Rect {
	const slack = 1e-6 // pixels
	low, high := v.toGrid(r.Min), v.toGrid(r.Max)
	return geom.Rect{
		Min: v.fromGrid(geom.V(math.Ceil(low.X-slack), math.Ceil(low.Y-slack))),
		Max: v.fromGrid(geom.V(math.Floor(high.X+slack), math.Floor(high.Y+slack))),
	}
}

// snapWith returns the place on the grid for a camera that is on its way after a target. Were the two rounded apart,
// the target would shake by a pixel, so the distance between them is rounded. That alone would shake the
// scenery, so the camera never steps from its present pose against the way that it is going.
func (v View) snapWith(target, from, to geom.Vec2, jump bool) geom.Vec2 {
	subject, exact := target.Mul(v.PixelsPerMeter()), v.toGrid(to)
	next := RoundPixels(subject).Sub(RoundPixels(subject.Sub(exact)))
	present := RoundPixels(v.toGrid(v.Pose.Position))
	step := func(present, next, exact, way float64) float64 {
		if jump || (next-present)*way > 0 || !(math.Abs(present-exact) <= 1) {
			return next
		}
		return present
	}
	return v.fromGrid(geom.V(step(present.X, next.X, exact.X, to.X-from.X), step(present.Y, next.Y, exact.Y, to.Y-from.Y)))
}

// injectEnlargements ends the post effects of each pixel-perfect camera with a filter, which diverts all before it into the image.
func injectEnlargements(g *Graph) {
	for i := range g.views {
		if g.views[i].isPixelPerfect() {
			g.Inject(AtPost, i, "enlarge", ModuleFunc(enlarge)).Filters()
		}
	}
}

func enlarge(r *Run) {
	filter := driver.Nearest
	if r.View().Scale() < 1 { // nearest would drop whole rows
		filter = 0
	}
	r.cover(r.Source(), Color{}, BlendAlpha, filter)
}
