package audio

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// What the sounds that are not in use may take, and what each counts for beside its samples.
// Those two bound the names that are remembered, and the files that stay open.
const (
	idleBudget = 32 << 20
	entrySize  = 4 << 10
	streamSize = 4 << 20
)

// sound is what a name stands for.
type sound struct {
	name      string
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
	open    func(name string) (fs.File, error)

	sounds   map[string]*sound
	idleSize int
	releases uint64
}

func (c *cache) acquire(name string) *sound {
	s := c.sounds[name]
	if s == nil {
		s = &sound{name: name}
		c.sounds[name] = s
		c.load(s)
	} else if s.users == 0 {
		c.idleSize -= s.size()
	}
	s.users++
	return s
}

func (c *cache) release(s *sound) {
	if s.users--; s.users == 0 {
		c.releases++
		s.idleSince, c.idleSize = c.releases, c.idleSize+s.size()
	}
}

func (c *cache) load(s *sound) {
	file, err := c.open(s.name)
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
	c.world.Report(fmt.Errorf("sound %q: %w", s.name, err))
}

// follow carries out the edits to the library, and reports whether a sound in use was read again.
func (c *cache) follow() (reloaded bool) {
	l := c.library
	if !l.edited {
		return false
	}
	for _, name := range slices.Sorted(maps.Keys(c.sounds)) {
		s := c.sounds[name]
		if s.preloaded && !l.preloaded[name] {
			s.preloaded = false
			c.release(s)
		}
		switch {
		case !l.reloadAll && !slices.Contains(l.reloads, name):
		case s.users == 0:
			c.evict(s)
		default:
			s.close()
			c.load(s)
			reloaded = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.preloaded)) {
		if s := c.sounds[name]; s == nil || !s.preloaded {
			c.acquire(name).preloaded = true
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
	delete(c.sounds, s.name)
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
