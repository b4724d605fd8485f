package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
	"github.com/tandem2d/tandem/ecs/geom"
)

// tileset is one of Tiled's: as layers need it, and with what its tiles pass on to objects.
type tileset struct {
	tiles.Tileset
	doc   *tmx.Tileset
	file  string
	def   tiles.TilesetDef
	count int // of the tiles in its atlas
	known map[int]tile
}

// tile is what an object inherits from its tile.
type tile struct {
	class      string
	properties []property
	shapes     []tileShape
}

// tileset returns the tileset of an entry in a file, whether it is embedded there or not.
func (l *loader) tileset(file string, entry *tmx.Tileset) (*tileset, error) {
	if entry.Source == "" {
		return l.newTileset(file, fmt.Sprintf("tileset %q", entry.Name), entry)
	}
	file = draft.Resolve(file, entry.Source)
	if set := l.tilesets[file]; set != nil {
		return set, nil
	}
	doc, err := parse[tmx.Tileset](l.source, file)
	if err != nil {
		return nil, err
	}
	if doc.Source != "" {
		return nil, draft.Errorf(file, "", "the file only refers to the tileset %q; use that in its place", doc.Source)
	}
	set, err := l.newTileset(file, "", doc)
	if err != nil {
		return nil, draft.At(file, "", err)
	}
	l.tilesets[file] = set
	return set, nil
}

var errEmbeddedImage = errors.New("an image within the file is not supported; save it as a PNG, and name that as the image's source")

func (l *loader) newTileset(file, label string, doc *tmx.Tileset) (_ *tileset, err error) {
	s := &tileset{doc: doc, file: file, known: map[int]tile{}, def: tiles.TilesetDef{
		Name: doc.Name, Class: doc.Class, TileWidth: max(doc.TileWidth, 1), TileHeight: max(doc.TileHeight, 1),
		Offset:  geom.V(doc.TileOffset.X, 0-doc.TileOffset.Y),
		FitCell: doc.TileRenderSize == "grid", KeepAspect: doc.FillMode == "preserve-aspect-fit",
	}}
	if err := l.cutAtlas(s, label); err != nil {
		return nil, err
	}
	if s.def.Properties, err = encoded(owned(file, doc.All())); err != nil {
		return nil, err
	}
	for _, t := range allTiles(doc) {
		if err := l.addTile(s, label, &t); err != nil {
			return nil, fmt.Errorf("tile %d: %w", t.ID, err)
		}
	}
	if s.Tileset, err = tiles.NewTileset(s.def); err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // the caller names the tileset
	}
	return s, nil
}

// cutAtlas finds the tiles of a tileset's image, if it has one.
func (l *loader) cutAtlas(s *tileset, label string) error {
	doc, atlas := s.doc, s.doc.Image()
	switch {
	case atlas.Source == "" && bool(atlas.Embedded):
		return errEmbeddedImage
	case atlas.Source == "":
		return nil
	case min(doc.TileWidth, doc.TileHeight) < 1 || min(doc.Margin, doc.Spacing) < 0 ||
		max(doc.TileWidth, doc.TileHeight, doc.Margin, doc.Spacing) > maxPixels:
		return fmt.Errorf("its tiles are %dx%d pixels, with a margin of %d and a spacing of %d; they must have a size, and all must be from 0 to %d",
			doc.TileWidth, doc.TileHeight, doc.Margin, doc.Spacing, maxPixels)
	}
	name, size := l.image(s.file, label, atlas)
	// Tiled asks for no margin after the last tile.
	fit := func(pixels, tile int) int {
		return max(0, (min(pixels, maxPixels)-doc.Margin+doc.Spacing)/(tile+doc.Spacing))
	}
	columns := fit(size.X, doc.TileWidth)
	s.count = int(min(int64(columns)*int64(fit(size.Y, doc.TileHeight)), tiles.MaxID+1))
	if size == (image.Point{}) { // nothing says how large the missing image was
		s.count = tiles.MaxID + 1
	}
	s.def.Image, s.def.Columns, s.def.Margin, s.def.Spacing = name, columns, doc.Margin, doc.Spacing
	s.def.ColorKey = l.colorKey(s.file, label, atlas.Transparent)
	return nil
}

// allTiles returns a tileset's tiles, with the properties that old JSON files keep apart.
func allTiles(doc *tmx.Tileset) tmx.Tiles {
	if len(doc.TileProperties) == 0 {
		return doc.Tiles
	}
	byID := map[int]tmx.Tile{}
	for _, t := range doc.Tiles {
		byID[t.ID] = t
	}
	for id, properties := range doc.TileProperties {
		t := byID[id]
		t.ID, t.Custom = id, tmx.Custom{Properties: properties, PropertyTypes: doc.TilePropertyTypes[id]}
		byID[id] = t
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b tmx.Tile) int { return cmp.Compare(a.ID, b.ID) })
}

