package driver

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
)

// Ledger records the sizes of what a backend retains, so that input that would
// make it read out of bounds is refused before anything is drawn. A backend
// starts Upload with [Ledger.Admit] and Submit with [Ledger.Check]. The use of a
// capability that it lacks gives an error that wraps [errors.ErrUnsupported].
type Ledger struct {
	info      Info
	instances int
	textures  map[TextureID]image.Point
}

// NewLedger returns an empty ledger for the backend that info describes.
func NewLedger(info Info) *Ledger {
	info.Limits.TextureSize = cmp.Or(info.Limits.TextureSize, math.MaxInt32)
	return &Ledger{info: info, textures: map[TextureID]image.Point{}}
}

// Admit records b, or records nothing and says what is wrong with it.
func (l *Ledger) Admit(b *Batch) error {
	err := errors.Join(
		checkTable("instances", len(b.Instances), l.info.Limits.Instances, b.DirtyInstances),
		checkTable("points", len(b.Points), l.info.Limits.Points, b.DirtyPoints),
		l.checkTextures(b),
		l.checkEffects(b.CreateEffects),
	)
	if err == nil && b.Shrink {
		err = l.need(CapShrink)
	}
	if err != nil {
		return err
	}
	if b.Shrink || len(b.Instances) > l.instances {
		l.instances = len(b.Instances)
	}
	for _, id := range b.DestroyTextures {
		delete(l.textures, id)
	}
	for _, texture := range b.CreateTextures {
		l.textures[texture.ID] = image.Pt(texture.Width, texture.Height)
	}
	return nil
}

func checkTable(name string, length, limit int, dirty []Range) error {
	if limit > 0 && length > limit {
		return fmt.Errorf("a table of %d %s is beyond the limit of %d", length, name, limit)
	}
	for _, r := range dirty {
		if uint64(r.First)+uint64(r.Count) > uint64(length) {
			return fmt.Errorf("%d dirty %s from row %d do not fit a table of %d", r.Count, name, r.First, length)
		}
	}
	return nil
}

func (l *Ledger) checkTextures(b *Batch) error {
	if len(b.CreateTextures) > 0 {
		if err := l.need(CapTextures); err != nil {
			return err
		}
	}
	limit := l.info.Limits.TextureSize
	for _, t := range b.CreateTextures {
		switch {
		case t.ID == Screen:
			return errors.New("a texture has id 0; ids start at 1")
		case min(t.Width, t.Height) < 1 || max(t.Width, t.Height) > limit:
			return fmt.Errorf("texture %d is %dx%d; each side must be from 1 to %d", t.ID, t.Width, t.Height, limit)
		case t.Pixels != nil && (t.Pixels.Rect.Size() != image.Pt(t.Width, t.Height) || !complete(t.Pixels)):
			return fmt.Errorf("texture %d is %dx%d, but its image does not hold that many pixels", t.ID, t.Width, t.Height)
		}
	}
	for _, patch := range b.Patches {
		size, exists := l.sizeAfter(b, patch.ID)
		switch {
		case !exists:
			return fmt.Errorf("a patch names texture %d, which does not exist", patch.ID)
		case patch.Pixels == nil || !complete(patch.Pixels):
			return fmt.Errorf("a patch of texture %d lacks pixels", patch.ID)
		case !patch.At.In(image.Rectangle{Max: size.Sub(patch.Pixels.Rect.Size()).Add(image.Pt(1, 1))}):
			return fmt.Errorf("a patch of size %v at %v does not fit texture %d of size %v",
				patch.Pixels.Rect.Size(), patch.At, patch.ID, size)
		}
	}
	return nil
}

// complete reports whether m has pixels and its memory holds them all.
func complete(m *image.RGBA) bool {
	return !m.Rect.Empty() && m.Stride >= 4*m.Rect.Dx() && m.Stride%4 == 0 &&
		len(m.Pix) >= m.PixOffset(m.Rect.Max.X, m.Rect.Max.Y-1)
}

