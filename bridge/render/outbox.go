package render

import (
	"errors"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// outbox holds the changes that the backend has yet to get. They stay until it
// takes them, so a refused or skipped upload loses nothing.
type outbox struct {
	batch       driver.Batch
	lastTexture driver.TextureID
	freeIDs     []driver.TextureID
}

func (o *outbox) newTextureID() driver.TextureID {
	if last := len(o.freeIDs) - 1; last >= 0 {
		id := o.freeIDs[last]
		o.freeIDs = o.freeIDs[:last]
		return id
	}
	o.lastTexture++
	return o.lastTexture
}

func (o *outbox) createTexture(texture driver.Texture) {
	o.withdraw(texture.ID)
	o.batch.CreateTextures = append(o.batch.CreateTextures, texture)
}

func (o *outbox) releaseTexture(id driver.TextureID) {
	o.withdraw(id)
	o.batch.DestroyTextures, o.freeIDs = append(o.batch.DestroyTextures, id), append(o.freeIDs, id)
}

// withdraw forgets what was waiting to be sent for a texture.
func (o *outbox) withdraw(id driver.TextureID) {
	o.batch.CreateTextures = slices.DeleteFunc(o.batch.CreateTextures, func(t driver.Texture) bool { return t.ID == id })
	o.batch.Patches = slices.DeleteFunc(o.batch.Patches, func(p driver.Patch) bool { return p.ID == id })
}

// forgetTextures drops all that was waiting to be sent for textures.
func (o *outbox) forgetTextures() {
	o.batch.CreateTextures, o.batch.Patches, o.batch.DestroyTextures = nil, nil, nil
}

func (o *outbox) empty() bool {
	b := &o.batch
	return !b.Shrink && len(b.DirtyInstances)+len(b.DirtyPoints)+len(b.CreateTextures)+len(b.Patches)+
		len(b.CreateEffects)+len(b.DestroyTextures)+len(b.DestroyEffects) == 0
}

// send uploads the batch, and empties it unless the backend refuses it.
func (o *outbox) send(backend driver.Backend) (driver.Stats, error) {
	if o.empty() {
		return driver.Stats{}, nil
	}
	b := &o.batch
	stats, err := uploadTo(backend, b)
	if _, restApplied := errors.AsType[*driver.EffectError](err); err == nil || restApplied {
		b.Shrink = false
		clear(b.CreateTextures)
		clear(b.Patches)
		b.DirtyInstances, b.DirtyPoints, b.CreateTextures, b.Patches = b.DirtyInstances[:0], b.DirtyPoints[:0], b.CreateTextures[:0], b.Patches[:0]
		b.CreateEffects, b.DestroyTextures, b.DestroyEffects = b.CreateEffects[:0], b.DestroyTextures[:0], b.DestroyEffects[:0]
	}
	return stats, err
}
