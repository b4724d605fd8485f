package render

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// maxIdleFrames is how long an unused target is kept, for a light that leaves the view and comes back.
const maxIdleFrames = 120

// targetPool lends textures to a frame's targets, and keeps them for later frames.
type targetPool struct {
	outbox   *outbox
	textures []pooledTexture
}

type pooledTexture struct {
	id            driver.TextureID
	width, height int
	lent          bool
	idle          int // frames ended since it was last lent
}

func (p *targetPool) borrow(width, height int) driver.TextureID {
	at := slices.IndexFunc(p.textures, func(t pooledTexture) bool { return !t.lent && t.width == width && t.height == height })
	if at < 0 {
		// Remaking one that sat out the last frame keeps a window that is being resized from piling them up.
		if at = slices.IndexFunc(p.textures, func(t pooledTexture) bool { return t.idle > 1 }); at < 0 {
			at, p.textures = len(p.textures), append(p.textures, pooledTexture{id: p.outbox.newTextureID()})
		}
		p.outbox.createTexture(driver.Texture{ID: p.textures[at].id, Width: width, Height: height})
	}
	p.textures[at] = pooledTexture{id: p.textures[at].id, width: width, height: height, lent: true}
	return p.textures[at].id
}

func (p *targetPool) giveBack(id driver.TextureID) {
	p.textures[slices.IndexFunc(p.textures, func(t pooledTexture) bool { return t.id == id })].lent = false
}

func (p *targetPool) endFrame() {
	kept := p.textures[:0]
	for _, t := range p.textures {
		if t.idle++; t.idle > maxIdleFrames {
			p.outbox.releaseTexture(t.id)
		} else {
			kept = append(kept, t)
		}
	}
	p.textures = kept
}

// drop releases every texture.
func (p *targetPool) drop() {
	for _, t := range p.textures {
		p.outbox.releaseTexture(t.id)
	}
	p.textures = p.textures[:0]
}
