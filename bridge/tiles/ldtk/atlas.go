package ldtk

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"path"
	"strings"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
)

// atlas is a tileset of the project.
type atlas struct {
	*tilesetDef
	image   string
	bounds  image.Rectangle // of the image
	columns int
	set     tiles.Tileset // with the editor's ids
}

// atlas returns a tileset, or nil with a warning if it has no image that can be drawn.
func (p *project) atlas(uid int) (*atlas, error) {
	if a, made := p.atlases[uid]; made {
		return a, nil
	}
	def := p.tilesets[uid]
	if def == nil {
		p.source.Warn(p.file, "", "tileset %d is used but not defined, so its tiles are left out; choose another in LDtk", uid)
		return nil, nil
	}
	label := fmt.Sprintf("tileset %q", def.Identifier)
	switch {
	case def.EmbedAtlas != "":
		p.source.Warn(p.file, label, "LDtk's built-in icons are not part of the project, and are not drawn; use a tileset of your own, or a prefab with a Sprite")
		return nil, nil
	case def.RelPath == "":
		p.source.Warn(p.file, label, "it has no image, so its tiles are left out; choose one in LDtk")
		return nil, nil
	}
	a, err := newAtlas(def, p.image(label, def.RelPath))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	p.atlases[uid] = a
	return a, nil
}

// image returns the name of one of the project's images.
func (p *project) image(label, relative string) string {
	name := p.source.Asset(p.file, relative)
	if ending := strings.ToLower(path.Ext(name)); ending == ".aseprite" || ending == ".ase" {
		p.source.Warn(p.file, label, "Aseprite files are not supported, so %s is drawn as a placeholder; export it as a PNG, and choose that in LDtk", path.Base(name))
	}
	return name
}

func newAtlas(def *tilesetDef, file string) (a *atlas, err error) {
	if err := cmp.Or(
		checkRange("its grid size", 1, maxGrid, def.TileGridSize),
		checkRange("its spacing or padding", 0, maxGrid, def.Spacing, def.Padding),
		checkRange("its size in pixels", 0, maxImageSide, def.PxWid, def.PxHei),
	); err != nil {
		return nil, err
	}
	// An image that the editor could not read has no size.
	a = &atlas{tilesetDef: def, image: file, bounds: image.Rect(0, 0, cmp.Or(def.PxWid, maxImageSide), cmp.Or(def.PxHei, maxImageSide))}
	a.columns = max((a.bounds.Dx()-2*a.Padding+a.pitch()-1)/a.pitch(), 1) // LDtk counts a cut-off column
	a.set, err = tiles.NewTileset(tiles.TilesetDef{
		Name: def.Identifier, Image: file, TileWidth: def.TileGridSize, TileHeight: def.TileGridSize,
		Margin: def.Padding, Spacing: def.Spacing, Columns: a.columns, Tiles: def.annotations(),
	})
	return a, err
}

func (def *tilesetDef) pitch() int { return def.TileGridSize + def.Spacing }

// annotations returns the tiles' enum tags as the property "tags", and their custom data as "data".
func (def *tilesetDef) annotations() map[int]tiles.TileDef {
	all, tags := map[int]tiles.TileDef{}, map[int][]string{}
	set := func(id int, name string, value any) {
		if all[id].Properties == nil {
			all[id] = tiles.TileDef{Properties: tiles.Properties{}}
		}
		all[id].Properties[name], _ = json.Marshal(value) // strings cannot fail
	}
	for _, tag := range def.EnumTags {
		for _, id := range tag.TileIDs {
			tags[id] = append(tags[id], tag.EnumValueID)
		}
	}
	for id, list := range tags {
		set(id, "tags", list)
	}
	for _, custom := range def.CustomData {
		set(custom.TileID, "data", custom.Data)
	}
	return all
}

// id returns that of the tile whose corner is at a pixel of the image, or -1.
func (a *atlas) id(corner image.Point) int {
	corner = corner.Sub(square(a.Padding))
	cell := corner.Div(a.pitch())
	if cell.Mul(a.pitch()) != corner || !cell.In(image.Rect(0, 0, a.columns, tiles.MaxID/a.columns)) {
		return -1
	}
	return cell.Y*a.columns + cell.X
}

// variant is a tile that a tileset's ids cannot stand for: one that is cut, faded or off its cell.
type variant struct {
	of     int             // the id of the whole tile, or -1
	part   image.Rectangle // of the image
	offset image.Point     // of its bottom left corner from the cell's, with y down
	alpha  uint8
}

// variants numbers the variants that one layer uses.
type variants map[variant]int

func (all variants) tile(tileset int, v variant) (tiles.Tile, error) {
	id, known := all[v]
	if !known {
		if id = len(all); id > tiles.MaxID {
			return tiles.Empty, fmt.Errorf("its tiles are moved or faded in more than the limit of %d ways", tiles.MaxID+1)
		}
		all[v] = id
	}
	return tiles.TileOf(tileset, id), nil
}

// tileset returns the variants as parts of an image. They keep the properties of their tiles in whole.
func (all variants) tileset(file string, whole tiles.Tileset) (tiles.Tileset, error) {
	def := tiles.TilesetDef{Image: file, TileWidth: 1, TileHeight: 1, Tiles: map[int]tiles.TileDef{}}
	for v, id := range all {
		tile := tiles.TileDef{Region: draft.Region(v.part), Offset: scale(1).point(draft.Vec(v.offset)), Properties: whole.TileDef(v.of).Properties}
		if v.alpha < math.MaxUint8 {
			tile.Color = render.Color{}.WithAlpha(v.alpha)
		}
		def.Tiles[id] = tile
	}
	return tiles.NewTileset(def)
}

func bottomLeft(r image.Rectangle) image.Point { return image.Pt(r.Min.X, r.Max.Y) }
