package tiles

import "fmt"

// The limits of what a [Tile] can name.
const (
	// MaxTilesets is how many tilesets one layer can use.
	MaxTilesets = 1<<(32-flipBits-idBits) - 1
	// MaxID is the highest id of a tile in its tileset.
	MaxID = 1<<idBits - 1
)

const flipBits, idBits = 4, 20

// Tile is what a cell holds: a tile of one of the layer's tilesets, and how it is flipped.
type Tile uint32

// Empty is the Tile of a cell that holds nothing.
const Empty Tile = 0

// TileOf returns the tile with an id in the tileset at an index of [Layer.Tilesets].
// It panics beyond [MaxTilesets] or [MaxID].
func TileOf(tileset, id int) Tile {
	if tileset < 0 || tileset >= MaxTilesets || id < 0 || id > MaxID {
		panic(fmt.Sprintf("tiles: there is no tile %d of tileset %d; ids run from 0 to %d, and tilesets from 0 to %d",
			id, tileset, MaxID, MaxTilesets-1))
	}
	return Tile(tileset+1)<<(idBits+flipBits) | Tile(id)<<flipBits
}

// Tileset returns the index of t's tileset, or -1 for [Empty].
func (t Tile) Tileset() int { return int(t>>(idBits+flipBits)) - 1 }

// ID returns t's id in its tileset.
func (t Tile) ID() int { return int(t >> flipBits & MaxID) }

// Flip returns how t is flipped.
func (t Tile) Flip() Flip { return Flip(t) & allFlips }

// WithFlip returns t flipped by f alone. [Empty] stays empty.
func (t Tile) WithFlip(f Flip) Tile {
	if t.Tileset() < 0 {
		return Empty
	}
	return t&^Tile(allFlips) | Tile(f&allFlips)
}

// Flip is a set of mirrorings and turns. They apply in the order FlipDiagonal, FlipX,
// FlipY, turns, so FlipDiagonal|FlipX is a quarter turn clockwise.
type Flip uint8

// The flips.
const (
	// FlipX mirrors left to right.
	FlipX Flip = 1 << iota
	// FlipY mirrors top to bottom.
	FlipY
	// FlipDiagonal swaps the top right corner with the bottom left one.
	FlipDiagonal
	// Turn120 turns clockwise by 120 degrees, on a [Hexagonal] grid only.
	Turn120
	// Turn60 turns clockwise by 60 degrees. It is what FlipDiagonal means on a [Hexagonal] grid.
	Turn60 = FlipDiagonal

	allFlips Flip = 1<<flipBits - 1
)
