//go:build cgo || js

package opengl

import (
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/alloctest"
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

func TestDrawCallsFollowViewersAndNotShapes(t *testing.T) {
	withBackend(t, func(b *Backend) {
		for p, want := range map[*gallery.Picture]int{gallery.Crowd(2000): 1, gallery.Shapes(): 3, gallery.Harbour(): 12} {
			if got := p.Step(t, b).DrawCalls; got != want || p.Frame.Stats().DrawCalls != want {
				t.Errorf("%s takes %d draw calls, want %d", p.Name, got, want)
			}
		}
	})
}

func TestDriverLimitsAreHonoured(t *testing.T) {
	const texels = 600
	withLimit(t, texels, func(b *Backend) {
		limits := b.Info().Limits
		if limits.Instances != 100 || limits.Points != 512 {
			t.Fatalf("the limits are %+v", limits)
		}
		p := gallery.New(200, 100)
		var list []driver.Index
		for i := range limits.Instances {
			row := p.Retain(geom.Box(2, 50), gallery.At(2*float64(i)+1, 50, 0, gallery.RGBA(0xffffff04)))
			list = append(list, slices.Repeat([]driver.Index{row}, 25)...)
			p.Step(t, b)
		}
		p.Draw(driver.Draw{Blend: driver.BlendAdd}, list...)
		agree(t, p, b, soft.New())
		if calls, size := p.Step(t, b).DrawCalls, b.renderer.tables.instances.array.size; calls != 2 || size.Y != 1 {
			t.Errorf("2500 indices took %d draw calls, and the table is %v", calls, size)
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
		second.renderer.release()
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
