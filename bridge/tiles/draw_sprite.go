package tiles

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// spriteDrawable draws sprites. It works out each one that is seen anew, and the bridge sends what differs.
type spriteDrawable struct {
	*drawState
	byEntity map[ecs.Entity]*drawnSprite
}

type drawnSprite struct {
	instances render.Retained
	seenAt    int
}

func newSpriteDrawable(s *drawState) *spriteDrawable {
	return &spriteDrawable{drawState: s, byEntity: map[ecs.Entity]*drawnSprite{}}
}

func (s *Sprite) checkPlacement() *fieldError {
	switch {
	case s.ID < 0 || s.ID > MaxID:
		return &fieldError{"ID", s.ID, fmt.Sprintf("be from 0 to %d", MaxID)}
	case !isSize(s.size()):
		return &fieldError{"Size", s.Size, wantLength}
	}
	return nil
}

func (d *spriteDrawable) Mirror(m *render.Mirror, sprites []Sprite) {
	for i := range sprites {
		if s := &sprites[i]; s.admit(m, i, s.checkPlacement(), s.Tileset.peek().textured) {
			size := s.Tileset.peek().size(new(s.Tileset.TileDef(s.ID)))
			m.Bound(i, geom.RectAround(geom.Vec2{}, size).Transform(s.Placement()), 0, s.Layers)
		}
	}
}

func (d *spriteDrawable) Draw(c *render.Canvas, seen render.Seen[Sprite]) {
	for i := range seen.Len() {
		s, placed := seen.Component(i), seen.Placement(i)
		b := s.brush(seen.Instance(i))
		for bit := range seen.Viewers(i).All() {
			if v, ok := viewerInfoOf(c, render.ViewerBit(bit), seen.Entity(i), &s.Style, placed); ok {
				d.draw(c, seen.Entity(i), s, &b, v.viewer)
			}
		}
	}
}

func (d *spriteDrawable) draw(c *render.Canvas, e ecs.Entity, s *Sprite, b *brush, viewer render.ViewerBit) {
	art := d.art.find(s.Tileset, s.ID, e)
	shown := d.art.current(art)
	if shown == nil {
		return
	}
	drawn := d.byEntity[e]
	if drawn == nil {
		drawn = &drawnSprite{}
		d.byEntity[e] = drawn
	}
	if drawn.seenAt != d.picture {
		var one [1]driver.Instance
		b.paint(&one[0], shown, art.size, s.Placement())
		c.Retain(&drawn.instances, e, one[:])
		drawn.seenAt = d.picture
	}
	c.AddRetained(viewer, render.DrawStyle{Order: s.Order, Entity: e, Blend: s.Blend, Texture: shown.image.texture()}, &drawn.instances, 0, 1)
}

func (d *spriteDrawable) sweep() {
	for e, drawn := range d.byEntity {
		if drawn.seenAt < d.picture-keepFrames {
			drawn.instances.Release()
			delete(d.byEntity, e)
		}
	}
}
