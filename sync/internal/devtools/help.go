package devtools

import (
	"cmp"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

// The help overlay's measures, in points.
const (
	helpLine, helpMargin        = 21, 20
	helpKeyWidth, helpTextWidth = 74, 190
	helpColumnWidth             = helpKeyWidth + helpTextWidth
	helpColumns                 = 2
)

// drawHelp lays the key table out in columns, and shrinks it to fit a small window.
func (d *display) drawHelp() {
	keys := d.tools.keys
	perColumn := (len(keys) + helpColumns - 1) / helpColumns
	var lines [helpColumns]float64
	for i, group := range keys {
		lines[i/perColumn] += float64(len(group.Bindings)) + 1.5
	}
	size := geom.V(helpColumns*(helpColumnWidth+helpMargin)+helpMargin, (max(lines[0], lines[1])+1)*helpLine+2*helpMargin)
	room := d.size.Sub(geom.V(0, barHeight))
	shrink := min(1, room.X/size.X, room.Y/size.Y)
	if shrink <= 0 {
		return
	}
	d.panels = append(d.panels, geom.RectAround(room.Mul(0.5), size.Mul(shrink)))
	p := ui.Painter{Pen: d.ui.Pen, Scale: d.ui.Scale * shrink}
	box := geom.RectAround(room.Mul(0.5/shrink), size)
	p.Panel(box)

	var at geom.Vec2
	for i, group := range keys {
		if i%perColumn == 0 {
			at = box.Min.Add(geom.V(helpMargin+float64(i/perColumn)*(helpColumnWidth+helpMargin), helpMargin))
		}
		p.Label(ui.Box(at.X, at.Y, helpColumnWidth, helpLine), group.Title, ui.Style{Color: ui.Accent})
		for _, b := range group.Bindings {
			at.Y += helpLine
			keycap := ui.Box(at.X, at.Y+1, helpKeyWidth-ui.Padding+2, helpLine-3)
			p.Fill(keycap, ui.Raised)
			p.Label(keycap, b.Label(), ui.Style{Align: render.AlignCenter})
			p.Label(ui.Box(at.X+helpKeyWidth, at.Y, helpTextWidth, helpLine), b.Help, ui.Style{Color: ui.Dim})
		}
		at.Y += 1.5 * helpLine
	}
	p.Label(ui.Box(box.Min.X, box.Max.Y-helpMargin-helpLine, size.X, helpLine),
		cmp.Or(d.tools.Status.Controls, "The arrows, WASD and Space belong to the scene."), ui.Style{Color: ui.Text, Align: render.AlignCenter})
}