// sizeAfter returns the size that a texture has once b's releases and creations are done.
func (l *Ledger) sizeAfter(b *Batch, id TextureID) (size image.Point, exists bool) {
	size, exists = l.textures[id]
	for _, released := range b.DestroyTextures {
		exists = exists && released != id
	}
	for _, texture := range b.CreateTextures {
		if texture.ID == id {
			size, exists = image.Pt(texture.Width, texture.Height), true
		}
	}
	return size, exists
}

func (l *Ledger) checkEffects(effects []Effect) error {
	for _, effect := range effects {
		if effect.ID == 0 {
			return errors.New("an effect has id 0; ids start at 1")
		}
		if err := l.need(CapEffects); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ledger) need(features Capability) error {
	if lacking := features &^ l.info.Capabilities; lacking != 0 {
		return fmt.Errorf("it needs %v, which this backend lacks: %w", lacking, errors.ErrUnsupported)
	}
	return nil
}

// features returns the capabilities that p uses, apart from those of its instances.
func (p *Pass) features() (used Capability) {
	if p.Target != Screen {
		used |= CapTargets
	}
	if p.Effect.ID != 0 {
		used |= CapEffects
	}
	if len(p.Lights) > 0 {
		used |= CapLights
	}
	for _, draw := range p.Draws {
		if draw.Blend != BlendAlpha {
			used |= CapBlend
		}
		if draw.Ripple.Amplitude != 0 {
			used |= CapWater
		}
	}
	return used
}

// Check says what is wrong with f, if anything.
func (l *Ledger) Check(f *Frame) error {
	limits := l.info.Limits
	if min(f.Width, f.Height) < 0 || max(f.Width, f.Height) > limits.TextureSize {
		return fmt.Errorf("the screen is %dx%d; each side must be from 0 to %d", f.Width, f.Height, limits.TextureSize)
	}
	if err := errors.Join(
		checkTable("transient instances", len(f.Instances), limits.Instances, nil),
		checkTable("transient points", len(f.Points), limits.Points, nil),
	); err != nil {
		return err
	}
	for i := range f.Passes {
		if err := l.checkPass(&f.Passes[i], len(f.Instances)); err != nil {
			return fmt.Errorf("pass %d: %w", i, err)
		}
	}
	return nil
}

func (l *Ledger) checkPass(pass *Pass, transients int) error {
	if _, exists := l.textures[pass.Target]; !exists && pass.Target != Screen {
		return fmt.Errorf("its target, texture %d, does not exist", pass.Target)
	}
	if err := l.need(pass.features()); err != nil {
		return err
	}
	if call := pass.Effect; call.ID != 0 {
		if err := l.checkRead(call.Source, pass.Target); err != nil {
			return err
		}
	}
	for _, light := range pass.Lights {
		if err := l.checkIndices(light.Casters, transients); err != nil {
			return err
		}
	}
	for _, draw := range pass.Draws {
		if draw.Blend > BlendMultiply {
			return fmt.Errorf("there is no blend mode %d", draw.Blend)
		}
		if draw.Texture != 0 {
			if err := l.checkRead(draw.Texture, pass.Target); err != nil {
				return err
			}
		}
		if err := l.checkIndices(draw.Indices, transients); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ledger) checkRead(id, target TextureID) error {
	if _, exists := l.textures[id]; !exists {
		return fmt.Errorf("it reads texture %d, which does not exist", id)
	}
	if id == target {
		return fmt.Errorf("it reads texture %d, which is also its target", id)
	}
	return nil
}

func (l *Ledger) checkIndices(indices []Index, transients int) error {
	for _, index := range indices {
		table, length := "retained", l.instances
		if index&Transient != 0 {
			table, length = "transient", transients
		}
		if row := int(index &^ Transient); row >= length {
			return fmt.Errorf("it lists row %d of the %s table, which has %d", row, table, length)
		}
	}
	return nil
}
