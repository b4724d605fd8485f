package raster

import (
	"image"
	"image/color"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Lamp is a light as a stage sees it.
type Lamp struct {
	// Bounds holds every pixel that it lights; it is empty if there are none.
	Bounds image.Rectangle
	// FromWorld and FromPixels map into its own space, where it fills the unit disc.
	FromWorld, FromPixels geom.Affine
	// Color is premultiplied.
	Color     color.RGBA
	Intensity float32
	// Blur is the half width, in rays, of the tent that filters its [Shadows].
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
