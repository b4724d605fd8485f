package ldtk

import "fmt"

// These bound the time and memory that a project can cost.
const (
	maxObjects   = 16_000_000 // JSON objects in a file; a tile is one
	maxPixels    = 1 << 18    // a level's side, and any place or size in it
	maxGrid      = 1 << 14    // the side of a cell or a tile
	maxLayers    = 1024       // in a level
	maxEntities  = 1_000_000  // in a layer
	maxCells     = 1 << 24    // in an IntGrid layer
	maxStack     = 1024       // tiles of a layer over one another
	maxOverlaps  = 1 << 27    // tests of one tile against another, in a layer
	maxImageSide = 1<<16 - 1  // what a render.Region can hold

	minTileHeight, maxTileHeight = 0.02, 1000.0
)

// checkRange returns an error unless all values are from least to most.
func checkRange(what string, least, most int, values ...int) error {
	for _, value := range values {
		if value < least || value > most {
			return fmt.Errorf("%s is %d; it must be from %d to %d", what, value, least, most)
		}
	}
	return nil
}
