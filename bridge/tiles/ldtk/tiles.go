package ldtk

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs/geom"
)

// tileset returns the uid of a layer's tileset, if it has one. Editors before 0.6 have it only in the definition.
func (l *layer) tileset() *int {
	return cmp.Or(l.Tileset, l.def.TilesetDefUID, l.def.AutoTilesetDefUID)
}

// tiles returns a layer's lowest tiles, with a child for each height of those that are stacked on them.
func (r *levelReader) tiles(l *layer) (made draft.Entity, err error) {
	var a *atlas
	list := slices.Concat(l.GridTiles, l.AutoLayerTiles)
	if uid := l.tileset(); uid != nil && (len(list) > 0 || l.Type == tilesLayer) {
		a, err = r.atlas(*uid)
	}
	empty := r.newLayer(square(l.Grid), l.style)
	empty.Offset, empty.NoCollision = r.scale.point(draft.Vec(l.offset)), true
	if a == nil {
		return draft.Entity{Components: []any{empty}}, err
	}
	// The editor cuts tiles off at the level's edge, where they would cover the next level.
	p := paster{atlas: a, layer: l, clip: box(image.Point{}, r.level.size()).Sub(l.offset), variants: variants{}, stack: newStack(max(l.Grid, a.TileGridSize))}
	for _, tile := range list {
		if err := p.paste(tile); err != nil {
			return made, err
		}
	}
	if empty.Tilesets, err = p.tilesets(); err != nil {
		return made, err
	}
	parallax := r.applyParallax(l, &made)
	for height, cells := range p.stack.planes {
		plane := empty
		plane.Tilesets = slices.Clone(empty.Tilesets)
		cells.paint(&plane)
		if components := append([]any{plane}, parallax...); height == 0 {
			made.Components, made.Properties = components, l.sorting()
		} else { // of equal orders, the younger is on top
			made.Children = append(made.Children, draft.Entity{Name: fmt.Sprintf("%s %d", l.Identifier, height+1), Components: components, Properties: l.sorting()})
		}
	}
	return made, nil
}

// applyParallax places a layer as the editor shows it: at rest when the camera is at the level's centre.
// It returns the component that does so, if the layer needs one.
func (r *levelReader) applyParallax(l *layer, e *draft.Entity) []any {
	factor := geom.V(l.def.ParallaxFactorX, l.def.ParallaxFactorY)
	if r.config.NoParallax || factor == (geom.Vec2{}) {
		return nil
	}
	centre := r.scale.point(draft.Vec(r.level.size()).Mul(0.5))
	if l.def.ParallaxScaling {
		const smallest = 0.01
		size := max(1-factor.X, smallest)
		e.Transform.Position, e.Transform.Scale = draft.Times(centre, factor), geom.V(size, size)
	}
	return []any{render.Parallax{Factor: geom.V(1, 1).Sub(factor), Origin: centre.Add(r.scale.point(r.corner))}}
}

// paster turns the editor's list of pictures to paste into the tiles of cells.
type paster struct {
	atlas    *atlas
	layer    *layer
	clip     image.Rectangle
	variants variants
	stack    *stack
}

func (p *paster) paste(t tileJSON) error {
	at, corner := image.Pt(int(t.Px[0]), int(t.Px[1])), image.Pt(int(t.Src[0]), int(t.Src[1]))
	if err := checkRange("a tile's place", -maxPixels, maxPixels, at.X, at.Y, corner.X, corner.Y); err != nil {
		return err
	}
	size, grid, flip := square(p.atlas.TileGridSize), p.layer.Grid, tiles.Flip(t.F)&(tiles.FlipX|tiles.FlipY)
	from, to := box(corner, size), box(at.Add(p.overhang(flip)), size)
	shown := counterpart(from.Intersect(p.atlas.bounds), from, to, flip).Intersect(p.clip)
	if shown.Empty() {
		return nil
	}
	cell := cellOf(at.Add(square(grid/2)), grid)
	if err := checkRange("a tile's cell", -tiles.MaxCell, tiles.MaxCell-1, cell.X, cell.Y); err != nil {
		return err
	}
	v := variant{
		of: p.atlas.id(corner), part: counterpart(shown, to, from, flip),
		offset: bottomLeft(shown).Sub(bottomLeft(box(cell.Mul(grid), square(grid)))),
		alpha:  uint8(math.Round(fraction(float64(draft.Or(t.A, 1))) * math.MaxUint8)),
	}
	tile, err := p.tile(v, from)
	if err != nil {
		return err
	}
	return p.stack.add(cell, shown, tile.WithFlip(flip))
}

func (p *paster) tile(v variant, whole image.Rectangle) (tiles.Tile, error) {
	if v.of >= 0 && v == (variant{of: v.of, part: whole, alpha: math.MaxUint8}) {
		return tiles.TileOf(0, v.of), nil
	}
	return p.variants.tile(1, v)
}

// overhang returns where a tile's corner lies from its cell's, if their sizes differ. They share the layer's pivot.
func (p *paster) overhang(flip tiles.Flip) image.Point {
	shared := pivot(p.layer.def.TilePivotX, p.layer.def.TilePivotY)
	if flip&tiles.FlipX != 0 {
		shared.X = 1 - shared.X
	}
	if flip&tiles.FlipY != 0 {
		shared.Y = 1 - shared.Y
	}
	return round(shared.Mul(float64(p.layer.Grid - p.atlas.TileGridSize)))
}

// counterpart returns the part of to that stands for a part of from, where one is the other flipped.
func counterpart(part, from, to image.Rectangle, flip tiles.Flip) image.Rectangle {
	inset := part.Min.Sub(from.Min)
	if flip&tiles.FlipX != 0 {
		inset.X = from.Max.X - part.Max.X
	}
	if flip&tiles.FlipY != 0 {
		inset.Y = from.Max.Y - part.Max.Y
	}
	return box(to.Min.Add(inset), part.Size())
}

func (p *paster) tilesets() ([]tiles.Tileset, error) {
	if len(p.variants) == 0 {
		return []tiles.Tileset{p.atlas.set}, nil
	}
	set, err := p.variants.tileset(p.atlas.image, p.atlas.set)
	return []tiles.Tileset{p.atlas.set, set}, err
}
