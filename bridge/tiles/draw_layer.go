package tiles

import (
	"image"
	"maps"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// layerDrawable draws layers. The bridge culls each as a whole. For each viewer that sees one, this
// finds the chunks in view, bakes those that are new or have changed, and lists their rows.
type layerDrawable struct {
	*drawState
	ySorts   ecs.Reader[render.YSort]
	layers   map[ecs.Entity]*drawnLayer
	chunks   chunkCache
	versions int // of all layers so far

	baker baker
	runs  []*run // scratch
}

// drawnLayer is what a layer's chunks were baked from, apart from their tiles.
type drawnLayer struct {
	entity   ecs.Entity
	settings layerSettings
	tilesets []Tileset
	version  int // changes with those

	looks    map[Tile]look
	overhang float64
	disjoint bool // no tile can cover another
	seenAt   int
	reported bool // that a tile has no tileset
}

type layerSettings struct {
	grid       Grid
	offset     geom.Vec2
	brush      brush
	artVersion int
}

func newLayerDrawable(s *drawState) *layerDrawable {
	return &layerDrawable{
		drawState: s, ySorts: ecs.Read[render.YSort](s.world), layers: map[ecs.Entity]*drawnLayer{},
		chunks: chunkCache{byID: map[chunkID]*drawnChunk{}}, baker: baker{drawState: s},
	}
}

func (d *layerDrawable) Mirror(m *render.Mirror, layers []Layer) {
	for i := range layers {
		l := &layers[i]
		textured := slices.ContainsFunc(l.Tilesets, func(s Tileset) bool { return s.peek().textured })
		if l.admit(m, i, l.checkPlacement(), textured) {
			m.Bound(i, l.extent(l.Bounds()).Grow(l.overhang()), 0, l.Layers)
		}
	}
}

func (d *layerDrawable) Draw(c *render.Canvas, seen render.Seen[Layer]) {
	for i := range seen.Len() {
		l, placed := seen.Component(i), seen.Placement(i)
		drawn := d.update(seen.Entity(i), l, l.brush(seen.Instance(i)))
		for bit := range seen.Viewers(i).All() {
			if v, ok := viewerInfoOf(c, render.ViewerBit(bit), drawn.entity, &l.Style, placed); ok {
				d.gather(c, l, drawn, &v, placed)
				d.list(c, l, drawn, &v, placed)
			}
		}
	}
}

func (d *layerDrawable) update(e ecs.Entity, l *Layer, b brush) *drawnLayer {
	drawn := d.layers[e]
	if drawn == nil {
		drawn = &drawnLayer{entity: e, looks: map[Tile]look{}}
		d.layers[e] = drawn
	}
	settings := layerSettings{l.Grid, l.Offset, b, d.art.version}
	if settings != drawn.settings || !slices.Equal(l.Tilesets, drawn.tilesets) || d.full {
		d.versions++
		drawn.settings, drawn.tilesets = settings, append(drawn.tilesets[:0], l.Tilesets...)
		drawn.version, drawn.overhang = d.versions, l.overhang()
		drawn.disjoint = l.Grid.Kind == Orthogonal && drawn.overhang == 0
		clear(drawn.looks)
	}
	drawn.seenAt = d.picture
	return drawn
}

// gather fills runs with what a viewer sees of a layer.
func (d *layerDrawable) gather(c *render.Canvas, l *Layer, drawn *drawnLayer, v *viewerInfo, placed geom.Affine) {
	d.runs = d.runs[:0]
	cells := l.cellsIn(v.area.Grow(drawn.overhang)).Intersect(l.Bounds())
	if cells.Empty() {
		return
	}
	cellPixels := math.Inf(1)
	if v.camera != nil {
		cellPixels = v.camera.PixelsPerMeter() * math.Sqrt(math.Abs(placed.Det())*l.Grid.CellSize.X*l.Grid.CellSize.Y) / l.Grid.scale()
	}
	level := levelFor(cells, cellPixels)
	first, last := coarsened(cells.Min, chunkBits+level), coarsened(cells.Max.Sub(image.Pt(1, 1)), chunkBits+level)
	for y := first.Y; y <= last.Y; y++ {
		for x := first.X; x <= last.X; x++ {
			id := chunkID{drawn.entity, image.Pt(x, y), level, v.light}
			sources := id.sourcesIn(l.Cells)
			if sources[0] == nil || !l.extent(sources[0].bounds.Intersect(id.cells())).Grow(drawn.overhang).Overlaps(v.area) {
				continue
			}
			chunk := d.chunks.find(id, d.picture)
			if chunk.sources != sources || chunk.version != drawn.version || !chunk.during.has(d.art.now) {
				chunk.sources, chunk.version = sources, drawn.version
				d.baker.bake(c, l, drawn, id, chunk)
			}
			for i := range chunk.runs {
				if r := &chunk.runs[i]; r.bounds.Overlaps(v.area) && (!v.light || r.castsFor(v.area.Center())) {
					d.runs = append(d.runs, r)
				}
			}
		}
	}
}

// levelFor returns how many times to halve a layer's detail. That keeps a view of a whole large map,
// whose cells are too small to tell apart, from costing much more than the screen has pixels.
func levelFor(cells image.Rectangle, cellPixels float64) (level int) {
	tooFine := func(count, pixels float64) bool {
		return count > 1<<14 && pixels < 0.7 || count > 1<<18 && pixels < 2 || count > 1<<22
	}
	for count := float64(cells.Dx()) * float64(cells.Dy()); tooFine(count, cellPixels); level++ {
		count, cellPixels = count/4, cellPixels*2
	}
	return level
}

// list draws the runs, across chunks in the order in which their tiles cover each other.
// Where none can, a chunk's rows stay together and are drawn as one, unless they are sorted by y.
func (d *layerDrawable) list(c *render.Canvas, l *Layer, drawn *drawnLayer, v *viewerInfo, placed geom.Affine) {
	if drawn.disjoint {
		slices.SortStableFunc(d.runs, func(a, b *run) int { return a.rank.group - b.rank.group })
	} else {
		slices.SortFunc(d.runs, func(a, b *run) int { return a.rank.compare(b.rank) })
	}
	byRow := d.ySorts.Enabled(drawn.entity)
	for rest := d.runs; len(rest) > 0; {
		r, end := rest[0], rest[0].end
		for rest = rest[1:]; len(rest) > 0 && !byRow; rest = rest[1:] {
			if next := rest[0]; next.instances != r.instances || next.first != end || next.image != r.image {
				break
			}
			end = rest[0].end
		}
		style := render.DrawStyle{Order: l.Order, Entity: drawn.entity, SortOffset: r.y * placed.Y.Y, Blend: l.Blend, Texture: r.image.texture()}
		c.AddRetained(v.viewer, style, r.instances, r.first, end)
	}
	clear(d.runs)
}

func (d *layerDrawable) sweep() {
	maps.DeleteFunc(d.layers, func(_ ecs.Entity, l *drawnLayer) bool { return l.seenAt < d.picture-keepFrames })
	d.chunks.dropBefore(d.picture - keepFrames)
}

// trim keeps a camera that jumps about from leaving a large map in memory.
func (d *layerDrawable) trim() {
	const spareChunks = 256
	if len(d.chunks.byID) > 2*d.chunks.seen+spareChunks {
		d.chunks.dropBefore(d.picture - 1)
	}
	d.chunks.seen = 0
}
