package anim

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// library is the resource that holds a world's sheets, ready to play.
type library struct {
	ecs.Wiring
	named   map[string]*entry
	version int // counts the calls of Define
}

type entry struct {
	tracks map[string]*track // by clip
	known  bool              // it was defined, or its file was tried
}

// Define has a name stand for a copy of a sheet, in place of any earlier one or any file. Animators
// that use it carry on from their frames. If the sheet is invalid, nothing changes.
//
// Names are paths, as those of textures are, so one in a scene file is relative to that file.
func Define(w *ecs.World, name string, sheet Sheet) error {
	l := ecs.WriteResource[library](w)
	tracks, err := tracksOf(name, sheet)
	if err == nil {
		*l.entry(name) = entry{tracks, true}
		l.version++
	}
	return err
}

func tracksOf(name string, sheet Sheet) (map[string]*track, error) {
	tracks := map[string]*track{}
	for _, clipName := range sortedKeys(sheet.Clips) {
		clip := sheet.Clips[clipName]
		if err := clip.check(); err != nil {
			return nil, fmt.Errorf("sheet %q: clip %q: %w", name, clipName, err)
		}
		tracks[clipName] = newTrack(cmp.Or(sheet.Texture, name), &clip)
	}
	return tracks, nil
}

// entry is the same for all spellings of a path. A game that is saved and loaded by an
// absolute path comes back with absolute names.
func (l *library) entry(name string) *entry {
	if l.named == nil {
		l.named = map[string]*entry{}
	}
	if l.named[name] == nil {
		absolute, _ := filepath.Abs(name) // empty where there is no working directory
		key := cmp.Or(absolute, filepath.Clean(name))
		l.named[key] = cmp.Or(l.named[key], &entry{})
		l.named[name] = l.named[key]
	}
	return l.named[name]
}

// find returns a sheet's clips, reading its file if it is new. That fails once, and gives nil from then on.
func (l *library) find(w *ecs.World, name string) (tracks map[string]*track, err error) {
	found := l.entry(name)
	if !found.known {
		var sheet Sheet
		if sheet, err = Load(w, name); err == nil {
			found.tracks, err = tracksOf(name, sheet)
		}
		found.known = true
	}
	return found.tracks, err
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }
