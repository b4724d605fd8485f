package main

import (
	"fmt"
	"strings"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// noticeOrder puts notices over whatever a scene draws on the screen.
	noticeOrder = 1 << 20
	// Standard error has the whole of a longer text.
	noticeLines, noticeLineLength = 8, 400

	errorColor, busyColor, doneColor = 0xff6b6b, 0xf2c14c, 0x6bd98f
)

// notice is a message on the screen: a coloured title, and details if there are any.
type notice struct {
	title, details string
	color          uint32
}

func errorNotice(title string, err error) notice {
	lines := strings.Split(err.Error(), "\n")
	if more := len(lines) - noticeLines; more > 1 {
		lines = append(lines[:noticeLines], fmt.Sprintf("and %d more lines", more))
	}
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%.*s", noticeLineLength, line)
	}
	return notice{title, strings.Join(lines, "\n"), errorColor}
}

// noticeBoard draws notices, stacked from the bottom left of the picture.
type noticeBoard struct{ pen render.Pen }

func newNoticeBoard(w *ecs.World) noticeBoard {
	return noticeBoard{render.ScreenPen(w).WithOrder(noticeOrder)}
}

// draw shows notices in the next picture, which will be of the given size.
func (b noticeBoard) draw(picture geom.Vec2, notices []notice) {
	// The text grows with the picture, so it stays legible on a HiDPI display.
	em := float64(max(11, int(picture.Y/50)))
	bottom := picture.Y - em
	for _, n := range notices {
		title := render.TextStyle{Size: em, Color: render.Hex(n.color), Wrap: max(em, picture.X-4*em)}
		details := render.TextStyle{Size: em, Color: render.Hex(0xe6e9ef), Wrap: title.Wrap, Font: render.FontMono, LineSpacing: 1.2}
		text := b.pen.Measure(n.title, title)
		detailsAt := text.Y + em/2
		if n.details != "" {
			size := b.pen.Measure(n.details, details)
			text = geom.V(max(text.X, size.X), detailsAt+size.Y)
		}
		panel := geom.Rect{Min: geom.V(em, bottom-text.Y-1.5*em), Max: geom.V(text.X+3*em, bottom)}
		b.pen.Rect(panel, render.Ink{Color: render.Hex(0x14171f), Corner: em / 2})
		b.pen.Rect(panel, render.Ink{Color: title.Color, Corner: em / 2, Width: em / 10})
		b.pen.Text(n.title, panel.Min.Add(geom.V(em, 0.75*em)), title)
		b.pen.Text(n.details, panel.Min.Add(geom.V(em, 0.75*em+detailsAt)), details)
		bottom = panel.Min.Y - em/2
	}
}
