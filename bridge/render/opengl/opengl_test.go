//go:build cgo

package opengl

import (
	"errors"
	"fmt"
	"image"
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
	"github.com/tandem2d/tandem/internal/gltest"
)

var white = gallery.RGB(0xffffff)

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

func TestEditsGrowthAndResizingAgreeWithSoft(t *testing.T) {
	withBackend(t, func(b *Backend) {
		reference, p := soft.New(), gallery.New(200, 200)
		in := gallery.At(100, 100, 0, white)
		in.Local = driver.AffineOf(geom.Affine{X: geom.V(60, 0), Y: geom.V(0, 60)})
		p.Draw(driver.Draw{}, p.Retain(geom.Loop(gallery.Flower(100, 5)...), in), p.Retain(geom.Circle(9), gallery.At(20, 20, 0, white)))
		agree(t, p, b, reference)

		// Point 32 starts one group and ends an edge of the one before.
		p.Batch.Points[32] = driver.Point{X: 0.6, Y: 0.8}
		p.Batch.Instances[0].Color = gallery.RGB(0xff0000) // not sent
		p.Batch.Instances[1].To.X, p.Frame.Alpha = 180, 0.5
		p.Batch.DirtyPoints, p.Batch.DirtyInstances = []driver.Range{{First: 32, Count: 1}}, []driver.Range{{First: 1, Count: 1}}
		p.Batch.Instances = append(p.Batch.Instances, make([]driver.Instance, 5000)...)
		p.Batch.Points = append(p.Batch.Points, make([]driver.Point, 5000)...)
		agree(t, p, b, reference)

		p.Batch = driver.Batch{}
		for _, size := range []image.Point{{800, 0}, {0, 0}, {150, 700}} {
			p.Frame.Width, p.Frame.Height = size.X, size.Y
			agree(t, p, b, reference)
		}
	})
}

func TestLargeUploadsArriveWhole(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p := gallery.Crowd(12_000) // over a megabyte of rows
		p.Name, p.Pass().Draws[0].Indices = "", p.Pass().Draws[0].Indices[10_500:]
		tall := must(gallery.Shapes().Render(soft.New())).SubImage(image.Rect(7, 9, 300, 700)).(*image.RGBA)
		p.Texture(tall)
		agree(t, p, b, soft.New())
		got := must(b.ReadPixels(1))
		for y := range got.Rect.Dy() {
			if !slices.Equal(got.Pix[y*got.Stride:][:got.Stride], tall.Pix[y*tall.Stride:][:got.Stride]) {
				t.Fatalf("row %d of the texture came back changed", y)
			}
		}
	})
}

func TestMoreLightsThanOneShadowMapHolds(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p := gallery.New(400, 400)
		for i := range lightsPerMap + 30 {
			at := geom.V(float64(i%10), float64(i/10)).Mul(40).Add(geom.V(20, 20))
			beside := at.Add(geom.V(8, 0).Rotate(float64(i)))
			p.Pass().Lights = append(p.Pass().Lights, driver.Light{
				Position: at, Radius: 25, Color: white, Intensity: 3, Softness: 0.5,
				Casters: []driver.Index{p.Retain(geom.Circle(3), gallery.At(beside.X, beside.Y, 0, white))},
			})
		}
		agree(t, p, b, soft.New())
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
		for _, batch := range []driver.Batch{
			{Instances: make([]driver.Instance, limits.Instances+1)},
			{Textures: []driver.Texture{{ID: 1, Width: limits.TextureSize + 1, Height: 1}}},
		} {
			if _, err := b.Upload(&batch); err == nil {
				t.Error("a batch beyond the limits was accepted")
			}
		}
		must(b.Upload(&driver.Batch{Textures: []driver.Texture{{ID: 1, Width: limits.TextureSize, Height: 1}}}))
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
		if _, err := b.Upload(&driver.Batch{Effects: effects}); err == nil {
			t.Error("a broken effect compiled")
		}
		for _, p := range gallery.All() {
			p.Step(t, b)
		}
		held := liveObjects()
		must(b.Upload(&driver.Batch{ReleaseTextures: []driver.TextureID{1, 9}, ReleaseEffects: []driver.EffectID{1, 9}}))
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
			p.Batch.Textures, p.Batch.Effects = nil, nil
			if allocations := testing.AllocsPerRun(1, func() { p.Step(t, b) }); allocations != 0 {
				t.Errorf("%s allocates %g times a frame", p.Name, allocations)
			}
		}
	})
}

// BenchmarkFrame times whole frames, the device's work included.
func BenchmarkFrame(b *testing.B) {
	run := func(name string, p *gallery.Picture, dirty []driver.Range) {
		b.Run(name, func(b *testing.B) {
			withBackend(b, func(backend *Backend) {
				steady := *p
				steady.Step(b, backend)
				steady.Batch = driver.Batch{Instances: p.Batch.Instances, DirtyInstances: dirty}
				var stats driver.Stats
				for b.Loop() {
					stats = steady.Step(b, backend)
					gl.Finish()
				}
				b.ReportMetric(float64(stats.Bytes+steady.Batch.Stats().Bytes), "uploaded-B/op")
				b.ReportMetric(float64(stats.DrawCalls), "draws/op")
			})
		})
	}
	for _, p := range gallery.All() {
		run(p.Name, p, nil)
	}
	const sprites = 100_000
	field := gallery.New(1280, 720)
	list := make([]driver.Index, sprites)
	for i := range list {
		list[i] = field.Retain(geom.Box(2, 2), gallery.At(float64(i%400)*3.2, float64(i/400)*2.8, float64(i), white))
	}
	field.Draw(driver.Draw{}, list...)
	for _, moving := range []uint32{0, sprites} {
		run(fmt.Sprintf("sprites=%d/moving=%d", sprites, moving), field, []driver.Range{{Count: moving}})
	}
}
