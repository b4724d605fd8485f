//go:build cgo || js

package opengl

import (
	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// stretched returns the one instance of a pass that only stretches a texture over
// its viewport, as applying a light map does, or nil. That is the most pixels that
// any draw has, and none of them needs the shape shader.
func stretched(pass *driver.Pass, frame *driver.Frame) *driver.Instance {
	if len(pass.Draws) != 1 || pass.View != geom.Identity() {
		return nil
	}
	draw := &pass.Draws[0]
	if len(draw.Indices) != 1 || draw.Indices[0]&driver.Transient == 0 || draw.Texture == 0 || draw.Ripple != (driver.Ripple{}) {
		return nil
	}
	in := &frame.Instances[draw.Indices[0]&^driver.Transient]
	if *in != (driver.Instance{
		Kind: driver.KindBox, Local: driver.Identity(), Color: in.Color, Flags: driver.Textured | driver.HardEdges,
		Max: driver.Point{X: float32(pass.Viewport.Width), Y: float32(pass.Viewport.Height)},
	}) {
		return nil
	}
	return in
}

func (r *renderer) stretch(draw *driver.Draw, in *driver.Instance, stage *raster.Stage) {
	p, tint := &r.programs.stretch, raster.Premultiply(in.Color)
	gl.UseProgram(p.name)
	p.setRect("viewport", stage.Viewport)
	p.set("tint", [4]float32{level(tint.R), level(tint.G), level(tint.B), level(tint.A)})
	r.textures[draw.Texture].bind()
	setBlend(draw.Blend)
	r.cover()
}
