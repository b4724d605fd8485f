// Package tiled opens the maps and worlds of the Tiled editor, as XML or as JSON.
//
// [OpenFile] and [Open] return a [level.Project], which loads each map into a world as a
// level: its layers as children of one entity, and an entity for each object.
// docs/levels.md says what becomes of each part of a map, and what the limits are.
// Compressed data is inflated no further than its layer's size.
package tiled

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Config says how a map is put into the world. The zero Config suits most maps.
type Config struct {
	// TileHeight is the height of a cell in metres, 1 if left out. In a world it is
	// that of the first map's cells, and the other maps have the same pixels to a metre.
	TileHeight float64
	// Smooth reads images with the linear filter, rather than the nearest, which suits pixel art.
	Smooth bool
}

// OpenFile opens a map, or a world if the name ends in ".world". A level is named after
// its map's file, less the folder and the extension.
//
// The registry says which components properties can set, and must have been given to [level.Register].
func OpenFile(registry *scene.Registry, name string, config Config) (*level.Project, error) {
	return level.Open(plumbing.Key{}, registry, nil, name, config.read)
}

// Open is [OpenFile] in a file system, which must also hold the tilesets, templates and images.
func Open(registry *scene.Registry, fsys fs.FS, name string, config Config) (*level.Project, error) {
	if fsys == nil {
		return nil, draft.At(name, "", draft.ErrNilFS)
	}
	return level.Open(plumbing.Key{}, registry, fsys, name, config.read)
}

// loader holds what the maps of a project share, until the project is reloaded.
type loader struct {
	Config
	source *draft.Source
	scale  float64 // pixels in a metre, or 0 until a map has been read

	tilesets  map[string]*tileset // by file
	templates map[string]*object  // by file
	reading   []string            // the templates that are being read, each for the one before
	images    map[string]imageFile
}

func (c Config) read(source *draft.Source, name string) ([]draft.Level, error) {
	if c.TileHeight = cmp.Or(c.TileHeight, 1); !(c.TileHeight >= 1e-3 && c.TileHeight <= 1e3) {
		return nil, draft.Errorf(name, "", "Config.TileHeight is %v; it must be from 0.001 to 1000, or 0", c.TileHeight)
	}
	l := &loader{
		Config: c, source: source,
		tilesets: map[string]*tileset{}, templates: map[string]*object{}, images: map[string]imageFile{},
	}
	if strings.EqualFold(path.Ext(name), ".world") {
		return l.world(name)
	}
	m, err := l.openMap(place{file: name, name: stem(name)})
	if err != nil {
		return nil, err
	}
	// The first load uses what has just been parsed, and lets go of it.
	only := m.level()
	readAgain := only.Read
	only.Read = func() (draft.Content, error) {
		if m == nil {
			return readAgain()
		}
		defer func() { m = nil }()
		return m.content()
	}
	return []draft.Level{only}, nil
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// parse reads a file. The error names it, and the line if that is known.
func parse[T tmx.File](source *draft.Source, file string) (*T, error) {
	text, err := source.Read(file)
	if err != nil {
		return nil, err
	}
	parsed, err := tmx.Parse[T](text)
	if placed, ok := errors.AsType[*tmx.Error](err); ok {
		return nil, &scene.Error{File: file, Line: placed.Line, Column: placed.Column, Err: placed.Err}
	}
	return parsed, draft.At(file, "", err)
}
