//go:build cgo

package opengl

import (
	"bytes"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	layer "github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
	"github.com/tandem2d/tandem/internal/gltest"
)

// hostState is something that a host may leave set. It returns how to undo it.
type hostState func() (undo func())

func enabled(feature uint32, with func()) hostState {
	return func() func() {
		gl.Enable(feature)
		with()
		return func() { gl.Disable(feature) }
	}
}

func stored(name uint32, value int32) hostState {
	return func() func() {
		before := int32(layer.GetInteger(name))
		gl.PixelStorei(name, value)
		return func() { gl.PixelStorei(name, before) }
	}
}

func generate(gen func(int32, *uint32)) (name uint32) {
	gen(1, &name)
	return name
}

func discard(del func(int32, *uint32), name uint32) { del(1, &name) }

func boundBuffer(target uint32) hostState {
	return func() func() {
		name := generate(gl.GenBuffers)
		gl.BindBuffer(target, name)
		gl.BufferData(target, 16, nil, gl.STREAM_READ)
		return func() { discard(gl.DeleteBuffers, name) }
	}
}

func hostStates() map[string]hostState {
	return map[string]hostState{
		"primitive restart":  enabled(gl.PRIMITIVE_RESTART, func() { gl.PrimitiveRestartIndex(2) }),
		"rasterizer discard": enabled(gl.RASTERIZER_DISCARD, func() {}),
		"logic op":           enabled(gl.COLOR_LOGIC_OP, func() { gl.LogicOp(gl.INVERT) }),
		"smooth polygons":    enabled(gl.POLYGON_SMOOTH, func() {}),
		"clip distance":      enabled(gl.CLIP_DISTANCE7, func() {}),
		"scissor":            enabled(gl.SCISSOR_TEST, func() { gl.Scissor(0, 0, 1, 1) }),
		"culling":            enabled(gl.CULL_FACE, func() { gl.CullFace(gl.FRONT_AND_BACK) }),
		"pack skip rows":     stored(gl.PACK_SKIP_ROWS, 1),
		"pack skip pixels":   stored(gl.PACK_SKIP_PIXELS, 1),
		"pack row length":    stored(gl.PACK_ROW_LENGTH, 3),
		"pack alignment":     stored(gl.PACK_ALIGNMENT, 8),
		"pack invert":        stored(0x8758, 1),
		"unpack skip rows":   stored(gl.UNPACK_SKIP_ROWS, 1),
		"unpack skip pixels": stored(gl.UNPACK_SKIP_PIXELS, 1),
		"unpack row length":  stored(gl.UNPACK_ROW_LENGTH, 3),
		"unpack alignment":   stored(gl.UNPACK_ALIGNMENT, 8),
		"pack buffer":        boundBuffer(gl.PIXEL_PACK_BUFFER),
		"unpack buffer":      boundBuffer(gl.PIXEL_UNPACK_BUFFER),
		"query buffer":       boundBuffer(gl.QUERY_BUFFER),
		"sampler": func() func() {
			sampler := generate(gl.GenSamplers) // its default filter needs mipmaps
			for unit := range uint32(8) {
				gl.BindSampler(unit, sampler)
			}
			return func() { discard(gl.DeleteSamplers, sampler) }
		},
		"depth": func() func() {
			gl.DepthFunc(gl.GREATER)
			gl.DepthMask(false)
			gl.DepthRange(0.2, 0.3)
			gl.ClearDepth(0)
			return func() {}
		},
		"blending":      enabled(gl.BLEND, func() { gl.BlendEquation(gl.MIN) }),
		"swapped bytes": stored(gl.UNPACK_SWAP_BYTES, 1),
		"polygon mode": func() func() {
			gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE)
			return func() { gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL) }
		},
		"colour mask": func() func() {
			gl.ColorMask(false, true, false, false)
			return func() { gl.ColorMask(true, true, true, true) }
		},
		"clip control": func() func() {
			if layer.GetInteger(gl.CLIP_ORIGIN) == 0 {
				return func() {}
			}
			gl.ClipControl(gl.UPPER_LEFT, gl.ZERO_TO_ONE)
			return func() { gl.ClipControl(gl.LOWER_LEFT, gl.NEGATIVE_ONE_TO_ONE) }
		},
		"running timer": func() func() {
			query := generate(gl.GenQueries)
			gl.BeginQuery(gl.TIME_ELAPSED, query)
			return func() { gl.EndQuery(gl.TIME_ELAPSED); discard(gl.DeleteQueries, query) }
		},
	}
}

// drawBeside returns a few frames' pixels, from a backend whose host sets its state before every call.
func drawBeside(t *testing.T, state hostState) (pixels []byte) {
	t.Helper()
	call := func(do func() error) {
		defer state()()
		if err := do(); err != nil {
			t.Fatal(err)
		}
	}
	gltest.Do(t, func() {
		var b *Backend
		call(func() (err error) { b, err = New(); return err })
		defer b.renderer.release()
		for _, p := range []*gallery.Picture{gallery.Textures(), gallery.Harbour(), tinted()} {
			call(func() error { _, err := b.Upload(&p.Batch); return err })
			call(func() error { _, err := b.Submit(&p.Frame); return err })
			gl.Finish() // so that the next frame reads the timer
			call(func() error {
				screen, err := b.ReadPixels(0)
				pixels = append(pixels, screen.Pix...)
				return err
			})
		}
	})
	return pixels
}

func TestAHostsStateDoesNotReachThePicture(t *testing.T) {
	want := drawBeside(t, func() func() { return func() {} })
	for name, state := range hostStates() {
		t.Run(name, func(t *testing.T) {
			if !bytes.Equal(drawBeside(t, state), want) {
				t.Error("the picture differs")
			}
		})
	}
}
