package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// layer is one of a map, with what it inherits from the groups around it.
type layer struct {
	*tmx.Layer
	in       *tileMap
	label    string
	offset   geom.Vec2   // from the map's origin, in pixels
	style    tiles.Style // its opacity is 0 if it is hidden
	parallax geom.Vec2
	sorting  []property // those that bring a YSort
}

// top returns what the layers outside any group inherit.
func (m *tileMap) top() layer {
	return layer{in: m, style: tiles.Style{Opacity: 1, Filter: draft.Filter(m.Smooth)}, parallax: geom.V(1, 1)}
}

// child returns a layer of the group l.
func (l layer) child(doc *tmx.Layer) layer {
	l.Layer, l.label = doc, fmt.Sprintf("layer %q", doc.Name)
	if doc.Type == tmx.ImageLayer && doc.OffsetX == nil { // before Tiled 0.15
		l.offset = l.offset.Add(geom.V(doc.X, doc.Y))
	}
	l.offset = l.offset.Add(geom.V(draft.Or(doc.OffsetX, 0), draft.Or(doc.OffsetY, 0)))
	l.style.Opacity *= opacity(doc.Opacity, doc.Visible)
	l.parallax = draft.Times(l.parallax, geom.V(draft.Or(doc.ParallaxX, 1), draft.Or(doc.ParallaxY, 1)))
	l.style.Color = multiplied(l.style.Color, l.in.color(l.in.file, l.label, doc.TintColor))
	l.sorting = l.sortingWith(owned(l.in.file, doc.All()))
	return l
}

// sortingWith returns the YSort properties of something in the layer that has some properties of its own.
func (l layer) sortingWith(own []property) []property {
	all := overridden(l.sorting, slices.DeleteFunc(slices.Clone(own), func(p property) bool { return !p.isYSort() }))
	for _, p := range all {
		if value, _ := (converter{}).value(p); p.Name == draft.YSort && value == false {
			return nil
		}
	}
	return all
}

// sorted returns the properties of something in the layer, with those that it inherits for sorting.
func (l layer) sorted(own []property) []property {
	sorting := l.sortingWith(own)
	return append(slices.DeleteFunc(slices.Clone(own), property.isYSort), sorting...)
}

// components returns those of something that the layer draws, with its parallax if it has any.
func (l layer) components(list ...any) []any {
	if l.parallax == geom.V(1, 1) {
		return list
	}
	m := l.in
	return append(list, render.Parallax{Factor: l.parallax, Origin: m.metres(m.at.Add(geom.V(m.doc.ParallaxOriginX, m.doc.ParallaxOriginY)))})
}

// leaves yields the layers that are no group, from bottom to top.
func (l layer) leaves(within tmx.Layers) iter.Seq[layer] {
	return func(yield func(layer) bool) { l.walk(within, yield) }
}

func (l layer) walk(within tmx.Layers, yield func(layer) bool) bool {
	for i := range within {
		next := l.child(&within[i])
		if next.Type == tmx.GroupLayer && !next.walk(next.Layers, yield) || next.Type != tmx.GroupLayer && !yield(next) {
			return false
		}
	}
	return true
}

func opacity(share *float64, visible *tmx.Flag) float64 {
	if !draft.Or(visible, true) {
		return 0
	}
	return min(max(draft.Or(share, 1), 0), 1)
}

func multiplied(a, b render.Color) render.Color {
	if a == (render.Color{}) || b == (render.Color{}) {
		return cmp.Or(a, b)
	}
	x, y := a.NRGBA(), b.NRGBA()
	product := func(p, q uint8) uint8 { return uint8((int(p)*int(q) + 127) / 255) }
	return render.RGBA(product(x.R, y.R), product(x.G, y.G), product(x.B, y.B), product(x.A, y.A))
}

// faded returns a colour at the opacity of a style, for a component that has no opacity.
func faded(c render.Color, style tiles.Style) render.Color {
	return multiplied(c, render.RGBA(255, 255, 255, uint8(math.Round(255*style.Opacity))))
}

