//go:build cgo || js

package opengl

import (
	_ "embed"
	"errors"
	"image"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"

	"github.com/tandem2d/tandem/ecs/geom"
)

// The shaders' sources. They are variables only because go:embed needs that.
var (
	//go:embed shaders/prelude.glsl
	preludeSource string
	//go:embed shaders/array.glsl
	arraySource string
	//go:embed shaders/scatter.vert
	scatterVertexSource string
	//go:embed shaders/scatter.frag
	scatterFragmentSource string
	//go:embed shaders/list.glsl
	listSource string
	//go:embed shaders/fill.vert
	fillVertexSource string
	//go:embed shaders/fill.frag
	fillFragmentSource string
	//go:embed shaders/tables.glsl
	tablesSource string
	//go:embed shaders/instance.glsl
	instanceSource string
	//go:embed shaders/shape.vert
	shapeVertexSource string
	//go:embed shaders/shape.frag
	shapeFragmentSource string
	//go:embed shaders/mipmap.glsl
	mipmapSource string
	//go:embed shaders/caster.vert
	casterVertexSource string
	//go:embed shaders/caster.frag
	casterFragmentSource string
	//go:embed shaders/cover.vert
	coverVertexSource string
	//go:embed shaders/light.frag
	lightFragmentSource string
	//go:embed shaders/stretch.frag
	stretchFragmentSource string
	//go:embed shaders/effect.frag
	effectFragmentSource string
)

// programs are the built-in ones. Flat shapes have their own, which spares them
// the cost of sampling on devices that run both sides of a branch.
type programs struct{ flat, textured, mipmapped, fill, caster, light, stretch, scatter program }

func (p *programs) link() error {
	const withTexture = "#define WITH_TEXTURE\n"
	shapeVertex := tablesSource + listSource + instanceSource + shapeVertexSource
	shapeFragment := tablesSource + shapeFragmentSource
	return errors.Join(
		p.flat.linkBuiltIn(shapeVertex, shapeFragment),
		p.textured.linkBuiltIn(withTexture+shapeVertex, withTexture+shapeFragment),
		p.mipmapped.linkBuiltIn(withTexture+shapeVertex, withTexture+mipmapSource+shapeFragment),
		p.fill.linkBuiltIn(listSource+fillVertexSource, fillFragmentSource),
		p.caster.linkBuiltIn(tablesSource+listSource+instanceSource+casterVertexSource, tablesSource+casterFragmentSource),
		p.light.linkBuiltIn(coverVertexSource, lightFragmentSource),
		p.stretch.linkBuiltIn(coverVertexSource, stretchFragmentSource),
		p.scatter.linkBuiltIn(scatterVertexSource, scatterFragmentSource),
	)
}

func (p *programs) release() {
	for _, program := range [...]program{p.flat, p.textured, p.mipmapped, p.fill, p.caster, p.light, p.stretch, p.scatter} {
		program.release()
	}
}

// program is a linked program and the uniforms that it uses.
type program struct {
	name     gl.Object
	uniforms map[string]gl.Uniform
}

// link builds the program. Its error is the compiler's log.
func (p *program) link(vertex, fragment string) error {
	p.name = gl.Create(gl.Program)
	err := errors.Join(gl.AttachShader(p.name, gl.VERTEX_SHADER, vertex), gl.AttachShader(p.name, gl.FRAGMENT_SHADER, fragment))
	if err == nil {
		p.uniforms, err = gl.LinkProgram(p.name)
	}
	return err
}

// linkBuiltIn is link for the backend's own shaders, whose samplers it gives their units.
func (p *program) linkBuiltIn(vertex, fragment string) error {
	head := gl.Version + preludeSource + arraySource
	if err := p.link(head+vertex, head+fragment); err != nil {
		return err
	}
	gl.UseProgram(p.name)
	for unit, sampler := range [...]string{
		unitImage: "image", unitLists: "lists", unitInstances: "instances", unitOutlines: "outlines",
		unitTransientInstances: "transientInstances",
	} {
		p.setInt(sampler, unit)
	}
	return nil
}

// set gives a float or vector uniform of the program in use as many numbers as
// it takes. It ignores any other name, since compilers drop unused uniforms.
func (p *program) set(name string, v [4]float32) {
	if u, used := p.uniforms[name]; used {
		gl.Uniformf(u.Location, u.Shape().Rows, v)
	}
}

func (p *program) setInt(name string, v int) {
	if u, used := p.uniforms[name]; used {
		gl.Uniform1i(u.Location, v)
	}
}

func (p *program) setFloat(name string, v float64) { p.set(name, [4]float32{float32(v)}) }

func (p *program) setPair(name string, a, b geom.Vec2) {
	p.set(name, [4]float32{float32(a.X), float32(a.Y), float32(b.X), float32(b.Y)})
}

// setRect gives a vec4 the rectangle's first corner and its size.
func (p *program) setRect(name string, r image.Rectangle) { p.setPair(name, vec(r.Min), vec(r.Size())) }

func vec(p image.Point) geom.Vec2 { return geom.V(float64(p.X), float64(p.Y)) }

func (p *program) release() { gl.Delete(gl.Program, p.name) }
