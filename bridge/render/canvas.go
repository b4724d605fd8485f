package render

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/visibility"
)

// ViewerBit names one of a frame's viewers, and with it a draw list. It is the
// viewer's bit in a [visibility.ViewerBits]. The cameras come first, in the order drawn.
type ViewerBit int

// NoViewer sees nothing.
const NoViewer ViewerBit = -1

// DrawStyle says when and how instances are drawn.
type DrawStyle struct {
	// Order and then the age of Entity place them among sprites. With the zero
	// Entity they come after every entity of that order. Ties keep the order of the calls.
	Order  int
	Entity ecs.Entity

	Blend Blend
	// Texture is what instances with [driver.Textured] show, wavering by Ripple.
	Texture driver.TextureID
	Ripple  driver.Ripple
	// Shift moves the instances by so many metres, but not their shadows. It lets [Retained] ones
	// scroll without being sent. Each change of it along a viewer's list takes a pass of the backend.
	Shift geom.Vec2
}

// Canvas collects what a frame draws, in any order. It is sorted once, for all viewers.
type Canvas struct {
	frame     *driver.Frame
	retained  *table
	viewers   []visibility.Viewer
	commands  []command
	shownBy   []*node // by viewer: a pass that draws its list, or nil
	views     []View
	warps     []warp // the first is the zero warp
	planning  bool   // the graph is running, and the cull after it may yet move rows
	validator validator
	images    imageCache
}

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

// canvasMark is how full a canvas was at some time.
type canvasMark struct{ commands, warps, instances, points int }

// Add draws instances for a set of viewers, in this frame only. One that is not
// finite, or is beyond the backend's limits or capabilities, is left out, and the
// first fault of each kind is reported.
func (c *Canvas) Add(viewers visibility.ViewerBits, style DrawStyle, instances ...driver.Instance) {
	cmd := c.transient(&style, instances)
	for word, bits := range viewers {
		if bits != 0 && cmd.count > 0 {
			cmd.word, cmd.viewers = uint16(word), bits
			c.commands = append(c.commands, cmd)
		}
	}
}

// AddFor is Add for one viewer.
func (c *Canvas) AddFor(viewer ViewerBit, style DrawStyle, instances ...driver.Instance) {
	if !c.exists(viewer) {
		return
	}
	if cmd := c.transient(&style, instances); cmd.count > 0 {
		cmd.word, cmd.viewers = uint16(viewer/64), 1<<(viewer%64)
		c.commands = append(c.commands, cmd)
	}
}

// Volume returns the part of the world that a viewer sees, for leaving out the rest of something large.
func (c *Canvas) Volume(viewer ViewerBit) visibility.Volume {
	if !c.exists(viewer) {
		return visibility.Volume{}
	}
	return c.viewers[viewer].Volume
}

// Shows reports whether a pass draws a viewer's list, as none does a light's. Ask from a [Drawable].
func (c *Canvas) Shows(viewer ViewerBit) bool { return c.exists(viewer) && c.shownBy[viewer] != nil }

// View returns the camera in whose picture a viewer's list is drawn: its own, or for a
// reflection the one that sees it. It returns nil if there is none. Ask from a [Drawable].
func (c *Canvas) View(viewer ViewerBit) *View {
	if !c.Shows(viewer) || c.shownBy[viewer].at == AtHUD {
		return nil
	}
	return &c.views[c.shownBy[viewer].camera]
}

// SetShape makes an instance draw shape. It is valid for this frame only.
func (c *Canvas) SetShape(in *driver.Instance, shape geom.Shape) {
	in.SetShape(shape)
	c.validator.admitPoints(c.frame, in)
	for i := range int(in.PointCount) {
		c.frame.Points = append(c.frame.Points, driver.PointOf(shape.Point(i)))
	}
}

// setPoints gives an instance its PointCount points.
func (c *Canvas) setPoints(in *driver.Instance, points []driver.Point) {
	c.validator.admitPoints(c.frame, in)
	c.frame.Points = append(c.frame.Points, points[:in.PointCount]...)
}

func (c *Canvas) exists(viewer ViewerBit) bool {
	if viewer < NoViewer || int(viewer) >= len(c.viewers) {
		panic(fmt.Sprintf("render: this frame has no viewer %d; a ViewerBit lasts one frame, so get a new one from AddViewer", viewer))
	}
	return viewer != NoViewer
}

func (c *Canvas) transient(style *DrawStyle, instances []driver.Instance) command {
	start := len(c.frame.Instances)
	c.validator.admit(c.frame, style, instances)
	cmd := c.commandFor(style)
	cmd.first, cmd.count = driver.Transient|uint32(start), uint32(len(c.frame.Instances)-start)
	return cmd
}

func (c *Canvas) commandFor(style *DrawStyle) command {
	cmd := command{
		serial: style.Entity.Serial(),
		order:  int32(min(max(style.Order, math.MinInt32), math.MaxInt32)),
		paint:  paint{texture: style.Texture, blend: style.Blend},
	}
	if w := (warp{style.Ripple, style.Shift}); w != (warp{}) {
		if w != c.warps[len(c.warps)-1] && len(c.warps) <= math.MaxUint16 {
			c.warps = append(c.warps, w)
		}
		cmd.warp = uint16(len(c.warps) - 1)
		cmd.shifted = c.warps[cmd.warp].shift != geom.Vec2{}
	}
	return cmd
}

func (c *Canvas) addSprites(g *group, places []uint32) {
	if g.table != c.retained {
		panic("render: DrawRetained was called for an effect, which the backend does not hold; draw Seen.Instance with Canvas.Add")
	}
	rows, commands := g.result.Objects(), c.commands
	for _, place := range places {
		row, o := rows[place], &g.found[place]
		if o.state&shapeless != 0 {
			continue
		}
		for word, bits := range g.viewersAt(place) {
			if bits == 0 {
				continue
			}
			commands = append(commands, command{})
			cmd := &commands[len(commands)-1] // filled in place: a literal would be built aside and copied
			cmd.serial, cmd.viewers, cmd.word = o.entity.Serial(), bits, uint16(word)
			cmd.first, cmd.count, cmd.order, cmd.texture, cmd.blend = row, 1, o.order, o.texture, o.blend
		}
	}
	c.commands = commands
}

func (c *Canvas) addViewer(v visibility.Viewer) ViewerBit {
	c.viewers, c.shownBy = append(c.viewers, v), append(c.shownBy, nil)
	return ViewerBit(len(c.viewers) - 1)
}

func (c *Canvas) reset(views []View) {
	c.views, c.viewers, c.shownBy, c.warps = views, c.viewers[:0], c.shownBy[:0], lengthened(c.warps, 1)
	c.planning = true
	c.rewind(canvasMark{warps: 1})
}

func (c *Canvas) mark() canvasMark {
	return canvasMark{len(c.commands), len(c.warps), len(c.frame.Instances), len(c.frame.Points)}
}

func (c *Canvas) rewind(to canvasMark) {
	c.commands, c.warps = c.commands[:to.commands], c.warps[:to.warps]
	c.frame.Instances, c.frame.Points = c.frame.Instances[:to.instances], c.frame.Points[:to.points]
}
