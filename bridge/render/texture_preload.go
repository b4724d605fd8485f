package render

import (
	"maps"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// preloads is what a game has asked to have loaded and kept.
type preloads struct {
	byKey   map[string]preload
	pending map[string]bool // keys that were asked for since the last push
	waiting map[string]bool // keys that have yet to reach the backend
	total   int             // keys that have waited since none did
}

type preload struct {
	name       string
	background bool
}

// Preload has the next picture load textures into the backend, and keeps them there, shown or
// not, until [Textures.Release]. That frame takes as long as the files do, so runs repeat.
func (t *Textures) Preload(names ...string) { t.preload(names, false) }

// PreloadInBackground is [Textures.Preload] on other goroutines, which the file system must allow.
// No frame waits for these files, also after a Reload. What shows one is invisible until it has
// arrived, in a frame that differs from run to run; see [Textures.Progress].
func (t *Textures) PreloadInBackground(names ...string) { t.preload(names, true) }

func (t *Textures) preload(names []string, background bool) {
	p := &t.preloads
	if p.byKey == nil {
		p.byKey, p.waiting = map[string]preload{}, map[string]bool{}
	}
	if p.pending == nil {
		p.pending = map[string]bool{}
	}
	for _, name := range names {
		key := plumbing.FileKey(name)
		if last, known := p.byKey[key]; !known || last.background != background {
			p.byKey[key] = preload{name, background}
			p.pending[key] = true
			p.await(key)
		}
	}
}

// Release undoes the preloading of the named textures, or of all if none is named. Each is
// freed after 60 to 120 frames without use, so one that is preloaded again by then is not read again.
func (t *Textures) Release(names ...string) {
	p := &t.preloads
	if len(names) == 0 {
		*p = preloads{}
	}
	for _, name := range names {
		key := plumbing.FileKey(name)
		delete(p.byKey, key)
		delete(p.pending, key)
		delete(p.waiting, key)
	}
}

// Progress counts the preloaded textures, for a loading screen. Loading is over when done equals
// total, and the next preload then starts a new count. One that fails is reported, and counts as done.
func (t *Textures) Progress() (done, total int) {
	return t.preloads.total - len(t.preloads.waiting), t.preloads.total
}

func (p *preloads) has(key string) bool {
	_, ok := p.byKey[key]
	return ok
}

func (p *preloads) await(key string) {
	if len(p.waiting) == 0 {
		p.total = 0
	}
	if !p.waiting[key] {
		p.waiting[key] = true
		p.total++
	}
}

// loadPreloads loads or starts the new preloads. A cache's first call takes them all, since an earlier bridge may have had some.
func (c *textureCache) loadPreloads() {
	p := &c.library.preloads
	var keys []string
	switch {
	case !c.hasPreloads:
		keys = slices.Sorted(maps.Keys(p.byKey))
	case len(p.pending) > 0:
		keys = slices.Sorted(maps.Keys(p.pending))
	}
	c.hasPreloads, p.pending = true, nil
	for _, key := range keys {
		t := c.find(p.byKey[key].name, Color{}, ecs.Entity{})
		if t.preloaded = true; t.job != nil && !p.byKey[key].background {
			c.load(t, ecs.Entity{})
		}
		if t.job == nil {
			delete(p.waiting, key)
		}
	}
}
