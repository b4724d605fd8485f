package tiles

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Placement returns the map from a tile's own space to that of the layer's entity, for
// the tile in a cell. Both its picture and its colliders go through it.
func (l *Layer) Placement(cell image.Point, tile Tile) geom.Affine {
	return l.inCell(l.aroundCenter(tile), cell)
}

// aroundCenter is the part of Placement that all cells share: the map to pixels from a cell's middle.
func (l *Layer) aroundCenter(tile Tile) geom.Affine {
	set := l.tileset(tile).peek()
	def := set.Tiles[tile.ID()]
	box, hexagonal := set.size(&def), l.Grid.Kind == Hexagonal
	if set.FitCell {
		box = l.Grid.CellSize
	}
	a := set.fit(&def, box, tile.Flip(), hexagonal)
	if tile.Flip()&FlipDiagonal != 0 && !hexagonal {
		box = geom.V(box.Y, box.X)
	}
	a.Origin = a.Origin.Add(box.Sub(l.Grid.CellSize).Mul(0.5))
	return a
}

// inCell completes what aroundCenter returned.
func (l *Layer) inCell(a geom.Affine, cell image.Point) geom.Affine {
	scale := l.Grid.scale()
	origin := divided(a.Origin.Add(l.Grid.center(cell)), scale).Add(l.Offset)
	return geom.Affine{X: divided(a.X, scale), Y: divided(a.Y, scale), Origin: origin}
}

// Placement returns the map from the tile's own space to that of the sprite's entity.
func (s *Sprite) Placement() geom.Affine {
	return s.Tileset.peek().fit(new(s.Tileset.TileDef(s.ID)), s.size(), s.Flip, false)
}

// fit returns the map that stretches a tile over a box around the origin, flips it and offsets it.
func (d *TilesetDef) fit(t *TileDef, box geom.Vec2, flip Flip, hexagonal bool) geom.Affine {
	size := d.size(t)
	scale := geom.V(box.X/size.X, box.Y/size.Y)
	if d.KeepAspect {
		scale.X = min(scale.X, scale.Y)
		scale.Y = scale.X
	}
	offset := d.Offset.Add(t.Offset)
	return geom.Affine{
		X:      flip.apply(geom.V(scale.X, 0), hexagonal),
		Y:      flip.apply(geom.V(0, scale.Y), hexagonal),
		Origin: geom.V(offset.X*scale.X, offset.Y*scale.Y),
	}
}

func (f Flip) apply(v geom.Vec2, hexagonal bool) geom.Vec2 {
	if f&FlipDiagonal != 0 && !hexagonal {
		v = geom.V(-v.Y, -v.X)
	}
	if f&FlipX != 0 {
		v.X = -v.X
	}
	if f&FlipY != 0 {
		v.Y = -v.Y
	}
	if sixths := f / Turn60 & 3; hexagonal && sixths != 0 { // Turn120 is twice Turn60
		v = v.Rotate(-float64(sixths) * math.Pi / 3)
	}
	return v
}

// divided is exact where multiplying by the inverse would not be, as for 24 pixels of 24.
func divided(v geom.Vec2, by float64) geom.Vec2 { return geom.V(v.X/by, v.Y/by) }
