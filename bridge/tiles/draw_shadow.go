package tiles

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A shadow starts where a ray leaves its caster, so tiles that cast one by one would shade
// their neighbours in a sawtooth. Those that fill their cells therefore cast as one shape, by
// the lines along its outline through which a light's rays leave it. Others cast as boxes.

// neighbours are the steps to the cells that share a side with one.
var neighbours = [...]image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}

// fillsCell reports whether a tile of some size covers just its cell.
func (g *Grid) fillsCell(size geom.Vec2, aroundCenter geom.Affine) bool {
	box := geom.RectAround(geom.Vec2{}, size).Transform(aroundCenter)
	return g.Kind == Orthogonal && box.Center().Len()+box.Size().Sub(g.CellSize).Len() < minLength
}

// bakeCasters makes a run of each line or box by which the collected tiles cast.
func (b *baker) bakeCasters(l, coarse *Layer, drawn *drawnLayer, id chunkID, chunk *drawnChunk) {
	add := func(in driver.Instance, bounds geom.Rect, outward geom.Vec2) {
		at := len(b.instances)
		b.instances = append(b.instances, in)
		chunk.runs = append(chunk.runs, run{instances: &chunk.instances, first: at, end: at + 1, bounds: bounds, outward: outward})
	}
	for i := range b.tiles {
		t, in := &b.tiles[i], drawn.settings.brush.entity
		if !t.look.fillsCell {
			bounds := t.paint(&in, coarse, &drawn.settings.brush)
			add(in, bounds, geom.Vec2{})
			continue
		}
		for _, step := range neighbours {
			if tile := l.Get(t.cell.Add(step).Mul(1 << id.level)); tile != Empty {
				if next := b.lookOf(l, drawn, tile); b.pictureFor(next, chunk) != nil && next.fillsCell {
					continue
				}
			}
			box, outward := coarse.extent(image.Rectangle{t.cell, t.cell.Add(image.Pt(1, 1))}), geom.V(float64(step.X), float64(-step.Y))
			from, to := sideOf(box, outward)
			in.Kind, in.Min, in.Max = driver.KindLine, driver.PointOf(from), driver.PointOf(to)
			add(in, box, outward)
		}
	}
}

// sideOf returns the ends of the side of a box that faces along an axis.
func sideOf(box geom.Rect, outward geom.Vec2) (from, to geom.Vec2) {
	middle, half := box.Center(), box.Size().Mul(0.5)
	middle = middle.Add(geom.V(outward.X*half.X, outward.Y*half.Y))
	along := geom.V(math.Abs(outward.Y)*half.X, math.Abs(outward.X)*half.Y)
	return middle.Sub(along), middle.Add(along)
}

// castsFor reports whether a run of casters blocks a light. As with a sprite, the tile that holds the light does not.
func (r *run) castsFor(light geom.Vec2) bool {
	side, _ := sideOf(r.bounds, r.outward)
	return r.outward.Dot(light.Sub(side)) <= 0 && !r.bounds.Contains(light)
}
