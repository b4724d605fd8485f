//go:build cgo

package opengl

import (
	"errors"
	"image"
	"image/color"
	"regexp"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
)

const tint = `uniform vec3 gain;
uniform float lift;
vec4 effect(vec2 uv) {
	float blue = uv.y > 0.5 ? resolution.x / 255.0 : lift;
	return vec4(source(uv).rg * gain.rg, blue, 1);
}`

// tinted runs tint in the right half of a 4x2 screen, on a source whose top left is yellow.
func tinted() *gallery.Picture {
	p := gallery.New(4, 2)
	source := image.NewRGBA(image.Rect(0, 0, 2, 2))
	source.Set(0, 0, gallery.RGB(0xffff00))
	p.Name, p.Batch.Effects = "effect", []driver.Effect{{ID: 1, Source: tint}}
	p.Pass().Viewport = driver.Viewport{X: 2, Width: 2, Height: 2}
	p.Pass().Effect = driver.EffectCall{ID: 1, Source: p.Texture(source), Params: []driver.Param{
		{Name: "gain", Value: [4]float32{1, 0.2}}, {Name: "unused"}, {Name: "lift", Value: [4]float32{0.4}},
	}}
	return p
}

func expectPixels(t *testing.T, m *image.RGBA, want map[image.Point]uint32) {
	t.Helper()
	for at, hex := range want {
		if got := m.RGBAAt(at.X, at.Y); got != color.RGBA(gallery.RGB(hex)) {
			t.Errorf("pixel %v is %v, want #%06x", at, got, hex)
		}
	}
}

func TestEffectGetsItsSourceViewportAndParams(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p := tinted()
		expectPixels(t, must(p.Render(b)), map[image.Point]uint32{{1, 0}: 0, {2, 0}: 0xff3302, {3, 0}: 0x000002, {2, 1}: 0x000066})
		p.Batch, p.Pass().Effect.Params = driver.Batch{}, p.Pass().Effect.Params[:1]
		expectPixels(t, must(p.Render(b)), map[image.Point]uint32{{2, 0}: 0xff3302, {2, 1}: 0})
	})
}

func TestBrokenEffectReturnsItsLogAndKeepsTheEarlierOne(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p := tinted()
		p.Step(t, b)
		p.Batch = driver.Batch{}
		for source, log := range map[string]string{
			"vec4 effect(vec2 uv) {\n\n\treturn colour;\n}": `\b3\b.*colour`,
			"": `effect`,
		} {
			_, err := b.Upload(&driver.Batch{Effects: []driver.Effect{{ID: 1, Source: source}, {ID: 2, Source: tint}}})
			failure, ok := errors.AsType[*driver.EffectError](err)
			if !ok || failure.ID != 1 || !regexp.MustCompile(log).MatchString(failure.Log) {
				t.Errorf("got error %v, want a log that matches %s", err, log)
			}
		}
		for _, id := range []driver.EffectID{1, 2} {
			p.Pass().Effect.ID = id
			expectPixels(t, must(p.Render(b)), map[image.Point]uint32{{2, 0}: 0xff3302})
		}
		p.Pass().Effect.ID = 3
		if _, err := p.Render(b); err == nil {
			t.Error("a pass ran an effect that does not exist")
		}
	})
}
