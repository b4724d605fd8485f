package render

import (
	"errors"
	"fmt"
	"image"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
	"github.com/tandem2d/tandem/internal/storage"
)

// Bridge mirrors one world into one backend. A frame makes and runs it: see sync.Frame.Render.
type Bridge struct {
	host    host
	backend driver.Backend
	time    ecs.Resource[schedule.Time]
	full    bool
	closed  bool
	emptied bool // the backend has lost all that it retained

	drawables, effects group
	beforeGraph        seam.Hooks[func([]View)]
	injectors          seam.Hooks[func(*Graph)]
	cameras            cameras
	outbox             outbox
	pushed             seam.Hooks[func()] // once the components are mirrored, before the batch is made
	pens               pens
	sight              sightings
	pictureHistory     pictureHistory

	graph   Graph
	canvas  Canvas
	planned canvasMark // what the graph's passes drew
	culled  bool       // since the last Push or Graph
	lists   drawLists
	drawn   storage.Gauge // of the canvas's commands
	frame   driver.Frame
	sent    driver.Frame // the frame with its shifts made passes
}

// pipeline is the side of a Bridge that only the frame gets.
type pipeline struct{ *Bridge }

// New is for Tandem's own packages; not part of the API. The bridge owns the backend, which must be empty.
func New(_ plumbing.Key, w *ecs.World, backend driver.Backend) (*Bridge, seam.Render[driver.Backend]) {
	info, err := infoOf(backend)
	if err != nil {
		w.Report(fmt.Errorf("nothing will be drawn, since the renderer's %w", errors.Join(err, closeBackend(backend))))
		backend, info = driver.Null{}, driver.Null{}.Info()
	}
	b := &Bridge{
		host:      host{world: w, drawn: transform.DrawnOf(w), modifiers: modifiersOf(w), info: info, report: w.Report, misplaced: map[ecs.Entity]bool{}},
		backend:   backend,
		time:      ecs.ReadResource[schedule.Time](w),
		drawables: group{table: newTable(w)},
		effects:   group{table: newTable(w)},
	}
	b.host.images = imageStore{outbox: &b.outbox, info: &b.host.info}
	b.host.textures = newTextureCache(&b.host, b.drawables.table, b.effects.table)
	b.cameras = newCameras(&b.host)
	b.canvas = newCanvas(&b.host, &b.frame, b.drawables.table)
	b.graph = Graph{
		host: &b.host, canvas: &b.canvas, plan: plan{named: map[Target]int{}}, pool: targetPool{outbox: &b.outbox},
		effects: &b.effects, casters: casters{exempt: ecs.Read[NoCasting](w)}, shaders: shaders{bridge: b},
	}
	b.sight = sightings{link: ecs.WriteResource[sightLink](w), drawables: &b.drawables, components: newViewerMirror(&b.host)}

	// The built-in components join as a game's would, in the order in which they draw.
	AddDrawable(b, sprites{})
	b.pens = pens{drawing: ecs.WriteResource[drawing](w), host: &b.host, glyphs: addText(b, w), views: ViewsOf(w)}
	b.OnGraph(b.pens.inject)
	addLights(b, w)
	b.graph.post = addPostEffects(b, w)
	return b, pipeline{b}
}

// SetFull chooses between following changes, which is the default, and comparing
// every row with what was last mirrored. Both send the same records and give the same picture.
func (b pipeline) SetFull(full bool) {
	b.full = full
	b.drawables.listen(!full)
	b.effects.listen(!full)
	b.sight.components.listen(!full)
}

// SetAudit has the backend make its slow checks.
func (b pipeline) SetAudit(audit bool) { b.frame.Audit = audit }

// Push gathers what changed into one batch. It counts the rows looked at and the
// records in the batch. Invalid components are left out, and reported to the world.
func (b pipeline) Push() seam.Counts {
	b.culled = false
	clear(b.host.misplaced)
	b.pushTextures()
	room := cap(b.drawables.table.instances.Rows())
	visited := b.drawables.push() + b.effects.push()
	b.cameras.releaseTargets()
	for hook := range b.pushed.All {
		hook()
	}
	b.fillBatch()
	if grown := cap(b.drawables.table.instances.Rows()); grown > max(room, plumbing.SmallTable) {
		b.host.note(plumbing.TableGrown, "")
	}
	stats := backendStats(b.outbox.batch.Stats())
	stats.Visited = visited
	return stats
}

// fillBatch puts the rows that the backend has yet to get in the outbox.
func (b *Bridge) fillBatch() { b.drawables.table.fillBatch(&b.outbox.batch, b.host.info.Capabilities) }

// Upload hands the batch to the backend, unless it is empty. What the backend
// refuses is offered again with the next batch. The error also holds the panics of
// the game's code in the passes before it.
func (b pipeline) Upload() (seam.Counts, error) {
	if err := b.restore(); err != nil {
		return seam.Counts{}, errors.Join(b.host.panics.take(), b.wrapError(err))
	}
	return b.upload()
}

func (b *Bridge) upload() (seam.Counts, error) {
	stats, err := b.outbox.send(b.backend)
	if b.outbox.empty() {
		b.drawables.table.markUploaded()
	}
	return backendStats(stats), errors.Join(b.host.panics.take(), b.wrapError(err))
}

