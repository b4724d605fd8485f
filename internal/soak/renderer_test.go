//go:build cgo

package soak_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"slices"

	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/ebiten"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
)

// renderer stands between the bridge and a render backend, and keeps what that was given.
type renderer struct {
	renderdriver.Backend
	game *game
	// reference gets all that a backend on a device does, and must paint nearly the same. It is nil for the others.
	reference renderdriver.Backend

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
	size           image.Point
	corner         color.RGBA
	keyed, mipmaps bool
}

func swatchOf(pixels *image.RGBA) swatch {
	return swatch{size: pixels.Rect.Size(), corner: pixels.RGBAAt(0, 0), keyed: len(pixels.Pix) > 4 && pixels.Pix[7] == 0}
}

// picture is what a frame drew.
type picture struct {
	sprites, tiles []drawnSprite // for the witness, in order
	transients     map[color.NRGBA]bool
	backgrounds    map[color.NRGBA]bool
	lights         map[color.NRGBA]renderdriver.Light
	effects        map[string]bool

	showsTarget   bool   // whose pixels may be left from an earlier frame
	sum, pixelSum uint32 // of all that it drew, and of the screen if that was painted
}

type drawnSprite struct {
	renderdriver.Instance
	placement geom.Affine
	points    []renderdriver.Point
	blend     renderdriver.Blend
	texture   swatch
}

func (g *game) newRenderer(name string) *renderer {
	g.open++
	for _, name := range artNames {
		if _, readable := g.imageFiles[name]; !readable { // it is tried again for a new backend
			g.mayLoad(name)
		}
	}
	r := &renderer{Backend: renderdriver.Null{}, game: g, textures: map[renderdriver.TextureID]swatch{}, effects: map[renderdriver.EffectID]string{}}
	switch name {
	case "soft":
		r.Backend = soft.New()
	case "ebiten":
		r.Backend, r.reference = ebiten.New(), soft.New()
	case "opengl":
		backend, err := opengl.New()
		g.must(err)
		r.Backend, r.reference = backend, soft.New()
	}
	r.ledger = renderdriver.NewLedger(r.Backend.Info())
	return r
}

func (g *game) renderer() *renderer { return g.frame.Render().Backend().(*renderer) }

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
		held := swatch{size: image.Pt(t.Width, t.Height)}
		if t.Pixels != nil {
			held = swatchOf(t.Pixels)
		}
		held.mipmaps = t.Mipmaps
		r.textures[t.ID] = held
	}
	for _, effect := range batch.CreateEffects {
		if compiled {
			r.effects[effect.ID] = effect.Source
		}
	}
	if plain := *batch; r.reference != nil {
		plain.CreateEffects, plain.DestroyEffects = nil, nil
		_, err := r.reference.Upload(&plain)
		r.game.must(err)
	}
}

func (r *renderer) Submit(frame *renderdriver.Frame) (stats renderdriver.Stats, err error) {
	return stats, r.game.faults.mayFail("render Submit", func() error {
		if err := r.ledger.Check(frame); err != nil || r.game.waiting {
			return err
		}
		r.record(r.tampered(frame, r.game.plant.submit))
		if r.submitted++; r.submitted%paintEvery == 1 {
			stats, err = r.paint(frame)
		}
		return err
	})
}

func (r *renderer) tampered(frame *renderdriver.Frame, tamper func(*game, *renderdriver.Pass)) *renderdriver.Frame {
	if tamper != nil {
		frame = new(*frame)
		frame.Passes = slices.Clone(frame.Passes)
		for i := range frame.Passes {
			tamper(r.game, &frame.Passes[i])
		}
	}
	return frame
}

