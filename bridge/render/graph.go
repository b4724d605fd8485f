package render

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs"
)

// ExtensionPoint is a place in the making of a picture where passes can be added.
type ExtensionPoint uint8

// The extension points, in the order drawn. Each camera goes through all but the last.
const (
	atBackground ExtensionPoint = iota * pointSpacing
	// AtBackdrop is over the camera's background and under its scene.
	AtBackdrop
	atScene
	// AtLighting is straight after the scene.
	AtLighting
	// AtPost is for post effects; see [Pass.Filters].
	AtPost
	// AtOverlay is for what neither lights nor post effects should touch.
	AtOverlay
	// AtHUD covers the whole picture, after the last camera.
	AtHUD
)

// pointSpacing leaves room for new extension points between the present ones.
const pointSpacing = 16

// Module is the work of a pass.
type Module interface {
	// Run says what the pass draws. It is not called if nothing uses the result.
	Run(r *Run)
}

// ModuleFunc makes a [Module] of a function.
type ModuleFunc func(r *Run)

// Run calls f.
func (f ModuleFunc) Run(r *Run) { f(r) }

// Target names an image that lasts for a frame. Equal values name the same one,
// so set Camera and Owner where there is one for each camera or entity.
type Target struct {
	Name   string
	Camera int
	Owner  ecs.Entity
}

// Graph is the plan of one picture. It is built anew each frame: it starts with
// the cameras' passes, accepts others until it runs, and then runs those that
// contribute to the picture.
//
// Passes that draw into the same place run by camera, extension point and order
// of injection. One that reads a target runs after all that draw into it.
type Graph struct {
	*host
	canvas        *Canvas
	views         []View
	owners        []ecs.Entity // of the viewers, by bit
	width, height int

	nodes   []node
	open    bool
	running *node
	errs    []error

	plan plan
	pool targetPool
	run  Run
	uses []passUses // by pass of the frame

	effects *group
	casters casters
	shaders shaders
	post    *postEffects
}

// node is a pass as declared.
type node struct {
	name   string
	camera int // len(views) at AtHUD
	at     ExtensionPoint
	module Module

	output        outputKind
	target        Target
	width, height int
	filters       bool
	reads         []Target

	wiring
}

type outputKind uint8

const (
	toPicture outputKind = iota
	toNewTarget
	toTarget
)

// Views returns the cameras, in the order drawn. Do not change the slice.
func (g *Graph) Views() []View { return g.views }

// Size returns the picture's size in pixels.
func (g *Graph) Size() (width, height int) { return g.width, g.height }

// Inject adds a pass at an extension point of a camera, given by its place in
// Views; [AtHUD] ignores it. Unless told otherwise, the pass draws into that
// camera's part of the picture. Its name is for error messages.
func (g *Graph) Inject(at ExtensionPoint, camera int, name string, module Module) Pass {
	if at == AtHUD {
		camera = len(g.views)
	}
	switch {
	case !g.open:
		g.fail("pass %q was injected %s; inject it from an effect or from OnGraph", name, g.tooLate())
	case at > AtHUD || at%pointSpacing != 0:
		g.fail("pass %q was injected at extension point %d, which does not exist", name, at)
	case at != AtHUD && (camera < 0 || camera >= len(g.views)):
		g.fail("pass %q was injected for camera %d, and there are %d", name, camera, len(g.views))
	case module == nil:
		g.fail("pass %q has no module", name)
	default:
		var n *node
		g.nodes, n = recycled(g.nodes)
		*n = node{name: name, camera: camera, at: at, module: module, reads: n.reads[:0], wiring: wiring{inputs: n.inputs[:0]}}
		return Pass{g, len(g.nodes) - 1}
	}
	return Pass{}
}

// Scene returns the pass that draws what a camera sees. Have it read any target
// that is shown by instances added for that camera's viewer.
func (g *Graph) Scene(camera int) Pass {
	if camera < 0 || camera >= len(g.views) {
		g.fail("the scene of camera %d was asked for, and there are %d", camera, len(g.views))
		return Pass{}
	}
	return Pass{g, camera}
}

// PostEffect injects a pass at [AtPost] that runs an effect on a camera, given by
// its place in Views. Its Order and Layers are ignored. The name is for reports.
func (g *Graph) PostEffect(camera int, name string, effect PostEffect) {
	if f := effect.flaw(); f.found() {
		g.fail("pass %q: PostEffect.%s is %v; it must %s", name, f.field, f.value, f.want)
		return
	}
	g.post.inject(g, camera, shaderUser{pass: name}, &effect)
}

// tryInjecting runs a game's code, and takes back its passes if it panics, since they may be half declared.
func (g *Graph) tryInjecting(site callSite, inject func()) {
	if before := len(g.nodes); !g.try(site, inject) {
		g.nodes = g.nodes[:before]
	}
}

func (g *Graph) fail(format string, args ...any) {
	g.errs = append(g.errs, fmt.Errorf("render graph: "+format, args...))
}

func (g *Graph) tooLate() string {
	if g.running != nil {
		return fmt.Sprintf("while pass %q was running", g.running.name)
	}
	return "after the graph had run"
}

// begin starts a plan that holds only the cameras' passes.
func (g *Graph) begin(views []View, width, height int) {
	g.views, g.width, g.height, g.nodes, g.open = views, width, height, g.nodes[:0], true
	g.owners = g.owners[:0]
	g.canvas.reset(views)
	for i := range views {
		g.canvas.addViewer(views[i].viewer())
		g.owners = append(g.owners, views[i].Entity)
		g.Inject(atScene, i, "scene", ModuleFunc(drawScene))
	}
	for i := range views {
		g.Inject(atBackground, i, "background", ModuleFunc(drawBackground))
	}
}

// Pass declares what an injected pass reads and draws into. It is valid until the graph runs.
type Pass struct {
	graph *Graph
	index int
}

// Creates has the pass draw into a new, transparent target of the given size in pixels.
func (p Pass) Creates(t Target, width, height int) Pass {
	if n := p.edit(); n != nil {
		n.output, n.target, n.width, n.height = toNewTarget, t, width, height
	}
	return p
}

// Writes has the pass draw into a target that another creates.
func (p Pass) Writes(t Target) Pass {
	if n := p.edit(); n != nil {
		n.output, n.target = toTarget, t
	}
	return p
}

// Reads lets the pass use a target as a texture.
func (p Pass) Reads(t Target) Pass {
	if n := p.edit(); n != nil {
		n.reads = append(n.reads, t)
	}
	return p
}

// Filters diverts all that the pass's camera draws before it into a texture,
// [Run.Source], from which the pass must draw the camera's picture.
func (p Pass) Filters() Pass {
	if n := p.edit(); n != nil {
		n.filters = true
	}
	return p
}

// edit returns the pass's node, or nil if it was refused or it is too late.
func (p Pass) edit() *node {
	if p.graph == nil || p.index >= len(p.graph.nodes) {
		return nil
	}
	n := &p.graph.nodes[p.index]
	if !p.graph.open {
		p.graph.fail("pass %q declared a target %s; declare it when injecting", n.name, p.graph.tooLate())
		return nil
	}
	return n
}
