package render

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// textureCache holds in the backend the named textures that are in use.
type textureCache struct {
	host        *host
	library     *Textures
	tables      []*table // whose rows show them
	lastSynced  uint64   // of the library's changes
	lastMipmaps uint64   // of its mipmapChanges
	hasPreloads bool     // those from before it was made
	latest      knownFS  // that of the last loaded scene

	loaded   []*texture
	named    map[string]*texture    // by key, and by every other spelling met
	keyed    map[keyedName]*texture // those with a colour key
	failures map[string]failure     // by key
	loader   textureLoader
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
	loadedAt  uint64     // the library's changes then
	files     knownFS    // where its file was looked for; nil is the operating system
	wanted    bool       // since the last sweep
	idle      int        // sweeps that found it unwanted since its last use; while above 0 it follows no change
	preloaded bool       // now or earlier, so the game says when it may go
	job       *decodeJob // nil unless its file is being read in the background

	claimed bool        // by a camera, in this frame
	claim   image.Point // the size that the cameras ask for
}

type textureOrigin uint8

const (
	unloaded textureOrigin = iota
	fromImage
	fromFile
	fromCamera
	fromPlaceholder
)

func newTextureCache(h *host, tables ...*table) *textureCache {
	return &textureCache{host: h, library: TexturesOf(h.world), tables: tables, named: map[string]*texture{}, keyed: map[keyedName]*texture{}, failures: map[string]failure{}}
}

// find returns a texture, loaded. A failure names the user, unless that is zero.
func (c *textureCache) find(name string, colorKey Color, user ecs.Entity) *texture {
	var t *texture
	if colorKey.set {
		t = c.keyedEntry(keyedName{name, colorKey})
	} else {
		t = c.entry(name)
	}
	if t.origin == unloaded || t.origin != fromCamera && t.idle > 0 && !c.isCurrent(t) {
		c.load(t, user)
	}
	t.wanted, t.idle = true, 0
	return t
}

// keyedName names a texture in which a colour stands for transparent.
type keyedName struct {
	name string
	key  Color
}

// keyedEntry is entry for a texture with a colour key, which is loaded apart from the plain one.
func (c *textureCache) keyedEntry(name keyedName) *texture {
	t := c.keyed[name]
	if t == nil {
		t = &texture{key: plumbing.FileKey(name.name), spellings: []string{name.name}, colorKey: name.key, id: c.host.images.outbox.newTextureID()}
		c.loaded, c.keyed[name] = append(c.loaded, t), t
	}
	return t
}

// entry returns the texture of a name, which is unloaded if it is new.
func (c *textureCache) entry(name string) *texture {
	t := c.named[name]
	if t == nil {
		key := plumbing.FileKey(name)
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

// load gives a texture what its name now stands for, or starts to.
func (c *textureCache) load(t *texture, user ecs.Entity) {
	t.loadedAt = c.library.changes
	if pixels := c.library.images[t.key]; pixels != nil {
		c.finish(t, user, fromImage, pixels, checkImageSize(pixels.Rect.Size(), c.maxSide()))
		return
	}
	name, files := t.spellings[0], c.library.filesFor(c.host.world, t.spellings[0])
	t.files = know(files)
	plain, background := c.named[t.key], c.library.preloads.byKey[t.key].background
	switch derives := t.colorKey.set && plain != nil && plain.job == nil && c.isCurrent(plain); {
	case derives && plain.origin == fromFile:
		c.finish(t, user, fromFile, c.host.images.kept[plain.id].Pixels, nil)
	case derives && plain.origin == fromPlaceholder && background && t.origin != fromPlaceholder: // not on a retry
		c.fill(t, fromPlaceholder, plain.size, placeholder())
	case background:
		if t.origin == unloaded {
			c.store(t, fromPlaceholder, image.Pt(1, 1), nil) // a transparent one
		}
		if c.loader.start(t, files, c.maxSide()); t == plain {
			c.library.preloads.await(t.key)
		}
	default:
		pixels, err := readImage(context.Background(), files, name, c.maxSide())
		if err == nil {
			c.host.note(plumbing.TextureDecoded, name)
		}
		c.finish(t, user, fromFile, pixels, err)
	}
}

// finish gives a texture its pixels, or after an error the placeholder's.
func (c *textureCache) finish(t *texture, user ecs.Entity, origin textureOrigin, pixels *image.RGBA, err error) {
	for _, job := range c.loader.jobs { // Progress counts the file as done, so its copies with colour keys must be too
		if keyed := job.texture; keyed.job == job && keyed.key == t.key && keyed.colorKey.set && !t.colorKey.set {
			keyed.loadedAt, keyed.files = t.loadedAt, t.files
			c.finish(keyed, user, origin, pixels, err)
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
	c.fill(t, origin, pixels.Rect.Size(), pixels)
}

// isCurrent reports whether a texture's name still stands for the file that it was read from.
func (c *textureCache) isCurrent(t *texture) bool {
	return !c.library.changedSince(t.key, t.loadedAt) && t.files.is(c.library.filesFor(c.host.world, t.spellings[0]))
}

// fill ends the loading of a texture.
func (c *textureCache) fill(t *texture, origin textureOrigin, size image.Point, pixels *image.RGBA) {
	if t.cancelJob(); !t.colorKey.set {
		delete(c.library.preloads.waiting, t.key)
	}
	c.store(t, origin, size, pixels)
}

func (c *textureCache) store(t *texture, origin textureOrigin, size image.Point, pixels *image.RGBA) {
	if (size != t.size || (origin == fromPlaceholder) != (t.origin == fromPlaceholder)) && t.origin != unloaded {
		c.outdated = append(c.outdated, t.id)
	}
	t.origin, t.size = origin, size
	c.host.images.keep(driver.Texture{ID: t.id, Width: size.X, Height: size.Y, Pixels: pixels, Mipmaps: c.library.hasMipmaps(t.key)})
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

// retry loads again what has failed or is being read, for a backend that may have other limits.
func (c *textureCache) retry() {
	for _, t := range c.loaded {
		if t.origin == fromPlaceholder || t.job != nil {
			c.load(t, ecs.Entity{})
		}
	}
}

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
