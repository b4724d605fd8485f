package devtools

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/ui"
	"github.com/tandem2d/tandem/sync/profile/hud"
)

// hudOrder puts the HUD over whatever a game draws on the screen, and over the inspector.
const hudOrder = 1 << 20

// profilerHeight is how much of the profiler's panel takes clicks, in points: the graph and the
// rows. What is below them depends on timings, which a replay does not repeat.
const profilerHeight = 280

// display draws the HUD over one world. It changes nothing in the tools.
type display struct {
	tools    *Tools
	world    *ecs.World
	ui       ui.Painter
	drawn    transform.Drawn
	time     ecs.Resource[schedule.Time]
	profiler *hud.Panel // nil until it is first shown

	// size is the picture's, and panels the parts of the last HUD that take clicks, in points.
	size    geom.Vec2
	panels  []geom.Rect
	notices []Notice
	text    []byte
	legend  row
}

func newDisplay(t *Tools, w *ecs.World) *display {
	return &display{
		tools: t, world: w, ui: ui.Painter{Pen: render.ScreenPen(w).WithOrder(hudOrder), Scale: 1},
		drawn: transform.DrawnOf(w), time: ecs.ReadResource[schedule.Time](w),
	}
}

// covers reports whether a pixel is on one of the HUD's panels.
func (d *display) covers(pixel geom.Vec2) bool {
	return slices.ContainsFunc(d.panels, func(r geom.Rect) bool { return r.Contains(pixel.Mul(1 / d.ui.Scale)) })
}

func (d *display) panel(r geom.Rect) {
	d.ui.Panel(r)
	d.panels = append(d.panels, r)
}

func (d *display) draw() {
	t, scale := d.tools, d.tools.scale
	d.ui.Scale, d.size, d.panels = scale, d.ui.Pen.PictureSize().Mul(1/scale), d.panels[:0]
	d.drawTether()
	t.inspector.Draw()
	if t.shown.profiler && d.profiler != nil {
		box := d.profiler.Draw(geom.V(t.inspector.TreeBox().Max.X+ui.Padding*scale, ui.Padding*scale), scale)
		d.panels = append(d.panels, ui.Box(box.Min.X/scale, box.Min.Y/scale, box.Size().X/scale, profilerHeight))
	}
	d.drawStatusBar()
	d.drawNotices(d.drawLegends(d.drawTimeline(d.size.Y - barHeight - ui.Padding)))
	if t.shown.help {
		d.drawHelp()
	}
}

// drawTether shows the mouse joint.
func (d *display) drawTether() {
	h := d.tools.hand
	if view, ok := h.views.Of(h.camera); ok && !h.joint.IsZero() && d.world.Alive(h.held) {
		grip, ink := view.WorldToScreen(d.drawn.Affine(h.held).Apply(h.grip)), render.Ink{Color: render.Hex(uint32(ui.Text))}
		d.ui.Pen.Circle(grip, 3*d.ui.Scale, ink)
		ink.Width = 1.5 * d.ui.Scale
		d.ui.Pen.Line(grip, d.tools.own.state.Cursor(), ink)
	}
}