// layers returns the entities of a group's layers, and adds their objects to the map's.
func (m *tileMap) layers(group layer, within tmx.Layers) ([]draft.Entity, error) {
	entities := make([]draft.Entity, len(within))
	for i := range within {
		l := group.child(&within[i])
		entities[i] = draft.Entity{
			Label: l.label, Name: l.Name, Class: l.Class,
			Transform: transform.AtPoint(m.metres(l.offset.Sub(group.offset))),
		}
		if err := m.fill(&entities[i], l); err != nil {
			return nil, draft.At(m.file, l.label, err)
		}
	}
	return entities, nil
}

func (m *tileMap) fill(e *draft.Entity, l layer) (err error) {
	if !l.offset.Finite() || !l.parallax.Finite() || !(l.style.Opacity >= 0) {
		return errors.New("its offset, parallax and opacity must be finite")
	}
	properties := owned(m.file, l.All())
	material := materialOf(properties)
	if len(material) > 0 && l.Type != tmx.ObjectLayer {
		m.source.Warn(m.file, l.label, "%q is left out; put it on a tileset, a tile, a shape, an object or an object layer", material[0].Name)
	}
	if e.Properties, err = m.properties(l.sorted(slices.DeleteFunc(properties, property.isCollider))); err != nil {
		return err
	}
	if l.Type == tmx.GroupLayer {
		e.Children, err = m.layers(l, l.Layers)
		return err
	}
	l.style.Order, l.style.Blend, m.orders = m.orders[0], m.blend(l), m.orders[1:]
	switch l.Type {
	case tmx.TileLayer:
		return m.tileLayer(e, l)
	case tmx.ImageLayer:
		return m.imageLayer(e, l)
	case tmx.ObjectLayer:
		return m.objectLayer(l, material)
	}
	m.source.Warn(m.file, l.label, "a layer of the type %q is not supported, and stays empty; use a tile, object or image layer", l.Type)
	return nil
}

func (m *tileMap) blend(l layer) render.Blend {
	switch l.Mode {
	case "add":
		return render.BlendAdd
	case "multiply":
		return render.BlendMultiply
	case "", "normal":
	default:
		m.source.Warn(m.file, l.label, "the blend mode %q is not supported, and is drawn as normal; use add or multiply", l.Mode)
	}
	return render.BlendAlpha
}

func (m *tileMap) tileLayer(e *draft.Entity, l layer) error {
	result := tiles.Layer{Grid: m.grid.Grid, Offset: m.metres(geom.V(m.grid.originX, 0)), Style: l.style}
	cells := newCellWriter(m.palette, &result)
	if err := m.decoder.Decode(l.Layer, cells.put); err != nil {
		return err
	}
	if cells.lost != nil {
		m.source.Warn(m.file, l.label, "%v; such cells are left empty, so erase or repaint them", cells.lost)
	}
	e.Components = l.components(result)
	return nil
}

func (m *tileMap) imageLayer(e *draft.Entity, l layer) error {
	if l.Image() == (tmx.Image{}) {
		return nil
	}
	set, err := m.newTileset(m.file, l.label, &tmx.Tileset{Name: l.Name, Tiles: tmx.Tiles{{Pictured: l.Pictured}}})
	if err != nil {
		return err
	}
	size := m.metres(set.size(0))
	e.Transform.Position, e.Foot = e.Transform.Position.Add(size.Mul(0.5)), size.Y/2
	e.Components = l.components(set.simplest(tiles.Sprite{Tileset: set.Tileset, Size: geom.V(size.X, -size.Y), Style: l.style}))
	e.Components = append(e.Components, render.NoCasting{}) // a backdrop, like a tile layer
	if l.RepeatX || l.RepeatY {
		e.Components = append(e.Components, render.Repeat{EndlessX: bool(l.RepeatX), EndlessY: bool(l.RepeatY)})
	}
	return nil
}
