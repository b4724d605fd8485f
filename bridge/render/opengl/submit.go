//go:build cgo || js

package opengl

import (
	"image"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// lightsPerMap is how many lights cast their shadows between two changes of target.
const lightsPerMap = 64

// Submit draws the frame and copies it to the window's framebuffer.
func (b *Backend) Submit(frame *driver.Frame) (driver.Stats, error) {
	if b.ledger == nil {
		return driver.Stats{}, wrap(driver.ErrClosed)
	}
	if err := b.ledger.Check(frame); err != nil {
		return driver.Stats{}, wrap(err)
	}
	return b.renderer.submit(frame)
}

func (r *renderer) submit(frame *driver.Frame) (driver.Stats, error) {
	stats := frame.Stats()
	if r.device.auditing = frame.Audit; !r.device.begin() {
		return stats, nil
	}
	if err := r.checkEffects(frame); err != nil {
		return driver.Stats{}, r.device.end(wrap(err))
	}
	r.timer.begin(&r.device)
	r.beginFrame(frame)
	for i := range frame.Passes {
		r.lists.next = r.lists.starts[i]
		r.runPass(&frame.Passes[i], frame)
		r.textures[frame.Passes[i].Target].updateMipmaps()
	}
	r.endFrame()
	r.timer.end()
	stats.DrawCalls, stats.GPUTime = r.drawCalls, r.timer.latest
	return stats, r.device.end(nil)
}

func (r *renderer) beginFrame(frame *driver.Frame) {
	screen := image.Rect(0, 0, frame.Width, frame.Height)
	if r.screen != nil && r.screen.size != screen.Max {
		r.screen.release()
		r.screen = nil
	}
	if r.screen == nil && !screen.Empty() {
		r.screen = newTexture(&r.device, screen.Max, colorFormat, false)
	}
	r.tables.bind(&r.device, frame)
	r.gatherLists(frame)
	r.quads.bind()
	gl.Enable(gl.BLEND)
	if r.drawCalls = 0; r.screen != nil {
		r.screen.drawInto(screen)
		clearTo(0, 0, 0, 1)
	}
}

func (r *renderer) endFrame() {
	gl.Disable(gl.SCISSOR_TEST)
	if r.screen != nil {
		size := r.screen.size
		gl.BindFramebuffer(gl.READ_FRAMEBUFFER, r.screen.framebuffer)
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
		gl.BlitFramebuffer(image.Rectangle{Max: size}, image.Rectangle{Min: image.Pt(0, size.Y), Max: image.Pt(size.X, 0)}, gl.NEAREST)
	}
	r.lists.endFrame()
	r.scatter.staging.endFrame()
	r.tables.transientInstances.endFrame()
}

func (r *renderer) runPass(pass *driver.Pass, frame *driver.Frame) {
	target, stage := r.stageOf(pass)
	if stage.Clip.Empty() {
		return
	}
	target.drawInto(stage.Clip)
	if pass.Clear {
		c := raster.Premultiply(pass.Background)
		clearTo(level(c.R), level(c.G), level(c.B), level(c.A))
	}
	if pass.Effect.ID != 0 {
		r.runEffect(&pass.Effect, &stage)
	}
	if !stage.HasView {
		return
	}
	for lights := range slices.Chunk(pass.Lights, lightsPerMap) {
		r.castShadows(lights, &stage, frame)
		r.addLights(lights, &stage, target)
		target.drawInto(stage.Clip)
	}
	if in := stretched(pass, frame); in != nil && r.textures[pass.Draws[0].Texture].levels == nil {
		r.stretch(&pass.Draws[0], in, &stage)
		return
	}
	snap := 0.0
	if pass.Snap {
		snap = 1
	}
	if r.lists.nextCut < len(r.lists.cuts) {
		gl.UseProgram(r.programs.fill.name)
		r.programs.fill.setPair("targetSize", vec(target.size), geom.Vec2{})
	}
	var current *program
	for i := range pass.Draws {
		draw := &pass.Draws[i]
		p := &r.programs.flat
		if t := r.textures[draw.Texture]; t != nil {
			if p = &r.programs.textured; t.levels != nil {
				p = &r.programs.mipmapped
			}
			t.bind()
		}
		if p != current {
			current = p
			r.useForInstances(p, frame)
			p.setView(stage.ToPixels, stage.ToWorld.Apply(vec(target.size).Mul(0.5)))
			p.setFloat("pixelsPerMeter", stage.PixelsPerMeter)
			p.setFloat("snap", snap)
			p.setPair("targetSize", vec(target.size), geom.Vec2{})
			p.setRect("viewport", stage.Viewport)
		}
		p.set("ripple", [4]float32{draw.Ripple.Amplitude, draw.Ripple.Wavelength, draw.Ripple.Phase})
		setBlend(draw.Blend)
		r.drawList(p, draw.Indices)
	}
}

func level(channel uint8) float32 { return float32(channel) / 255 }

// castShadows fills one row of the shadow map for each light.
func (r *renderer) castShadows(lights []driver.Light, stage *raster.Stage, frame *driver.Frame) {
	// The map is a depth buffer, since WebGL2 need not draw or blend floats. It holds a share of Unblocked.
	r.shadows.drawInto(image.Rect(0, 0, raster.Rays, len(lights)))
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	p := &r.programs.caster
	r.useForInstances(p, frame)
	gl.Enable(gl.DEPTH_TEST)
	for row := range lights {
		light := &lights[row]
		if lamp := stage.Lamp(light); !lamp.Bounds.Empty() {
			gl.Viewport(image.Rect(0, row, raster.Rays, row+1))
			p.setView(lamp.FromWorld, light.Position)
			r.drawList(p, light.Casters)
		} else {
			r.lists.next += len(light.Casters)
		}
	}
	gl.Disable(gl.DEPTH_TEST)
}

func (r *renderer) addLights(lights []driver.Light, stage *raster.Stage, target *texture) {
	p := &r.programs.light
	gl.UseProgram(p.name)
	r.shadows.bind()
	gl.BlendFuncSeparate(gl.ONE, gl.ONE_MINUS_SRC_COLOR, gl.ZERO, gl.ONE)
	for row := range lights {
		lamp := stage.Lamp(&lights[row])
		if lamp.Bounds.Empty() {
			continue
		}
		target.drawInto(lamp.Bounds)
		p.setPair("toLampAxes", lamp.FromPixels.X, lamp.FromPixels.Y)
		p.setPair("toLampOrigin", lamp.FromPixels.Origin, geom.Vec2{})
		p.set("color", [4]float32{level(lamp.Color.R), level(lamp.Color.G), level(lamp.Color.B), lamp.Intensity})
		p.set("shadow", [4]float32{float32(row), lamp.Blur, lamp.Pixel, float32(len(lights[row].Casters))})
		r.cover()
	}
}

func (r *renderer) useForInstances(p *program, frame *driver.Frame) {
	gl.UseProgram(p.name)
	p.setFloat("alpha", frame.Alpha)
	p.setInt("pointCount", r.tables.points.Len())
	p.setInt("transientPointCount", len(frame.Points))
}

// setView sends view relative to a world point near what it shows, so that
// single precision costs no more than the instances' own rounding.
func (p *program) setView(view geom.Affine, near geom.Vec2) {
	anchor := driver.PointOf(near).Vec2()
	p.setPair("viewAxes", view.X, view.Y)
	p.setPair("viewAnchor", anchor, view.Apply(anchor))
}

// cover runs the program in use on every pixel of the clip.
func (r *renderer) cover() {
	gl.DrawArrays(3)
	r.drawCalls++
}

func setBlend(mode driver.Blend) {
	switch mode {
	case driver.BlendAdd:
		gl.BlendFuncSeparate(gl.ONE, gl.ONE, gl.ZERO, gl.ONE)
	case driver.BlendMultiply:
		gl.BlendFuncSeparate(gl.DST_COLOR, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE)
	default:
		gl.BlendFuncSeparate(gl.ONE, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	}
}
