package render

import "github.com/tandem2d/tandem/ecs"

// addText plugs in the Text component and the pens, which share their fonts and glyphs.
func (b *Bridge) addText() {
	d := ecs.WriteResource[drawing](b.host.world)
	p := &pens{drawing: d, letterer: letterer{host: &b.host, fonts: &d.fonts}}
	b.canvas.pens, b.canvas.guard = p, guard{host: &b.host}
	b.OnGraph(p.inject)

	AddDrawable(b, &texts{letterer: &p.letterer, views: b.graph.Views})
	source := b.drawables.sources[len(b.drawables.sources)-1]
	b.hooks.pushed.Add(func() {
		if d.fonts.changed { // and with them the bounds of any text
			d.fonts.changed = false
			source.compareAll()
			b.drawables.table.settle()
		}
	})
	b.hooks.swapped = append(b.hooks.swapped, func() { b.canvas.guard.reported = 0 })
	b.hooks.closing = append(b.hooks.closing, func() {
		d.step.reset()
		d.inStep = false
	})
}
