package render

import "github.com/tandem2d/tandem/internal/plumbing"

// SetMipmaps turns mipmaps on or off for the named textures, or for all if none is named. With
// them, a texture that [FilterLinear] shows at under half its size does not shimmer. They take a
// third more memory, and a backend that lacks them draws as before.
//
// They follow Set, Reload and a camera that draws into the texture. Colours are averaged as premultiplied
// sRGB, so transparent pixels lend none. A stretched image is reduced by its more crowded direction, until the
// shorter side of its region is one pixel. An edge that a reduction cuts off shows the nearest pixel that is left.
func (t *Textures) SetMipmaps(on bool, names ...string) {
	if len(names) == 0 {
		t.allMipmaps, t.mipmaps = on, nil
	} else if t.mipmaps == nil {
		t.mipmaps = map[string]bool{}
	}
	for _, name := range names {
		t.mipmaps[plumbing.FileKey(name)] = on
	}
	t.mipmapChanges++
}

func (t *Textures) hasMipmaps(key string) bool {
	on, named := t.mipmaps[key]
	return on || !named && t.allMipmaps
}

// followMipmaps sends again the textures that have gained or lost them.
func (c *textureCache) followMipmaps() {
	if c.lastMipmaps == c.library.mipmapChanges {
		return
	}
	c.lastMipmaps = c.library.mipmapChanges
	for _, t := range c.loaded {
		if t.origin == unloaded {
			continue
		}
		if kept := c.host.images.kept[t.id]; kept.Mipmaps != c.library.hasMipmaps(t.key) {
			c.store(t, t.origin, t.size, kept.Pixels)
		}
	}
}
