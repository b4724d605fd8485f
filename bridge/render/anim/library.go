package anim

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// library is the resource that holds a world's sheets, ready to play.
type library struct {
	tracks  map[string]map[string]*track // by sheet and clip; nil for a file that failed
	edition int                          // counts the calls of Define
}

// Define has a name stand for a copy of a sheet, in place of any earlier one or any file. Animators
// that use it carry on from their frames. If the sheet is invalid, nothing changes.
//
// Names are paths, as those of textures are, so one in a scene file is relative to that file.
func Define(w *ecs.World, name string, sheet Sheet) error {
	l := ecs.WriteResource[library](w)
	tracks, err := tracksOf(name, sheet)
	if err == nil {
		l.put(name, tracks)
		l.edition++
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

func (l *library) put(name string, tracks map[string]*track) {
	if l.tracks == nil {
		l.tracks = map[string]map[string]*track{}
	}
	l.tracks[keyOf(name)] = tracks
}

// find returns a sheet's clips, reading its file if it is new. That fails once, and gives nil from then on.
func (l *library) find(w *ecs.World, name string) (map[string]*track, error) {
	tracks, known := l.tracks[keyOf(name)]
	if known {
		return tracks, nil
	}
	sheet, err := Load(w, name)
	if err == nil {
		tracks, err = tracksOf(name, sheet)
	}
	l.put(name, tracks)
	return tracks, err
}

// keyOf is the same for all spellings of a path. A game that is saved and loaded by an absolute
// path comes back with absolute names.
func keyOf(name string) string {
	if filepath.IsAbs(name) {
		here, _ := os.Getwd() // without it Rel fails
		if relative, err := filepath.Rel(here, name); err == nil {
			name = relative
		}
	}
	return path.Clean(filepath.ToSlash(name))
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }
