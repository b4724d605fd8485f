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
}

// Canvas collects what a frame draws, in any order. It is sorted once, for all viewers.
type Canvas struct {
	frame     *driver.Frame
	retained  *table
	viewers   []visibility.Viewer
	commands  []command
	ripples   []driver.Ripple // the first is the zero Ripple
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
	ripple  uint16
	blend   Blend
}

// canvasMark is how full a canvas was at some time.
type canvasMark struct{ commands, ripples, instances, points int }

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
	cmd := command{
		serial: style.Entity.Serial(),
		first:  driver.Transient | uint32(start),
		count:  uint32(len(c.frame.Instances) - start),
		order:  int32(min(max(style.Order, math.MinInt32), math.MaxInt32)),
		paint:  paint{texture: style.Texture, blend: style.Blend},
	}
	if style.Ripple != (driver.Ripple{}) {
		if style.Ripple != c.ripples[len(c.ripples)-1] && len(c.ripples) <= math.MaxUint16 {
			c.ripples = append(c.ripples, style.Ripple)
		}
		cmd.ripple = uint16(len(c.ripples) - 1)
	}
	return cmd
}

func (c *Canvas) addRetained(g *group, places []uint32) {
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
	c.viewers = append(c.viewers, v)
	return ViewerBit(len(c.viewers) - 1)
}

func (c *Canvas) reset() {
	c.viewers, c.ripples = c.viewers[:0], lengthened(c.ripples, 1)
	c.rewind(canvasMark{ripples: 1})
}

func (c *Canvas) mark() canvasMark {
	return canvasMark{len(c.commands), len(c.ripples), len(c.frame.Instances), len(c.frame.Points)}
}

func (c *Canvas) rewind(to canvasMark) {
	c.commands, c.ripples = c.commands[:to.commands], c.ripples[:to.ripples]
	c.frame.Instances, c.frame.Points = c.frame.Instances[:to.instances], c.frame.Points[:to.points]
}
