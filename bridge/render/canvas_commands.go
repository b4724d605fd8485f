package render

import (
	"math"
	"math/bits"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/storage"
	"github.com/tandem2d/tandem/visibility"
)

// command is a run of instances for some of 64 viewers.
type command struct {
	serial       uint64
	viewers      uint64
	first, count uint32
	order        int32
	paint
	word uint16 // which 64 viewers
}

// paint is what instances must agree on to share a draw call.
type paint struct {
	texture driver.TextureID
	warp    uint16
	blend   Blend
	shifted bool
}

// warp is the parts of a style that few draws have.
type warp struct {
	ripple driver.Ripple
	shift  geom.Vec2
}

// entityModifiers is what an entity's modifiers mean for all that it draws.
type entityModifiers struct {
	entity   ecs.Entity
	parallax *Parallax
	sorted   bool
	y        float64
}

func commandFor(style *DrawStyle) command {
	return command{
		serial: style.Entity.Serial(),
		order:  int32(min(max(style.Order, math.MinInt32), math.MaxInt32)),
		paint:  paint{texture: style.Texture, blend: style.Blend},
	}
}

func (cmd command) onlyFor(viewer ViewerBit) command {
	cmd.word, cmd.viewers = uint16(viewer/64), 1<<(viewer%64)
	return cmd
}

// modifiersOf looks up an entity's modifiers. Calls for one entity come in runs.
func (c *Canvas) modifiersOf(e ecs.Entity) *entityModifiers {
	s := &c.lastModifiers
	if s.entity != e {
		*s = entityModifiers{entity: e}
		if s.y, s.sorted = c.host.sortedY(e); !c.planning { // what passes draw belongs to effects
			s.parallax = c.host.modifiers.parallaxOf(e)
		}
	}
	return s
}

func (c *Canvas) listFor(viewers visibility.ViewerBits, cmd command, style *DrawStyle) {
	for word, some := range viewers {
		cmd.word, cmd.viewers = uint16(word), some
		c.list(cmd, style, geom.Vec2{})
	}
}

// list appends a command whose instances are moved by a shift, as the modifiers of the style's entity have it.
func (c *Canvas) list(cmd command, style *DrawStyle, shift geom.Vec2) {
	s := c.modifiersOf(style.Entity)
	for rest := cmd.viewers; rest != 0 && cmd.count > 0; rest &^= cmd.viewers {
		w := warp{style.Ripple, shift}
		if s.parallax != nil { // it takes a command for each viewer
			cmd.viewers = rest & -rest
			by, shown := c.parallaxShift(s.parallax, ViewerBit(int(cmd.word)*64+bits.TrailingZeros64(rest)))
			if w.shift = shift.Add(by); !shown {
				continue
			}
		}
		cmd.warp = c.warpFor(w)
		cmd.shifted = c.warps[cmd.warp].shift != geom.Vec2{}
		if s.sorted {
			c.depths = append(storage.Lengthened(c.depths, len(c.commands)), depthAt(s.y+style.SortOffset))
		}
		c.commands = append(c.commands, cmd)
	}
}

// warpFor gives equal warps one number, so that they can share a draw.
func (c *Canvas) warpFor(w warp) uint16 {
	if w == (warp{}) {
		return 0
	}
	if at := int(c.warpAt[w]); at < len(c.warps) && c.warps[at] == w {
		return uint16(at)
	}
	if len(c.warps) <= math.MaxUint16 {
		c.warps, c.warpAt[w] = append(c.warps, w), uint16(len(c.warps))
	}
	return uint16(len(c.warps) - 1)
}

func (c *Canvas) addSprites(g *group, places []uint32) {
	if g.table != c.retained {
		panic("render: DrawRetained was called for an effect, which the backend does not hold; draw Seen.Instance with Canvas.Add")
	}
	rows, commands := g.result.Objects(), c.commands
	for _, place := range places {
		row, o := rows[place], &g.found[place]
		if o.state != 0 {
			c.commands = commands
			c.addModified(row, o, g.viewersAt(place))
			commands = c.commands
			continue
		}
		for word, some := range g.viewersAt(place) {
			if some == 0 {
				continue
			}
			commands = append(commands, command{})
			cmd := &commands[len(commands)-1] // filled in place: a literal would be built aside and copied
			cmd.serial, cmd.viewers, cmd.word = o.entity.Serial(), some, uint16(word)
			cmd.first, cmd.count, cmd.order, cmd.texture, cmd.blend = row, 1, o.order, o.texture, o.blend
		}
	}
	c.commands = commands
}

// addModified is addSprites for an object that has modifiers, or no sprite.
func (c *Canvas) addModified(row uint32, o *object, viewers visibility.ViewerBits) {
	if o.state&shapeless != 0 {
		return
	}
	style := DrawStyle{Order: int(o.order), Entity: o.entity, Blend: o.blend, Texture: o.texture}
	cmd := commandFor(&style)
	cmd.first, cmd.count = row, 1
	if o.state&patterned == 0 {
		c.listFor(viewers, cmd, &style)
		return
	}
	for bit := range viewers.All() {
		if viewer := ViewerBit(bit); c.Shows(viewer) {
			c.addPattern(viewer, &style, o, c.retained.instances.At(row))
		} else if o.state&boundless == 0 { // a light gets the whole box, since pieces would shade each other
			c.list(cmd.onlyFor(viewer), &style, geom.Vec2{})
		}
	}
}
