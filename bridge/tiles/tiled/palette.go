package tiled

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"sort"

	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
)

// The decoder's limits keep a layer from panicking.
const _, _ uint = tiles.MaxCell - tmx.MaxCell, tiles.MaxArea - tmx.MaxLayerCells

// palette is the tilesets of a map or a template, in order of their first GID.
type palette []paletteEntry

type paletteEntry struct {
	first tmx.GID
	*tileset
}

func (l *loader) newPalette(file string, entries []tmx.Tileset) (palette, error) {
	p := make(palette, len(entries))
	for i := range entries {
		set, err := l.tileset(file, &entries[i])
		if err != nil {
			return nil, draft.At(file, fmt.Sprintf("tileset %q", cmp.Or(entries[i].Source, entries[i].Name)), err)
		}
		p[i] = paletteEntry{max(entries[i].FirstGID, 1), set}
	}
	slices.SortStableFunc(p, func(a, b paletteEntry) int { return cmp.Compare(a.first, b.first) })
	return p, nil
}

// find returns the index of a tile's tileset, and its id there. The tileset may have lost that tile.
func (p palette) find(gid tmx.GID) (index, id int, err error) {
	gid &^= tmx.Flags
	if index = sort.Search(len(p), func(i int) bool { return p[i].first > gid }) - 1; index < 0 {
		return 0, 0, fmt.Errorf("tile %d is in none of the file's tilesets", gid)
	}
	return index, int(gid - p[index].first), nil
}

func flipOf(gid tmx.GID) (flip tiles.Flip) {
	if gid&tmx.FlipX != 0 {
		flip |= tiles.FlipX
	}
	if gid&tmx.FlipY != 0 {
		flip |= tiles.FlipY
	}
	if gid&tmx.FlipDiagonal != 0 {
		flip |= tiles.FlipDiagonal
	}
	if gid&tmx.Turn120 != 0 {
		flip |= tiles.Turn120
	}
	return flip
}

// cellWriter puts a map's GIDs into a layer.
type cellWriter struct {
	palette palette
	layer   *tiles.Layer
	slots   map[int]int // from the palette's indices to the layer's; nil if they are the same
	lost    error       // the first cell with a tile that its tileset lacks
}

// newCellWriter gives the layer all of the map's tilesets, so that a tile means the same
// in each layer. If they are too many, it gets those that it uses.
func newCellWriter(p palette, layer *tiles.Layer) *cellWriter {
	if len(p) > tiles.MaxTilesets {
		return &cellWriter{palette: p, layer: layer, slots: map[int]int{}}
	}
	for _, entry := range p {
		layer.Tilesets = append(layer.Tilesets, entry.Tileset)
	}
	return &cellWriter{palette: p, layer: layer}
}

func (w *cellWriter) put(area image.Rectangle, gids []tmx.GID) (failure error) {
	w.layer.Paint(area, func(cell image.Point) tiles.Tile {
		gid := gids[(cell.Y-area.Min.Y)*area.Dx()+cell.X-area.Min.X]
		if gid&^tmx.Flags == 0 || failure != nil {
			return tiles.Empty
		}
		tile, err := w.tile(cell, gid)
		if err != nil {
			failure = fmt.Errorf("cell %d,%d: %w", cell.X, cell.Y, err)
		}
		return tile
	})
	return failure
}

func (w *cellWriter) tile(cell image.Point, gid tmx.GID) (tiles.Tile, error) {
	index, id, err := w.palette.find(gid)
	if err != nil {
		return tiles.Empty, err
	}
	if set := w.palette[index]; !set.has(id) {
		if w.lost == nil {
			w.lost = fmt.Errorf("cell %d,%d: tileset %q has no tile %d", cell.X, cell.Y, set.doc.Name, id)
		}
		return tiles.Empty, nil
	}
	if w.slots != nil {
		if index, err = w.slot(index); err != nil {
			return tiles.Empty, err
		}
	}
	if w.layer.Grid.Kind != tiles.Hexagonal {
		gid &^= tmx.Turn120
	}
	return tiles.TileOf(index, id).WithFlip(flipOf(gid)), nil
}

func (w *cellWriter) slot(index int) (int, error) {
	if _, ok := w.slots[index]; !ok {
		if len(w.slots) == tiles.MaxTilesets {
			return 0, fmt.Errorf("the layer uses over %d tilesets; move some tiles to another layer", tiles.MaxTilesets)
		}
		w.slots[index], w.layer.Tilesets = len(w.slots), append(w.layer.Tilesets, w.palette[index].Tileset)
	}
	return w.slots[index], nil
}
