package tiles

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
)

// TilesetDef describes a [Tileset]: an atlas, a collection of images, or both. Lengths are in pixels.
type TilesetDef struct {
	Name string
	// Image is the atlas, named as a [render.Sprite]'s texture is. Its tiles have ids from 0, row by row.
	Image string `scene:",path"`
	// TileWidth and TileHeight are the size of every tile that has none of its own.
	TileWidth, TileHeight int
	// Margin lies around the atlas, and Spacing between its tiles.
	Margin, Spacing int
	// Columns is the number of tiles in a row of the atlas. 0 means as many as fit.
	Columns int
	// ColorKey, if set, is the colour that stands for transparent in the images.
	ColorKey render.Color

	// Offset moves every tile, with +y up. Flips do not change it.
	Offset geom.Vec2
	// FitCell stretches each tile over its cell. Otherwise it keeps its size, and
	// shares its bottom left corner with the box around the cell.
	FitCell bool
	// KeepAspect centres a tile in the box that it would be stretched over, as large as fits.
	KeepAspect bool

	// Tiles has, by id, those about which there is more to say.
	Tiles      map[int]TileDef
	Class      string
	Properties Properties
}

// TileDef describes one tile. A tile's own space is in pixels, with +y up and the
// origin in the middle of its picture. With no image and no colour it draws nothing.
type TileDef struct {
	// Image takes the place of the tileset's.
	Image string `scene:",path"`
	// Region is the part of the image shown. If left out, that is all of the tile's
	// own image, or the place of its id in the atlas.
	Region render.Region `scene:",list"`
	// Size, if left out, is that of Region, or else the tileset's.
	Size geom.Vec2
	// Offset adds to the tileset's.
	Offset geom.Vec2
	// Color tints the image, or fills a tile that has none.
	Color render.Color
	// Frames, if any, are shown in turn in place of the tile's image, at the tile's own size and place.
	Frames []Frame `scene:",list"`

	Colliders  []Collider
	Class      string
	Properties Properties
}

// Frame is a part of an animation: the image of another tile of the tileset, and how long it shows.
type Frame struct {
	ID       int
	Duration float64 // in seconds
}

// Collider is one of a tile's collision shapes, in the tile's own space.
type Collider struct {
	physics.Collider
	// Position and Rotation place the shape.
	Position geom.Vec2
	Rotation float64
}

// Tileset says what tiles look like and how they collide. It is a small, immutable value
// that any number of layers and worlds can share. The zero Tileset has no pictures and no shapes.
type Tileset struct {
	data *tileset `ecs:"immutable"`
}

// tileset is a definition, with what the mirrors need to know of all its tiles at once.
type tileset struct {
	TilesetDef
	solids   solids
	textured bool
	// The largest of any tile, along either axis: its size, its offset, and its offset over its size.
	longest, farthest, farthestShare float64
}

// NewTileset checks def and makes a tileset of a copy of it. It reads no image.
func NewTileset(def TilesetDef) (Tileset, error) {
	if err := def.check(); err != nil {
		return Tileset{}, fmt.Errorf("tileset %q: %w", cmp.Or(def.Name, def.Image), err)
	}
	set := &tileset{TilesetDef: def.clone()}
	set.solids = solidsOf(&set.TilesetDef)
	set.include(&TileDef{})
	for _, t := range set.Tiles {
		set.include(&t)
	}
	return Tileset{set}, nil
}

func (s *tileset) include(t *TileDef) {
	size, offset := s.size(t), s.Offset.Add(t.Offset)
	far := max(math.Abs(offset.X), math.Abs(offset.Y))
	s.textured = s.textured || s.Image != "" || t.Image != ""
	s.longest, s.farthest, s.farthestShare = max(s.longest, size.X, size.Y), max(s.farthest, far), max(s.farthestShare, far/min(size.X, size.Y))
}

// String returns the tileset's name, or else its image's.
func (s Tileset) String() string { return cmp.Or(s.peek().Name, s.peek().Image, "tileset") }

// Def returns a copy of what the tileset was made of, from which to make a changed one.
func (s Tileset) Def() TilesetDef { return s.peek().clone() }

// TileDef returns what the tileset says of an id, which may be nothing. Its slices and properties are for reading only.
func (s Tileset) TileDef(id int) TileDef { return s.peek().Tiles[id] }

func (s Tileset) peek() *tileset {
	if s.data == nil {
		return &noTileset
	}
	return s.data
}

var noTileset = tileset{TilesetDef: TilesetDef{TileWidth: 1, TileHeight: 1}}

func (d *TilesetDef) clone() TilesetDef {
	c := *d
	c.Tiles, c.Properties = maps.Clone(d.Tiles), d.Properties.clone()
	for id, t := range c.Tiles {
		t.Frames, t.Colliders, t.Properties = slices.Clone(t.Frames), slices.Clone(t.Colliders), t.Properties.clone()
		c.Tiles[id] = t
	}
	return c
}

// size returns a tile's size in its own space.
func (d *TilesetDef) size(t *TileDef) geom.Vec2 {
	switch {
	case t.Size != geom.Vec2{}:
		return t.Size
	case t.Region != render.Region{}:
		return geom.V(float64(t.Region.Width), float64(t.Region.Height))
	}
	return geom.V(float64(d.TileWidth), float64(d.TileHeight))
}
