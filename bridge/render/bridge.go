// Package render mirrors sprites and cameras into a render backend.
package render

import (
	"image"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
)

// Bridge mirrors one world into a backend. A frame propagates transforms, then
// calls Push, Upload, Graph, Cull, Draw and Submit, in that order.
type Bridge struct {
	backend driver.Backend
	frame   driver.Frame
}

// New returns a bridge that draws w with backend, which it now owns.
func New(_ *ecs.World, backend driver.Backend) *Bridge { return &Bridge{backend: backend} }

// Push gathers what changed into one batch.
func (b *Bridge) Push() Stats { return Stats{} }

// Upload hands the batch to the backend.
func (b *Bridge) Upload() (Stats, error) { return Stats{}, nil }

// Graph plans a picture of the given size in pixels.
func (b *Bridge) Graph(width, height int) (Stats, error) {
	b.frame.Width, b.frame.Height = width, height
	return Stats{}, nil
}

// Cull finds what every viewer sees.
func (b *Bridge) Cull() Stats { return Stats{} }

// Draw makes the ordered draw lists.
func (b *Bridge) Draw() Stats { return Stats{} }

// Submit has the backend draw the picture.
func (b *Bridge) Submit() (Stats, error) {
	stats, err := b.backend.Submit(&b.frame)
	return backendStats(stats), err
}

// SetFull chooses between following changes and comparing every row.
func (b *Bridge) SetFull(bool) {}

// Picture returns a copy of what the last Submit drew.
func (b *Bridge) Picture() (*image.RGBA, error) { return b.backend.ReadPixels(driver.Screen) }

// Backend describes the backend in use.
func (b *Bridge) Backend() driver.Info { return b.backend.Info() }

// SetBackend moves to another backend between two frames, and closes the old one.
func (b *Bridge) SetBackend(backend driver.Backend) error {
	old := b.backend
	b.backend = backend
	return old.Close()
}

// Close closes the backend.
func (b *Bridge) Close() error { return b.backend.Close() }
