package render

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/visibility"
)

// Run records what one pass draws: first a Clear, then an Effect, then Lights,
// then viewers' lists, whatever the order of the calls. The lists are filled
// later, once all viewers have been culled together. A Run is valid only during
// the call that was given it.
type Run struct {
	graph *Graph
	node  *node
	pass  *driver.Pass
	uses  *passUses
}

// passUses are the viewers whose lists a pass is waiting for.
type passUses struct {
	drawn   []ViewerBit
	casters []ViewerBit // by light
	shifts  []geom.Vec2 // by draw, once the lists are attached
}

// Camera returns the place of the pass's camera in [Graph.Views], or -1 at [AtHUD].
func (r *Run) Camera() int {
	if r.node.at == AtHUD {
		return -1
	}
	return r.node.camera
}

// View returns the pass's camera, or the zero View at [AtHUD]. At [AtOverlay] a
// [PixelPerfect] camera's image has been enlarged, so its Pixels are the screen's.
func (r *Run) View() View { return r.graph.viewOf(r.node) }

func (g *Graph) viewOf(n *node) View {
	switch n.at {
	case AtHUD:
		return View{}
	case AtOverlay:
		return g.views[n.camera].enlarged()
	default:
		return g.views[n.camera]
	}
}

// CameraViewer returns the viewer of the pass's camera, or [NoViewer] at [AtHUD].
func (r *Run) CameraViewer() ViewerBit { return ViewerBit(r.Camera()) }

// Size returns the size in pixels of what the pass draws into.
func (r *Run) Size() (width, height int) { return r.pass.Viewport.Width, r.pass.Viewport.Height }

// Canvas returns the frame's canvas, for adding to any viewer's list.
func (r *Run) Canvas() *Canvas { return r.graph.canvas }

// AddViewer adds a viewer to this frame's cull. Any later pass may use it too.
// With the zero volume it sees nothing, and its list holds only what is added by
// hand. A [Sight] knows it by its owner, which may be the zero Entity.
func (r *Run) AddViewer(owner ecs.Entity, volume visibility.Volume, layers Layers) ViewerBit {
	r.graph.owners = append(r.graph.owners, owner)
	return r.graph.canvas.addViewer(visibility.Viewer{Volume: volume, Layers: layers})
}

// Texture returns this frame's texture for a target that the pass declared.
func (r *Run) Texture(t Target) driver.TextureID {
	if r.node.output != toPicture && r.node.target == t {
		return r.pass.Target
	}
	i := slices.Index(r.node.reads, t)
	if i < 0 {
		r.graph.fail("pass %q uses target %q without declaring that it reads it", r.node.name, t.Name)
		return 0
	}
	return r.graph.plan.surfaces[r.node.inputs[i]].texture
}

// Source returns what the camera has drawn so far, for a pass that [Pass.Filters].
func (r *Run) Source() driver.TextureID {
	if !r.node.filters {
		r.graph.fail("pass %q uses its source without declaring that it filters", r.node.name)
		return 0
	}
	return r.graph.plan.surfaces[r.node.inputs[len(r.node.reads)]].texture
}

// Project sets the map from the world to the pass's pixels, counted from the
// bottom left. It starts as the camera's [View.Projection], or at [AtHUD] as the identity.
func (r *Run) Project(projection geom.Affine) { r.pass.View = projection }

// Clear replaces the pass's pixels with a colour.
func (r *Run) Clear(c Color) { r.pass.Clear, r.pass.Background = true, c.NRGBA() }

// Effect replaces the pass's pixels with the output of a GLSL effect. The call's
// parameters must stay as they are until the frame is submitted.
func (r *Run) Effect(call driver.EffectCall) {
	if r.graph.require(r.node, driver.CapEffects) {
		r.pass.Effect = call
	}
}

// Light adds a light. Its shadows come from the list of casters, which may be
// [NoViewer]: from the sprites that would cast those of a [Light], and from what passes add to it.
func (r *Run) Light(light driver.Light, casters ViewerBit) {
	if r.graph.require(r.node, driver.CapLights) {
		r.graph.canvas.exists(casters)
		r.pass.Lights, r.uses.casters = append(r.pass.Lights, light), append(r.uses.casters, casters)
	}
}

