package render

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/storage"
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
	// The entity's [YSort] and [Parallax] apply too.
	Order  int
	Entity ecs.Entity
	// SortOffset is added to the y by which a YSort sorts them, in metres.
	SortOffset float64

	Blend Blend
	// Texture is what instances with [driver.Textured] show, wavering by Ripple.
	Texture driver.TextureID
	Ripple  driver.Ripple
}

// Canvas collects what a frame draws, in any order. It is sorted once, for all viewers.
type Canvas struct {
	host          *host
	frame         *driver.Frame
	retained      *table
	viewers       []visibility.Viewer
	commands      []command
	depths        []depth // by command, up to the last that has one
	shownBy       []*node // by viewer: a pass that draws its list, or nil
	views         []View
	warps         []warp // the first is the zero warp
	warpAt        map[warp]uint16
	planning      bool // the graph is running, and the cull after it may yet move rows
	validator     validator
	images        imageCache
	patterns      patternCache
	lastModifiers entityModifiers
}

func newCanvas(h *host, frame *driver.Frame, retained *table) Canvas {
	return Canvas{
		host: h, frame: frame, retained: retained, warpAt: map[warp]uint16{}, validator: validator{host: h}, images: imageCache{host: h},
		patterns: patternCache{byID: map[patternID]*cachedPattern{}},
	}
}

// canvasMark is how full a canvas was at some time.
type canvasMark struct{ commands, warps, instances, points int }

// Add draws instances for a set of viewers, in this frame only. One that is not
// finite, or is beyond the backend's limits or capabilities, is left out, and the
// first fault of each kind is reported.
func (c *Canvas) Add(viewers visibility.ViewerBits, style DrawStyle, instances ...driver.Instance) {
	c.listFor(viewers, c.transient(&style, instances), &style)
}

// AddFor is Add for one viewer.
func (c *Canvas) AddFor(viewer ViewerBit, style DrawStyle, instances ...driver.Instance) {
	if c.exists(viewer) {
		c.list(c.transient(&style, instances).onlyFor(viewer), &style, geom.Vec2{})
	}
}

// Visible returns a rectangle of the world that holds all that a viewer sees of what an entity
// draws, for leaving out the rest of something large. It allows for the entity's [Parallax].
func (c *Canvas) Visible(viewer ViewerBit, e ecs.Entity) (area geom.Rect, seesAny bool) {
	if !c.exists(viewer) {
		return geom.Rect{}, false
	}
	area, sees := c.viewers[viewer].Volume.Bounds()
	shift, shown := c.parallaxShift(c.modifiersOf(e).parallax, viewer)
	const far = 1e15 // an infinite corner would not survive a transform
	area = geom.Rect{Min: geom.V(max(area.Min.X, -far), max(area.Min.Y, -far)), Max: geom.V(min(area.Max.X, far), min(area.Max.Y, far))}
	return moved(area, shift.Neg()), sees && shown
}

// Shows reports whether a viewer's list appears in a picture. A light's does not: it only
// casts shadows. Ask from a [Drawable].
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
	cmd := commandFor(style)
	cmd.first, cmd.count = driver.Transient|uint32(start), uint32(len(c.frame.Instances)-start)
	return cmd
}

func (c *Canvas) addViewer(v visibility.Viewer) ViewerBit {
	c.viewers, c.shownBy = append(c.viewers, v), append(c.shownBy, nil)
	return ViewerBit(len(c.viewers) - 1)
}

func (c *Canvas) reset(views []View) {
	c.views, c.viewers, c.shownBy, c.warps = views, c.viewers[:0], c.shownBy[:0], storage.Lengthened(c.warps, 1)
	c.planning = true
	clear(c.warpAt)
	c.rewind(canvasMark{warps: 1})
}

func (c *Canvas) mark() canvasMark {
	return canvasMark{len(c.commands), len(c.warps), len(c.frame.Instances), len(c.frame.Points)}
}

func (c *Canvas) rewind(to canvasMark) {
	c.commands, c.warps = c.commands[:to.commands], c.warps[:to.warps]
	c.depths, c.lastModifiers = c.depths[:min(len(c.depths), to.commands)], entityModifiers{}
	c.frame.Instances, c.frame.Points = c.frame.Instances[:to.instances], c.frame.Points[:to.points]
}
