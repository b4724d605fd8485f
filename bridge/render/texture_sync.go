package render

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
)

// pushTextures brings the textures up to date, before the components that show them.
func (b *Bridge) pushTextures() {
	c := b.host.textures
	b.cameras.claimTargets()
	c.followLibrary()
	c.followScenes()
	c.followMipmaps()
	c.loadPreloads()
	c.loader.collect(func(t *texture, r decodeResult) { c.finish(t, ecs.Entity{}, fromFile, r.pixels, r.err) })
	c.endFrame()
	for _, texture := range c.outdated {
		b.drawables.markStale(texture)
		b.effects.markStale(texture)
	}
	c.outdated = c.outdated[:0]
}

// markStale has the next push describe anew the components that show a texture.
func (g *group) markStale(texture driver.TextureID) {
	for row := range g.table.users.rows(texture) {
		o := g.table.objects.At(row)
		g.sources[o.source].stale = append(g.sources[o.source].stale, o.entity)
	}
}

func (t *texture) followsLibrary() bool {
	return t.origin != unloaded && t.origin != fromCamera && t.idle == 0
}

// followLibrary loads again what has been set, removed or reloaded.
func (c *textureCache) followLibrary() {
	if c.lastSynced == c.library.changes {
		return
	}
	for _, t := range c.loaded {
		if t.followsLibrary() && c.library.changedSince(t.key, t.loadedAt) {
			c.load(t, ecs.Entity{})
		}
	}
	c.lastSynced = c.library.changes
}

// followScenes reads again the files that another scene's file system now supplies.
// One that none supplies any more is kept, for the entities that outlive their scene.
func (c *textureCache) followScenes() {
	latest := scene.AssetFS(c.host.world, ".")
	if c.latest.is(latest) {
		return
	}
	c.latest = know(latest)
	for _, t := range c.loaded {
		if !t.followsLibrary() || c.library.images[t.key] != nil {
			continue
		}
		if files := c.library.filesFor(c.host.world, t.spellings[0]); files != nil && !t.files.is(files) {
			c.load(t, ecs.Entity{})
		}
	}
}
