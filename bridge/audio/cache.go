package audio

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// What the sounds that are not in use may take, and what each counts for beside its samples.
// Those two bound the names that are remembered, and the files that stay open.
const (
	idleBudget = 32 << 20
	entrySize  = 4 << 10
	streamSize = 4 << 20
)

// sound is a file in the cache.
type sound struct {
	key       string
	names     []string   // the spellings that have been used; the first is opened
	file      *soundFile // nil if it could not be loaded
	users     int        // a preload is one
	preloaded bool
	idleSince uint64
	reported  bool
}

func (s *sound) seconds() float64 {
	if s.file == nil {
		return 0
	}
	return float64(s.file.Frames) / float64(s.file.Rate)
}

func (s *sound) size() int {
	switch {
	case s.file == nil:
		return entrySize
	case s.file.Stream != nil:
		return streamSize
	}
	return entrySize + 4*len(s.file.Samples)
}

// cache loads sounds by name, and frees those that have gone unused the longest.
type cache struct {
	world   *ecs.World
	library *Sounds

	sounds   map[string]*sound // by key
	byName   map[string]*sound // because making a key may allocate
	idleSize int
	releases uint64
}

func newCache(w *ecs.World) *cache {
	library := SoundsOf(w)
	library.edited = true // an earlier frame may have seen the preloads
	return &cache{world: w, library: library, sounds: map[string]*sound{}, byName: map[string]*sound{}}
}

func (c *cache) acquire(name string) *sound {
	s := c.byName[name]
	if s == nil {
		s = c.addName(name)
	}
	if s.users == 0 {
		c.idleSize -= s.size()
	}
	s.users++
	return s
}

// addName returns the sound for a new spelling. One that it has to load starts as idle.
func (c *cache) addName(name string) *sound {
	key := plumbing.FileKey(name)
	s := c.sounds[key]
	if s == nil {
		s = &sound{key: key, names: []string{name}}
		c.load(s)
		c.sounds[key], c.idleSize = s, c.idleSize+s.size()
	} else {
		s.names = append(s.names, name)
	}
	c.byName[name] = s
	return s
}

func (c *cache) release(s *sound) {
	if s.users--; s.users == 0 {
		c.releases++
		s.idleSince, c.idleSize = c.releases, c.idleSize+s.size()
	}
}

func (c *cache) load(s *sound) {
	file, err := render.OpenAsset(c.world, s.names[0])
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // the report names the file
	}
	if s.file, s.reported = nil, false; err == nil {
		s.file, err = loadFile(file, c.library.formats)
	}
	if err != nil {
		c.report(s, err)
	} else {
		c.checkDamage(s)
	}
}

// checkDamage reports what loading the sound, or a stream of it, has run into.
func (c *cache) checkDamage(s *sound) {
	if err := s.file.failure.Load(); err != nil && !s.reported {
		c.report(s, *err)
	}
}

func (c *cache) report(s *sound, err error) {
	s.reported = true
	c.world.Report(fmt.Errorf("sound %q: %w", s.names[0], err))
}

// follow applies the edits to the library, and reports whether a sound in use was read again.
func (c *cache) follow() (reloaded bool) {
	l := c.library
	if !l.edited {
		return false
	}
	for _, key := range slices.Sorted(maps.Keys(c.sounds)) {
		s := c.sounds[key]
		if _, wanted := l.preloaded[key]; s.preloaded && !wanted {
			s.preloaded = false
			c.release(s)
		}
		switch {
		case !l.reloadAll && !slices.Contains(l.reloads, key):
		case s.users == 0:
			c.evict(s)
		default:
			s.close()
			c.load(s)
			reloaded = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(l.preloaded)) {
		if s := c.sounds[key]; s == nil || !s.preloaded {
			c.acquire(l.preloaded[key]).preloaded = true
		}
	}
	l.edited, l.reloads, l.reloadAll = false, nil, false
	return reloaded
}

func (c *cache) trim() {
	for c.idleSize > idleBudget {
		var oldest *sound
		for _, s := range c.sounds {
			if s.users == 0 && (oldest == nil || s.idleSince < oldest.idleSince) {
				oldest = s
			}
		}
		c.evict(oldest)
	}
}

func (c *cache) evict(s *sound) {
	c.idleSize -= s.size()
	s.close()
	delete(c.sounds, s.key)
	for _, name := range s.names {
		delete(c.byName, name)
	}
}

func (s *sound) close() {
	if s.file != nil && s.file.Stream != nil {
		s.file.release()
	}
}

func (c *cache) close() {
	for _, s := range c.sounds {
		s.close()
	}
}
