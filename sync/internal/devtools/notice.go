package devtools

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

const (
	// The log has the whole of a longer text.
	noticeLines, noticeLineLength = 8, 400
	// noticeWidth is in points.
	noticeWidth = 860

	// listedErrors is how many the list holds.
	listedErrors = 6
)

// Notice is a message on the screen: a coloured title, and details if there are any.
type Notice struct {
	Title, Details string
	Color          ui.Color
}

// ErrorNotice returns the start of an error under a title.
func ErrorNotice(title string, err error) Notice {
	return Notice{title, abridged(err.Error()), ui.Bad}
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

// messages is the recent errors, and the one notice that goes away by itself.
type messages struct {
	toast Notice
	left  time.Duration

	errors []string
	count  int    // of all errors so far
	listed string // the errors, joined
}

// show leaves more time to read a notice with details.
func (m *messages) show(n Notice) {
	if m.toast, m.left = n, 2*time.Second; n.Details != "" {
		m.left = 6 * time.Second
	}
}

func (m *messages) age(elapsed time.Duration) { m.left = max(m.left-elapsed, 0) }

// addError lists once an error that comes again and again.
func (m *messages) addError(message string) {
	message = abridged(message)
	m.show(Notice{"Error", message, ui.Bad})
	if !slices.Contains(m.errors, message) {
		m.errors = append(m.errors[max(0, len(m.errors)+1-listedErrors):], message)
		m.count, m.listed = m.count+1, strings.Join(m.errors, "\n")
	}
}

// appendNotices appends what there is to tell, from the bottom up.
func (m *messages) appendNotices(notices, program []Notice, list bool) []Notice {
	if list && m.count == 0 {
		notices = append(notices, Notice{Title: "No errors", Color: ui.Good})
	} else if list {
		notices = append(notices, Notice{"Recent errors", m.listed, ui.Bad})
	}
	notices = append(notices, program...)
	if m.left > 0 && (!list || m.toast.Color != ui.Bad) {
		notices = append(notices, m.toast)
	}
	return notices
}

// drawNotices stacks the notices upwards from bottom, at the left of the picture. They take
// no clicks, since a replay does not show the same ones.
func (d *display) drawNotices(bottom float64) {
	const pad = ui.Padding
	d.notices = d.tools.messages.appendNotices(d.notices[:0], d.tools.Status.Notices, d.tools.shown.errors)
	for _, n := range d.notices {
		scale := d.ui.Scale
		title, details := d.ui.TextStyle(ui.Style{Color: n.Color}), d.ui.TextStyle(ui.Style{Mono: true})
		title.Anchor, title.Wrap = render.AnchorTop, scale*min(max(pad, d.size.X-4*pad), noticeWidth)
		details.Anchor, details.Wrap, details.LineSpacing = title.Anchor, title.Wrap, 1.2
		text := d.ui.Pen.Measure(n.Title, title).Mul(1 / scale)
		detailsAt := text.Y + pad/2
		if n.Details != "" {
			size := d.ui.Pen.Measure(n.Details, details).Mul(1 / scale)
			text = geom.V(max(text.X, size.X), detailsAt+size.Y)
		}
		box := geom.Rect{Min: geom.V(pad, bottom-text.Y-1.6*pad), Max: geom.V(text.X+3*pad, bottom)}
		d.ui.Panel(box)
		d.ui.Outline(box, n.Color)
		d.ui.Pen.Text(n.Title, box.Min.Add(geom.V(pad, 0.8*pad)).Mul(scale), title)
		d.ui.Pen.Text(n.Details, box.Min.Add(geom.V(pad, 0.8*pad+detailsAt)).Mul(scale), details)
		bottom = box.Min.Y - pad/2
	}
}
