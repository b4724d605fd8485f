//go:build cgo || js

package opengl

import (
	"fmt"
	"math"
	"strings"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// params sets the uniforms of an effect, whatever their types.
type params struct {
	uniforms []paramUniform
	// named has the numbers of each uniform, array element and matrix column, by its name in GLSL.
	named map[string][]float32
}

type paramUniform struct {
	scalar  uint32
	numbers []float32
	bits    []uint32 // of the numbers, as the uniform's type
	set     func(bits []uint32)
}

// send gives the uniform of the program in use all its numbers.
func (u *paramUniform) send() {
	for i, x := range u.numbers {
		switch u.scalar {
		case gl.INT:
			u.bits[i] = uint32(int32(min(max(float64(x), math.MinInt32), math.MaxInt32)))
		case gl.UNSIGNED_INT:
			u.bits[i] = uint32(min(max(float64(x), 0), math.MaxUint32))
		default:
			u.bits[i] = math.Float32bits(x)
		}
	}
	u.set(u.bits)
}

// newParams fails if the program has a uniform that nothing could set.
func newParams(uniforms map[string]gl.Uniform) (params, error) {
	p := params{named: map[string][]float32{}}
	for name, u := range uniforms {
		if u.Type == gl.SAMPLER_2D {
			continue // it starts at the source's unit
		}
		shape := u.Shape()
		if shape == (gl.Shape{}) {
			return p, fmt.Errorf("uniform %s cannot be set; it must hold float, int, uint or bool values", name)
		}
		numbers := make([]float32, int(u.Count)*shape.Columns*shape.Rows)
		p.uniforms = append(p.uniforms, paramUniform{shape.Scalar, numbers, make([]uint32, len(numbers)), gl.Setter(u)})

		var lengths []int
		name, isArray := strings.CutSuffix(name, "[0]")
		if isArray {
			lengths = append(lengths, int(u.Count))
		}
		if shape.Columns > 1 {
			lengths = append(lengths, shape.Columns)
		}
		p.name(name, numbers, lengths)
	}
	return p, nil
}

// name names numbers, and the parts that each subscript in turn cuts them into.
func (p *params) name(name string, numbers []float32, lengths []int) {
	if p.named[name] = numbers; len(lengths) == 0 {
		return
	}
	size := len(numbers) / lengths[0]
	for i := range lengths[0] {
		p.name(fmt.Sprintf("%s[%d]", name, i), numbers[i*size:][:size], lengths[1:])
	}
}

// set gives the program in use the values, and zero for the rest.
func (p *params) set(values []driver.Param) {
	for i := range p.uniforms {
		clear(p.uniforms[i].numbers)
	}
	for i := range values {
		copy(p.named[values[i].Name], values[i].Value[:])
	}
	for i := range p.uniforms {
		p.uniforms[i].send()
	}
}
