// Package soft is a render backend in pure Go. It draws into an [image.RGBA], needs
// neither cgo nor a display, and gives the same pictures as package opengl. The
// one thing it lacks is GLSL post effects.
//
// Shapes are signed distances, walked row by row: away from an edge the distance
// says how many pixels can be filled or skipped at once. A light casts a fan of
// rays against its casters, and each pixel compares its distance with theirs.
package soft

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
)

// maxTextureSize keeps one texture within a gigabyte.
const maxTextureSize = 16384

// Backend is a [driver.Backend] that draws on the CPU.
type Backend struct {
	ledger   *driver.Ledger // nil once closed
	tables   driver.Tables
	textures map[driver.TextureID]*image.RGBA
	mipmaps  map[driver.TextureID]mipmaps
	screen   image.RGBA
	painter  painter
	shadows  shadowMap
}

// New returns a backend that holds nothing yet.
func New() *Backend {
	b := &Backend{textures: map[driver.TextureID]*image.RGBA{}, mipmaps: map[driver.TextureID]mipmaps{}}
	b.ledger = driver.NewLedger(b.Info())
	return b
}

// Info declares every capability but [driver.CapEffects].
func (*Backend) Info() driver.Info {
	return driver.Info{
		Name:   "soft",
		Device: "CPU",
		Capabilities: driver.CapTextures | driver.CapTargets | driver.CapBlend |
			driver.CapLights | driver.CapWater | driver.CapReadPixels | driver.CapShrink | driver.CapWatertight | driver.CapMipmaps,
		Limits: driver.Limits{TextureSize: maxTextureSize},
	}
}

// Upload copies the batch's changes.
func (b *Backend) Upload(batch *driver.Batch) (driver.Stats, error) {
	if b.ledger == nil {
		return driver.Stats{}, fmt.Errorf("soft: %w", driver.ErrClosed)
	}
	if err := b.ledger.Admit(batch); err != nil {
		return driver.Stats{}, fmt.Errorf("soft: %w", err)
	}
	b.tables.Update(batch)
	for _, id := range batch.DestroyTextures {
		delete(b.textures, id)
	}
	for _, texture := range batch.CreateTextures {
		b.textures[texture.ID] = image.NewRGBA(image.Rect(0, 0, texture.Width, texture.Height))
		if texture.Pixels != nil {
			paste(b.textures[texture.ID], image.Point{}, texture.Pixels)
		}
	}
	for _, patch := range batch.Patches {
		paste(b.textures[patch.ID], patch.At, patch.Pixels)
	}
	b.updateMipmaps(batch)
	return batch.Stats(), nil
}

// Submit draws the frame.
func (b *Backend) Submit(frame *driver.Frame) (driver.Stats, error) {
	if b.ledger == nil {
		return driver.Stats{}, fmt.Errorf("soft: %w", driver.ErrClosed)
	}
	if err := b.ledger.Check(frame); err != nil {
		return driver.Stats{}, fmt.Errorf("soft: %w", err)
	}
	size, bounds := 4*frame.Width*frame.Height, image.Rect(0, 0, frame.Width, frame.Height)
	if bounds.Empty() {
		bounds = image.Rectangle{}
	}
	b.screen = image.RGBA{Pix: slices.Grow(b.screen.Pix[:0], size)[:size], Stride: 4 * bounds.Dx(), Rect: bounds}
	fillRect(&b.screen, b.screen.Rect, pack(color.RGBA{A: 255}))
	for i := range frame.Passes {
		b.runPass(&frame.Passes[i], frame)
		b.mipmaps[frame.Passes[i].Target].update()
	}
	return frame.Stats(), nil
}

func (b *Backend) runPass(pass *driver.Pass, frame *driver.Frame) {
	target := b.picture(pass.Target)
	stage := raster.NewStage(pass, target.Rect.Size())
	if stage.Clip.Empty() {
		return
	}
	if pass.Clear {
		fillRect(target, stage.Clip, pack(raster.Premultiply(pass.Background)))
	}
	if !stage.HasView {
		return
	}
	for i := range pass.Lights {
		lamp := stage.Lamp(&pass.Lights[i])
		if lamp.Bounds.Empty() {
			continue
		}
		b.shadows.depth.Cast(&lamp, pass.Lights[i].Casters, &b.tables, frame)
		b.shadows.shine(target, &lamp)
	}
	p := &b.painter
	p.target, p.stage = target, stage
	for _, draw := range pass.Draws {
		p.texture, p.mipmaps, p.blend, p.ripple = b.textures[draw.Texture], b.mipmaps[draw.Texture], draw.Blend, draw.Ripple
		for _, index := range draw.Indices {
			if in, points, ok := b.tables.Lookup(frame, index); ok {
				p.paint(in, points, frame.Alpha)
			}
		}
	}
	p.target, p.texture, p.mipmaps = nil, nil, nil
}

func (b *Backend) picture(id driver.TextureID) *image.RGBA {
	if id == driver.Screen {
		return &b.screen
	}
	return b.textures[id]
}

// Image returns the screen without copying it. The next Submit overwrites it.
func (b *Backend) Image() *image.RGBA { return &b.screen }

// ReadPixels returns a copy of the screen or of a texture.
func (b *Backend) ReadPixels(id driver.TextureID) (*image.RGBA, error) {
	if b.ledger == nil {
		return nil, fmt.Errorf("soft: %w", driver.ErrClosed)
	}
	source := b.picture(id)
	if source == nil {
		return nil, fmt.Errorf("soft: texture %d does not exist", id)
	}
	return &image.RGBA{Pix: slices.Clone(source.Pix), Stride: source.Stride, Rect: source.Rect}, nil
}

// Close drops the tables and the textures.
func (b *Backend) Close() error {
	*b = Backend{}
	return nil
}