// Graph plans a picture of the given size in pixels: it finds the cameras, lets
// the effects that they see inject passes, and runs the graph. It counts the
// passes declared and those that ran.
//
// After an error the frame can go on. If the passes could not be put in order,
// it is drawn by the cameras alone.
func (b pipeline) Graph(width, height int) (seam.Counts, error) {
	b.culled = false
	b.frame.Width, b.frame.Height, b.frame.Alpha = max(width, 0), max(height, 0), 1
	if alpha := b.time.Get().Alpha; alpha < 1 {
		b.frame.Alpha = max(alpha, 0)
	}
	b.trimLists()
	g := &b.graph
	views := b.cameras.collectViews(b.frame.Width, b.frame.Height, b.frame.Alpha, b.drawables.table.spawnBounds)
	for prepare := range b.beforeGraph.All {
		prepare(views)
	}
	b.pens.beginPicture(b.frame.Width, b.frame.Height)
	b.canvas.images.age()
	b.canvas.patterns.age()
	g.shaders.age()
	g.begin(views, b.frame.Width, b.frame.Height)
	if min(width, height) > 0 {
		b.effects.cull(&b.canvas)
		b.effects.visit()
		for inject := range b.injectors.All {
			g.tryInjecting(callSite{format: "an OnGraph function"}, func() { inject(g) })
		}
	}
	injectOutputs(g)
	declared := len(g.nodes)
	if !g.freeze() {
		g.begin(views, b.frame.Width, b.frame.Height)
		injectOutputs(g)
		g.freeze()
	}
	g.execute()
	b.planned = b.canvas.mark()

	err := errors.Join(g.errs...)
	g.errs = nil
	return seam.Counts{Visited: declared, Sent: len(b.frame.Passes)}, err
}

// Cull finds what every viewer that draws sees, in one traversal. It counts the objects
// tested and the [Viewer] components looked at, and then the objects that are seen.
func (b pipeline) Cull() seam.Counts {
	viewers := b.sight.cull(&b.graph)
	if t := b.drawables.table; t.compacting || t.shrunk {
		b.fillBatch() // for Submit to upload
	}
	b.culled = true
	return seam.Counts{Visited: b.drawables.result.Stats().Tested + viewers, Sent: len(b.drawables.result.Objects())}
}

// Draw turns the viewer bits into ordered draw lists. It counts the objects seen
// and the indices listed.
func (b pipeline) Draw() seam.Counts {
	if !b.culled {
		panic("render: Draw was called without a Cull since the last Push or Graph; call the passes in order")
	}
	b.canvas.planning = false
	b.canvas.rewind(b.planned)
	b.drawables.visit()
	if b.drawables.table.retained.changed {
		b.fillBatch() // for Submit to upload
	}
	indices := b.lists.fill(&b.canvas)
	b.graph.attach(b.lists.lists)
	return seam.Counts{Visited: len(b.drawables.result.Objects()), Sent: indices, Bytes: indices * sizeof.Index}
}

// Submit has the backend draw the picture. It counts the records made while drawing, and the draw calls.
func (b pipeline) Submit() (seam.Counts, error) {
	late, uploadErr := b.upload() // the graph's new targets, and what drawables have retained
	if !b.outbox.empty() {
		return seam.Counts{}, uploadErr
	}
	passes := b.graph.appendShifted(b.sent.Passes[:0])
	b.sent = b.frame
	b.sent.Passes = passes
	stats, err := submitTo(b.backend, &b.sent)
	stats.Instances, stats.Bytes = stats.Instances+late.Sent, stats.Bytes+late.Bytes
	return backendStats(stats), errors.Join(uploadErr, b.wrapError(err))
}

// Picture returns a copy of what the last frame drew.
func (b *Bridge) Picture() (*image.RGBA, error) { return readScreen(b.backend) }

// Backend returns the present backend.
func (b *Bridge) Backend() driver.Backend { return b.backend }

// Close stops following the world and closes the backend. A second Close does nothing.
func (b pipeline) Close() error {
	if b.closed {
		return nil
	}
	b.closed = true
	b.pens.close()
	b.host.textures.loader.close()
	b.sight.close()
	b.SetFull(true)
	b.drawables, b.effects, b.outbox.batch = group{table: newTable(b.host.world)}, group{table: newTable(b.host.world)}, driver.Batch{}
	b.canvas.retained, b.canvas.images.list = b.drawables.table, nil
	clear(b.canvas.patterns.byID)
	b.host.textures, b.host.images.kept, b.cameras.targets = newTextureCache(&b.host), nil, nil
	return b.wrapError(closeBackend(b.backend))
}

func (b *Bridge) wrapError(err error) error {
	if err != nil {
		return fmt.Errorf("the %s renderer: %w", b.host.info.Name, err)
	}
	return nil
}

func backendStats(s driver.Stats) seam.Counts {
	return seam.Counts{Sent: s.Instances, Bytes: s.Bytes, DrawCalls: s.DrawCalls, GPUTime: s.GPUTime}
}
