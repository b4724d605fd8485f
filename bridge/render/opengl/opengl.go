//go:build cgo

package opengl

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/raster"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
)

const advice = "update the graphics driver, set LIBGL_ALWAYS_SOFTWARE=1 to use Mesa's software one, or use the soft renderer"

// Backend is a [driver.Backend] that draws with OpenGL.
type Backend struct {
	info   driver.Info
	ledger *driver.Ledger // nil once closed

	// listLimit is the most indices that one draw call can take.
	listLimit           int
	retained, transient tables
	indices             buffer
	scratch             scratch

	textures map[driver.TextureID]*texture
	effects  map[driver.EffectID]*effect
	screen   *texture // nil while the screen has no area
	shadows  *texture

	state    state
	programs programs
	quads    quads
	timer    timer
	// drawCalls counts within one Submit.
	drawCalls int
}

// New returns a backend on the calling thread's current context. It fails if
// there is none, or if that is older than OpenGL 3.3.
func New() (*Backend, error) { return newWithin(math.MaxInt32 / texelBytes) }

// newWithin keeps every texture buffer within maxTexels, or the driver's lower limit.
func newWithin(maxTexels int) (*Backend, error) {
	if err := gl.Init(); err != nil {
		return nil, fmt.Errorf("opengl: OpenGL 3.3 is not available (%w is missing); %s", err, advice)
	}
	if err := checkVersion(gl.GoStr(gl.GetString(gl.VERSION))); err != nil {
		return nil, err
	}
	state := newState()
	state.reset()
	texels := min(maxTexels, integer(gl.MAX_TEXTURE_BUFFER_SIZE))
	b := &Backend{
		info: driver.Info{
			Name:   "opengl",
			Device: gl.GoStr(gl.GetString(gl.RENDERER)),
			Capabilities: driver.CapTextures | driver.CapTargets | driver.CapBlend | driver.CapLights |
				driver.CapWater | driver.CapEffects | driver.CapReadPixels | driver.CapShrink | driver.CapWatertight | driver.CapMipmaps,
			Limits: driver.Limits{
				Instances:   texels / (sizeof.Instance / texelBytes),
				Points:      texels,
				TextureSize: min(integer(gl.MAX_TEXTURE_SIZE), integer(gl.MAX_RENDERBUFFER_SIZE)),
			},
		},
		state:     state,
		listLimit: texels,
		retained:  newTables(unitInstances, texels),
		transient: newTables(unitTransientInstances, texels),
		indices:   newBuffer(unitIndices, gl.R32UI, texels*sizeof.Index),
		textures:  map[driver.TextureID]*texture{},
		effects:   map[driver.EffectID]*effect{},
		shadows:   newTexture(image.Pt(raster.Rays, lightsPerMap), gl.R32F, false),
	}
	b.ledger = driver.NewLedger(b.info)
	b.timer.create()
	b.quads.create()
	if err := errors.Join(b.programs.link(), lastError()); err != nil {
		b.release()
		return nil, fmt.Errorf("opengl: %s cannot run the renderer: %w; %s", b.info.Device, err, advice)
	}
	return b, nil
}

func checkVersion(version string) error {
	if version == "" {
		return errors.New("opengl: no OpenGL context is current on this thread; " +
			"open a window first, on the same thread, or use the soft renderer")
	}
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil || major < 3 || major == 3 && minor < 3 {
		return fmt.Errorf("opengl: OpenGL 3.3 is needed, but the context is %q; %s", version, advice)
	}
	return nil
}

// Info declares every capability, and the limits of the graphics driver.
func (b *Backend) Info() driver.Info { return b.info }

// Upload sends the batch's changes to the device.
func (b *Backend) Upload(batch *driver.Batch) (driver.Stats, error) {
	if b.ledger == nil {
		return driver.Stats{}, wrap(raster.ErrClosed)
	}
	if err := b.ledger.Admit(batch); err != nil {
		return driver.Stats{}, wrap(err)
	}
	b.state.reset()
	b.retained.update(batch, &b.scratch)
	b.updateTextures(batch)
	return batch.Stats(), errors.Join(b.updateEffects(batch), wrap(lastError()))
}

// ReadPixels waits for the device, and returns a copy of the screen or of a texture.
func (b *Backend) ReadPixels(id driver.TextureID) (*image.RGBA, error) {
	if b.ledger == nil {
		return nil, wrap(raster.ErrClosed)
	}
	switch source := b.picture(id); {
	case source != nil:
		b.state.reset()
		pixels := source.read()
		return pixels, wrap(lastError())
	case id == driver.Screen:
		return &image.RGBA{}, nil
	default:
		return nil, fmt.Errorf("opengl: texture %d does not exist", id)
	}
}

func (b *Backend) picture(id driver.TextureID) *texture {
	if id == driver.Screen {
		return b.screen
	}
	return b.textures[id]
}

// Close deletes every GL object that the backend made. Call it before the window closes.
func (b *Backend) Close() error {
	if b.ledger != nil {
		b.release()
	}
	return nil
}

func (b *Backend) release() {
	gl.UseProgram(0) // a program in use would outlive its deletion
	b.programs.release()
	for _, effect := range b.effects {
		effect.release()
	}
	for _, texture := range b.textures {
		texture.release()
	}
	b.screen.release()
	b.shadows.release()
	b.retained.release()
	b.transient.release()
	b.indices.release()
	b.timer.release()
	b.quads.release()
	*b = Backend{info: b.info}
}

func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("opengl: %w", err)
}

func lastError() error {
	switch code := gl.GetError(); code {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY:
		return errors.New("the graphics device is out of memory")
	default:
		return fmt.Errorf("the graphics driver reports error %#x", code)
	}
}

// discardErrors forgets the errors of others who share the context. It gives up
// after a few, because a lost context reports one for ever.
func discardErrors() {
	for range 8 {
		if gl.GetError() == gl.NO_ERROR {
			return
		}
	}
}

func integer(name uint32) int {
	var value int32
	gl.GetIntegerv(name, &value)
	return int(value)
}

func generate(gen func(int32, *uint32)) (name uint32) {
	gen(1, &name)
	return name
}

func discard(del func(int32, *uint32), name uint32) { del(1, &name) }
