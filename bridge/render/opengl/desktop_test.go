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
	"github.com/tandem2d/tandem/bridge/render/rendertest"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/gltest"
)

func TestNewWithoutAContextSaysWhatToDo(t *testing.T) {
	gltest.Do(t, func() {
		glfw.DetachCurrentContext()
		if _, err := New(); err == nil || !strings.Contains(err.Error(), "open a window first") {
			t.Errorf("got error %v", err)
		}
	})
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

// finishing waits for the device, so that its work is timed too.
type finishing struct{ *Backend }

func (f finishing) Submit(frame *driver.Frame) (driver.Stats, error) {
	defer gl.Finish()
	return f.Backend.Submit(frame)
}

func BenchmarkBackend(b *testing.B) {
	rendertest.BenchmarkBackend(b, func() driver.Backend { return finishing{must(New())} }, rendertest.OnThread(gltest.Do))
}