// Draw draws a viewer's list, over those of earlier calls.
func (r *Run) Draw(viewer ViewerBit) {
	if r.graph.canvas.exists(viewer) {
		r.uses.drawn, r.graph.canvas.shownBy[viewer] = append(r.uses.drawn, viewer), r.node
	}
}

// Cover draws a texture, times a tint, over all of the pass's pixels; with
// texture 0 it draws the tint alone. It sets the projection to the identity.
func (r *Run) Cover(texture driver.TextureID, tint Color, blend Blend) {
	r.cover(texture, tint, blend, 0)
}

func (r *Run) cover(texture driver.TextureID, tint Color, blend Blend, flags driver.Flags) {
	if blend != BlendAlpha && !r.graph.require(r.node, driver.CapBlend) {
		return
	}
	width, height := r.Size()
	box := driver.Instance{
		Kind: driver.KindBox, Local: driver.Identity(), Max: driver.Point{X: float32(width), Y: float32(height)},
		Color: tint.NRGBA(), Flags: driver.HardEdges | flags,
	}
	if texture != 0 {
		box.Flags |= driver.Textured
	}
	list := r.AddViewer(ecs.Entity{}, visibility.Volume{}, 0)
	r.Canvas().AddFor(list, DrawStyle{Texture: texture, Blend: blend}, box)
	r.Project(geom.Identity())
	r.Draw(list)
}

// execute runs the planned passes, lending each target a texture from its first
// writer to its last reader.
func (g *Graph) execute() {
	surfaces, frame := g.plan.surfaces, g.canvas.frame
	for _, i := range g.plan.sequence {
		for _, input := range g.nodes[i].inputs {
			surfaces[input].readers++
		}
	}
	frame.Passes, g.uses = frame.Passes[:0], g.uses[:0]
	for _, i := range g.plan.sequence {
		n := &g.nodes[i]
		g.startPass(n)
		g.running = n
		g.try(callSite{format: "pass %q", name: n.name}, func() { n.module.Run(&g.run) })
		for _, input := range n.inputs {
			if surfaces[input].readers--; surfaces[input].readers == 0 {
				g.pool.giveBack(surfaces[input].texture)
			}
		}
	}
	g.running, g.casters.byHand = nil, len(frame.Instances)
	g.pool.endFrame()
}

func (g *Graph) startPass(n *node) {
	r, frame, s := &g.run, g.canvas.frame, &g.plan.surfaces[n.surface]
	r.graph, r.node = g, n
	frame.Passes, r.pass = recycled(frame.Passes)
	g.uses, r.uses = recycled(g.uses)
	*r.uses = passUses{r.uses.drawn[:0], r.uses.casters[:0], r.uses.shifts[:0]}

	fresh := n.surface != screenSurface && s.texture == 0
	if fresh {
		s.texture = g.pool.borrow(s.width, s.height)
	}
	*r.pass = driver.Pass{
		Target: s.texture, Viewport: driver.Viewport{Width: s.width, Height: s.height}, Clear: fresh,
		View: geom.Identity(), Lights: r.pass.Lights[:0], Draws: r.pass.Draws[:0],
	}
	if n.at != AtHUD {
		view := g.viewOf(n)
		if r.pass.View, r.pass.Snap = view.Projection(), view.isPixelPerfect(); n.surface == screenSurface {
			r.pass.Viewport = view.shown()
		}
	}
}

// attach gives the frame's passes the lists that they were waiting for.
func (g *Graph) attach(lists []drawList) {
	g.casters.indices = g.casters.indices[:0]
	for i := range g.uses {
		pass, uses := &g.canvas.frame.Passes[i], &g.uses[i]
		pass.Draws, uses.shifts = pass.Draws[:0], uses.shifts[:0]
		for _, viewer := range uses.drawn {
			pass.Draws, uses.shifts = lists[viewer].appendDraws(pass.Draws, uses.shifts, g.canvas.warps)
		}
		for light, viewer := range uses.casters {
			if viewer != NoViewer {
				pass.Lights[light].Casters = g.casters.among(lists[viewer].indices, g.canvas.retained)
			}
		}
	}
}
