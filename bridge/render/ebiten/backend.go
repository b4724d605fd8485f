package ebiten

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/internal/storage"
)

const (
	// assuredSide is the texture size that Ebitengine counts on before it has met the device.
	assuredSide = 4096
	// maxSide is the longest side of a region that a vertex has the bits for.
	maxSide = 1 << 14
)

// Backend is a [driver.Backend] that draws into an Ebitengine image. A [Window] shows the one that drew last.
type Backend struct {
	ledger   *driver.Ledger // nil once closed
	side     int            // of the largest texture
	backdrop color.RGBA     // what the screen starts as
	tables   driver.Tables
	textures textures
	screen   texture // has no image while the picture is empty
	mesh     mesh
	demand   storage.Gauge // on the mesh's memory
	shaper   shaper
	shadows  raster.Shadows
	painter  painter
}

// New returns a backend that holds nothing yet. Made before Ebitengine's loop
// has started, it takes textures and screens of up to 4096 pixels a side; afterwards, what the device does.
func New() *Backend {
	b := NewTransparent()
	b.backdrop.A = 255
	return b
}

// NewTransparent is like [New], but the screen starts transparent and not black, so that
// what a game has drawn beneath [Backend.Image] shows wherever no camera has an opaque background.
func NewTransparent() *Backend {
	b := &Backend{side: min(cmp.Or(ebiten.MaxImageSize(), assuredSide), maxSide), textures: textures{}}
	b.ledger = driver.NewLedger(b.Info())
	return b
}

// Info declares every capability but [driver.CapEffects].
func (b *Backend) Info() driver.Info {
	return driver.Info{
		Name:   "ebiten",
		Device: "Ebitengine",
		Capabilities: driver.CapTextures | driver.CapTargets | driver.CapBlend |
			driver.CapLights | driver.CapWater | driver.CapReadPixels | driver.CapShrink | driver.CapWatertight | driver.CapMipmaps,
		Limits: driver.Limits{TextureSize: b.side},
	}
}

// Upload copies the batch's changes.
func (b *Backend) Upload(batch *driver.Batch) (driver.Stats, error) {
	if err := b.usable(); err != nil {
		return driver.Stats{}, err
	}
	if err := b.ledger.Admit(batch); err != nil {
		return driver.Stats{}, wrap(err)
	}
	b.tables.Update(batch)
	b.textures.update(batch)
	return batch.Stats(), nil
}

// Submit draws the frame. It is all turned into triangles first, so that the tables that they read go up in one piece.
func (b *Backend) Submit(frame *driver.Frame) (driver.Stats, error) {
	if err := b.usable(); err != nil {
		return driver.Stats{}, err
	}
	if err := b.ledger.Check(frame); err != nil {
		return driver.Stats{}, wrap(err)
	}
	b.build(frame)
	stats := frame.Stats()
	var err error
	stats.DrawCalls, err = b.painter.paint(&b.mesh, b.side)
	theLoop.submitted(b)
	return stats, wrap(err)
}

func (b *Backend) build(frame *driver.Frame) {
	if b.demand.Note(len(b.mesh.vertices)); b.demand.Ebbed() {
		b.mesh = mesh{}
	}
	b.mesh.reset()
	if b.screen.resize(image.Pt(frame.Width, frame.Height)); b.screen.image != nil {
		b.mesh.clear(&b.screen, b.screen.image.Bounds(), b.backdrop)
	}
	for i := range frame.Passes {
		b.addPass(&frame.Passes[i], frame)
	}
}

func (b *Backend) addPass(pass *driver.Pass, frame *driver.Frame) {
	target := b.picture(pass.Target)
	if target.image == nil {
		return
	}
	stage := raster.NewStage(pass, target.size())
	if stage.Clip.Empty() {
		return
	}
	if pass.Clear {
		b.mesh.clear(target, stage.Clip, raster.Premultiply(pass.Background))
	}
	if !stage.HasView {
		return
	}
	for i := range pass.Lights {
		light := &pass.Lights[i]
		switch lamp := stage.Lamp(light); {
		case lamp.Bounds.Empty():
		case len(light.Casters) == 0:
			b.mesh.addLight(target, &lamp, nil)
		default:
			b.shadows.Cast(&lamp, light.Casters, &b.tables, frame)
			b.mesh.addLight(target, &lamp, &b.shadows)
		}
	}
	s := &b.shaper
	s.mesh, s.stage = &b.mesh, stage
	for i := range pass.Draws {
		draw := &pass.Draws[i]
		s.ripple, s.state = draw.Ripple, state{target: target, source: b.textures[draw.Texture], blend: blend(draw.Blend)}
		for _, index := range draw.Indices {
			if in, points, ok := b.tables.Lookup(frame, index); ok && s.figure.Place(in, frame.Alpha, &stage) {
				s.add(in, points)
			}
		}
	}
}

func (b *Backend) picture(id driver.TextureID) *texture {
	if id == driver.Screen {
		return &b.screen
	}
	return b.textures[id]
}

// Image returns the screen as the last Submit left it, or nil if that is empty. Ask for it
// in each frame, since another size gives another image.
func (b *Backend) Image() *ebiten.Image { return b.screen.image }

// ReadPixels returns a copy of the screen or of a texture. It works only while Ebitengine's loop runs.
func (b *Backend) ReadPixels(id driver.TextureID) (*image.RGBA, error) {
	source := b.picture(id)
	switch err := b.usable(); {
	case err != nil:
		return nil, err
	case source == nil:
		return nil, fmt.Errorf("ebiten: texture %d does not exist", id)
	case ebiten.MaxImageSize() == 0:
		return nil, errors.New("ebiten: there are no pixels before Ebitengine's loop starts; read them in Update or Draw, or open a Window first")
	}
	pixels := image.NewRGBA(image.Rectangle{Max: source.size()})
	if source.image != nil {
		source.image.ReadPixels(pixels.Pix)
	}
	return pixels, nil
}

// Close frees the images and drops the tables.
func (b *Backend) Close() error {
	for _, t := range b.textures {
		t.release()
	}
	b.screen.release()
	b.painter.release()
	*b = Backend{side: b.side}
	return nil
}

// usable keeps calls from Ebitengine once its loop has ended, when it would panic.
func (b *Backend) usable() error {
	if b.ledger == nil {
		return wrap(driver.ErrClosed)
	}
	return wrap(theLoop.ended)
}

func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("ebiten: %w", err)
}
