//go:build cgo

package opengl

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/gltest"
)

var white = gallery.RGB(0xffffff)

const tint = `uniform vec3 gain; vec4 effect(vec2 uv) { return source(uv) * vec4(gain, 1); }`

// tinted runs an effect with a parameter over the screen.
func tinted() *gallery.Picture {
	p := gallery.New(4, 2)
	p.Name, p.Batch.CreateEffects = "effect", []driver.Effect{{ID: 1, Source: tint}}
	p.Pass().Effect = driver.EffectCall{ID: 1, Source: p.Target(2, 2), Params: []driver.Param{{Name: "gain", Value: [4]float32{1, 0.2}}}}
	return p
}

func TestNewWithoutAContextSaysWhatToDo(t *testing.T) {
	gltest.Do(t, func() {
		glfw.DetachCurrentContext()
		if _, err := New(); err == nil || !strings.Contains(err.Error(), "open a window first") {
			t.Errorf("got error %v", err)
		}
	})
}

func TestOldVersionsAreRefused(t *testing.T) {
	for version, usable := range map[string]bool{
		"2.1 Mesa 20.3": false, "3.2.0": false, "OpenGL ES 3.2": false, "3.3.0 NVIDIA": true, "4.1 Metal": true,
	} {
		if err := checkVersion(version); (err == nil) != usable {
			t.Errorf("%q gives error %v", version, err)
		}
	}
}

func TestScreenReachesTheWindowUpright(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p := gallery.New(2, 2)
		p.Draw(driver.Draw{}, p.Retain(geom.Box(1, 1), gallery.At(0.5, 0.5, 0, white)))
		p.Step(t, b)
		reds := make([]byte, 8) // rows are padded to four bytes
		gl.ReadPixels(0, 0, 2, 2, gl.RED, gl.UNSIGNED_BYTE, gl.Ptr(reds))
		if want := []byte{255, 0, 0, 0, 0, 0, 0, 0}; !slices.Equal(reds, want) {
			t.Errorf("the window holds %v, want %v", reds, want)
		}
	})
}

func TestDrawCallsFollowViewersAndNotShapes(t *testing.T) {
	withBackend(t, func(b *Backend) {
		for p, want := range map[*gallery.Picture]int{gallery.Crowd(2000): 1, gallery.Shapes(): 3, gallery.Harbour(): 12} {
			if got := p.Step(t, b).DrawCalls; got != want || p.Frame.Stats().DrawCalls != want {
				t.Errorf("%s takes %d draw calls, want %d", p.Name, got, want)
			}
		}
	})
}

func TestDeviceTimeIsReportedOnceAFrameHasFinished(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p := gallery.Crowd(10)
		first := p.Step(t, b).GPUTime
		gl.Finish()
		if second := p.Step(t, b).GPUTime; first != 0 || second == 0 {
			t.Errorf("the first two frames report %v and %v", first, second)
		}
	})
}

func TestDriverLimitsAreHonoured(t *testing.T) {
	const texels = 600
	withLimit(t, texels, func(b *Backend) {
		limits := b.Info().Limits
		if limits.Instances != 100 || limits.Points != texels {
			t.Fatalf("the limits are %+v", limits)
		}
		p := gallery.New(200, 100)
		var list []driver.Index
		for i := range limits.Instances {
			row := p.Retain(geom.Box(2, 50), gallery.At(2*float64(i)+1, 50, 0, gallery.RGBA(0xffffff10)))
			list = append(list, slices.Repeat([]driver.Index{row}, 7)...)
			p.Step(t, b)
		}
		p.Draw(driver.Draw{Blend: driver.BlendAdd}, list...)
		agree(t, p, b, soft.New())
		if calls, size := p.Step(t, b).DrawCalls, b.retained.instances.size; calls != 2 || size > texels*texelBytes {
			t.Errorf("700 indices took %d draw calls, and the table has %d bytes", calls, size)
		}
	})
}

// liveObjects counts the context's objects by kind. Drivers number them from 1 up.
func liveObjects() map[string]int {
	counts := map[string]int{}
	for kind, exists := range map[string]func(uint32) bool{
		"buffers": gl.IsBuffer, "textures": gl.IsTexture, "framebuffers": gl.IsFramebuffer, "programs": gl.IsProgram,
		"shaders": gl.IsShader, "queries": gl.IsQuery, "vertex arrays": gl.IsVertexArray,
	} {
		for name := range uint32(20_000) {
			if exists(name) {
				counts[kind]++
			}
		}
	}
	return counts
}

func TestEveryObjectIsFreed(t *testing.T) {
	gltest.Do(t, func() {
		before := liveObjects()
		b := must(New())
		effects := []driver.Effect{{ID: 1, Source: tint}, {ID: 1, Source: tint}, {ID: 2, Source: tint}, {ID: 3, Source: "?"}}
		if _, err := b.Upload(&driver.Batch{CreateEffects: effects}); err == nil {
			t.Error("a broken effect compiled")
		}
		for _, p := range gallery.All() {
			p.Step(t, b)
		}
		held := liveObjects()
		must(b.Upload(&driver.Batch{DestroyTextures: []driver.TextureID{1, 9}, DestroyEffects: []driver.EffectID{1, 9}}))
		if now := liveObjects(); now["textures"] != held["textures"]-1 || now["programs"] != held["programs"]-1 {
			t.Errorf("releasing a texture and an effect went from %v to %v", held, now)
		}
		if err := errors.Join(b.Close(), b.Close(), lastError()); err != nil {
			t.Error(err)
		}
		if after := liveObjects(); !maps.Equal(before, after) {
			t.Errorf("the context held %v before and %v after", before, after)
		}
		if _, err := gallery.New(1, 1).Render(b); err == nil {
			t.Error("a closed backend drew")
		}
	})
}

func TestTwoBackendsShareAContext(t *testing.T) {
	withBackend(t, func(first *Backend) {
		p, reference := gallery.Textures(), soft.New()
		p.Name = ""
		p.Step(t, first)
		p.Step(t, reference)
		second := must(New())
		gallery.Harbour().Step(t, second)
		p.Batch = driver.Batch{}
		agree(t, p, first, reference)
		second.release()
		agree(t, p, first, reference)
	})
}

func TestIndicesMayLiveBesidePointers(t *testing.T) {
	withBackend(t, func(b *Backend) {
		holder := &struct {
			list    [1]driver.Index
			picture *gallery.Picture
		}{picture: gallery.New(9, 9)}
		p := holder.picture
		p.Retain(geom.Circle(3), gallery.At(4, 4, 0, white))
		p.Draw(driver.Draw{}, holder.list[:]...)
		agree(t, p, b, soft.New())
	})
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	withBackend(t, func(b *Backend) {
		for _, p := range append(gallery.All(), tinted()) {
			p.Step(t, b)
			p.Batch.CreateTextures, p.Batch.CreateEffects = nil, nil
			if allocations := alloctest.Count(func() { p.Step(t, b) }); allocations != 0 {
				t.Errorf("%s allocates %d times a frame", p.Name, allocations)
			}
		}
	})
}
