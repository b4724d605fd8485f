package main

import (
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/ui"
	"github.com/tandem2d/tandem/sync/profile"
	"github.com/tandem2d/tandem/sync/profile/hud"
)

// hudOrder puts the HUD over whatever a scene draws on the screen, and over the inspector.
const hudOrder = 1 << 20

// display draws the HUD of one stage.
type display struct {
	*tool
	ui       ui.Painter
	drawn    transform.Drawn
	time     ecs.Resource[schedule.Time]
	seam     *seam
	profiler *hud.Panel

	// size is the picture's, and panels is what was last drawn on it, in points.
	size    geom.Vec2
	panels  []geom.Rect
	notices []notice
	text    []byte
	legend  row
	// errorCount is how many problems there had been when errorList was made.
	errorCount int
	errorList  notice
}

func newDisplay(t *tool, recorder *profile.Recorder) *display {
	return &display{
		tool: t, ui: ui.Painter{Pen: render.ScreenPen(t.world).WithOrder(hudOrder), Scale: t.scale},
		drawn: transform.DrawnOf(t.world), time: ecs.ReadResource[schedule.Time](t.world),
		seam: newSeam(t.frame, &t.shown, &t.scale), profiler: hud.New(t.world, recorder),
		errorList: notice{title: "No errors", color: doneColor},
	}
}

// covers reports whether a pixel is on one of the HUD's panels.
func (d *display) covers(pixel geom.Vec2) bool {
	return slices.ContainsFunc(d.panels, func(r geom.Rect) bool { return r.Contains(pixel.Mul(1 / d.scale)) })
}

func (d *display) panel(r geom.Rect) {
	d.ui.Panel(r)
	d.panels = append(d.panels, r)
}

func (d *display) draw() {
	d.ui.Scale, d.size, d.panels = d.scale, d.ui.Pen.PictureSize().Mul(1/d.scale), d.panels[:0]
	d.drawTether()
	d.inspector.Draw()
	if d.shown.profiler {
		box := d.profiler.Draw(geom.V(ui.Padding, ui.Padding).Mul(d.scale), d.scale)
		d.panels = append(d.panels, geom.Rect{Min: box.Min.Mul(1 / d.scale), Max: box.Max.Mul(1 / d.scale)})
	}
	d.drawStatusBar()
	d.drawNotices(d.drawLegends(d.size.Y - barHeight - ui.Padding))
	if d.shown.help {
		d.drawHelp()
	}
}

// drawTether shows the mouse joint.
func (d *display) drawTether() {
	h := d.hand
	if view, ok := h.views.Of(h.camera); ok && !h.joint.IsZero() && d.world.Alive(h.held) {
		grip, ink := view.WorldToScreen(d.drawn.Affine(h.held).Apply(h.grip)), render.Ink{Color: render.Hex(uint32(ui.Text))}
		d.ui.Pen.Circle(grip, 3*d.scale, ink)
		ink.Width = 1.5 * d.scale
		d.ui.Pen.Line(grip, d.in.Cursor(), ink)
	}
}

// gatherNotices lists what there is to tell, from the bottom up.
func (d *display) gatherNotices() []notice {
	d.notices = d.notices[:0]
	if p := d.problems; p.count != d.errorCount {
		d.errorCount, d.errorList = p.count, notice{"Recent errors", strings.Join(p.recent, "\n"), errorColor}
	}
	if p := d.problems; p.news != "" {
		d.toast.show(notice{"Error", p.news, errorColor})
		p.news = ""
	}
	if d.shown.errors {
		d.notices = append(d.notices, d.errorList)
	}
	if d.reloader != nil {
		d.notices = d.reloader.appendNotices(d.notices, d.scripts, d.playlist.current().name)
	}
	if d.toast.left > 0 && (!d.shown.errors || d.toast.color != errorColor) {
		d.notices = append(d.notices, d.toast.notice)
	}
	return d.notices
}
