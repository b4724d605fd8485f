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
	if r.config.NoBackground {
		return nil, nil
	}
	size, style := draft.Vec(r.level.size()), r.style(order)
	add := func(list []draft.Entity, name string, picture []any) []draft.Entity {
		return append(list, draft.Entity{Name: name, Transform: r.at(size.Mul(0.5)), Components: picture})
	}
	fill, err := r.sprite(pictureKey{color: r.level.Background.Or(render.Hex(0)), size: size}, style)
	list := add(nil, "background", fill)
	if err != nil || r.level.BgRelPath == "" {
		return list, err
	}
	backdrop, err := r.backdrop(style)
	return add(list, "background image", backdrop), err
}

// backdrop returns the components that draw the level's background image, around the level's centre.
func (r *levelReader) backdrop(style tiles.Style) ([]any, error) {
	l := r.level
	picture := pictureKey{image: r.image(l.label(), l.BgRelPath), size: draft.Vec(l.size())}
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
		start := draft.Times(pivot(l.BgPivotX, l.BgPivotY), draft.Vec(l.size().Sub(picture.part.Size())))
		return r.repeated(pattern{image: picture.image, part: picture.part, middle: picture.part, size: l.size(), start: round(start)}, style)
	}
	picture.size = geom.V(crop[2]*scaling[0], crop[3]*scaling[1])
	picture.centre = geom.V(corner[0], corner[1]).Add(picture.size.Sub(draft.Vec(l.size())).Mul(0.5))
	return r.sprite(picture, style)
}

// entityPicture returns the components, if any, that draw an entity's tile as the editor does.
func (r *levelReader) entityPicture(tile rectJSON, def *entityDef, size image.Point, style tiles.Style) ([]any, error) {
	a, err := r.atlas(tile.TilesetUID)
	if a == nil {
		return nil, err
	}
	part := tile.rect().Intersect(a.bounds)
	if part.Empty() {
		return nil, nil
	}
	style.Opacity *= fraction(draft.Or(def.TileOpacity, 1))
	switch border := def.NineSliceBorders; def.TileRenderMode {
	case "Repeat":
		return r.repeated(pattern{image: a.image, part: part, middle: part, size: size}, style)
	case "NineSlice":
		middle := image.Rectangle{Min: part.Min.Add(image.Pt(border[3], border[0])), Max: part.Max.Sub(image.Pt(border[1], border[2]))}
		return r.repeated(pattern{image: a.image, part: part, middle: cmp.Or(middle.Intersect(part), part), size: size}, style)
	default:
		return r.sprite(fitted(a.image, part, draft.Vec(size), def), style)
	}
}

// fitted returns a part of an image, scaled and cut for an entity of a size. The two share their pivots.
func fitted(file string, part image.Rectangle, size geom.Vec2, def *entityDef) pictureKey {
	own, shared := draft.Vec(part.Size()), pivot(def.PivotX, def.PivotY)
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
		part = box(part.Min.Add(round(draft.Times(shared, draft.Vec(part.Size().Sub(kept))))), kept)
	}
	return pictureKey{image: file, part: part, size: shown, centre: draft.Times(shared.Sub(geom.V(0.5, 0.5)), size.Sub(shown))}
}

// pictureKey is a box that shows a part of an image, or a colour. Its centre is in pixels from the entity's.
type pictureKey struct {
	image        string
	part         image.Rectangle
	color        render.Color
	size, centre geom.Vec2
}

func (p *project) sprite(key pictureKey, style tiles.Style) (_ []any, err error) {
	set, made := p.pictures[key]
	if !made {
		set, err = tiles.NewTileset(tiles.TilesetDef{TileWidth: 1, TileHeight: 1, Tiles: map[int]tiles.TileDef{
			0: {Image: key.image, Region: draft.Region(key.part), Color: key.color, Size: key.size, Offset: scale(1).point(key.centre)},
		}})
		if err != nil {
			return nil, err
		}
		p.pictures[key] = set
	}
	return []any{tiles.Sprite{Tileset: set, Size: p.scale.size(key.size), Style: style}}, nil
}

// pattern is a part of an image that fills a box: its middle repeats, and what lies around that makes the border.
type pattern struct {
	image        string
	part, middle image.Rectangle
	size         image.Point // of the box
	start        image.Point // where a repeat starts, from the inner corner of the border
}

// repeated returns the components that draw a pattern around their entity.
func (p *project) repeated(t pattern, style tiles.Style) ([]any, error) {
	if t.middle.Empty() {
		return nil, fmt.Errorf("the part of %s that repeats is empty", t.image)
	}
	size, before, after := p.scale.size(draft.Vec(t.size)), t.middle.Min.Sub(t.part.Min), t.part.Max.Sub(t.middle.Max)
	components := []any{
		render.Sprite{
			Shape: geom.Box(size.X, size.Y), Texture: t.image, Region: draft.Region(t.part), Order: style.Order, Filter: style.Filter,
			Color: render.Color{}.WithAlpha(uint8(math.Round(math.MaxUint8 * style.Opacity))),
		},
		render.Repeat{Size: p.scale.size(draft.Vec(t.middle.Size())), Offset: p.scale.point(draft.Vec(t.start))},
		render.NoCasting{}, // like the level's other pictures
	}
	if t.middle != t.part {
		components = append(components, render.NineSlice{Left: before.X, Right: after.X, Top: before.Y, Bottom: after.Y, PixelsPerMeter: float64(p.scale)})
	}
	return components, nil
}
