package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

const (
	screenSurface = 0
	noNode        = -1
)

// plan is a graph with its names resolved and its passes put in order.
type plan struct {
	surfaces []surface
	named    map[Target]int
	ranked   []int // all nodes, by camera, extension point and injection
	sequence []int // the nodes that run
	path     []int // of the search
}

// surface is the screen or a target.
type surface struct {
	width, height int
	lastWriter    int
	readers       int // that have yet to run
	texture       driver.TextureID
}

// wiring is a node's place in the plan.
type wiring struct {
	surface  int
	previous int   // the node that draws into surface before it
	inputs   []int // the surfaces of its reads, then that of a filter's source
	progress progress
}

type progress uint8

const (
	unvisited progress = iota
	onPath
	scheduled
)

// freeze closes the graph and works out what runs. It reports whether the plan is sound.
func (g *Graph) freeze() bool {
	g.open = false
	p, before := &g.plan, len(g.errs)
	p.ranked, p.sequence = p.ranked[:0], p.sequence[:0]
	for i := range g.nodes {
		p.ranked = append(p.ranked, i)
	}
	slices.SortFunc(p.ranked, func(a, b int) int {
		x, y := &g.nodes[a], &g.nodes[b]
		return cmp.Or(x.camera-y.camera, int(x.at)-int(y.at), a-b)
	})
	g.createTargets()
	g.resolveNames()
	g.divertFiltered()
	if len(g.errs) > before {
		return false
	}

	for _, i := range p.ranked {
		if n := &g.nodes[i]; n.output != toNewTarget {
			n.previous, p.surfaces[n.surface].lastWriter = p.surfaces[n.surface].lastWriter, i
		}
	}
	g.schedule(p.surfaces[screenSurface].lastWriter)
	used := len(p.sequence)
	for _, i := range p.ranked {
		g.schedule(i) // only to find cycles among the unused
	}
	p.sequence = p.sequence[:used]
	return len(g.errs) == before
}

func (g *Graph) createTargets() {
	p := &g.plan
	clear(p.named)
	p.surfaces = append(p.surfaces[:0], surface{width: g.width, height: g.height, lastWriter: noNode})
	for _, i := range p.ranked {
		n := &g.nodes[i]
		if n.output != toNewTarget {
			continue
		}
		if other, taken := p.named[n.target]; taken {
			g.fail("passes %q and %q both create target %q", g.nodes[p.surfaces[other].lastWriter].name, n.name, n.target.Name)
			continue
		}
		n.surface, n.previous = g.addSurface(n, n.width, n.height, i), noNode
		p.named[n.target] = n.surface
	}
}

func (g *Graph) addSurface(n *node, width, height, writer int) int {
	g.require(n, driver.CapTextures|driver.CapTargets)
	switch limit := g.info.Limits.TextureSize; {
	case min(width, height) < 1:
		g.fail("pass %q needs a target of %dx%d; each side must be 1 or more", n.name, width, height)
	case limit > 0 && max(width, height) > limit:
		g.fail("pass %q needs a target of %dx%d, and the %s renderer allows %d a side", n.name, width, height, g.info.Name, limit)
	}
	g.plan.surfaces = append(g.plan.surfaces, surface{width: width, height: height, lastWriter: writer})
	return len(g.plan.surfaces) - 1
}

func (g *Graph) require(n *node, features driver.Capability) bool {
	lacking := features &^ g.info.Capabilities
	if lacking != 0 {
		g.fail("pass %q needs %v, which the %s renderer lacks", n.name, lacking, g.info.Name)
	}
	return lacking == 0
}

func (g *Graph) resolveNames() {
	for _, i := range g.plan.ranked {
		n := &g.nodes[i]
		if n.output == toTarget {
			n.surface = g.surfaceNamed(n, "writes", n.target)
		}
		for _, t := range n.reads {
			n.inputs = append(n.inputs, g.surfaceNamed(n, "reads", t))
		}
	}
}

func (g *Graph) surfaceNamed(n *node, verb string, t Target) int {
	s, ok := g.plan.named[t]
	if !ok {
		g.fail("pass %q %s target %q, which no pass creates", n.name, verb, t.Name)
	}
	return s
}

// divertFiltered walks each camera backwards from the screen. Every filter it
// meets sends the passes before it to a new surface.
func (g *Graph) divertFiltered() {
	camera, current := -1, screenSurface
	for _, i := range slices.Backward(g.plan.ranked) {
		n := &g.nodes[i]
		if n.camera != camera {
			camera, current = n.camera, screenSurface
		}
		if n.output == toPicture {
			n.surface = current
		}
		switch {
		case !n.filters:
		case n.at == AtHUD || n.output != toPicture:
			g.fail("pass %q filters, so it must draw into a camera's picture", n.name)
		default:
			pixels := g.viewOf(n).Pixels
			current = g.addSurface(n, pixels.Width, pixels.Height, noNode)
			n.inputs = append(n.inputs, current)
		}
	}
}

// schedule appends a node to the sequence after all that it depends on. Inputs
// come last, so that a target is held no longer than it has to be.
func (g *Graph) schedule(i int) {
	if i == noNode {
		return
	}
	p, n := &g.plan, &g.nodes[i]
	switch n.progress {
	case onPath:
		g.failCycle(p.path[slices.Index(p.path, i):])
	case unvisited:
		n.progress, p.path = onPath, append(p.path, i)
		g.schedule(n.previous)
		for _, input := range n.inputs {
			g.schedule(p.surfaces[input].lastWriter)
		}
		n.progress, p.path = scheduled, p.path[:len(p.path)-1]
		p.sequence = append(p.sequence, i)
	}
}

func (g *Graph) failCycle(cycle []int) {
	var names strings.Builder
	for _, i := range cycle {
		fmt.Fprintf(&names, "%q waits for ", g.nodes[i].name)
	}
	g.fail("passes form a cycle: %s%q; have one of them draw into a target of its own", &names, g.nodes[cycle[0]].name)
}
