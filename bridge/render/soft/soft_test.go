package soft_test

import (
	"errors"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
)

func TestOnlyDirtyRowsAreCopiedAndGrowthKeepsTheRest(t *testing.T) {
	b, p := soft.New(), gallery.New(8, 4)
	p.Draw(driver.Draw{}, p.Retain(geom.Box(4, 4), gallery.At(2, 2, 0, red)), p.Retain(geom.Box(4, 4), gallery.At(6, 2, 0, red)))
	renderOn(t, p, b)
	p.Batch.Instances[0].Color, p.Batch.Instances[1].Color = green, green
	p.Batch.Instances = append(p.Batch.Instances, make([]driver.Instance, 1000)...)
	p.Batch.DirtyInstances = []driver.Range{{First: 1, Count: 1}}
	renderOn(t, p, b)
	p.Batch = driver.Batch{}
	renderOn(t, p, b)
	expect(t, b.Image(), 2, 2, red)
	expect(t, b.Image(), 6, 2, green)
}

func TestTargetKeepsItsPixelsUntilReleased(t *testing.T) {
	b, p := soft.New(), gallery.New(4, 4)
	id := p.Target(4, 4)
	p.Pass().Target = id
	p.Draw(driver.Draw{}, p.Retain(geom.Box(8, 4), gallery.At(0, 4, 0, red)))
	renderOn(t, p, b)
	renderOn(t, gallery.New(0, 0), b)
	m, err := b.ReadPixels(id)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, m, 0, 3, red)
	expect(t, m, 0, 0, gallery.RGBA(0))

	p.Batch = driver.Batch{ReleaseTextures: []driver.TextureID{id}}
	if _, err := p.Render(b); err == nil {
		t.Error("a pass drew into a released texture")
	}
	if _, err := b.ReadPixels(id); err == nil {
		t.Error("a released texture was read")
	}
}

func TestEffectsAreDeclaredMissingAndRefused(t *testing.T) {
	b := soft.New()
	_, err := b.Upload(&driver.Batch{Effects: []driver.Effect{{ID: 1}}})
	if b.Info().Capabilities.Has(driver.CapEffects) || !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("capabilities %v, error %v", b.Info().Capabilities, err)
	}
}

func TestClosedBackendAnswersWithErrors(t *testing.T) {
	b := soft.New()
	if err := errors.Join(b.Close(), b.Close()); err != nil {
		t.Fatal(err)
	}
	_, upload := b.Upload(&driver.Batch{})
	_, submit := b.Submit(&driver.Frame{})
	_, read := b.ReadPixels(driver.Screen)
	if upload == nil || submit == nil || read == nil {
		t.Errorf("errors: %v, %v, %v", upload, submit, read)
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	for _, p := range gallery.All() {
		b := soft.New()
		renderOn(t, p, b)
		p.Batch.Textures = nil
		if allocations := testing.AllocsPerRun(1, func() { p.Step(t, b) }); allocations != 0 {
			t.Errorf("%s allocates %g times a frame", p.Name, allocations)
		}
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, p := range gallery.All() {
		b.Run(p.Name, func(b *testing.B) {
			backend := soft.New()
			p.Step(b, backend)
			p.Batch = driver.Batch{}
			for b.Loop() {
				p.Step(b, backend)
			}
		})
	}
}
