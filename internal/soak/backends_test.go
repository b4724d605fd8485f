//go:build cgo

package soak_test

import (
	"image"
	"image/color"
	"io"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
)

// engine stands between the bridge and a physics backend.
type engine struct {
	physicsdriver.Rewinder
	game *game
}

func (e *engine) Info() physicsdriver.Info {
	e.game.faults.mayPanic("physics Info")
	return e.Rewinder.Info()
}

func (e *engine) Apply(batch *physicsdriver.Batch, out *physicsdriver.Results) error {
	passed := *batch
	if tamper := e.game.plant.physics; tamper != nil {
		tamper(&passed)
	}
	return e.game.faults.mayFail("physics Apply", func() error { return e.Rewinder.Apply(&passed, out) })
}

func (e *engine) Step(dt float64, out *physicsdriver.Results) error {
	if tamper := e.game.plant.step; tamper != nil {
		dt = tamper(dt)
	}
	return e.game.faults.mayFail("physics Step", func() error { return e.Rewinder.Step(dt, out) })
}

func (e *engine) Query(probes []physicsdriver.Probe, out *physicsdriver.Candidates) error {
	return e.game.faults.mayFail("physics Query", func() error { return e.Rewinder.Query(probes, out) })
}

func (e *engine) Inspect(out *physicsdriver.Snapshot) error {
	return e.game.faults.mayFail("physics Inspect", func() error { return e.Rewinder.Inspect(out) })
}

func (e *engine) SaveState() (copied physicsdriver.Copied, err error) {
	err = e.game.faults.mayFail("physics SaveState", func() (err error) {
		copied, err = e.Rewinder.SaveState()
		return err
	})
	return copied, err
}

func (e *engine) RestoreState(back int) (copied physicsdriver.Copied, err error) {
	err = e.game.faults.mayFail("physics RestoreState", func() (err error) {
		copied, err = e.Rewinder.RestoreState(back)
		return err
	})
	return copied, err
}

func (e *engine) Reset() error {
	e.game.rebuilds++
	return e.game.faults.mayFail("physics Reset", e.Rewinder.Reset)
}

func (e *engine) Close() error {
	e.game.rebuilds++
	return e.game.closeBackend("physics Close", e.Rewinder)
}

// renderer stands between the bridge and a render backend, and keeps what that was given.
type renderer struct {
	renderdriver.Backend
	game *game

	ledger   *renderdriver.Ledger // since the null backend refuses nothing
	tables   renderdriver.Tables
	textures map[renderdriver.TextureID]swatch
	effects  map[renderdriver.EffectID]string
	drawn    picture

	submitted int
}

// paintEvery spares the real backend most frames, since painting one costs as much as ten
// of everything else. It gets every upload, and every frame is checked.
const paintEvery = 12

// swatch sums up a texture.
type swatch struct {
	size   image.Point
	corner color.RGBA
}

func swatchOf(pixels *image.RGBA) swatch { return swatch{pixels.Rect.Size(), pixels.RGBAAt(0, 0)} }

// picture is what a frame drew.
type picture struct {
	sprites     []drawnSprite // for the witness, in order
	transients  map[color.NRGBA]bool
	backgrounds map[color.NRGBA]bool
	lights      map[color.NRGBA]renderdriver.Light
	effects     map[string]bool
}

type drawnSprite struct {
	renderdriver.Instance
	placement geom.Affine
	points    []renderdriver.Point
	blend     renderdriver.Blend
	texture   swatch
}

func (r *renderer) Info() renderdriver.Info {
	r.game.faults.mayPanic("render Info")
	return r.Backend.Info()
}

func (r *renderer) Upload(batch *renderdriver.Batch) (stats renderdriver.Stats, err error) {
	passed := *batch
	if tamper := r.game.plant.render; tamper != nil {
		tamper(&passed)
	}
	return stats, r.game.faults.mayFail("render Upload", func() error {
		if err := r.ledger.Admit(&passed); err != nil {
			return err
		}
		stats, err = r.Backend.Upload(&passed)
		r.retain(&passed, err == nil)
		return err
	})
}

