package driver

import (
	"errors"
	"fmt"
	"image"
)

// Null is a backend that accepts everything and draws nothing. It counts what it
// is given, so the bridge can be tested and profiled alone.
type Null struct{}

// Info declares every capability but reading pixels, and no limits.
func (Null) Info() Info {
	return Info{Name: "null", Capabilities: CapTextures | CapTargets | CapBlend | CapLights | CapWater | CapEffects | CapShrink | CapWatertight | CapMipmaps}
}

// Upload counts the batch.
func (Null) Upload(b *Batch) (Stats, error) { return b.Stats(), nil }

// Submit counts the frame.
func (Null) Submit(f *Frame) (Stats, error) { return f.Stats(), nil }

// ReadPixels fails with [errors.ErrUnsupported].
func (Null) ReadPixels(TextureID) (*image.RGBA, error) {
	return nil, fmt.Errorf("the null renderer draws no pixels; use soft or opengl: %w", errors.ErrUnsupported)
}

// Close does nothing.
func (Null) Close() error { return nil }
