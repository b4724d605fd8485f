//go:build cgo || js

package opengl

import (
	"errors"
	"image/color"
	"regexp"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
)

func runEffect(b *Backend, source string, params ...driver.Param) (color.RGBA, error) {
	p := gallery.New(1, 1)
	p.Batch.CreateEffects = []driver.Effect{{ID: 1, Source: source}}
	p.Pass().Effect = driver.EffectCall{ID: 1, Source: p.Target(1, 1), Params: params}
	screen, err := p.Render(b)
	if err != nil {
		return color.RGBA{}, err
	}
	return screen.RGBAAt(0, 0), nil
}

func param(name string, numbers ...float32) driver.Param {
	p := driver.Param{Name: name}
	copy(p.Value[:], numbers)
	return p
}

func TestParamsSetUniformsOfEveryType(t *testing.T) {
	cases := []struct {
		uniform, holds string
		params         []driver.Param
	}{
		{"int points", "points == 7", []driver.Param{param("points", 7)}},
		{"int indices", "indices == 0", nil},
		{"ivec3 v", "v == ivec3(-2, 3, 0)", []driver.Param{param("v", -2, 3.9)}},
		{"ivec2 v", "v == ivec2(2147483647, -2147483647 - 1)", []driver.Param{param("v", 1e12, -1e12)}},
		{"uvec4 v", "v == uvec4(0, 1, 3000000000u, 4)", []driver.Param{param("v", -1, 1, 3e9, 4)}},
		{"bool on", "on", []driver.Param{param("on", 0.5)}},
		{"bvec2 v", "v == bvec2(false, true)", []driver.Param{param("v", 0, -1)}},
		{"mat2 m", "m == mat2(1, 2, 3, 4)", []driver.Param{param("m", 1, 2, 3, 4)}},
		{"mat3 m", "m == mat3(1, 2, 3, 0, 0, 0, 7, 8, 9)", []driver.Param{param("m[0]", 1, 2, 3, 4), param("m[2]", 7, 8, 9)}},
		{"mat2x3 m[2]", "m[1][1] == vec3(1, 2, 3) && m[0][1] == vec3(0)", []driver.Param{param("m[1][1]", 1, 2, 3)}},
		{"float w[3]", "w == float[3](1.0, 2.0, 3.0)", []driver.Param{param("w", 1, 2, 3, 4)}},
		{"ivec2 w[3]", "w[0] == ivec2(1, 2) && w[1] == ivec2(0) && w[2] == ivec2(5, 6)", []driver.Param{param("w[0]", 1, 2, 3), param("w[2]", 5, 6)}},
		{"struct S { int n; vec2 at; } s[2]", "s[1].n == 4 && s[0].at.y == 2.0", []driver.Param{param("s[1].n", 4), param("s[0].at", 1, 2)}},
		{"sampler2D points", "textureSize(points, 0) == ivec2(1)", nil},
	}
	withBackend(t, func(b *Backend) {
		for _, c := range cases {
			got, err := runEffect(b, "uniform "+c.uniform+"; vec4 effect(vec2 uv) { return vec4("+c.holds+"); }", c.params...)
			if got.R != 255 {
				t.Errorf("uniform %s with %v: %s is false; error %v", c.uniform, c.params, c.holds, err)
			}
		}
	})
}

func TestDirectivesComeBeforeWhatAnEffectIsGiven(t *testing.T) {
	const (
		extension = "#extension GL_ARB_explicit_attrib_location : enable\n"
		body      = "vec4 effect(vec2 at) { return source(at) + resolution.x; }\n"
	)
	withBackend(t, func(b *Backend) {
		for _, source := range []string{
			extension + body,
			"// a note\n/* another,\n#extension GL_none : require\n*/ \t# extension all : warn /* and\nmore */\n" + body,
			"#define uv 1\n#if uv\n" + extension + body + "#else\n#extension GL_none : require\n#endif\n",
			"#ifndef ONCE\n#define ONCE\n" + extension + body + "#endif\n",
			"#define TWICE(x) \\\r\n(x + x) // and \\\nthis\n" + extension + body,
			"uniform float early;\r\n" + extension + body,
			"#version 330 core\n#pragma optimize(off)\n" + extension + body,
		} {
			if got, err := runEffect(b, source); got.R != 255 {
				t.Errorf("%q draws %v, with the error %v", source, got, err)
			}
		}
	})
}

func TestAnEffectsErrorNamesItsCause(t *testing.T) {
	withBackend(t, func(b *Backend) {
		for source, want := range map[string]string{
			"/*\n*/\n#extension all : warn\nvec4 effect(vec2 uv) { return misspelt; }":       `\b4\b.*misspelt`,
			"\n\n#extension GL_none : require\nvec4 effect(vec2 uv) { return vec4(1); }":     `\b3\b.*GL_none`,
			"uniform samplerCube sky; vec4 effect(vec2 uv) { return texture(sky, uv.xxy); }": `uniform sky`,
		} {
			var failure *driver.EffectError
			if _, err := runEffect(b, source); !errors.As(err, &failure) || !regexp.MustCompile(want).MatchString(failure.Log) {
				t.Errorf("%q gives the error %v, want %s", source, err, want)
			}
		}
	})
}
