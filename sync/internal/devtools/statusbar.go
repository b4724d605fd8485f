package devtools

import (
	"strconv"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

// The status bar's measures, in points.
const barHeight, barGap = 26, 16

// pace is the frame rate, averaged so that it can be read.
type pace struct {
	perSecond, frames int
	spent             time.Duration
}

func (p *pace) count(elapsed time.Duration) {
	if p.frames, p.spent = p.frames+1, p.spent+elapsed; p.spent >= time.Second/2 {
		*p = pace{perSecond: int(float64(p.frames)/p.spent.Seconds() + 0.5)}
	}
}

// row lays out texts from left to right, and leaves out those that no longer fit.
type row struct {
	ui        ui.Painter
	x, y, end float64
}

func (r *row) word(text string, color ui.Color) {
	if text == "" {
		return
	}
	style := ui.Style{Color: color}
	width := r.ui.Width(text, style)
	if r.x+width <= r.end {
		r.ui.Pen.Text(text, geom.V(r.x, r.y).Mul(r.ui.Scale), r.ui.TextStyle(style))
	}
	r.x += width + barGap
}

// swatch writes a text after a square of colour.
func (r *row) swatch(text string, color ui.Color) {
	const side = 10
	if r.x+side <= r.end {
		r.ui.Fill(ui.Box(r.x, r.y-side/2, side, side), color)
	}
	r.x += side + 6
	r.word(text, ui.Text)
}

// figure writes a number in digits of one width, so that the row does not shake, and then its unit.
func (d *display) figure(r *row, value float64, unit string, color ui.Color) {
	d.text = strconv.AppendFloat(d.text[:0], value, 'f', -1, 64)
	at := geom.V(r.x, r.y)
	r.x += (float64(len(d.text)) + 0.5) * ui.MonoAdvance
	if r.word(unit, ui.Dim); r.x-barGap <= r.end {
		d.ui.Pen.TextBytes(d.text, at.Mul(d.ui.Scale), d.ui.TextStyle(ui.Style{Color: color, Mono: true}))
	}
}

func (d *display) drawStatusBar() {
	t, bar := d.tools, ui.Box(0, d.size.Y-barHeight, d.size.X, barHeight)
	d.panels = append(d.panels, bar)
	d.ui.Pen.Rect(geom.Rect{Min: bar.Min.Mul(d.ui.Scale), Max: bar.Max.Mul(d.ui.Scale)}, render.Ink{Color: render.Hex(uint32(ui.Background))})

	r := row{ui: d.ui, x: ui.Padding, y: bar.Center().Y, end: d.size.X - ui.Padding}
	if !d.tools.config.Unattended {
		const hintWidth = 48
		r.end -= hintWidth
		d.ui.Label(ui.Box(r.end, bar.Min.Y, hintWidth, barHeight), "F1 help", ui.Style{Color: ui.Dim, Align: render.AlignRight})
	}
	r.swatch(t.clock.state())
	if scale := t.frame.TimeScale(); scale != 1 {
		d.figure(&r, scale, "× speed", ui.Warning)
	}
	if t.messages.count > 0 {
		d.figure(&r, float64(t.messages.count), "in the error list (4)", ui.Bad)
	}
	r.word(t.Status.Scene, ui.Text)
	r.word(t.Status.Physics, ui.Dim)
	r.word(t.Status.Render, ui.Dim)
	if t.frame.Full() {
		r.word("full sync", ui.Warning)
	} else {
		r.word("dirty sync", ui.Dim)
	}
	if !t.frame.Interpolating() {
		r.word("no interpolation", ui.Warning)
	}
	d.figure(&r, float64(d.world.Len()), "entities", ui.Text)
	d.figure(&r, float64(d.time.Get().Steps), "steps", ui.Text)
	if t.pace.perSecond > 0 && !t.clock.halted() {
		d.figure(&r, float64(t.pace.perSecond), "fps", ui.Text)
	}
}

// drawLegends explains the colours of the views that are on, above bottom, and returns the new bottom.
func (d *display) drawLegends(bottom float64) float64 {
	legend := func(fill func(*row)) {
		const height = ui.RowHeight + 4
		d.legend = row{ui: d.ui} // with no room it only measures
		fill(&d.legend)
		box := ui.Box(ui.Padding, bottom-height, min(d.legend.x-barGap+2*ui.Padding, d.size.X-2*ui.Padding), height)
		d.panel(box)
		d.legend = row{ui: d.ui, x: box.Min.X + ui.Padding, y: box.Center().Y, end: box.Max.X}
		fill(&d.legend)
		bottom = box.Min.Y - ui.Padding/2
	}
	if controls := d.tools.Status.Controls; controls != "" && !d.tools.config.Unattended {
		legend(func(r *row) { r.word(controls, ui.Dim) })
	}
	if d.tools.shown.traffic {
		legend(d.trafficLegend)
	}
	if d.tools.shown.viewers {
		legend(d.viewersLegend)
	}
	return bottom
}

func (d *display) trafficLegend(r *row) {
	r.swatch("pushed to physics", pushedColor)
	r.swatch("written back", writtenBackColor)
	r.swatch("pushed to the renderer (outline)", uploadedColor)
}

func (d *display) viewersLegend(r *row) {
	const listed = 8
	count := 0
	for _, point := range d.tools.seam.sight.Viewpoints() {
		if _, covers := point.Volume.Bounds(); !covers {
			continue
		}
		if count < listed {
			name := "viewer"
			if d.world.Alive(point.Entity) && d.world.Name(point.Entity) != "" {
				name = d.world.Name(point.Entity)
			}
			r.swatch(name, viewerColor(count))
		}
		count++
	}
	if count > listed {
		d.figure(r, float64(count-listed), "more", ui.Text)
	}
}
