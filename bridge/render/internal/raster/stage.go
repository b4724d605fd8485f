// Package raster holds what the two pixel backends, opengl and soft, must do
// alike: derive the same numbers from a pass and a light.
package raster

import (
	"errors"
	"image"
	"image/color"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// ErrClosed is what a backend answers after Close.
var ErrClosed = errors.New("the backend is closed")

// Stage is a pass in its target's own pixels, which count from the top left.
type Stage struct {
	// Viewport may reach beyond the target; Clip is the part that does not.
	Viewport, Clip image.Rectangle
	// ToPixels and ToWorld are each other's inverse, if HasView.
	ToPixels, ToWorld geom.Affine
	HasView           bool
	PixelsPerMeter    float64
	Snap              bool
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

// Rays is how many directions a shadow map holds. Ray i leaves the light at the
// angle 2π(i + 0.5)/Rays - π, and the map holds how far it gets, in radii.
const Rays = 1024

// Unblocked is the shadow map's value for a ray that meets no caster.
const Unblocked = 2

// Lamp is a light as a stage sees it.
type Lamp struct {
	// Bounds holds every pixel that it lights; it is empty if there are none.
	Bounds image.Rectangle
	// FromWorld and FromPixels map into its own space, where it fills the unit disc.
	FromWorld, FromPixels geom.Affine
	// Color is premultiplied.
	Color     color.RGBA
	Intensity float32
	// Blur is the half width, in rays, of the tent that filters the shadow map.
	Blur float32
	// Pixel is the size of a pixel, in radii.
	Pixel float32
}

// Lamp places light on the stage.
func (s *Stage) Lamp(light *driver.Light) Lamp {
	radius := float64(light.Radius)
	toWorld := geom.Affine{X: geom.V(radius, 0), Y: geom.V(0, radius), Origin: light.Position}
	fromWorld, ok := toWorld.Inverse()
	if shines := ok && radius > 0 && light.Intensity > 0; !shines {
		return Lamp{}
	}
	const crispBlur, softBlur, brightest = 1.5, 11.5, 1e4
	blur := float32(crispBlur)
	if light.Softness > 0 {
		blur += (softBlur - crispBlur) * min(light.Softness, 1)
	}
	toPixels := s.ToPixels.Mul(toWorld)
	size := geom.V(math.Hypot(toPixels.X.X, toPixels.Y.X), math.Hypot(toPixels.X.Y, toPixels.Y.Y)).Mul(2)
	return Lamp{
		Bounds:     s.Cover(geom.RectAround(toPixels.Origin, size)),
		FromWorld:  fromWorld,
		FromPixels: fromWorld.Mul(s.ToWorld),
		Color:      Premultiply(light.Color),
		Intensity:  min(light.Intensity, brightest),
		Blur:       blur,
		Pixel:      float32(1 / (radius * s.PixelsPerMeter)),
	}
}