func (r *renderer) retain(batch *renderdriver.Batch, compiled bool) {
	r.tables.Update(batch)
	for _, id := range batch.DestroyTextures {
		delete(r.textures, id)
	}
	for _, id := range batch.DestroyEffects {
		delete(r.effects, id)
	}
	for _, t := range batch.CreateTextures {
		if r.textures[t.ID] = (swatch{size: image.Pt(t.Width, t.Height)}); t.Pixels != nil {
			r.textures[t.ID] = swatchOf(t.Pixels)
		}
	}
	for _, effect := range batch.CreateEffects {
		if compiled {
			r.effects[effect.ID] = effect.Source
		}
	}
}

func (r *renderer) Submit(frame *renderdriver.Frame) (stats renderdriver.Stats, err error) {
	return stats, r.game.faults.mayFail("render Submit", func() error {
		if err := r.ledger.Check(frame); err != nil {
			return err
		}
		r.record(frame)
		if r.submitted++; r.submitted%paintEvery == 1 {
			stats, err = r.Backend.Submit(frame)
		}
		return err
	})
}

func (r *renderer) record(frame *renderdriver.Frame) {
	r.drawn = picture{
		sprites: r.drawn.sprites[:0], transients: map[color.NRGBA]bool{}, backgrounds: map[color.NRGBA]bool{},
		lights: map[color.NRGBA]renderdriver.Light{}, effects: map[string]bool{},
	}
	witness := r.game.witnessView().Projection()
	for _, pass := range frame.Passes {
		r.drawn.backgrounds[pass.Background] = true
		r.drawn.effects[r.effects[pass.Effect.ID]] = true
		for _, light := range pass.Lights {
			r.drawn.lights[light.Color] = light
		}
		for _, draw := range pass.Draws {
			for _, index := range draw.Indices {
				switch in, points, ok := r.tables.Lookup(frame, index); {
				case !ok:
				case index&renderdriver.Transient != 0:
					r.drawn.transients[in.Color] = true
				case pass.View == witness:
					r.drawn.sprites = append(r.drawn.sprites, drawnSprite{*in, in.Placement(frame.Alpha), points, draw.Blend, r.textures[draw.Texture]})
				}
			}
		}
	}
}

func (r *renderer) ReadPixels(id renderdriver.TextureID) (pixels *image.RGBA, err error) {
	err = r.game.faults.mayFail("render ReadPixels", func() (err error) {
		pixels, err = r.Backend.ReadPixels(id)
		return err
	})
	return pixels, err
}

func (r *renderer) Close() error { return r.game.closeBackend("render Close", r.Backend) }

// engineNames are the physics backends of this build.
func engineNames() []string {
	backend, err := chipmunk.New()
	if err != nil {
		return []string{"box2d"}
	}
	_ = backend.Close()
	return []string{"box2d", "chipmunk"}
}

func (g *game) newEngine(name string) *engine {
	g.open++
	if name == "box2d" {
		return &engine{box2d.New(), g}
	}
	backend, err := chipmunk.New()
	g.must(err)
	return &engine{backend.(physicsdriver.Rewinder), g}
}

func (g *game) newRenderer(name string) *renderer {
	g.open++
	r := &renderer{Backend: renderdriver.Null{}, game: g, textures: map[renderdriver.TextureID]swatch{}, effects: map[renderdriver.EffectID]string{}}
	switch name {
	case "soft":
		r.Backend = soft.New()
	case "opengl":
		backend, err := opengl.New()
		g.must(err)
		r.Backend = backend
	}
	r.ledger = renderdriver.NewLedger(r.Backend.Info())
	return r
}

// closeBackend closes it whatever else happens, so that a fault is not taken for a leak.
func (g *game) closeBackend(place string, backend io.Closer) error {
	g.open--
	if g.plant.unclosed != nil {
		g.plant.unclosed(backend)
	} else {
		g.must(backend.Close())
	}
	return g.faults.mayFail(place, func() error { return nil })
}

func (g *game) engine() *engine { return g.frame.Physics().Backend().(*engine) }

func (g *game) renderer() *renderer { return g.frame.Render().Backend().(*renderer) }
