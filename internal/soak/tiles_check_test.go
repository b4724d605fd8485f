//go:build cgo

package soak_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// wantedTile is a tile that may be drawn.
type wantedTile struct {
	entity  ecs.Entity
	square  geom.Affine // from one of side 1 around the origin, to the world
	look    tileLook
	loading bool
	drawn   bool
}

type tileLook struct {
	tint    render.Color
	texture swatch
	region  renderdriver.Region
}

// checkTiles pairs the tiles that the witness drew with those of the components.
func (g *game) checkTiles(everyone []ecs.Entity) error {
	var wanted []wantedTile
	for _, e := range everyone {
		wanted = g.appendTiles(wanted, e)
	}
	slices.SortFunc(wanted, func(a, b wantedTile) int { return cmp.Compare(a.square.Origin.X, b.square.Origin.X) })
	for _, got := range g.renderer().drawn.tiles {
		bounds := geom.Rect{Min: got.Min.Vec2(), Max: got.Max.Vec2()}
		square := got.placement.Mul(geom.Affine{X: geom.V(bounds.Size().X, 0), Y: geom.V(0, bounds.Size().Y), Origin: bounds.Center()})
		first, _ := slices.BinarySearchFunc(wanted, square.Origin.X-1e-3, func(t wantedTile, x float64) int { return cmp.Compare(t.square.Origin.X, x) })
		at := -1
		for i := first; i < len(wanted) && wanted[i].square.Origin.X < square.Origin.X+1e-3; i++ {
			t := &wanted[i]
			same := t.look.tint.NRGBA() == got.Color && t.look.texture == got.texture && t.look.region == got.Region
			if !t.drawn && near(t.square, square) && (same && !t.loading || t.loading && at < 0) {
				at = i
			}
		}
		if at < 0 {
			return fmt.Errorf("no tile accounts for %+v at %v; the next is %+v", got, square, wanted[first:min(first+1, len(wanted))])
		}
		wanted[at].drawn = true
		g.tally["tiles checked"]++
	}
	for _, t := range wanted {
		if !t.drawn && inView(t.square.Origin) && math.Abs(t.square.Det()) > 0.01 {
			return fmt.Errorf("%v: a tile is not drawn: %+v", t.entity, t)
		}
	}
	return nil
}

func (g *game) appendTiles(wanted []wantedTile, e ecs.Entity) []wantedTile {
	add := func(set *tiles.TilesetDef, id int, style tiles.Style, placement geom.Affine) {
		if style.Opacity == 1 && g.drawable(e) {
			square := g.shown(e).Mul(placement).Mul(geom.Affine{X: geom.V(tileSide, 0), Y: geom.V(0, tileSide)})
			wanted = append(wanted, wantedTile{entity: e, square: square, look: g.lookOf(set, id, style.Color), loading: g.loading[set.Image]})
		}
	}
	if s := g.tileSprites.Peek(e); s != nil {
		add(new(s.Tileset.Def()), s.ID, s.Style, s.Placement())
	}
	if l := g.layers.Peek(e); g.layers.Enabled(e) && sane(l.Offset.X) {
		for index, set := range l.Tilesets {
			def := set.Def()
			for cell, tile := range l.All() {
				if tile.Tileset() == index {
					add(&def, tile.ID(), l.Style, l.Placement(cell, tile))
				}
			}
		}
	}
	return wanted
}

func (g *game) lookOf(set *tiles.TilesetDef, id int, tint render.Color) tileLook {
	texture, exists := g.textureNamed(set.Image, set.ColorKey)
	if !exists {
		return tileLook{texture: texture}
	}
	if frames := set.Tiles[id].Frames; frames != nil {
		micros := math.Round(ecs.ReadResource[schedule.Time](g.w).Peek().Elapsed * 1e6)
		id = frames[int(micros/(frames[0].Duration*1e6))%len(frames)].ID
	}
	columns := cmp.Or(set.Columns, texture.size.X/tileSide)
	x, y := id%columns*tileSide, id/columns*tileSide
	if y >= texture.size.Y { // a level's columns are fixed, whatever becomes of its image
		return tileLook{tint: render.Hex(0xff00ff)}
	}
	return tileLook{tint, texture, renderdriver.Region{X: uint16(x), Y: uint16(y), Width: tileSide, Height: tileSide}}
}
