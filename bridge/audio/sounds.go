package audio

import (
	"io"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Sounds is the resource that says which files to keep loaded, and how to decode them.
//
// A file comes from where a texture of that name would. It is loaded when a source or one-shot first
// names it: decoded whole if it lasts at most 10 seconds, and else opened for streaming. One that is
// missing or corrupt is reported once, and counts as a sound of no length. Those not in use are
// kept up to 32 MB, and the longest unused are freed first.
type Sounds struct {
	preloaded map[string]string // names as given, by key
	formats   []format

	// What the bridge has yet to see.
	edited    bool
	reloads   []string // keys
	reloadAll bool
}

// SoundsOf returns the world's sounds, for writing.
func SoundsOf(s ecs.Scope) *Sounds { return ecs.WriteResource[Sounds](s) }

// Preload has files loaded in the next frame, and kept until [Sounds.Release].
func (s *Sounds) Preload(names ...string) {
	if s.preloaded == nil {
		s.preloaded = map[string]string{}
	}
	for _, name := range names {
		s.preloaded[plumbing.FileKey(name)] = name
	}
	s.edited = true
}

// Release undoes the preloading of the named files, or of all if none is named.
func (s *Sounds) Release(names ...string) {
	if len(names) == 0 {
		clear(s.preloaded)
	}
	for _, name := range names {
		delete(s.preloaded, plumbing.FileKey(name))
	}
	s.edited = true
}

// Reload has the named files read again in the next frame, or all if none is named.
// What is playing them keeps its place.
func (s *Sounds) Reload(names ...string) {
	for _, name := range names {
		s.reloads = append(s.reloads, plumbing.FileKey(name))
	}
	s.reloadAll, s.edited = s.reloadAll || len(names) == 0, true
}

// AddFormat has files that start with the bytes of magic, such as "OggS", decoded by what open
// returns. Open is called again for each voice that streams, on that voice's goroutine.
func (s *Sounds) AddFormat(magic string, open func(io.ReadSeeker) (Decoder, error)) {
	s.formats = append(s.formats, format{magic, func(file *io.SectionReader) (Decoder, error) { return open(file) }})
}

// Decoder reads a sound file. A frame has one sample for each channel.
type Decoder interface {
	// SampleRate returns the frames in a second.
	SampleRate() int
	// Channels returns 1 or 2.
	Channels() int
	// Length returns the number of frames.
	Length() int64
	// SetPosition moves to a frame. It comes before the first Read, and at each turn of a loop.
	SetPosition(frame int64) error
	// Read is like io.Reader's, for interleaved samples from -1 to 1.
	Read(samples []float32) (int, error)
}
