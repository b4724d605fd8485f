package render

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// sweepFrames is how often unused textures are looked for. One goes at the second
// sweep that finds it so, which spares the frames of an animation from being read over and over.
const sweepFrames = 60

// textureCache holds in the backend the named textures that are in use.
type textureCache struct {
	host       *host
	library    *Textures
	tables     []*table // whose rows show them
	lastSynced uint64   // of the library's changes
	latest     knownFS  // that of the last loaded scene

	loaded   []*texture
	named    map[string]*texture    // by key, and by every other spelling met
	keyed    map[keyedName]*texture // those with a colour key
	failures map[string]failure     // by key
	frames   int
	outdated []driver.TextureID // their sprites were described with a size or a placeholder that no longer holds
}

// texture keeps its id for as long as it is loaded, whatever its name comes to stand for.
type texture struct {
	key       string
	spellings []string
	colorKey  Color
	id        driver.TextureID
	size      image.Point
	origin    textureOrigin
	loadedAt  uint64  // the library's changes then
	files     knownFS // where its file was looked for; nil is the operating system
	wanted    bool    // since the last sweep

	claimed bool        // by a camera, in this frame
	claim   image.Point // the size that the cameras ask for
}

type textureOrigin uint8

const (
	unloaded textureOrigin = iota
	fromImage
	fromCamera
	fromPlaceholder
)

func newTextureCache(h *host, tables ...*table) *textureCache {
	return &textureCache{host: h, library: TexturesOf(h.world), tables: tables, named: map[string]*texture{}, keyed: map[keyedName]*texture{}, failures: map[string]failure{}}
}

// find returns a texture, loaded. A failure names the user, unless that is zero.
func (c *textureCache) find(name string, user ecs.Entity) *texture {
	t := c.entry(name)
	if t.origin == unloaded {
		c.load(t, user)
	}
	return t
}

// keyedName names a texture in which a colour stands for transparent.
type keyedName struct {
	name string
	key  Color
}

// findKeyed is find for a texture with a colour key, which is loaded apart from the plain one.
func (c *textureCache) findKeyed(name keyedName, user ecs.Entity) *texture {
	t := c.keyed[name]
	if t == nil {
		t = &texture{key: textureKey(name.name), spellings: []string{name.name}, colorKey: name.key, id: c.host.images.outbox.newTextureID()}
		c.loaded, c.keyed[name] = append(c.loaded, t), t
		c.load(t, user)
	}
	t.wanted = true
	return t
}

func (c *textureCache) entry(name string) *texture {
	t := c.named[name]
	if t == nil {
		key := textureKey(name)
		if t = c.named[key]; t == nil {
			t = &texture{key: key, id: c.host.images.outbox.newTextureID()}
			c.loaded = append(c.loaded, t)
		}
		t.spellings, c.named[key], c.named[name] = append(t.spellings, name), t, t
	}
	t.wanted = true
	return t
}

func (c *textureCache) maxSide() int {
	return min(cmp.Or(c.host.info.Limits.TextureSize, maxTextureSide), maxTextureSide)
}

func (c *textureCache) load(t *texture, user ecs.Entity) {
	var err error
	pixels, origin := c.library.images[t.key], fromImage
	if pixels != nil {
		err = checkImageSize(pixels.Rect.Size(), c.maxSide())
	} else {
		files := c.library.filesFor(c.host.world, t.spellings[0])
		t.files = know(files)
		if pixels, err = readImage(files, t.spellings[0], c.maxSide()); err == nil {
			c.host.note(plumbing.TextureDecoded, t.spellings[0])
		}
	}
	if err != nil {
		pixels, origin = placeholder(), fromPlaceholder
		c.reportFailure(t, user, err)
	} else {
		delete(c.failures, t.key)
		if t.colorKey.set {
			pixels = keyedOut(pixels, t.colorKey)
		}
	}
	t.loadedAt = c.library.changes
	c.fill(t, origin, pixels.Rect.Size(), pixels)
}

