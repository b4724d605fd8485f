package tiled

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// tileMap is a parsed map, on its way to being a level.
type tileMap struct {
	*loader
	place
	doc  *tmx.Map
	grid grid

	// What content builds up.
	palette palette
	decoder tmx.Decoder
	orders  []int // of the layers still to come
	objects []draft.Entity
}

func (l *loader) openMap(p place) (*tileMap, error) {
	doc, err := parse[tmx.Map](l.source, p.file)
	if err != nil {
		return nil, err
	}
	m := &tileMap{loader: l, place: p, doc: doc}
	if m.grid, err = newGrid(doc); err != nil {
		return nil, draft.At(p.file, "", err)
	}
	if depth(doc.Layers) > tmx.MaxDepth {
		return nil, draft.Errorf(p.file, "", "its groups are nested over %d deep", tmx.MaxDepth)
	}
	l.scale = cmp.Or(l.scale, float64(doc.TileHeight)/l.TileHeight)
	m.grid.PixelsPerMeter = l.scale
	return m, nil
}

func depth(layers tmx.Layers) (deepest int) {
	for i := range layers {
		deepest = max(deepest, 1+depth(layers[i].Layers))
	}
	return deepest
}

// metres converts a point or a vector of the picture.
func (l *loader) metres(pixels geom.Vec2) geom.Vec2 {
	return geom.V(pixels.X/l.scale, 0-pixels.Y/l.scale) // 0-y is never -0
}

// level describes the map, and holds on to none of it.
func (m *tileMap) level() draft.Level {
	level := m.levelAt(m.place, m.picture())
	level.Background = m.color(m.file, "", m.doc.BackgroundColor)
	return level
}

func (l *loader) levelAt(p place, picture image.Rectangle) draft.Level {
	return draft.Level{
		Name: p.name, Pixels: picture.Size(),
		Bounds: geom.Rect{
			Min: l.metres(p.at.Add(draft.Vec(image.Pt(picture.Min.X, picture.Max.Y)))),
			Max: l.metres(p.at.Add(draft.Vec(image.Pt(picture.Max.X, picture.Min.Y)))),
		},
		Read: func() (draft.Content, error) {
			m, err := l.openMap(p)
			if err != nil {
				return draft.Content{}, err
			}
			return m.content()
		},
	}
}

// picture returns the pixels that Tiled exports: those of the cells, and as many more on each side as a layer is offset.
func (m *tileMap) picture() image.Rectangle {
	var cells image.Rectangle
	var margins geom.Rect
	for l := range m.top().leaves(m.doc.Layers) {
		margins = margins.Union(geom.Rect{Min: l.offset, Max: l.offset})
		for _, c := range l.Parts() {
			const side = 16 // of the chunks that Tiled keeps
			cells = cells.Union(image.Rect(c.X&-side, c.Y&-side, (c.X+c.Width+side-1)&-side, (c.Y+c.Height+side-1)&-side))
		}
	}
	if !bool(m.doc.Infinite) || cells.Empty() {
		cells = image.Rect(0, 0, max(m.doc.Width, 1), max(m.doc.Height, 1))
	}
	box := m.grid.around(cells)
	return image.Rectangle{floor(box.Min).Add(floor(margins.Min)), floor(box.Max).Sub(floor(margins.Max.Neg()))}
}

func floor(v geom.Vec2) image.Point { return image.Pt(int(math.Floor(v.X)), int(math.Floor(v.Y))) }

func (m *tileMap) content() (c draft.Content, err error) {
	if m.palette, err = m.newPalette(m.file, m.doc.Tilesets); err != nil {
		return c, err
	}
	// The topmost object layer has order 0, so that what a game spawns lies among its objects.
	leaves := slices.Collect(m.top().leaves(m.doc.Layers))
	sorted, top := make([]bool, len(leaves)), len(leaves)
	for i, l := range leaves {
		if sorted[i] = len(l.sorting) > 0; l.Type == tmx.ObjectLayer {
			top = i
		}
	}
	m.orders = draft.Orders(sorted, top)
	root := draft.Entity{Name: m.name, Class: m.doc.Class, Transform: transform.AtPoint(m.metres(m.at))}
	if root.Properties, err = m.properties(owned(m.file, m.doc.All())); err != nil {
		return c, draft.At(m.file, "", err)
	}
	root.Children, err = m.layers(m.top(), m.doc.Layers)
	return draft.Content{File: m.file, Root: root, Objects: m.objects}, err
}
