// Package inspector is the sandbox's panel for looking at one entity and editing it.
//
// Each frame, give [Inspector.Update] the input before anything else sees it, ask
// [Inspector.WantsPointer] and [Inspector.WantsKeyboard] what is left, and call
// [Inspector.Draw]. [Pick] finds the entity to [Inspector.Select] under a click.
//
// The panel is a list of rows, made afresh from copies of the components. Only an
// edit that changes a value writes to the world, so looking marks nothing.
package inspector

import (
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/ui"
)

// Width is that of the panel, in points.
const Width = 320

// penOrder puts the panel over whatever a scene draws on the screen.
const penOrder = 1 << 19

// Inspector is the panel. It is shown while an entity is selected or its command line is open.
type Inspector struct {
	world    *ecs.World
	registry *scene.Registry
	painter  ui.Painter
	area     geom.Rect   // in points
	input    input.State // as of the last Update

	selected ecs.Entity
	name     string // the selection's, kept to find it again after a reload

	rows       []row
	scroll     float64         // rows above the first one shown
	toggled    map[string]bool // sections that the user has folded, or unfolded
	firstChild int
	adding     bool // the rows are the list of components to add

	line    line
	drag    drag
	problem string // why the last edit was refused

	wantsPointer, wantsKeyboard bool
}

// New returns an inspector with nothing selected, which offers the registry's components.
func New(w *ecs.World, registry *scene.Registry) *Inspector {
	p := &Inspector{registry: registry, painter: ui.Painter{Scale: 1}, toggled: map[string]bool{}}
	p.SetWorld(w)
	return p
}

// SetWorld follows a restart or a reload, into another world or the same one. If the
// selected entity is gone, the only entity of the same name takes its place.
func (p *Inspector) SetWorld(w *ecs.World) {
	p.world, p.painter.Pen = w, render.ScreenPen(w).WithOrder(penOrder)
	if w.Alive(p.selected) {
		return
	}
	var successor ecs.Entity
	if p.name != "" {
		if namesakes := w.FindAll(p.name); len(namesakes) == 1 {
			successor = namesakes[0]
		}
	}
	scroll := p.scroll
	p.show(successor)
	p.scrollTo(scroll)
}

// Select shows an entity. The zero Entity, or a dead one, closes the panel.
func (p *Inspector) Select(e ecs.Entity) {
	if e != p.selected {
		p.show(e)
	}
}

// Selected returns the entity shown, or the zero Entity.
func (p *Inspector) Selected() ecs.Entity {
	if !p.world.Alive(p.selected) {
		return ecs.Entity{}
	}
	return p.selected
}

// Update takes a frame's input and makes the edits that it asks for. The panel docks
// at the top right of area, which is in pixels, and a point is scale pixels.
func (p *Inspector) Update(in *input.State, area geom.Rect, scale float64) {
	if !(scale > 0) {
		scale = 1
	}
	p.input, p.painter.Scale = *in, scale
	p.area = geom.Rect{Min: area.Min.Mul(1 / scale), Max: area.Max.Mul(1 / scale)}
	typing := p.line.open
	p.Select(p.Selected())
	p.wantsKeyboard = p.takeKeys(in) || typing
	p.wantsPointer = p.takePointer(in)
}

// WantsPointer reports whether the last Update's mouse input was the panel's. A drag
// belongs to whichever side it began on.
func (p *Inspector) WantsPointer() bool { return p.wantsPointer }

// WantsKeyboard reports whether the last Update's keys were the panel's, which they
// are up to and including the one that ends an edit.
func (p *Inspector) WantsKeyboard() bool { return p.wantsKeyboard }

func (p *Inspector) isOpen() bool { return p.line.open || p.world.Alive(p.selected) }

// show drops all that belonged to the former selection, but not a command being typed.
func (p *Inspector) show(e ecs.Entity) {
	p.selected, p.name = e, ""
	p.scroll, p.firstChild, p.adding, p.problem = 0, 0, false, ""
	p.drag.path = ""
	if !p.line.isCommand() {
		p.line = line{}
	}
	p.refresh()
}

// refresh makes the rows anew. They hold copies, so it comes before every edit.
func (p *Inspector) refresh() {
	p.rows = nil
	if p.world.Alive(p.selected) {
		p.name = p.world.Name(p.selected)
		s := sheet{Inspector: p}
		if p.adding {
			s.catalogue()
		} else {
			s.entity()
		}
		p.rows = s.list
	}
	p.scrollTo(p.scroll)
	if _, c := p.find(p.line.path); c == nil && p.line.open && !p.line.isCommand() {
		p.line, p.problem = line{}, "" // the field has gone
	}
}

// report shows why an edit was refused, or clears the last reason, and says whether it was made.
func (p *Inspector) report(err error) bool {
	p.problem = ""
	if err != nil {
		p.problem = err.Error()
	}
	return err == nil
}
