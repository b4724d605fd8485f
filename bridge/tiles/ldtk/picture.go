package ldtk

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs/geom"
)

// background returns what lies behind a level's layers.
func (r *levelReader) background(order int) ([]draft.Entity, error) {
	if r.options.NoBackground {
		return nil, nil
	}
	size, style := vec(r.level.size()), r.style(order)
	add := func(list []draft.Entity, name string, picture any) []draft.Entity {
		return append(list, draft.Entity{Name: name, Transform: r.at(size.Mul(0.5)), Components: []any{picture}})
	}
	fill, err := r.sprite(pictureKey{color: r.level.Background.Or(render.Hex(0)), size: size}, style)
	list := add(nil, "background", fill)
	if err != nil || r.level.BgRelPath == "" {
		return list, err
	}
	backdrop, err := r.backdrop(style)
	return add(list, "background image", backdrop), err
}

// backdrop returns the component that draws the level's background image, around the level's centre.
func (r *levelReader) backdrop(style tiles.Style) (any, error) {
	l := r.level
	picture := pictureKey{image: r.image(l.label(), l.BgRelPath), size: vec(l.size())}
	if l.Backdrop == nil { // the editor could not read it
		return r.sprite(picture, style)
	}
	crop, corner, scaling := l.Backdrop.CropRect, l.Backdrop.TopLeftPx, l.Backdrop.Scale
	for _, value := range crop {
		if value < 0 || value > maxImageSide {
			return nil, fmt.Errorf("its image is cut at %v pixels; that must be from 0 to %d", value, maxImageSide)
		}
	}
	picture.part = image.Rectangle{Min: round(geom.V(crop[0], crop[1])), Max: round(geom.V(crop[0]+crop[2], crop[1]+crop[3]))}
	if l.BgPos == "Repeat" {
		start := times(pivot(l.BgPivotX, l.BgPivotY), vec(l.size().Sub(picture.part.Size())))
		return r.repeated(pattern{image: picture.image, part: picture.part, middle: picture.part, size: l.size(), start: round(start)}, style)
	}
	picture.size = geom.V(crop[2]*scaling[0], crop[3]*scaling[1])
	picture.centre = geom.V(corner[0], corner[1]).Add(picture.size.Sub(vec(l.size())).Mul(0.5))
	return r.sprite(picture, style)
}

// entityPicture returns the component, if any, that draws an entity's tile as the editor does.
func (r *levelReader) entityPicture(tile rectJSON, def *entityDef, size image.Point, style tiles.Style) ([]any, error) {
	a, err := r.atlas(tile.TilesetUID)
	if a == nil {
		return nil, err
	}
	part := tile.rect().Intersect(a.bounds)
	if part.Empty() {
		return nil, nil
	}
	style.Opacity *= fraction(or(def.TileOpacity, 1))
	var component any
	switch border := def.NineSliceBorders; def.TileRenderMode {
	case "Repeat":
		component, err = r.repeated(pattern{image: a.image, part: part, middle: part, size: size}, style)
	case "NineSlice":
		middle := image.Rectangle{Min: part.Min.Add(image.Pt(border[3], border[0])), Max: part.Max.Sub(image.Pt(border[1], border[2]))}
		component, err = r.repeated(pattern{image: a.image, part: part, middle: cmp.Or(middle.Intersect(part), part), size: size}, style)
	default:
		component, err = r.sprite(fitted(a.image, part, vec(size), def), style)
	}
	return []any{component}, err
}

// fitted returns a part of an image, scaled and cut for an entity of a size. The two share their pivots.
func fitted(file string, part image.Rectangle, size geom.Vec2, def *entityDef) pictureKey {
	own, shared := vec(part.Size()), pivot(def.PivotX, def.PivotY)
	zoom, cut := 1.0, false
	switch def.TileRenderMode {
	case "FitInside":
		zoom = min(size.X/own.X, size.Y/own.Y)
	case "Cover":
		zoom, cut = max(size.X/own.X, size.Y/own.Y), true
	case "FullSizeCropped", "Crop":
		cut = true
	case "FullSizeUncropped":
	default:
		return pictureKey{image: file, part: part, size: size}
	}
	shown := own.Mul(zoom)
	if cut {
		shown = geom.V(min(shown.X, size.X), min(shown.Y, size.Y))
		kept := round(geom.V(max(shown.X/zoom, 1), max(shown.Y/zoom, 1)))
		part = box(part.Min.Add(round(times(shared, vec(part.Size().Sub(kept))))), kept)
	}
	return pictureKey{image: file, part: part, size: shown, centre: times(shared.Sub(geom.V(0.5, 0.5)), size.Sub(shown))}
}