func (c *textureCache) fill(t *texture, origin textureOrigin, size image.Point, pixels *image.RGBA) {
	if (size != t.size || (origin == fromPlaceholder) != (t.origin == fromPlaceholder)) && t.origin != unloaded {
		c.outdated = append(c.outdated, t.id)
	}
	t.origin, t.size = origin, size
	c.host.images.keep(driver.Texture{ID: t.id, Width: size.X, Height: size.Y, Pixels: pixels})
}

// failure is what was last reported of a texture.
type failure struct {
	reason  string
	changes uint64 // of the library, at that time
}

// reportFailure reports a failure once. A file that is reloaded and still fails is reported again.
func (c *textureCache) reportFailure(t *texture, user ecs.Entity, err error) {
	last := c.failures[t.key]
	reloaded := c.library.images[t.key] == nil && c.library.changedSince(t.key, last.changes)
	if last.reason == err.Error() && !reloaded {
		return
	}
	// A game that makes up names for ever must not fill the memory with them.
	const maxForgotten = 256
	if len(c.failures) > len(c.loaded)+maxForgotten {
		maps.DeleteFunc(c.failures, func(key string, _ failure) bool { return c.named[key] == nil })
	}
	c.failures[t.key] = failure{err.Error(), c.library.changes}
	err = fmt.Errorf("texture %q is drawn as a placeholder: %w", t.spellings[0], err)
	if !user.IsZero() {
		err = fmt.Errorf("%s: %w", c.host.world.Describe(user), err)
	}
	c.host.world.Report(err)
}

func (c *textureCache) inUse(t *texture) bool {
	for _, table := range c.tables {
		if table.users.has(t.id) {
			return true
		}
	}
	return false
}

// followLibrary loads again what has been set, removed or reloaded.
func (c *textureCache) followLibrary() {
	if c.lastSynced == c.library.changes {
		return
	}
	for _, t := range c.loaded {
		if (t.origin == fromImage || t.origin == fromPlaceholder) && c.library.changedSince(t.key, t.loadedAt) {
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
		if t.origin != fromImage && t.origin != fromPlaceholder || c.library.images[t.key] != nil {
			continue
		}
		if files := c.library.filesFor(c.host.world, t.spellings[0]); files != nil && !t.files.is(files) {
			c.load(t, ecs.Entity{})
		}
	}
}

// retry loads again what has failed, for a backend that may have higher limits.
func (c *textureCache) retry() {
	for _, t := range c.loaded {
		if t.origin == fromPlaceholder {
			c.load(t, ecs.Entity{})
		}
	}
}

func (c *textureCache) endFrame() {
	if c.frames++; c.frames%sweepFrames != 0 {
		return
	}
	c.drop(func(t *texture) bool { return !t.wanted })
	for _, t := range c.loaded {
		t.wanted = c.inUse(t)
	}
}

// drop frees, among the textures that no row shows and no camera draws, those chosen.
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
		c.host.images.release(t.id)
		return true
	})
}

func (c *textureCache) dropUnused() { c.drop(func(*texture) bool { return true }) }

// fits returns an error for the first texture that a backend could not hold.
func (c *textureCache) fits(info driver.Info) error {
	for _, t := range c.loaded {
		if t.origin == fromCamera && !info.Capabilities.Has(targetFeatures) {
			return fmt.Errorf("a camera draws into texture %q, which needs %v", t.spellings[0], targetFeatures&^info.Capabilities)
		}
		if err := checkImageSize(t.size, cmp.Or(info.Limits.TextureSize, maxTextureSide)); err != nil {
			return fmt.Errorf("texture %q: %w", t.spellings[0], err)
		}
	}
	return nil
}

// pushTextures brings the textures up to date, before the components that show them.
func (b *Bridge) pushTextures() {
	c := b.host.textures
	b.cameras.claimTargets()
	c.followLibrary()
	c.followScenes()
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
