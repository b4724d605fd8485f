// Package inspector is the panels for finding an entity or the resources, and editing them.
//
// Each frame, give [Inspector.Update] the input before anything else sees it, ask
// [Inspector.WantsPointer] and [Inspector.WantsKeyboard] what is left, and call
// [Inspector.Draw]. [Pick] finds the entity to [Inspector.Select] under a click.
//
// The tree sets the selection, the form is the selection as rows, the editor turns
// input into edits of those, and the view draws them. Only an edit that changes a value
// writes to the world. Looking marks nothing, and makes no handle for a type that the
// world has not met, since that would introduce it.
package inspector

import (
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
)

// penOrder puts the panels over whatever a scene draws on the screen.
const penOrder = 1 << 19

// Inspector is two panels. The form is shown while something is selected or the
// command line is open, and the tree from [Inspector.ToggleTree] on.
type Inspector struct {
	selection selection
	types     typeTable
	form      form
	editor    editor
	tree      tree
	brush     brush

	wantsPointer, wantsKeyboard bool
}

// New returns an inspector with nothing selected. Components have the names that the
// registry gives them, or else those of their Go types.
func New(w *ecs.World, registry *scene.Registry) *Inspector {
	p := &Inspector{types: typeTable{registry: registry}}
	p.brush.Scale = 1
	p.form = form{selection: &p.selection, types: &p.types, toggled: map[string]bool{}}
	p.editor = editor{form: &p.form}
	p.tree = tree{selection: &p.selection, types: &p.types}
	p.selection.changed = p.editor.restart
	p.SetWorld(w)
	return p
}

// SetWorld follows a restart or a reload, into another world or the same one. If the
// selected entity is gone, the only entity of the same name takes its place.
func (p *Inspector) SetWorld(w *ecs.World) {
	p.brush.Pen = render.ScreenPen(w).WithOrder(penOrder)
	p.types.setWorld(w)
	p.tree.setWorld(w)
	scroll := p.form.scroll
	p.selection.setWorld(w)
	p.form.scrollTo(scroll)
}

// Select shows an entity. The zero Entity, or a dead one, closes the form.
func (p *Inspector) Select(e ecs.Entity) { p.selection.set(e) }

// Selected returns the entity shown, or the zero Entity.
func (p *Inspector) Selected() ecs.Entity { return p.selection.live() }

// ToggleTree opens the tree of entities, or closes it.
func (p *Inspector) ToggleTree() { p.tree.toggle() }

// TreeBox returns where the tree is, in pixels. It is zero while the tree is closed.
func (p *Inspector) TreeBox() geom.Rect {
	if !p.tree.open {
		return geom.Rect{}
	}
	return scaled(p.tree.layout().panelBox(), p.brush.Scale)
}

// Busy reports whether a search needs more frames to finish.
func (p *Inspector) Busy() bool { return p.tree.searching() && !p.tree.search.complete }

// Update takes a frame's input and makes the edits that it asks for. The tree docks at the
// top left of area and the form at its top right. It is in pixels, and a point is scale pixels.
func (p *Inspector) Update(in *input.State, area geom.Rect, scale float64) {
	if !(scale > 0) {
		scale = 1
	}
	p.brush.Scale = scale
	p.form.area = scaled(area, 1/scale)
	p.tree.area = p.form.area
	typing := p.editor.line.open
	p.selection.dropDead()

	cursor := p.brush.Cursor(in)
	p.wantsKeyboard = !p.tree.line.open && p.editor.takeKeys(in) || typing
	formHasPointer := p.editor.takePointer(in, cursor)
	treeHasPointer := p.tree.takePointer(in, cursor, formHasPointer)
	p.wantsKeyboard = p.wantsKeyboard || p.tree.takeKeys(in, treeHasPointer)
	p.tree.advanceSearch()

	p.wantsPointer = formHasPointer || treeHasPointer
	p.brush.cursor = cursor
}

// WantsPointer reports whether the last Update's mouse input was a panel's. A drag
// belongs to whichever side it began on.
func (p *Inspector) WantsPointer() bool { return p.wantsPointer }

// WantsKeyboard reports whether the last Update's keys were a panel's, which they
// are up to and including the one that ends an edit.
func (p *Inspector) WantsKeyboard() bool { return p.wantsKeyboard }

// Draw draws the panels, and the selected entity's outline, into the next picture. Call it
// once a frame from serial code; in the Mirror phase it shows that very frame's values.
func (p *Inspector) Draw() {
	if p.tree.open {
		p.tree.refresh()
		treeView{p.brush.of(p.tree.grab), &p.tree}.draw()
	}
	if p.editor.isOpen() {
		p.editor.refresh()
		outline{p.selection.world, p.brush.Scale}.draw(p.selection.live())
		formView{p.brush.of(p.editor.grab), &p.editor}.draw()
	}
}

func scaled(r geom.Rect, by float64) geom.Rect {
	return geom.Rect{Min: r.Min.Mul(by), Max: r.Max.Mul(by)}
}
