//go:build cgo

package opengl

import (
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// params sets the uniforms of an effect, whatever their types.
type params struct {
	uniforms []paramUniform
	// named has the numbers of each uniform, array element and matrix column, by its name in GLSL.
	named map[string][]float32
}

type paramUniform struct {
	uniform
	numbers []float32
	send    sender
}

// sender gives a uniform of the program in use all its numbers.
type sender func(u uniform, numbers []float32)

type uniformType struct {
	columns, rows int
	send          sender
}

func uniformTypes() map[uint32]uniformType {
	return map[uint32]uniformType{
		gl.FLOAT: {1, 1, floats(gl.Uniform1fv)}, gl.FLOAT_VEC2: {1, 2, floats(gl.Uniform2fv)},
		gl.FLOAT_VEC3: {1, 3, floats(gl.Uniform3fv)}, gl.FLOAT_VEC4: {1, 4, floats(gl.Uniform4fv)},

		gl.BOOL: {1, 1, floats(gl.Uniform1fv)}, gl.BOOL_VEC2: {1, 2, floats(gl.Uniform2fv)},
		gl.BOOL_VEC3: {1, 3, floats(gl.Uniform3fv)}, gl.BOOL_VEC4: {1, 4, floats(gl.Uniform4fv)},

		gl.INT: {1, 1, signed(gl.Uniform1iv)}, gl.INT_VEC2: {1, 2, signed(gl.Uniform2iv)},
		gl.INT_VEC3: {1, 3, signed(gl.Uniform3iv)}, gl.INT_VEC4: {1, 4, signed(gl.Uniform4iv)},

		gl.UNSIGNED_INT: {1, 1, unsigned(gl.Uniform1uiv)}, gl.UNSIGNED_INT_VEC2: {1, 2, unsigned(gl.Uniform2uiv)},
		gl.UNSIGNED_INT_VEC3: {1, 3, unsigned(gl.Uniform3uiv)}, gl.UNSIGNED_INT_VEC4: {1, 4, unsigned(gl.Uniform4uiv)},

		gl.FLOAT_MAT2: {2, 2, matrices(gl.UniformMatrix2fv)}, gl.FLOAT_MAT2x3: {2, 3, matrices(gl.UniformMatrix2x3fv)},
		gl.FLOAT_MAT2x4: {2, 4, matrices(gl.UniformMatrix2x4fv)}, gl.FLOAT_MAT3x2: {3, 2, matrices(gl.UniformMatrix3x2fv)},
		gl.FLOAT_MAT3: {3, 3, matrices(gl.UniformMatrix3fv)}, gl.FLOAT_MAT3x4: {3, 4, matrices(gl.UniformMatrix3x4fv)},
		gl.FLOAT_MAT4x2: {4, 2, matrices(gl.UniformMatrix4x2fv)}, gl.FLOAT_MAT4x3: {4, 3, matrices(gl.UniformMatrix4x3fv)},
		gl.FLOAT_MAT4: {4, 4, matrices(gl.UniformMatrix4fv)},
	}
}

func floats(set func(location, count int32, values *float32)) sender {
	return func(u uniform, numbers []float32) { set(u.location, u.count, &numbers[0]) }
}

func matrices(set func(location, count int32, transpose bool, values *float32)) sender {
	return func(u uniform, numbers []float32) { set(u.location, u.count, false, &numbers[0]) }
}

func signed(set func(location, count int32, values *int32)) sender {
	return integers(set, math.MinInt32, math.MaxInt32)
}

func unsigned(set func(location, count int32, values *uint32)) sender {
	return integers(set, 0, math.MaxUint32)
}

func integers[T int32 | uint32](set func(location, count int32, values *T), least, most float64) sender {
	var values []T
	return func(u uniform, numbers []float32) {
		values = values[:0]
		for _, x := range numbers {
			values = append(values, T(min(max(float64(x), least), most)))
		}
		set(u.location, u.count, &values[0])
	}
}

// newParams fails if the program has a uniform that nothing could set.
func newParams(uniforms map[string]uniform) (params, error) {
	p, types := params{named: map[string][]float32{}}, uniformTypes()
	for name, u := range uniforms {
		if u.kind == gl.SAMPLER_2D || u.location < 0 {
			continue // a sampler starts at the source's unit, and a block's members have no location
		}
		t, known := types[u.kind]
		if !known {
			return p, fmt.Errorf("uniform %s cannot be set; it must hold float, int, uint or bool values", name)
		}
		numbers := make([]float32, int(u.count)*t.columns*t.rows)
		p.uniforms = append(p.uniforms, paramUniform{u, numbers, t.send})

		var lengths []int
		name, isArray := strings.CutSuffix(name, "[0]")
		if isArray {
			lengths = append(lengths, int(u.count))
		}
		if t.columns > 1 {
			lengths = append(lengths, t.columns)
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
	for _, u := range p.uniforms {
		u.send(u.uniform, u.numbers)
	}
}
