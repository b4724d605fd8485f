package render

import (
	"math/bits"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/storage"
)

// pointPool is the backend's table of points. Equal shapes share one block of
// it. Blocks come in powers of two, so a freed one soon finds a new use.
type pointPool struct {
	points     storage.Flat[driver.Point]
	dirty      rowSet
	geometries map[movedShape]geometry
	blocks     map[uint32]pointBlock // by first point
	free       [32][]uint32          // by size class
}

type pointBlock struct {
	shape movedShape
	users int
}

// movedShape is a shape as its sprite's pivot places it.
type movedShape struct {
	geom.Shape
	by geom.Vec2
}

func newPointPool() pointPool {
	return pointPool{geometries: map[movedShape]geometry{}, blocks: map[uint32]pointBlock{}}
}

func sizeClass(count uint32) int { return bits.Len32(count - 1) }

// store adds a new shape, which the caller must hold next. It returns false if
// that would take the table beyond a limit other than 0.
func (p *pointPool) store(shape movedShape, limit int) (geometry, bool) {
	f := geometryOf(shape)
	class := sizeClass(f.pointCount)
	if free := p.free[class]; len(free) > 0 {
		f.firstPoint, p.free[class] = free[len(free)-1], free[:len(free)-1]
	} else {
		end := p.points.Len() + 1<<class
		if limit > 0 && end > limit {
			return geometry{}, false
		}
		f.firstPoint = uint32(p.points.Len())
		p.points.SetLen(end)
		p.dirty.grow(end)
	}
	for i := range f.pointCount {
		*p.points.At(f.firstPoint + i) = driver.PointOf(shape.Point(int(i)).Add(shape.by))
		p.dirty.add(f.firstPoint + i)
	}
	p.geometries[shape], p.blocks[f.firstPoint] = f, pointBlock{shape: shape}
	return f, true
}

func (p *pointPool) retain(first, count uint32) {
	if count > 0 {
		block := p.blocks[first]
		block.users++
		p.blocks[first] = block
	}
}

func (p *pointPool) release(first, count uint32) {
	if count == 0 {
		return
	}
	block := p.blocks[first]
	if block.users--; block.users > 0 {
		p.blocks[first] = block
		return
	}
	delete(p.blocks, first)
	delete(p.geometries, block.shape)
	class := sizeClass(count)
	p.free[class] = append(p.free[class], first)
}

// trim cuts the table after the last block in use, unless there are too many to look at.
func (p *pointPool) trim() {
	if len(p.blocks) > movesPerFrame {
		return
	}
	end := uint32(0)
	for first, block := range p.blocks {
		end = max(end, first+1<<sizeClass(p.geometries[block.shape].pointCount))
	}
	for class := range p.free {
		p.free[class] = slices.DeleteFunc(p.free[class], func(first uint32) bool { return first >= end })
		storage.Shed(&p.free[class])
	}
	for _, r := range p.dirty.appendRanges(nil) {
		for point := max(r.First, end); point < r.First+r.Count; point++ {
			p.dirty.remove(point)
		}
	}
	p.points.SetLen(int(end))
	storage.ShedMap(&p.blocks)
	storage.ShedMap(&p.geometries)
}

func geometryOf(shape movedShape) geometry {
	var in driver.Instance
	in.SetShape(shape.Shape)
	ends := shape.Bounds()
	if in.Kind == driver.KindLine {
		ends = geom.Rect{Min: shape.Point(0), Max: shape.Point(1)}
	}
	ends = moved(ends, shape.by)
	return geometry{min: driver.PointOf(ends.Min), max: driver.PointOf(ends.Max), pointCount: in.PointCount, kind: in.Kind}
}
