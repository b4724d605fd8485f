//go:build cgo

package opengl

import (
	"errors"
	"image"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// lightsPerMap is how many lights cast their shadows between two changes of target.
const lightsPerMap = 64

// Submit draws the frame and copies it to the window's framebuffer.
func (b *Backend) Submit(frame *driver.Frame) (driver.Stats, error) {
	if b.ledger == nil {
		return driver.Stats{}, wrap(raster.ErrClosed)
	}
	if err := errors.Join(b.ledger.Check(frame), b.checkEffects(frame)); err != nil {
		return driver.Stats{}, wrap(err)
	}
	b.state.reset()
	b.timer.begin()
	b.beginFrame(frame)
	for i := range frame.Passes {
		b.runPass(&frame.Passes[i], frame)
		b.textures[frame.Passes[i].Target].updateMipmaps()
	}
	b.endFrame()
	b.timer.end()
	stats := frame.Stats()
	stats.DrawCalls, stats.GPUTime = b.drawCalls, b.timer.latest
	return stats, wrap(lastError())
}

func (b *Backend) beginFrame(frame *driver.Frame) {
	gl.Enable(gl.BLEND)
	gl.BindVertexArray(b.quads.vertexArray)
	b.transient.replace(frame, &b.scratch)
	b.transient.bind()
	b.retained.resize() // a still world uploads nothing
	b.retained.bind()
	b.drawCalls = 0

	screen := image.Rect(0, 0, frame.Width, frame.Height)
	if b.screen != nil && b.screen.size != screen.Max {
		b.screen.release()
		b.screen = nil
	}
	if screen.Empty() {
		return
	}
	if b.screen == nil {
		b.screen = newTexture(screen.Max, gl.RGBA8, false)
	}
	b.screen.drawInto(screen)
	clearTo(0, 0, 0, 1)
}

func (b *Backend) endFrame() {
	gl.Disable(gl.SCISSOR_TEST)
	gl.Disable(gl.BLEND)
	if b.screen != nil {
		width, height := int32(b.screen.size.X), int32(b.screen.size.Y)
		gl.BindFramebuffer(gl.READ_FRAMEBUFFER, b.screen.framebuffer)
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
		gl.BlitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.BindVertexArray(0)
	gl.UseProgram(0)
}

func (b *Backend) runPass(pass *driver.Pass, frame *driver.Frame) {
	target := b.picture(pass.Target)
	if target == nil {
		return
	}
	stage := raster.NewStage(pass, target.size)
	if stage.Clip.Empty() {
		return
	}
	target.drawInto(stage.Clip)
	if pass.Clear {
		c := raster.Premultiply(pass.Background)
		clearTo(level(c.R), level(c.G), level(c.B), level(c.A))
	}
	if pass.Effect.ID != 0 {
		b.runEffect(&pass.Effect, &stage)
	}
	if !stage.HasView {
		return
	}
	for lights := range slices.Chunk(pass.Lights, lightsPerMap) {
		b.castShadows(lights, &stage, frame.Alpha)
		b.addLights(lights, &stage, target)
		target.drawInto(stage.Clip)
	}
	if in := stretched(pass, frame); in != nil && b.textures[pass.Draws[0].Texture].levels == nil {
		b.stretch(&pass.Draws[0], in, &stage)
		return
	}
	snap := 0.0
	if pass.Snap {
		snap = 1
	}
	var current *program
	for i := range pass.Draws {
		draw := &pass.Draws[i]
		p := &b.programs.flat
		if t := b.textures[draw.Texture]; t != nil {
			if p = &b.programs.textured; t.levels != nil {
				p = &b.programs.mipmapped
			}
			t.bind()
		}
		if p != current {
			current = p
			b.useForInstances(p, frame.Alpha)
			p.setView(stage.ToPixels, stage.ToWorld.Apply(vec(target.size).Mul(0.5)))
			p.setFloat("pixelsPerMetre", stage.PixelsPerMeter)
			p.setFloat("snap", snap)
			p.setPair("targetSize", vec(target.size), geom.Vec2{})
			p.setRect("viewport", stage.Viewport)
		}
		p.set("ripple", [4]float32{draw.Ripple.Amplitude, draw.Ripple.Wavelength, draw.Ripple.Phase})
		setBlend(draw.Blend)
		b.drawList(draw.Indices)
	}
}

func level(channel uint8) float32 { return float32(channel) / 255 }

// castShadows fills one row of the shadow map for each light.
func (b *Backend) castShadows(lights []driver.Light, stage *raster.Stage, alpha float64) {
	// A clear colour stops at 1 on some drivers, so the map holds a share of Unblocked.
	b.shadows.drawInto(image.Rect(0, 0, raster.Rays, len(lights)))
	clearTo(1, 1, 1, 1)
	p := &b.programs.caster
	b.useForInstances(p, alpha)
	blend(gl.MIN, gl.ONE, gl.ONE, gl.ONE, gl.ONE)
	for row := range lights {
		light := &lights[row]
		if lamp := stage.Lamp(light); !lamp.Bounds.Empty() {
			gl.Viewport(0, int32(row), raster.Rays, 1)
			p.setView(lamp.FromWorld, light.Position)
			b.drawList(light.Casters)
		}
	}
}

func (b *Backend) addLights(lights []driver.Light, stage *raster.Stage, target *texture) {
	p := &b.programs.light
	gl.UseProgram(p.name)
	b.shadows.bind()
	blend(gl.FUNC_ADD, gl.ONE, gl.ONE_MINUS_SRC_COLOR, gl.ZERO, gl.ONE)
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
		b.cover()
	}
}

func (b *Backend) useForInstances(p *program, alpha float64) {
	gl.UseProgram(p.name)
	p.setFloat("alpha", alpha)
	gl.Uniform2ui(p.uniforms["pointCounts"].location, uint32(b.retained.pointCount), uint32(b.transient.pointCount))
}

// setView sends view relative to a world point near what it shows, so that
// single precision costs no more than the instances' own rounding.
func (p *program) setView(view geom.Affine, near geom.Vec2) {
	anchor := driver.PointOf(near).Vec2()
	p.setPair("viewAxes", view.X, view.Y)
	p.setPair("viewAnchor", anchor, view.Apply(anchor))
}

func (b *Backend) drawList(indices []driver.Index) {
	for list := range slices.Chunk(indices, b.listLimit) {
		b.indices.replace(bytesOf(list), &b.scratch)
		b.quads.draw(len(list))
		b.drawCalls++
	}
}

// cover runs the program in use on every pixel of the clip.
func (b *Backend) cover() {
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	b.drawCalls++
}

func setBlend(mode driver.Blend) {
	switch mode {
	case driver.BlendAdd:
		blend(gl.FUNC_ADD, gl.ONE, gl.ONE, gl.ZERO, gl.ONE)
	case driver.BlendMultiply:
		blend(gl.FUNC_ADD, gl.DST_COLOR, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE)
	default:
		blend(gl.FUNC_ADD, gl.ONE, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	}
}

func blend(equation, sourceColor, targetColor, sourceAlpha, targetAlpha uint32) {
	gl.BlendEquation(equation)
	gl.BlendFuncSeparate(sourceColor, targetColor, sourceAlpha, targetAlpha)
}
