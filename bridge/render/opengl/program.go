//go:build cgo

package opengl

import (
	_ "embed"
	"errors"
	"image"
	"strings"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/ecs/geom"
)

const versionLine = "#version 330 core\n"

// The shaders' sources. They are variables only because go:embed needs that.
var (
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
type programs struct{ flat, textured, mipmapped, caster, light, stretch program }

func (p *programs) link() error {
	const withTexture = "#define WITH_TEXTURE\n"
	shapeVertex := tablesSource + instanceSource + shapeVertexSource
	shapeFragment := tablesSource + shapeFragmentSource
	return errors.Join(
		p.flat.linkBuiltIn(shapeVertex, shapeFragment),
		p.textured.linkBuiltIn(withTexture+shapeVertex, withTexture+shapeFragment),
		p.mipmapped.linkBuiltIn(withTexture+shapeVertex, withTexture+mipmapSource+shapeFragment),
		p.caster.linkBuiltIn(tablesSource+instanceSource+casterVertexSource, tablesSource+casterFragmentSource),
		p.light.linkBuiltIn(coverVertexSource, lightFragmentSource),
		p.stretch.linkBuiltIn(coverVertexSource, stretchFragmentSource),
	)
}

func (p *programs) release() {
	p.flat.release()
	p.textured.release()
	p.mipmapped.release()
	p.caster.release()
	p.light.release()
	p.stretch.release()
}

// program is a linked program and the uniforms that it uses.
type program struct {
	name     uint32
	uniforms map[string]uniform
}

type uniform struct {
	location, count int32
	kind            uint32
}

// link builds the program. Its error is the compiler's log.
func (p *program) link(vertex, fragment string) error {
	p.name = gl.CreateProgram()
	if err := errors.Join(p.attach(gl.VERTEX_SHADER, vertex), p.attach(gl.FRAGMENT_SHADER, fragment)); err != nil {
		return err
	}
	gl.LinkProgram(p.name)
	if err := outcome(p.name, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); err != nil {
		return err
	}
	p.findUniforms()
	return nil
}

// linkBuiltIn is link for the backend's own shaders, whose samplers it gives their units.
func (p *program) linkBuiltIn(vertex, fragment string) error {
	if err := p.link(versionLine+vertex, versionLine+fragment); err != nil {
		return err
	}
	gl.UseProgram(p.name)
	for unit, sampler := range [...]string{
		unitImage: "image", unitIndices: "indices",
		unitInstances: "instances", unitPoints: "points", unitGroups: "groups",
		unitTransientInstances: "transientInstances", unitTransientPoints: "transientPoints", unitTransientGroups: "transientGroups",
	} {
		if u, used := p.uniforms[sampler]; used {
			gl.Uniform1i(u.location, int32(unit))
		}
	}
	gl.UseProgram(0)
	return nil
}

func (p *program) attach(stage uint32, source string) error {
	shader := gl.CreateShader(stage)
	// An attached shader lives on until its program is deleted.
	defer gl.DeleteShader(shader)
	text, free := gl.Strs(source + "\x00")
	defer free()
	gl.ShaderSource(shader, 1, text, nil)
	gl.CompileShader(shader)
	gl.AttachShader(p.name, shader)
	return outcome(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
}

// outcome returns the log of a shader or program whose status is false.
func outcome(name, status uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8)) error {
	var succeeded, length int32
	if get(name, status, &succeeded); succeeded != gl.FALSE {
		return nil
	}
	get(name, gl.INFO_LOG_LENGTH, &length)
	log := make([]byte, length+1)
	getLog(name, int32(len(log)), &length, &log[0])
	return errors.New(strings.TrimSpace(string(log[:length])))
}

func (p *program) findUniforms() {
	var count, longest int32
	gl.GetProgramiv(p.name, gl.ACTIVE_UNIFORMS, &count)
	gl.GetProgramiv(p.name, gl.ACTIVE_UNIFORM_MAX_LENGTH, &longest)
	name := make([]byte, longest+1)
	p.uniforms = make(map[string]uniform, count)
	for i := range uint32(count) {
		var length, size int32
		var kind uint32
		gl.GetActiveUniform(p.name, i, int32(len(name)), &length, &size, &kind, &name[0])
		p.uniforms[string(name[:length])] = uniform{gl.GetUniformLocation(p.name, &name[0]), size, kind}
	}
}

// set gives a float or vector uniform of the program in use as many numbers as
// it takes. It ignores any other name, since compilers drop unused uniforms.
func (p *program) set(name string, v [4]float32) {
	switch u := p.uniforms[name]; u.kind {
	case gl.FLOAT:
		gl.Uniform1f(u.location, v[0])
	case gl.FLOAT_VEC2:
		gl.Uniform2f(u.location, v[0], v[1])
	case gl.FLOAT_VEC3:
		gl.Uniform3f(u.location, v[0], v[1], v[2])
	case gl.FLOAT_VEC4:
		gl.Uniform4f(u.location, v[0], v[1], v[2], v[3])
	}
}

func (p *program) setFloat(name string, v float64) { p.set(name, [4]float32{float32(v)}) }

func (p *program) setPair(name string, a, b geom.Vec2) {
	p.set(name, [4]float32{float32(a.X), float32(a.Y), float32(b.X), float32(b.Y)})
}

// setRect gives a vec4 the rectangle's first corner and its size.
func (p *program) setRect(name string, r image.Rectangle) { p.setPair(name, vec(r.Min), vec(r.Size())) }

func vec(p image.Point) geom.Vec2 { return geom.V(float64(p.X), float64(p.Y)) }

func (p *program) release() { gl.DeleteProgram(p.name) }
