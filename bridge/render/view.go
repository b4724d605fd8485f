package render

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/visibility"
)

// View is a camera as it appears in one picture. Screen points are in pixels
// from the top left of the picture, +y down, like the cursor's. For a camera with a
// [Camera.Target], the picture is that texture.
type View struct {
	// Entity is zero for the camera that stands in when the world has none.
	Entity ecs.Entity
	// Camera has its defaults filled in.
	Camera Camera
	// Pose is where the camera is drawn from.
	Pose geom.Pose
	// Pixels is what the camera draws into: its viewport, from the bottom left of the
	// picture, or a [PixelPerfect] camera's own image. It is never empty.
	Pixels driver.Viewport

	pictureHeight int
	noParallax    bool
	// A pixel-perfect camera's image appears in letterbox, enlarged by scale.
	letterbox driver.Viewport
	scale     float64
}

// newView rounds the viewport's edges rather than its size, so that cameras side by side leave no gap.
func newView(e ecs.Entity, camera Camera, pose geom.Pose, width, height int) (View, bool) {
	pixel := func(fraction float64, size int) int { return int(math.Round(fraction * float64(size))) }
	part := camera.Viewport
	x, y := pixel(part.X, width), pixel(part.Y, height)
	pixels := driver.Viewport{X: x, Y: y, Width: pixel(part.X+part.Width, width) - x, Height: pixel(part.Y+part.Height, height) - y}
	return View{Entity: e, Camera: camera, Pose: pose, Pixels: pixels, pictureHeight: height}, pixels.Width > 0 && pixels.Height > 0
}

// PixelsPerMeter returns the view's magnification, in the pixels of [View.Pixels].
func (v View) PixelsPerMeter() float64 {
	scale := float64(v.Pixels.Height) * v.Camera.Zoom / v.Camera.Height
	if v.Camera.Width > 0 {
		return min(scale, float64(v.Pixels.Width)*v.Camera.Zoom/v.Camera.Width)
	}
	return scale
}

// Size returns the width and height that the view spans, in metres.
func (v View) Size() geom.Vec2 { return v.pixelSize().Mul(1 / v.PixelsPerMeter()) }

// Volume returns the part of the world that can colour the view's pixels. It
// reaches a little beyond Size, as hairlines and soft edges do beyond their shapes.
func (v View) Volume() visibility.Volume {
	const fringe = 1.5 // pixels
	size := v.pixelSize().Add(geom.V(2*fringe, 2*fringe)).Mul(1 / v.PixelsPerMeter())
	return visibility.Box(v.Pose.Position, size, v.Pose.Rotation)
}

// Projection returns the map from the world to pixels from the viewport's bottom
// left, +y up, which is what [driver.Pass.View] holds.
func (v View) Projection() geom.Affine {
	right := geom.V(v.PixelsPerMeter(), 0).Rotate(-v.Pose.Rotation)
	projection := geom.Affine{X: right, Y: right.Perp()}
	projection.Origin = v.pixelSize().Mul(0.5).Sub(projection.ApplyVector(v.Pose.Position))
	if v.isPixelPerfect() {
		projection.Origin = projection.Origin.Add(geom.V(tieBreak, tieBreak))
	}
	return projection
}

// ScreenRect returns the part of the screen that the view covers, without a [PixelPerfect] camera's bars.
func (v View) ScreenRect() geom.Rect {
	shown := v.shown()
	corner := geom.V(float64(shown.X), float64(v.pictureHeight-shown.Y-shown.Height))
	return geom.Rect{Min: corner, Max: corner.Add(geom.V(float64(shown.Width), float64(shown.Height)))}
}

// Scale returns the screen's pixels across one of a [PixelPerfect] camera's. It is a
// whole number unless the viewport is too small, and 1 for other cameras.
func (v View) Scale() float64 { return cmp.Or(v.scale, 1) }

// WorldToScreen returns where a point of the world appears.
func (v View) WorldToScreen(point geom.Vec2) geom.Vec2 {
	offset := point.Sub(v.Pose.Position).Rotate(-v.Pose.Rotation).Mul(v.PixelsPerMeter())
	stretch := v.stretch()
	return v.ScreenRect().Center().Add(geom.V(offset.X*stretch.X, -offset.Y*stretch.Y))
}

// ScreenToWorld returns the point of the world that appears at a point of the screen.
func (v View) ScreenToWorld(point geom.Vec2) geom.Vec2 {
	offset, stretch := point.Sub(v.ScreenRect().Center()).Mul(1/v.PixelsPerMeter()), v.stretch()
	return v.Pose.Apply(geom.V(offset.X/stretch.X, -offset.Y/stretch.Y))
}

// Contains reports whether a point of the screen is in ScreenRect. As with a pixel,
// the left and top edges are part of it, and the right and bottom ones are not.
func (v View) Contains(point geom.Vec2) bool {
	r := v.ScreenRect()
	return r.Contains(point) && point.X < r.Max.X && point.Y < r.Max.Y
}

func (v View) pixelSize() geom.Vec2 { return geom.V(float64(v.Pixels.Width), float64(v.Pixels.Height)) }

// shown returns the viewport in which the view appears.
func (v View) shown() driver.Viewport { return cmp.Or(v.letterbox, v.Pixels) }

// stretch is from Pixels to the screen. Its two parts differ where a shrunken image was rounded to whole pixels.
func (v View) stretch() geom.Vec2 {
	shown := v.shown()
	return geom.V(float64(shown.Width)/float64(v.Pixels.Width), float64(shown.Height)/float64(v.Pixels.Height))
}
