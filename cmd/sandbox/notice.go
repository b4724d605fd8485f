package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

const (
	// Standard error has the whole of a longer text.
	noticeLines, noticeLineLength = 8, 400
	// noticeWidth is in points.
	noticeWidth = 860

	errorColor, busyColor, doneColor = ui.Bad, ui.Warning, ui.Good
)

// notice is a message on the screen: a coloured title, and details if there are any.
type notice struct {
	title, details string
	color          ui.Color
}

func errorNotice(title string, err error) notice {
	return notice{title, abridged(err.Error()), errorColor}
}

func abridged(text string) string {
	lines := strings.Split(text, "\n")
	if more := len(lines) - noticeLines; more > 1 {
		lines = append(lines[:noticeLines], fmt.Sprintf("and %d more lines", more))
	}
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%.*s", noticeLineLength, line)
	}
	return strings.Join(lines, "\n")
}

// toast is a notice that goes away by itself.
type toast struct {
	notice
	left time.Duration
}

// show leaves more time to read a notice with details.
func (t *toast) show(n notice) {
	if t.notice, t.left = n, 2*time.Second; n.details != "" {
		t.left = 6 * time.Second
	}
}

// drawNotices stacks the notices upwards from bottom, at the left of the picture.
func (d *display) drawNotices(bottom float64) {
	const pad = ui.Padding
	for _, n := range d.gatherNotices() {
		title, details := d.ui.TextStyle(ui.Style{Color: n.color}), d.ui.TextStyle(ui.Style{Mono: true})
		title.Anchor, title.Wrap = render.AnchorTop, d.scale*min(max(pad, d.size.X-4*pad), noticeWidth)
		details.Anchor, details.Wrap, details.LineSpacing = title.Anchor, title.Wrap, 1.2
		text := d.ui.Pen.Measure(n.title, title).Mul(1 / d.scale)
		detailsAt := text.Y + pad/2
		if n.details != "" {
			size := d.ui.Pen.Measure(n.details, details).Mul(1 / d.scale)
			text = geom.V(max(text.X, size.X), detailsAt+size.Y)
		}
		box := geom.Rect{Min: geom.V(pad, bottom-text.Y-1.6*pad), Max: geom.V(text.X+3*pad, bottom)}
		d.panel(box)
		d.ui.Outline(box, n.color)
		d.ui.Pen.Text(n.title, box.Min.Add(geom.V(pad, 0.8*pad)).Mul(d.scale), title)
		d.ui.Pen.Text(n.details, box.Min.Add(geom.V(pad, 0.8*pad+detailsAt)).Mul(d.scale), details)
		bottom = box.Min.Y - pad/2
	}
}
