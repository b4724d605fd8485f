package tiles

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// baker turns a chunk's tiles into instances. It holds only scratch.
type baker struct {
	*stage
	tiles     []bakedTile
	instances []driver.Instance
}

// look is what all of a layer's cells that hold a certain tile have in common.
type look struct {
	art          *tileArt // nil if the layer lacks its tileset
	aroundCenter geom.Affine
	group        int // of tiles that have the same image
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
	return cmp.Or(r.group-o.group, r.depth-o.depth, r.across-o.across)
}

func (b *baker) bake(c *render.Canvas, l *Layer, drawn *drawnLayer, id chunkID, chunk *drawnChunk) {
	chunk.during = b.collect(l, drawn, id, chunk.source)
	slices.SortFunc(b.tiles, func(x, y bakedTile) int { return x.rank.compare(y.rank) })

	coarse := Layer{Grid: l.Grid, Offset: l.Offset}
	coarse.Grid.PixelsPerMetre = l.Grid.scale() / float64(int(1)<<id.level)
	b.instances, chunk.runs = slices.Grow(b.instances[:0], len(b.tiles))[:len(b.tiles)], chunk.runs[:0]
	var last *run
	for i := range b.tiles {
		t := &b.tiles[i]
		placement := coarse.inCell(t.look.aroundCenter, t.cell)
		drawn.settings.brush.paint(&b.instances[i], t.picture, t.look.art.size, placement)
		bounds := geom.RectAround(geom.Vec2{}, t.look.art.size).Transform(placement)
		if last == nil || last.image != t.picture.image || last.rank.depth != t.rank.depth {
			depth := l.Grid.depth(t.cell.Mul(1 << id.level))
			chunk.runs = append(chunk.runs, run{instances: &chunk.instances, first: i, image: t.picture.image, bounds: bounds, rank: t.rank, depth: depth})
			last = &chunk.runs[len(chunk.runs)-1]
		}
		last.end, last.bounds = i+1, last.bounds.Union(bounds)
	}
	c.Retain(&chunk.instances, drawn.entity, b.instances)
}

// collect fills tiles with those that have a picture, and returns for how long they keep it.
func (b *baker) collect(l *Layer, drawn *drawnLayer, id chunkID, source *node) interval {
	b.tiles = b.tiles[:0]
	during, grouped := always(), l.Grid.Kind == Orthogonal && drawn.overhang == 0
	for i := range len(chunk{}) {
		cell := id.key.Mul(chunkSide).Add(image.Pt(i%chunkSide, i/chunkSide))
		var tile Tile
		if id.level == 0 {
			tile = source.tiles[i]
		} else {
			tile = l.Get(cell.Mul(1 << id.level))
		}
		if tile == Empty {
			continue
		}
		t := bakedTile{rank: rank{depth: l.Grid.depth(cell), across: cell.X}, cell: cell, look: b.lookOf(l, drawn, tile)}
		if t.look.art == nil {
			continue
		}
		if grouped {
			t.rank.group = t.look.group
		}
		if l.Grid.Kind == Orthogonal && l.Grid.RightToLeft {
			t.rank.across = -cell.X
		}
		if t.picture = b.art.current(t.look.art); t.picture != nil {
			b.tiles = append(b.tiles, t)
		}
		during = interval{max(during.from, t.look.art.during.from), min(during.until, t.look.art.during.until)}
	}
	return during
}

func (b *baker) lookOf(l *Layer, drawn *drawnLayer, tile Tile) look {
	found, known := drawn.looks[tile]
	switch {
	case known:
		return found
	case tile.Tileset() < len(l.Tilesets):
		found = look{b.art.find(l.tileset(tile), tile.ID(), drawn.entity), l.aroundCenter(tile), tile.Tileset() << (idBits + 1)}
		if l.Def(tile).Image != "" {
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
