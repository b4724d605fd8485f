//go:build cgo || js

package opengl

import (
	"fmt"
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
	"github.com/tandem2d/tandem/bridge/render/raster"
)

// Backend is a [driver.Backend] that draws with OpenGL, or in a browser with WebGL2.
type Backend struct {
	_        [0]func() // not comparable, so that it can gain any field
	info     driver.Info
	ledger   *driver.Ledger // nil once closed
	renderer *renderer
}

// renderer is all that lives in one context, and is lost with it.
type renderer struct {
	device  device
	tables  tables
	lists   lists
	scatter scatter

	textures map[driver.TextureID]*texture
	effects  map[driver.EffectID]*effect
	screen   *texture // nil while the screen has no area
	shadows  *texture
	pixels   []byte // scratch

	programs programs
	quads    quads
	timer    timer
	// drawCalls counts within one Submit.
	drawCalls int
}

// New returns a backend on the calling thread's current context, or in a browser on the
// window's. It fails if there is none, or if that is older than OpenGL 3.3.
func New() (*Backend, error) { return newWithin(math.MaxInt32 / texelBytes) }

// newWithin keeps every array within maxTexels, or the driver's lower limit.
func newWithin(maxTexels int) (*Backend, error) {
	context, err := gl.Open()
	if err != nil {
		return nil, wrap(err)
	}
	side := min(gl.GetInteger(gl.MAX_TEXTURE_SIZE), gl.GetInteger(gl.MAX_RENDERBUFFER_SIZE), math.MaxUint16) // as a cell's corner must be
	if side < arrayWidth {
		context.Close()
		return nil, fmt.Errorf("opengl: %s has textures of up to %d pixels a side, and %d are needed; %s", context.Device, side, arrayWidth, gl.Advice)
	}
	texels := min(maxTexels, side*arrayWidth)
	r, err := newRenderer(context, texels)
	if err != nil {
		return nil, err
	}
	info := driver.Info{
		Name:   "opengl",
		Device: context.Device,
		Capabilities: driver.CapTextures | driver.CapTargets | driver.CapBlend | driver.CapLights |
			driver.CapWater | driver.CapEffects | driver.CapReadPixels | driver.CapShrink | driver.CapWatertight | driver.CapMipmaps,
		Limits: driver.Limits{Instances: texels / texelsPerInstance, Points: (texels/texelsPerGroup/2 - 1) * pointsPerGroup, TextureSize: side},
	}
	return &Backend{info: info, ledger: driver.NewLedger(info), renderer: r}, nil
}

func newRenderer(context *gl.Context, texels int) (*renderer, error) {
	r := &renderer{
		device:   device{Context: context, texels: texels},
		lists:    lists{stream: stream{unit: unitLists}},
		textures: map[driver.TextureID]*texture{},
		effects:  map[driver.EffectID]*effect{},
	}
	d := &r.device
	d.Reset()
	r.tables = newTables(d)
	r.scatter = scatter{device: d, program: &r.programs.scatter, quads: &r.quads, staging: stream{unit: unitImage}}
	r.shadows = newTexture(d, image.Pt(raster.Rays, lightsPerMap), depthFormat, false)
	r.timer.create()
	r.quads.create()
	if err := d.end(r.programs.link()); err != nil {
		r.release()
		return nil, fmt.Errorf("opengl: %s cannot run the renderer: %w; %s", d.Device, err, gl.Advice)
	}
	return r, nil
}

// Info declares every capability, and the limits of the graphics driver.
func (b *Backend) Info() driver.Info { return b.info }

// Upload sends the batch's changes to the device.
func (b *Backend) Upload(batch *driver.Batch) (driver.Stats, error) {
	if b.ledger == nil {
		return driver.Stats{}, wrap(driver.ErrClosed)
	}
	if err := b.ledger.Admit(batch); err != nil {
		return driver.Stats{}, wrap(err)
	}
	return batch.Stats(), b.renderer.upload(batch)
}

func (r *renderer) upload(batch *driver.Batch) error {
	if !r.device.begin() {
		return nil
	}
	r.tables.update(batch, &r.scatter)
	r.updateTextures(batch)
	return r.device.end(r.updateEffects(batch))
}

// Restore starts afresh on a context that a browser took away and has given back. See [driver.Restorer].
func (b *Backend) Restore() (emptied bool, err error) {
	if b.ledger == nil {
		return false, nil
	}
	context := b.renderer.device.Reopen()
	if context == nil {
		return false, nil
	}
	r, err := newRenderer(context, b.renderer.device.texels)
	if err != nil {
		return false, err
	}
	b.ledger, b.renderer = driver.NewLedger(b.info), r
	return true, nil
}

// ReadPixels waits for the device, and returns a copy of the screen or of a texture.
// While the context is lost, the copy is empty.
func (b *Backend) ReadPixels(id driver.TextureID) (*image.RGBA, error) {
	if b.ledger == nil {
		return nil, wrap(driver.ErrClosed)
	}
	return b.renderer.readPixels(id)
}

func (r *renderer) readPixels(id driver.TextureID) (*image.RGBA, error) {
	switch source := r.picture(id); {
	case source != nil && r.device.begin():
		r.device.watch()
		pixels := source.read()
		return pixels, r.device.end(nil)
	case id == driver.Screen || r.device.Lost():
		return &image.RGBA{}, nil
	default:
		return nil, fmt.Errorf("opengl: texture %d does not exist", id)
	}
}

func (r *renderer) picture(id driver.TextureID) *texture {
	if id == driver.Screen {
		return r.screen
	}
	return r.textures[id]
}

// stageOf returns an empty clip for a pass that has no target.
func (r *renderer) stageOf(pass *driver.Pass) (*texture, raster.Stage) {
	if target := r.picture(pass.Target); target != nil {
		return target, raster.NewStage(pass, target.size)
	}
	return nil, raster.Stage{}
}

// Close deletes every GL object that the backend made. Call it before the window closes.
func (b *Backend) Close() error {
	if b.ledger != nil {
		b.renderer.release()
		*b = Backend{info: b.info}
	}
	return nil
}

func (r *renderer) release() {
	defer r.device.Close()
	if r.device.Lost() {
		return
	}
	r.device.Reset()
	gl.UseProgram(0) // a program in use would outlive its deletion
	r.programs.release()
	for _, effect := range r.effects {
		effect.release()
	}
	for _, texture := range r.textures {
		texture.release()
	}
	for _, texture := range [...]*texture{r.screen, r.shadows, r.lists.array, r.scatter.staging.array} {
		texture.release()
	}
	r.tables.release()
	r.timer.release()
	r.quads.release()
}

func wrap(err error) error { return fmt.Errorf("opengl: %w", err) }
