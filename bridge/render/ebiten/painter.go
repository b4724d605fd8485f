package ebiten

import (
	"fmt"
	"image"
	"math/bits"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// painter hands a mesh to Ebitengine.
type painter struct {
	table texture
	// halved holds one mipmap on its way to the others, since an image cannot be drawn from itself.
	halved texture
	quad   mesh
	// water is what the uniforms point into, so that setting them allocates nothing.
	water    water
	uniforms map[string]any
	options  ebiten.DrawTrianglesShaderOptions
	calls    int
}

// paint returns how many calls it made. No image may be longer than side.
func (p *painter) paint(m *mesh, side int) (int, error) {
	if err := p.uploadTable(m, side); err != nil {
		return 0, err
	}
	p.calls = 0
	for i := range m.calls {
		c, vertices, indices := &m.calls[i], m.vertices, m.indices
		if i+1 < len(m.calls) {
			vertices, indices = vertices[:m.calls[i+1].firstVertex], indices[:m.calls[i+1].firstIndex]
		}
		if len(indices) > c.firstIndex {
			p.run(c, m.waters, vertices[c.firstVertex:], indices[c.firstIndex:])
		}
	}
	return p.calls, nil
}

func (p *painter) uploadTable(m *mesh, side int) error {
	const rowBytes = 4 * tableWidth
	rows := (len(m.table) + rowBytes - 1) / rowBytes
	if rows > side {
		return fmt.Errorf("the frame's outlines and shadows take %d points, and this device holds %d; draw fewer", len(m.table)/4, side*tableWidth)
	}
	p.table.grow(image.Pt(tableWidth, min(1<<bits.Len(uint(rows)), side)))
	if rows > 0 {
		for len(m.table) < rows*rowBytes {
			m.addTexel(0, 0)
		}
		p.table.write(image.Rect(0, 0, tableWidth, rows), m.table)
	}
	return nil
}

func (p *painter) run(c *call, waters []water, vertices []ebiten.Vertex, indices []uint32) {
	if c.needs&withMipmaps != 0 && c.source.stale {
		p.updateMipmaps(c.source)
	}
	// WebGL wants an image for each that a shader mentions, read or not.
	p.options = ebiten.DrawTrianglesShaderOptions{Blend: c.blend.factors(), Images: [4]*ebiten.Image{p.table.image, p.table.image, p.table.image}}
	if c.source != nil {
		p.options.Images[0] = c.source.image
	}
	if c.needs&withMipmaps != 0 {
		p.options.Images[2] = c.source.mipmaps
	}
	if c.needs&withWater != 0 {
		if p.uniforms == nil {
			p.uniforms = map[string]any{"ToRegion": p.water[0][:], "ToWave": p.water[1][:], "Shift": p.water[2][:]}
		}
		p.water, p.options.Uniforms = waters[c.water-1], p.uniforms
	}
	shader := shaderKey{"shape", c.needs}
	if c.blend == blendLight {
		shader.name = "light"
	}
	c.target.image.DrawTrianglesShader32(vertices, indices, shader.compiled(), &p.options)
	c.target.stale = true
	p.calls++
}

// updateMipmaps makes each level from the one before. Ebitengine's own would mix the regions of an atlas.
func (p *painter) updateMipmaps(t *texture) {
	size := t.size()
	p.halved.grow(size.Div(2))
	from, halving := t.image, geom.Affine{X: geom.V(2, 0), Y: geom.V(0, 2)}
	for above := size; min(above.X, above.Y) > 1; above = above.Div(2) {
		level, place := image.Rectangle{Max: above.Div(2)}, image.Pt(0, size.Y-above.Y)
		p.reduce(p.halved.image, level, from, halving)
		p.reduce(t.mipmaps, level.Add(place), p.halved.image, geom.Affine{X: geom.V(1, 0), Y: geom.V(0, 1), Origin: vec(place).Neg()})
		from, halving.Origin = t.mipmaps, vec(place)
	}
	t.stale = false
}

// reduce fills part of an image with the mean of the texels under each pixel, which are four or one.
func (p *painter) reduce(to *ebiten.Image, part image.Rectangle, from *ebiten.Image, toSource geom.Affine) {
	p.quad.reset()
	p.quad.use(state{}, 0, 0)
	p.quad.addRect(part, &ebiten.Vertex{}, &toSource)
	p.options = ebiten.DrawTrianglesShaderOptions{Blend: ebiten.BlendCopy, Images: [4]*ebiten.Image{from}}
	to.DrawTrianglesShader32(p.quad.vertices, p.quad.indices, shaderKey{name: "reduce"}.compiled(), &p.options)
	p.calls++
}

func (p *painter) release() {
	p.table.release()
	p.halved.release()
}

func (b blend) factors() ebiten.Blend {
	keepingAlpha := ebiten.Blend{BlendFactorSourceRGB: ebiten.BlendFactorOne, BlendFactorSourceAlpha: ebiten.BlendFactorZero, BlendFactorDestinationAlpha: ebiten.BlendFactorOne}
	switch b {
	case blend(driver.BlendAdd):
		keepingAlpha.BlendFactorDestinationRGB = ebiten.BlendFactorOne
	case blend(driver.BlendMultiply):
		keepingAlpha.BlendFactorSourceRGB, keepingAlpha.BlendFactorDestinationRGB = ebiten.BlendFactorDestinationColor, ebiten.BlendFactorOneMinusSourceAlpha
	case blendLight:
		keepingAlpha.BlendFactorDestinationRGB = ebiten.BlendFactorOneMinusSourceColor
	case blendReplace:
		return ebiten.BlendCopy
	default:
		return ebiten.BlendSourceOver
	}
	return keepingAlpha
}
