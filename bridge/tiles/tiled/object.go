package tiled

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// objectLayer adds a layer's objects in the order in which they are drawn: they share an Order, so the younger is on top.
// Those with an outline inherit the layer's Collider properties.
func (m *tileMap) objectLayer(l layer, material []property) error {
	if l.DrawOrder != "index" {
		slices.SortStableFunc(l.Objects, func(a, b tmx.Object) int { return cmp.Compare(a.Y, b.Y) })
	}
	for i := range l.Objects {
		doc := &l.Objects[i]
		o, err := m.object(m.file, func() (palette, error) { return m.palette, nil }, doc)
		e := draft.Entity{Label: fmt.Sprintf("%s, object %d", l.label, doc.ID), ID: m.idOf(doc.ID), Name: o.Name, Class: o.ClassName()}
		if o.Name != "" {
			e.Label += " " + strconv.Quote(o.Name)
		}
		if err == nil {
			err = m.describe(&e, &o, l, material)
		}
		if err != nil {
			return draft.At(m.file, e.Label, err)
		}
		m.objects = append(m.objects, e)
	}
	return nil
}

// idOf returns what references call an object. Old maps have no ids.
func (m *tileMap) idOf(id int) string {
	if id == 0 {
		return ""
	}
	return m.name + "#" + strconv.Itoa(id)
}

func (m *tileMap) describe(e *draft.Entity, o *object, l layer, material []property) (err error) {
	l.style.Opacity *= opacity(o.Opacity, o.Visible)
	switch {
	case o.GID&^tmx.Flags != 0:
		err = m.tileObject(e, o, l)
	case o.Text != nil:
		m.textObject(e, o, l)
	default:
		m.shapeObject(e, o, l)
	}
	if len(e.Outline) > 0 {
		o.properties = overridden(material, o.properties)
	}
	if err == nil {
		e.Properties, err = m.properties(l.sorted(o.properties))
	}
	e.Components = l.components(e.Components...)
	return err
}

// put places an object's entity. Pose is in the picture of its layer.
func (m *tileMap) put(e *draft.Entity, l layer, pose geom.Pose) {
	e.Transform = transform.AtPoint(m.metres(l.offset.Add(pose.Position)).Add(m.metres(m.at))).Turned(0 - pose.Rotation)
}

func (m *tileMap) shapeObject(e *draft.Entity, o *object, l layer) {
	projection := m.grid.projection()
	f, placed := o.figure(projection)
	m.put(e, l, geom.Pose{Position: placed.Origin, Rotation: o.pose(projection).Rotation})
	if f.kind != geom.KindNone {
		e.Outline = []draft.Shape{f.part(geom.Affine{X: m.metres(projection.X), Y: m.metres(projection.Y.Neg())})}
		e.Foot = e.Outline[0].Shape.Bounds().Min.Y
	}
}

// textObject puts the text on a child, at the side of the object's box that it is aligned to.
func (m *tileMap) textObject(e *draft.Entity, o *object, l layer) {
	size, pose := geom.V(o.Width, o.Height), o.pose(m.grid.projection())
	m.put(e, l, geom.Pose{Position: pose.Apply(size.Mul(0.5)), Rotation: pose.Rotation})
	if size.X > 0 && size.Y > 0 {
		e.Outline = []draft.Shape{{Shape: geom.Box(size.X/m.scale, size.Y/m.scale)}}
		e.Foot = -size.Y / m.scale / 2
	}
	text := render.Text{Content: o.Text.Text, Order: l.style.Order}
	text.Size = cmp.Or(max(o.Text.PixelSize, 0), 16) / m.scale
	text.Color = faded(m.color(m.file, e.Label, o.Text.Color).Or(render.Hex(0)), l.style)
	if o.Text.Wrap {
		text.Wrap = max(size.X, 0) / m.scale
	}
	side := geom.V(-0.5, -0.5)
	switch o.Text.HAlign {
	case "center":
		text.Align, side.X = render.AlignCenter, 0
	case "right":
		text.Align, side.X = render.AlignRight, 0.5
	}
	switch o.Text.VAlign {
	case "center":
		text.Anchor, side.Y = render.AnchorMiddle, 0
	case "bottom":
		text.Anchor, side.Y = render.AnchorBottom, 0.5
	}
	e.Children = []draft.Entity{{Label: e.Label, Transform: transform.AtPoint(m.metres(draft.Times(side, size))), Components: l.components(text)}}
	if child := &e.Children[0]; len(l.sortingWith(o.properties)) > 0 {
		child.Components = append(child.Components, render.YSort{WithParent: true})
	}
}

func (m *tileMap) tileObject(e *draft.Entity, o *object, l layer) error {
	palette, err := o.palette()
	if err != nil {
		return err
	}
	index, id, err := palette.find(o.GID)
	if err != nil {
		return err
	}
	set := palette[index].tileset
	size := geom.V(cmp.Or(o.Width, set.size(id).X), cmp.Or(o.Height, set.size(id).Y))
	center, flip := draft.Times(size, m.centerOf(set)), flipOf(o.GID)
	pose := o.pose(m.grid.projection())
	if m.grid.Kind != tiles.Hexagonal && flip&tiles.FlipDiagonal != 0 { // its bottom left corner stays
		center = center.Add(geom.V(1, 1).Mul((size.Y - size.X) / 2))
	}
	pose.Position = pose.Apply(center)
	if m.grid.Kind == tiles.Hexagonal {
		pose.Rotation += float64(flip/tiles.Turn60) * math.Pi / 3
		flip &^= tiles.Turn60
	}
	sprite := tiles.Sprite{
		Tileset: set.Tileset, ID: id, Flip: flip &^ tiles.Turn120,
		Size:  geom.V(math.Abs(size.X)/m.scale, math.Abs(size.Y)/m.scale),
		Style: l.style,
	}
	m.put(e, l, pose)
	e.Foot = -sprite.Size.Y / 2
	if !set.has(id) {
		m.source.Warn(m.file, e.Label, "tileset %q has no tile %d, so the object draws nothing; give it another", set.doc.Name, id)
	} else {
		e.Components = []any{set.simplest(sprite)}
		if sprite.Opacity == 0 { // even a clear sprite casts a shadow
			e.Components = append(e.Components, render.NoCasting{})
		}
	}
	t := set.known[id]
	e.Class, o.properties = cmp.Or(e.Class, t.class), overridden(t.properties, o.properties)
	if e.Solid = len(t.shapes) > 0; !e.Solid {
		t.shapes = []tileShape{{figure: figure{kind: geom.KindBox, size: set.size(id)}, placed: geom.Identity()}}
	}
	e.Outline, err = m.outline(t.shapes, sprite.Placement())
	return err
}

// centerOf returns where the centre of a tile object is from its position, in units of its size.
func (m *tileMap) centerOf(set *tileset) geom.Vec2 {
	alignment := set.doc.ObjectAlignment
	if alignment == "" || alignment == "unspecified" {
		if alignment = "bottomleft"; m.grid.Kind == tiles.Isometric {
			alignment = "bottom"
		}
	}
	side := func(before, after string) float64 {
		switch {
		case strings.Contains(alignment, before):
			return 0.5
		case strings.Contains(alignment, after):
			return -0.5
		}
		return 0
	}
	return geom.V(side("left", "right"), side("top", "bottom"))
}
