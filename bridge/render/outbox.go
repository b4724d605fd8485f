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
	o.batch.Textures = append(o.batch.Textures, texture)
}

func (o *outbox) releaseTexture(id driver.TextureID) {
	o.withdraw(id)
	o.batch.ReleaseTextures, o.freeIDs = append(o.batch.ReleaseTextures, id), append(o.freeIDs, id)
}

// withdraw forgets what was waiting to be sent for a texture.
func (o *outbox) withdraw(id driver.TextureID) {
	o.batch.Textures = slices.DeleteFunc(o.batch.Textures, func(t driver.Texture) bool { return t.ID == id })
	o.batch.Patches = slices.DeleteFunc(o.batch.Patches, func(p driver.Patch) bool { return p.ID == id })
}

// forgetTextures drops all that was waiting to be sent for textures.
func (o *outbox) forgetTextures() {
	o.batch.Textures, o.batch.Patches, o.batch.ReleaseTextures = nil, nil, nil
}

func (o *outbox) empty() bool {
	b := &o.batch
	return len(b.DirtyInstances)+len(b.DirtyPoints)+len(b.Textures)+len(b.Patches)+
		len(b.Effects)+len(b.ReleaseTextures)+len(b.ReleaseEffects) == 0
}

// send uploads the batch, and empties it unless the backend refuses it.
func (o *outbox) send(backend driver.Backend) (driver.Stats, error) {
	if o.empty() {
		return driver.Stats{}, nil
	}
	b := &o.batch
	stats, err := backend.Upload(b)
	if _, restApplied := errors.AsType[*driver.EffectError](err); err == nil || restApplied {
		clear(b.Textures)
		clear(b.Patches)
		b.DirtyInstances, b.DirtyPoints, b.Textures, b.Patches = b.DirtyInstances[:0], b.DirtyPoints[:0], b.Textures[:0], b.Patches[:0]
		b.Effects, b.ReleaseTextures, b.ReleaseEffects = b.Effects[:0], b.ReleaseTextures[:0], b.ReleaseEffects[:0]
	}
	return stats, err
}