func (r *renderer) record(frame *renderdriver.Frame) {
	r.drawn = picture{
		sprites: r.drawn.sprites[:0], tiles: r.drawn.tiles[:0], transients: map[color.NRGBA]bool{}, backgrounds: map[color.NRGBA]bool{},
		lights: map[color.NRGBA]renderdriver.Light{}, effects: map[string]bool{},
	}
	witness := r.game.witnessView().Projection()
	toWorld, _ := witness.Inverse()
	for _, pass := range frame.Passes {
		r.drawn.backgrounds[pass.Background] = true
		r.drawn.effects[r.effects[pass.Effect.ID]] = true
		for _, light := range pass.Lights {
			r.drawn.lights[light.Color] = light
		}
		witnessed, shift := pass.View.X == witness.X && pass.View.Y == witness.Y, toWorld.Mul(pass.View) // by a parallax
		for _, draw := range pass.Draws {
			for _, index := range draw.Indices {
				if in, points, ok := r.tables.Lookup(frame, index); ok {
					drawn := drawnSprite{*in, shift.Mul(in.Placement(frame.Alpha)), points, draw.Blend, swatch{}}
					if in.Flags&renderdriver.Textured != 0 {
						drawn.texture = r.textures[draw.Texture]
					}
					r.drawn.add(&drawn, index&renderdriver.Transient != 0, witnessed)
				}
			}
		}
	}
}

func (p *picture) add(s *drawnSprite, transient, witnessed bool) {
	switch {
	case transient:
		p.transients[s.Color] = true
		return
	case witnessed && s.Flags&renderdriver.Watertight != 0:
		p.tiles = append(p.tiles, *s)
	case witnessed:
		p.sprites = append(p.sprites, *s)
	}
	p.showsTarget = p.showsTarget || s.texture == swatch{size: image.Pt(targetSide, targetSide), mipmaps: s.texture.mipmaps}
	at, corner := s.placement, s.texture.corner
	bits := []byte{s.Color.R, s.Color.G, s.Color.B, corner.R, corner.G, corner.B, uint8(s.Region.X), uint8(s.Region.Y)}
	bits, _ = binary.Append(bits, binary.LittleEndian, []float64{at.X.X, at.X.Y, at.Y.X, at.Y.Y, at.Origin.X, at.Origin.Y})
	p.sum = crc32.Update(p.sum, crc32.IEEETable, bits)
}

// paint has the real backend draw a frame, and looks at the pixels where it can.
func (r *renderer) paint(frame *renderdriver.Frame) (renderdriver.Stats, error) {
	info := r.Backend.Info()
	stats, err := r.Backend.Submit(r.tampered(frame, r.game.plant.paint))
	if r.game.tally["painted by "+info.Name]++; err != nil || info.Name == "null" || r.drawn.showsTarget {
		return stats, err
	}
	got, err := r.Backend.ReadPixels(renderdriver.Screen)
	if err != nil {
		return stats, err
	}
	r.drawn.pixelSum = crc32.ChecksumIEEE(got.Pix)
	if r.reference != nil && !slices.ContainsFunc(frame.Passes, func(p renderdriver.Pass) bool { return p.Effect.ID != 0 }) {
		r.game.must(r.compare(got, frame))
		r.game.tally["held against soft"]++
	}
	return stats, nil
}

// compare lets a few pixels stray, where rounding decides which side of a hard edge they are on.
func (r *renderer) compare(got *image.RGBA, frame *renderdriver.Frame) error {
	const closeEnough, maxStrays = 8, 8
	if _, err := r.reference.Submit(frame); err != nil {
		return err
	}
	want, err := r.reference.ReadPixels(renderdriver.Screen)
	if err != nil {
		return err
	}
	strays := map[int]bool{}
	for i, value := range want.Pix {
		if max(value, got.Pix[i])-min(value, got.Pix[i]) > closeEnough {
			strays[i/4] = true
		}
	}
	if len(strays) > maxStrays {
		return fmt.Errorf("%d pixels of %s differ from those of soft", len(strays), r.Backend.Info().Name)
	}
	return nil
}

func (r *renderer) ReadPixels(id renderdriver.TextureID) (pixels *image.RGBA, err error) {
	err = r.game.faults.mayFail("render ReadPixels", func() (err error) {
		pixels, err = r.Backend.ReadPixels(id)
		return err
	})
	return pixels, err
}

func (r *renderer) Close() error { return r.game.closeBackend("render Close", r.Backend) }
