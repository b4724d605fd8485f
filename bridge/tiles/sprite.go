package tiles

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Sprite is the component that draws one tile off any grid, centred on its entity, such as an object
// with a tile's animation. It does not collide.
type Sprite struct {
	Tileset Tileset `scene:",shared"`
	// ID is the tile's.
	ID   int
	Flip Flip
	// Size is that of the box that the tile is stretched over, in metres. If left out it is 1 m high, with the tile's proportions.
	Size geom.Vec2
	Style
}

// NewSprite returns an opaque sprite of a tile, with the nearest filter.
func NewSprite(tileset Tileset, id int) Sprite {
	return Sprite{Tileset: tileset, ID: id, Style: defaultStyle()}
}

// Declare implements [ecs.Declarer]. The default is that of [NewSprite], and a Transform comes with it.
func (Sprite) Declare(t *ecs.Type) {
	t.SetDefault(NewSprite(Tileset{}, 0))
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
}

// size returns Size, or what stands for it.
func (s *Sprite) size() geom.Vec2 {
	if s.Size != (geom.Vec2{}) {
		return s.Size
	}
	size := s.Tileset.peek().size(new(s.Tileset.TileDef(s.ID)))
	return divided(size, size.Y)
}