// pictureKey is a box that shows a part of an image, or a colour. Its centre is in pixels from the entity's.
type pictureKey struct {
	image        string
	part         image.Rectangle
	color        render.Color
	size, centre geom.Vec2
}

func (p *project) sprite(key pictureKey, style tiles.Style) (sprite tiles.Sprite, err error) {
	set, made := p.pictures[key]
	if !made {
		set, err = tiles.NewTileset(tiles.TilesetDef{TileWidth: 1, TileHeight: 1, Tiles: map[int]tiles.TileDef{
			0: {Image: key.image, Region: region(key.part), Color: key.color, Size: key.size, Offset: scale(1).point(key.centre)},
		}})
		if err != nil {
			return sprite, err
		}
		p.pictures[key] = set
	}
	return tiles.Sprite{Tileset: set, Size: p.scale.size(key.size), Style: style}, nil
}

// pattern is a part of an image that fills a box: its middle repeats, and what lies around that makes the border.
type pattern struct {
	image        string
	part, middle image.Rectangle
	size         image.Point // of the box
	start        image.Point // where a repeat starts, from the inner corner of the border
}

// repeated returns a layer that draws a pattern around its entity.
func (r *levelReader) repeated(p pattern, style tiles.Style) (made tiles.Layer, err error) {
	if p.middle.Empty() {
		return made, fmt.Errorf("the part of %s that repeats is empty", p.image)
	}
	columns := spans(p.part.Min.X, p.middle.Min.X, p.middle.Max.X, p.part.Max.X, p.size.X, p.start.X)
	rows := spans(p.part.Min.Y, p.middle.Min.Y, p.middle.Max.Y, p.part.Max.Y, p.size.Y, p.start.Y)
	if len(columns) > (maxCells-r.repeats)/len(rows) {
		return made, fmt.Errorf("the level repeats pictures more than the limit of %d times; use a larger one", maxCells)
	}
	r.repeats += len(columns) * len(rows)
	made = r.newLayer(p.middle.Size(), style)
	made.Offset, made.NoCollision = r.scale.point(vec(p.size).Mul(-0.5)), true
	pieces := variants{}
	made.Paint(image.Rect(0, 0, len(columns), len(rows)), func(cell image.Point) tiles.Tile {
		x, y := columns[cell.X], rows[cell.Y]
		tile, _ := pieces.tile(0, variant{ // there are at most 25
			of: -1, part: box(image.Pt(x.from, y.from), image.Pt(x.length, y.length)), alpha: math.MaxUint8,
			offset: image.Pt(x.to-cell.X*p.middle.Dx(), y.to+y.length-(cell.Y+1)*p.middle.Dy()),
		})
		return tile
	})
	set, err := pieces.tileset(p.image, tiles.Tileset{})
	made.Tilesets = []tiles.Tileset{set}
	return made, err
}

// span is a column or a row of a pattern: where it lies in the image, and in the box.
type span struct{ from, to, length int }

// spans fills a length along one axis. The image's part runs from first to last, and its middle from low to high.
func spans(first, low, high, last, length, start int) (all []span) {
	add := func(from, to, size int) {
		if size > 0 {
			all = append(all, span{from, to, size})
		}
	}
	before := min(low-first, length)
	end := max(length-(last-high), before)
	add(first, 0, before)
	period := high - low
	for at, skip := before, (-start%period+period)%period; at < end; at, skip = at+period-skip, 0 {
		add(low+skip, at, min(period-skip, end-at))
	}
	add(last-(length-end), end, length-end)
	return all
}
