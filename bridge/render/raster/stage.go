// Package raster works out, in pixels, what package driver describes in metres. It is for
// backends, which then agree to the pixel and only have to fill.
//
//   - [NewStage] places a pass on its target.
//   - [Figure.Place] places an instance on the stage, by the rules for strokes, thin shapes and snapping.
//   - [Stage.Lamp] places a light, and [Shadows] casts its rays.
//
// Pixels here count from the top left of the target, +y down, as images do. Nothing allocates.
package raster

import (
	"image"
	"image/color"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Stage is a pass in its target's own pixels, which count from the top left.
type Stage struct {
	// Viewport may reach beyond the target; Clip is the part that does not.
	Viewport, Clip image.Rectangle
	// ToPixels and ToWorld are each other's inverse, if HasView.
	ToPixels, ToWorld geom.Affine
	HasView           bool
	// PixelsPerMeter scales the widths of strokes.
	PixelsPerMeter float64
	// Snap is the pass's.
	Snap bool
}

// NewStage places pass on a target of the given size.
func NewStage(pass *driver.Pass, target image.Point) Stage {
	v := pass.Viewport
	bottom := target.Y - v.Y
	s := Stage{Viewport: image.Rectangle{Min: image.Pt(v.X, bottom-v.Height), Max: image.Pt(v.X+v.Width, bottom)}, Snap: pass.Snap}
	s.Clip = s.Viewport.Intersect(image.Rectangle{Max: target})
	flip := geom.Affine{X: geom.V(1, 0), Y: geom.V(0, -1), Origin: geom.V(float64(v.X), float64(bottom))}
	s.ToPixels = flip.Mul(pass.View)
	s.ToWorld, s.HasView = s.ToPixels.Inverse()
	s.PixelsPerMeter = math.Sqrt(math.Abs(pass.View.Det()))
	return s
}

// Cover returns the pixels of the clip that r touches; none if r holds NaN.
func (s *Stage) Cover(r geom.Rect) image.Rectangle {
	left, right := max(r.Min.X, float64(s.Clip.Min.X)), min(r.Max.X, float64(s.Clip.Max.X))
	top, bottom := max(r.Min.Y, float64(s.Clip.Min.Y)), min(r.Max.Y, float64(s.Clip.Max.Y))
	if left < right && top < bottom {
		return image.Rect(int(left), int(top), int(math.Ceil(right)), int(math.Ceil(bottom)))
	}
	return image.Rectangle{}
}

// Premultiply returns c with its alpha multiplied in.
func Premultiply(c color.NRGBA) color.RGBA {
	scale := func(v uint8) uint8 { return uint8((uint32(v)*uint32(c.A) + 127) / 255) }
	return color.RGBA{R: scale(c.R), G: scale(c.G), B: scale(c.B), A: c.A}
}
