package tiles

import (
	"fmt"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// spriteDrawable draws sprites. It works out each one that is seen anew, and the bridge sends what differs.
type spriteDrawable struct {
	*stage
	held      map[spriteID]*drawnSprite
	instances []driver.Instance // scratch
}

// spriteID names a sprite's instances. One that repeats has some for each viewer.
type spriteID struct {
	entity ecs.Entity
	viewer render.ViewerBit
}

type drawnSprite struct {
	instances render.Retained
	seenAt    int
}

func newSpriteDrawable(s *stage) *spriteDrawable {
	return &spriteDrawable{stage: s, held: map[spriteID]*drawnSprite{}}
}

func (s *Sprite) checkPlacement() *flaw {
	switch {
	case s.ID < 0 || s.ID > MaxID:
		return &flaw{"ID", s.ID, fmt.Sprintf("be from 0 to %d", MaxID)}
	case !isSize(s.size()):
		return &flaw{"Size", s.Size, wantLength}
	}
	return nil
}

// bounds returns a rectangle around the tile, before it is repeated.
func (s *Sprite) bounds() geom.Rect {
	return geom.RectAround(geom.Vec2{}, s.Tileset.peek().size(new(s.Tileset.Tile(s.ID)))).Transform(s.Placement())
}

func (d *spriteDrawable) Mirror(m *render.Mirror, sprites []Sprite) {
	for i := range sprites {
		switch s := &sprites[i]; {
		case !s.admit(m, i, s.checkPlacement(), s.Tileset.peek().textured):
		case s.hasParallax() || s.RepeatX || s.RepeatY:
			m.Everywhere(i, s.Layers)
		default:
			m.Bound(i, s.bounds(), 0, s.Layers)
		}
	}
}

func (d *spriteDrawable) Draw(c *render.Canvas, seen render.Seen[Sprite]) {
	for i := range seen.Len() {
		s, placed := seen.Component(i), seen.Placement(i)
		b := s.brush(seen.Instance(i))
		for bit := range seen.Viewers(i).All() {
			if v, ok := d.sightOf(c, render.ViewerBit(bit), &s.Style, placed); ok {
				d.draw(c, seen.Entity(i), s, &b, &v)
			}
		}
	}
}

func (d *spriteDrawable) draw(c *render.Canvas, e ecs.Entity, s *Sprite, b *brush, v *sight) {
	size, bounds := s.size(), s.bounds()
	across := copiesIn(v.area.Min.X, v.area.Max.X, bounds.Min.X, bounds.Max.X, size.X, s.RepeatX)
	down := copiesIn(v.area.Min.Y, v.area.Max.Y, bounds.Min.Y, bounds.Max.Y, size.Y, s.RepeatY)
	count := across.count * down.count
	if count == 0 {
		return
	}
	art := d.art.find(s.Tileset, s.ID, e)
	shown := d.art.current(art)
	if shown == nil {
		return
	}
	d.instances = slices.Grow(d.instances[:0], count)[:count]
	one := s.Placement()
	one.X, one.Y = geom.V(one.X.X*across.stretch, one.X.Y*down.stretch), geom.V(one.Y.X*across.stretch, one.Y.Y*down.stretch)
	for i := range d.instances {
		placement := one
		placement.Origin = one.Origin.Add(geom.V(across.at(i%across.count)*size.X, down.at(i/across.count)*size.Y))
		b.paint(&d.instances[i], shown, art.size, placement)
	}

	id := spriteID{e, render.NoViewer}
	if s.RepeatX || s.RepeatY {
		id.viewer = v.viewer
	}
	drawn := d.held[id]
	if drawn == nil {
		drawn = &drawnSprite{}
		d.held[id] = drawn
	}
	if drawn.seenAt != d.picture {
		drawn.seenAt = d.picture
		c.Retain(&drawn.instances, e, d.instances)
	}
	style := render.DrawStyle{Order: s.Order, Entity: e, Blend: s.Blend, Texture: shown.image.texture(), Shift: v.shift}
	c.AddRetained(v.viewer, style, &drawn.instances, 0, count)
}

// copies is the repeats of a sprite along one axis, in units of its size.
type copies struct {
	first, stretch float64
	count          int
}

func (c copies) at(i int) float64 { return (c.first + float64(i)) * c.stretch }

// copiesIn returns those of the span from low to high that reach into that between from and to.
// If they would be too small to make out, they are fewer and stretched.
func copiesIn(from, to, low, high, period float64, repeats bool) copies {
	const most = 512
	if !repeats {
		if high < from || low > to {
			return copies{}
		}
		return copies{stretch: 1, count: 1}
	}
	stretch := math.Exp2(max(math.Ceil(math.Log2((to-from)/period/most)), 0))
	reach := (high - low) * (stretch - 1) / 2
	first, last := math.Ceil((from-high-reach)/period/stretch), math.Floor((to-low+reach)/period/stretch)
	if !(first <= last) {
		return copies{}
	}
	return copies{first, stretch, int(min(last-first+1, 2*most))}
}

func (d *spriteDrawable) sweep() {
	if len(d.held) == 0 {
		d.instances = nil
	}
	for id, drawn := range d.held {
		if drawn.seenAt < d.picture-keepFrames {
			drawn.instances.Release()
			delete(d.held, id)
		}
	}
}
