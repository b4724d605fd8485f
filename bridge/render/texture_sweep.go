package render

import (
	"cmp"
	"slices"
)

const (
	// sweepFrames is how often unused textures are looked for. One is idle from the second
	// sweep that finds it so, which spares the frames of an animation from being sent over and over.
	sweepFrames = 60

	// An idle texture from a file stays for a while, since it is slow to decode again.
	maxIdleSweeps = 60
	maxIdleBytes  = 128 << 20
)

// endFrame frees the idle textures that are not worth keeping, the longest unused first.
func (c *textureCache) endFrame() {
	if c.frames++; c.frames%sweepFrames != 0 {
		return
	}
	for _, t := range c.loaded {
		if !t.wanted {
			t.idle++
		}
		t.wanted = c.inUse(t)
	}
	slices.SortStableFunc(c.loaded, func(a, b *texture) int { return cmp.Compare(a.idle, b.idle) })
	room := maxIdleBytes
	c.drop(func(t *texture) bool {
		if t.idle == 0 {
			return false
		}
		if t.origin != fromFile || t.preloaded || t.idle > maxIdleSweeps || t.bytes() > room {
			return true
		}
		room -= t.bytes()
		return false
	})
}

func (t *texture) bytes() int { return 4 * t.size.X * t.size.Y }

// inUse reports whether a texture is preloaded, or a row shows it.
func (c *textureCache) inUse(t *texture) bool {
	for _, table := range c.tables {
		if table.users.has(t.id) {
			return true
		}
	}
	return c.library.preloads.has(t.key)
}

// drop frees, among the textures that are not in use and that no camera draws, those chosen.
func (c *textureCache) drop(chosen func(*texture) bool) {
	c.loaded = slices.DeleteFunc(c.loaded, func(t *texture) bool {
		if t.origin == fromCamera || c.inUse(t) || !chosen(t) {
			return false
		}
		if t.colorKey.set {
			delete(c.keyed, keyedName{t.spellings[0], t.colorKey})
		} else {
			delete(c.named, t.key)
			for _, name := range t.spellings {
				delete(c.named, name)
			}
		}
		t.cancelJob()
		c.host.images.release(t.id)
		return true
	})
}

func (c *textureCache) dropUnused() { c.drop(func(*texture) bool { return true }) }
