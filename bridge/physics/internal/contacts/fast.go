package contacts

import (
	"iter"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/visibility"
)

// fastShapes is a broad phase for one step's fast shapes, by the bounds of their whole routes.
type fastShapes struct {
	all     []fastShape
	sensors []driver.ShapeID // by their id in index
	index   visibility.Index

	near  []uint32
	found []driver.ShapeID
}

type fastShape struct {
	id     driver.ShapeID
	mask   visibility.Layers
	bounds geom.Rect
}

func (f *fastShapes) reset() {
	for id := range f.sensors {
		f.index.Remove(uint32(id))
	}
	f.all, f.sensors = f.all[:0], f.sensors[:0]
}

func (f *fastShapes) add(shape *Shape, bounds geom.Rect) {
	mask := visibility.Layers(shape.Filter.Mask)
	if shape.Filter.Group > 0 {
		mask = visibility.AllLayers
	}
	f.all = append(f.all, fastShape{shape.ID, mask, bounds})
	if shape.Sensor {
		f.index.Set(visibility.Object{ID: uint32(len(f.sensors)), Layers: visibility.Layers(shape.Filter.Layers), Bounds: bounds})
		f.sensors = append(f.sensors, shape.ID)
	}
}

// pairs yields each shape with the sensors that it may have crossed.
func (f *fastShapes) pairs() iter.Seq2[driver.ShapeID, []driver.ShapeID] {
	return func(yield func(driver.ShapeID, []driver.ShapeID) bool) {
		if len(f.sensors) == 0 {
			return
		}
		for _, shape := range f.all {
			f.near, f.found = f.index.Query(f.near[:0], visibility.Region(shape.bounds), shape.mask), f.found[:0]
			for _, id := range f.near {
				if f.sensors[id] != shape.id {
					f.found = append(f.found, f.sensors[id])
				}
			}
			if !yield(shape.id, f.found) {
				return
			}
		}
	}
}
