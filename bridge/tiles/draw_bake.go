package tiles

import (
	"fmt"
	"image"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// baker turns a chunk's tiles into instances. It holds only scratch.
type baker struct {
	*drawState
	tiles     []bakedTile
	instances []driver.Instance
}

// look is what all of a layer's cells that hold a certain tile have in common.
type look struct {
	art          *tileArt // nil if the layer lacks its tileset
	aroundCenter geom.Affine
	group        int // of tiles that have the same image
	fillsCell    bool
}

type bakedTile struct {
	rank    rank
	cell    image.Point
	look    look
	picture *picture
}

// rank orders a layer's tiles for drawing. Where none can cover another they are
// grouped by image, for few draw calls. Otherwise all are in one group.
type rank struct{ group, depth, across int }

func (r rank) compare(o rank) int {
	switch {
	case r.group != o.group:
		return r.group - o.group
	case r.depth != o.depth:
		return r.depth - o.depth
	}
	return r.across - o.across
}

func (b *baker) bake(c *render.Canvas, l *Layer, drawn *drawnLayer, id chunkID, chunk *drawnChunk) {
	b.instances, chunk.runs, chunk.during = b.instances[:0], chunk.runs[:0], always()
	b.collect(l, drawn, id, chunk)
	coarse := Layer{Grid: l.Grid, Offset: l.Offset}
	coarse.Grid.PixelsPerMeter = l.Grid.scale() / float64(int(1)<<id.level)
	if id.casters {
		b.bakeCasters(l, &coarse, drawn, id, chunk)
	} else {
		b.bakePictures(&coarse, drawn, chunk)
	}
	c.Retain(&chunk.instances, drawn.entity, b.instances)
}

func (b *baker) bakePictures(coarse *Layer, drawn *drawnLayer, chunk *drawnChunk) {
	slices.SortFunc(b.tiles, func(x, y bakedTile) int { return x.rank.compare(y.rank) })
	b.instances = slices.Grow(b.instances, len(b.tiles))[:len(b.tiles)]
	var last *run
	for i := range b.tiles {
		t := &b.tiles[i]
		bounds := t.paint(&b.instances[i], coarse, &drawn.settings.brush)
		if last == nil || last.image != t.picture.image || last.rank.depth != t.rank.depth {
			y := coarse.Center(geom.Identity(), t.cell).Y
			chunk.runs = append(chunk.runs, run{instances: &chunk.instances, first: i, image: t.picture.image, bounds: bounds, rank: t.rank, y: y})
			last = &chunk.runs[len(chunk.runs)-1]
		}
		last.end, last.bounds = i+1, last.bounds.Union(bounds)
	}
}

// paint sets an instance to the tile, and returns its bounds.
func (t *bakedTile) paint(in *driver.Instance, l *Layer, b *brush) geom.Rect {
	placement := l.inCell(t.look.aroundCenter, t.cell)
	b.paint(in, t.picture, t.look.art.size, placement)
	return geom.RectAround(geom.Vec2{}, t.look.art.size).Transform(placement)
}

// collect fills tiles with those of a chunk that have a picture.
func (b *baker) collect(l *Layer, drawn *drawnLayer, id chunkID, into *drawnChunk) {
	b.tiles = b.tiles[:0]
	last, lastLook := Empty, look{} // tiles come in runs
	for i := range len(chunk{}) {
		cell := id.key.Mul(chunkSide).Add(image.Pt(i%chunkSide, i/chunkSide))
		var tile Tile
		if id.level == 0 {
			tile = into.sources[0].tiles[i]
		} else {
			tile = l.Get(cell.Mul(1 << id.level))
		}
		if tile == Empty {
			continue
		}
		if tile != last {
			last, lastLook = tile, b.lookOf(l, drawn, tile)
		}
		t := bakedTile{rank: rank{depth: l.Grid.depth(cell), across: cell.X}, cell: cell, look: lastLook}
		if t.picture = b.pictureFor(t.look, into); t.picture == nil {
			continue
		}
		if drawn.disjoint {
			t.rank.group = t.look.group
		}
		if l.Grid.Kind == Orthogonal && l.Grid.RightToLeft {
			t.rank.across = -cell.X
		}
		b.tiles = append(b.tiles, t)
	}
}

// pictureFor returns what a tile shows now, or nil, and has a chunk last no longer than that does.
func (b *baker) pictureFor(tile look, chunk *drawnChunk) *picture {
	if tile.art == nil {
		return nil
	}
	shown := b.art.current(tile.art)
	chunk.during = interval{max(chunk.during.from, tile.art.during.from), min(chunk.during.until, tile.art.during.until)}
	return shown
}

func (b *baker) lookOf(l *Layer, drawn *drawnLayer, tile Tile) look {
	found, known := drawn.looks[tile]
	switch {
	case known:
		return found
	case tile.Tileset() < len(l.Tilesets):
		art, place := b.art.find(l.tileset(tile), tile.ID(), drawn.entity), l.aroundCenter(tile)
		found = look{art, place, tile.Tileset() << (idBits + 1), l.Grid.fillsCell(art.size, place)}
		if l.TileDef(tile).Image != "" {
			found.group += tile.ID() + 1
		}
	case !drawn.reported:
		drawn.reported = true
		b.world.Report(fmt.Errorf("%s: its tiles of tileset %d are left out: Layer.Tilesets has only %d",
			b.world.Describe(drawn.entity), tile.Tileset(), len(l.Tilesets)))
	}
	drawn.looks[tile] = found
	return found
}
