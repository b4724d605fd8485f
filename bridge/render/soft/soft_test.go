package soft_test

import (
	"errors"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/rendertest"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/internal/alloctest"
)

func create() driver.Backend { return soft.New() }

func TestConformance(t *testing.T) { rendertest.TestBackend(t, create) }

func BenchmarkBackend(b *testing.B) { rendertest.BenchmarkBackend(b, create) }

func TestEffectsAreDeclaredMissingAndRefused(t *testing.T) {
	b := soft.New()
	_, err := b.Upload(&driver.Batch{CreateEffects: []driver.Effect{{ID: 1}}})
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
		p.Step(t, b)
		p.Batch.CreateTextures = nil
		if allocations := alloctest.Count(func() { p.Step(t, b) }); allocations != 0 {
			t.Errorf("%s allocates %d times a frame", p.Name, allocations)
		}
	}
}
