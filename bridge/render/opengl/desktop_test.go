//go:build cgo

package opengl

import (
	"bytes"
	"errors"
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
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

func TestScatteredRowsTakeAFixedNumberOfCallsAndTouchNothingElse(t *testing.T) {
	withBackend(t, func(b *Backend) {
		var calls []int64
		for _, c := range []struct{ rows, dirty int }{{4000, 1000}, {40_000, 1000}, {40_000, 10_000}} {
			batch := scattered(c.rows, c.dirty)
			must(b.Upload(batch)) // which makes room
			query, texels := generate(gl.GenQueries), uint32(0)
			gl.BeginQuery(gl.SAMPLES_PASSED, query)
			before := runtime.NumCgoCall()
			must(b.Upload(batch))
			calls = append(calls, runtime.NumCgoCall()-before)
			gl.EndQuery(gl.SAMPLES_PASSED)
			if gl.GetQueryObjectuiv(query, gl.QUERY_RESULT, &texels); int(texels) != c.dirty*texelsPerInstance {
				t.Errorf("%d of %d rows wrote %d texels", c.dirty, c.rows, texels)
			}
			discard(gl.DeleteQueries, query)
		}
		if slices.Min(calls) != slices.Max(calls) || calls[0] > 100 {
			t.Errorf("the uploads took %v calls", calls)
		}
	})
}

func TestOnlyAnAuditedFrameAsksForErrors(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p := gallery.Harbour()
		for _, p.Frame.Audit = range []bool{false, true, false} {
			p.Step(t, b)
			p.Batch.CreateTextures = nil
			gl.Enable(0) // an error, which stays until somebody asks
			p.Step(t, b)
			if asked := gl.GetError() == gl.NO_ERROR; asked != p.Frame.Audit {
				t.Errorf("with Audit %v, errors were asked for: %v", p.Frame.Audit, asked)
			}
		}
		p.Frame.Audit = true
		gl.DeleteProgram(b.renderer.programs.light.name)
		b.renderer.programs.light.name = 0 // so its uniforms cannot be set
		if _, err := b.Submit(&p.Frame); err == nil || !strings.Contains(err.Error(), "0x502") {
			t.Errorf("an audited frame that goes wrong gives the error %v", err)
		}
	})
}

// Mesa holds a shader that asks for GLSL ES to the rules of a browser.
func TestEveryEffectOfTheProjectKeepsToTheBrowsersGLSL(t *testing.T) {
	var sources []string
	err := filepath.WalkDir("../../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".cache"):
			return fs.SkipDir
		case filepath.Ext(path) != ".go" || strings.Contains(filepath.ToSlash(path), "opengl/browser_test"):
			return nil
		}
		text, err := os.ReadFile(path)
		if bytes.Contains(text, []byte("vec4 effect(")) {
			var s scanner.Scanner
			s.Init(token.NewFileSet().AddFile(path, -1, len(text)), text, nil, 0)
			for _, kind, quoted := s.Scan(); kind != token.EOF; _, kind, quoted = s.Scan() {
				if source, _ := strconv.Unquote(quoted); strings.Contains(source, "vec4 effect(") {
					sources = append(sources, source)
				}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	withBackend(t, func(b *Backend) {
		compile := func(source string) error {
			_, err := b.Upload(&driver.Batch{CreateEffects: []driver.Effect{{ID: 1, Source: source}}})
			return err
		}
		const browser, loose = "#version 300 es\n", "vec4 effect" + "(vec2 uv) { return source(uv) * 2; }"
		if compile(loose) != nil || compile(browser+loose) == nil {
			t.Error("an int should pass for a float on the desktop, and only there")
		}
		sources = slices.DeleteFunc(sources, func(source string) bool { return compile(source) != nil }) // broken on purpose
		for _, source := range sources {
			if err := compile(browser + source); err != nil {
				t.Errorf("%s\n%v", source, err)
			}
		}
		if len(sources) < 10 {
			t.Errorf("only %d effects were found", len(sources))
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
