package ldtk

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs/geom"
)

// project is what all levels share: the definitions, and the tilesets that are made of them.
type project struct {
	source *draft.Source
	file   string
	config Config
	scale  scale

	layers   map[int]*layerDef // these three by uid
	entities map[int]entityDef
	tilesets map[int]*tilesetDef

	atlases  map[int]*atlas // made when first used
	intGrids map[intGridKey]tiles.Tileset
	pictures map[pictureKey]tiles.Tileset
}

// read is the [draft.Format] of LDtk.
func (c Config) read(source *draft.Source, name string) ([]draft.Level, error) {
	if c.TileHeight = cmp.Or(c.TileHeight, 1); !(c.TileHeight >= minTileHeight && c.TileHeight <= maxTileHeight) {
		return nil, draft.Errorf(name, "", "Config.TileHeight is %v; it must be from %v to %v, or 0", c.TileHeight, minTileHeight, maxTileHeight)
	}
	var file projectJSON
	if err := readJSON(source, name, &file); err != nil {
		return nil, err
	}
	if file.Defs == nil {
		return nil, draft.Errorf(name, "", "this is not an LDtk project; open the .ldtk file, also where its levels are in .ldtkl files")
	}
	grid := file.grid()
	if err := checkRange("the grid size", 1, maxGrid, grid); err != nil {
		return nil, draft.At(name, "", err)
	}
	p := &project{
		source: source, file: name, config: c, scale: scale(float64(grid) / c.TileHeight),
		layers: map[int]*layerDef{}, entities: map[int]entityDef{}, tilesets: map[int]*tilesetDef{},
		atlases: map[int]*atlas{}, intGrids: map[intGridKey]tiles.Tileset{}, pictures: map[pictureKey]tiles.Tileset{},
	}
	for _, def := range file.Defs.Layers {
		p.layers[def.UID] = &def
	}
	for _, def := range file.Defs.Entities {
		p.entities[def.UID] = def
	}
	for _, def := range file.Defs.Tilesets {
		p.tilesets[def.UID] = &def
	}
	return p.levels(&file)
}

func readJSON[T any](source *draft.Source, name string, into *T) error {
	data, err := source.Read(name)
	if err != nil {
		return err
	}
	if bytes.Count(data, []byte("{")) > maxObjects {
		return draft.Errorf(name, "", "the file holds more than the limit of %d tiles and other objects; save the levels to separate files", maxObjects)
	}
	return draft.Unmarshal(name, data, into)
}

// grid returns the pixels in a tile: the project's default, unless none of its layers of cells has that.
func (f *projectJSON) grid() int {
	var grids []int
	for _, def := range f.Defs.Layers {
		if def.Type != entitiesLayer {
			grids = append(grids, def.GridSize)
		}
	}
	if len(grids) == 0 || slices.Contains(grids, f.DefaultGrid) {
		return f.DefaultGrid
	}
	return grids[0]
}

func (p *project) levels(file *projectJSON) (levels []draft.Level, err error) {
	for _, world := range append([]worldJSON{{"", file.WorldLayout, file.Levels}}, file.Worlds...) {
		var end image.Point // of the levels so far, laid end to end
		for _, l := range world.Levels {
			l.Background = l.Background.Or(file.BgColor)
			if err := l.checkSize(); err != nil {
				return nil, draft.At(p.file, l.label(), err)
			}
			size, corner := l.size(), geom.V(float64(l.WorldX), float64(l.WorldY))
			switch world.WorldLayout {
			case "LinearHorizontal", "": // the first editors had no layouts
				corner = geom.V(float64(end.X), 0)
			case "LinearVertical":
				corner = geom.V(0, float64(end.Y))
			}
			end = end.Add(size)
			from, to := p.scale.point(corner), p.scale.point(corner.Add(draft.Vec(size)))
			levels = append(levels, draft.Level{
				Name: l.Identifier, World: world.Identifier, Depth: l.WorldDepth, Pixels: size, Background: l.Background,
				Bounds: geom.Rect{Min: geom.V(from.X, to.Y), Max: geom.V(to.X, from.Y)},
				Read:   func() (draft.Content, error) { return p.readLevel(l, corner) },
			})
		}
	}
	if len(levels) == 0 {
		return nil, draft.Errorf(p.file, "", "the project has no levels")
	}
	return levels, p.makeNamesUnique(levels)
}

// makeNamesUnique puts the world's name before those that several worlds use.
func (p *project) makeNamesUnique(levels []draft.Level) error {
	uses, taken := map[string]int{}, map[string]bool{}
	for _, l := range levels {
		uses[l.Name]++
	}
	for i := range levels {
		l := &levels[i]
		if uses[l.Name] > 1 && l.World != "" {
			l.Name = l.World + "/" + l.Name
		}
		if taken[l.Name] {
			return draft.Errorf(p.file, "", "two levels are called %q; rename one", l.Name)
		}
		taken[l.Name] = true
	}
	return nil
}

func (l *levelJSON) size() image.Point { return image.Pt(l.PxWid, l.PxHei) }

func (l *levelJSON) label() string { return fmt.Sprintf("level %q", l.Identifier) }

func (l *levelJSON) checkSize() error {
	return cmp.Or(checkRange("its size in pixels", 1, maxPixels, l.PxWid, l.PxHei), checkRange("the number of layers", 0, maxLayers, len(l.LayerInstances)))
}
