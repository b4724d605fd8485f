package render

import (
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
	// Pixels is the camera's viewport, from the bottom left of the picture. It is never empty.
	Pixels driver.Viewport

	pictureHeight int
}

// newView rounds the viewport's edges rather than its size, so that cameras side by side leave no gap.
func newView(e ecs.Entity, camera Camera, pose geom.Pose, width, height int) (View, bool) {
	pixel := func(fraction float64, size int) int { return int(math.Round(fraction * float64(size))) }
	part := camera.Viewport
	x, y := pixel(part.X, width), pixel(part.Y, height)
	pixels := driver.Viewport{X: x, Y: y, Width: pixel(part.X+part.Width, width) - x, Height: pixel(part.Y+part.Height, height) - y}
	return View{e, camera, pose, pixels, height}, pixels.Width > 0 && pixels.Height > 0
}

// PixelsPerMeter returns the view's magnification.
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
	return projection
}

// WorldToScreen returns where a point of the world appears.
func (v View) WorldToScreen(point geom.Vec2) geom.Vec2 {
	offset := point.Sub(v.Pose.Position).Rotate(-v.Pose.Rotation).Mul(v.PixelsPerMeter())
	return v.center().Add(geom.V(offset.X, -offset.Y))
}

// ScreenToWorld returns the point of the world that appears at a point of the screen.
func (v View) ScreenToWorld(point geom.Vec2) geom.Vec2 {
	offset := point.Sub(v.center()).Mul(1 / v.PixelsPerMeter())
	return v.Pose.Apply(geom.V(offset.X, -offset.Y))
}

// Contains reports whether a point of the screen is in the viewport. As with a pixel,
// the left and top edges are part of it, and the right and bottom ones are not.
func (v View) Contains(point geom.Vec2) bool {
	r := geom.RectAround(v.center(), v.pixelSize())
	return r.Contains(point) && point.X < r.Max.X && point.Y < r.Max.Y
}

func (v View) pixelSize() geom.Vec2 { return geom.V(float64(v.Pixels.Width), float64(v.Pixels.Height)) }

func (v View) center() geom.Vec2 {
	half := v.pixelSize().Mul(0.5)
	return geom.V(float64(v.Pixels.X)+half.X, float64(v.pictureHeight-v.Pixels.Y)-half.Y)
}