func (l *loader) addTile(s *tileset, label string, doc *tmx.Tile) (err error) {
	def := tiles.TileDef{Class: doc.ClassName()}
	if err := l.pictureTile(s, label, doc, &def); err != nil {
		return err
	}
	for _, f := range doc.Animation {
		def.Frames = append(def.Frames, tiles.Frame{ID: f.TileID, Duration: float64(f.Duration) / 1000})
	}
	t := tile{class: def.Class, properties: owned(s.file, doc.All())}
	if doc.ObjectGroup != nil { // old files have a tile's properties there
		t.properties = overridden(owned(s.file, doc.ObjectGroup.All()), t.properties)
	}
	if def.Properties, err = encoded(t.properties); err != nil {
		return err
	}
	size := cmp.Or(def.Size, s.tileSize())
	if t.shapes, err = l.tileShapes(s, doc, t.properties, size); err != nil {
		return err
	}
	if def.Colliders, err = l.colliders(t.shapes); err != nil {
		return err
	}
	if len(t.shapes) > 0 { // the shapes have them now
		t.properties = slices.DeleteFunc(t.properties, property.isCollider)
	}
	if s.def.Tiles == nil {
		s.def.Tiles = map[int]tiles.TileDef{}
	}
	s.def.Tiles[doc.ID], s.known[doc.ID] = def, t
	return nil
}

// pictureTile gives the tile of a collection its image.
func (l *loader) pictureTile(s *tileset, label string, doc *tmx.Tile, def *tiles.TileDef) error {
	own := doc.Image()
	if own.Source == "" && bool(own.Embedded) {
		return errEmbeddedImage
	} else if own.Source == "" {
		return nil
	}
	name, size := l.image(s.file, label, own)
	if doc.Width > 0 && doc.Height > 0 {
		if min(doc.X, doc.Y) < 0 || max(doc.X, doc.Y, doc.Width, doc.Height) > maxPixels {
			return fmt.Errorf("its rectangle is %dx%d at %d,%d; those must be from 0 to %d", doc.Width, doc.Height, doc.X, doc.Y, maxPixels)
		}
		size = image.Pt(doc.Width, doc.Height)
		def.Region = draft.Region(image.Rectangle{Max: size}.Add(image.Pt(doc.X, doc.Y)))
	}
	if def.Image = name; size.X > 0 && size.Y > 0 {
		def.Size = draft.Vec(size)
	}
	s.def.ColorKey = cmp.Or(s.def.ColorKey, l.colorKey(s.file, label, own.Transparent))
	return nil
}

// has reports whether the tileset has a picture for an id.
func (s *tileset) has(id int) bool { return id < s.count || s.def.Tiles[id].Image != "" }

// size returns that of a tile's picture, in pixels.
func (s *tileset) size(id int) geom.Vec2 {
	return cmp.Or(s.def.Tiles[id].Size, s.tileSize())
}

// tileSize returns that of the tiles that have none of their own.
func (s *tileset) tileSize() geom.Vec2 { return draft.Vec(image.Pt(s.def.TileWidth, s.def.TileHeight)) }

// simplest returns a tile's sprite as a [render.Sprite] if that can show it, since
// scripts, prefabs and properties expect one. Otherwise it returns the sprite.
func (s *tileset) simplest(sprite tiles.Sprite) any {
	set, t := &s.def, s.def.Tiles[sprite.ID]
	if len(t.Frames) > 0 || set.Offset != (geom.Vec2{}) || set.KeepAspect || sprite.Flip&^(tiles.FlipX|tiles.FlipY) != 0 {
		return sprite
	}
	if t.Image == "" && set.Columns > 0 {
		x, y := sprite.ID%set.Columns*(set.TileWidth+set.Spacing), sprite.ID/set.Columns*(set.TileHeight+set.Spacing)
		t.Region = draft.Region(image.Rect(0, 0, set.TileWidth, set.TileHeight).Add(image.Pt(set.Margin+x, set.Margin+y)))
	}
	return render.Sprite{
		Shape: geom.Box(sprite.Size.X, sprite.Size.Y), Texture: cmp.Or(t.Image, set.Image), Region: t.Region, ColorKey: set.ColorKey,
		Color: faded(sprite.Color, sprite.Style), Order: sprite.Order, Blend: sprite.Blend, Filter: sprite.Filter,
		FlipX: sprite.Flip&tiles.FlipX != 0, FlipY: sprite.Flip&tiles.FlipY != 0,
	}
}
