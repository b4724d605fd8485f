package physics

import (
	"iter"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/visibility"
)

// shapeIndex finds the overlay's shapes by place.
type shapeIndex struct {
	shapes  []pendingShape // by id; some are no longer in the index
	index   *visibility.Index
	wasBulk bool // it held many at the last reset

	found []uint32 // scratch
}

type pendingShape struct {
	view     shapeView // but for its geometry
	geometry driver.Geometry
	indexed  bool
}

// shapeRun is the ids of one collider's shapes.
type shapeRun struct{ first, count uint32 }

func (x *shapeIndex) of(run shapeRun) []pendingShape { return x.shapes[run.first:][:run.count] }

// replace gives a run one shape for each piece.
func (x *shapeIndex) replace(run *shapeRun, view shapeView, pieces []driver.Geometry) {
	if count := uint32(len(pieces)); count != run.count {
		x.remove(*run)
		*run = shapeRun{uint32(len(x.shapes)), count}
		x.shapes = slices.Grow(x.shapes, len(pieces))[:run.first+count]
	}
	for i := range pieces {
		id := run.first + uint32(i)
		x.shapes[id] = pendingShape{view, pieces[i], true}
		x.add(id)
	}
}

func (x *shapeIndex) add(id uint32) {
	if x.index == nil {
		x.index = &visibility.Index{}
	}
	shape := &x.shapes[id]
	x.index.Set(visibility.Object{ID: id, Bounds: shape.geometry.Bounds(shape.view.pose.Affine())})
}

func (x *shapeIndex) newHistory(depth int) history.Owner {
	return history.Owners{
		// The index lets go of the present shapes, and then takes the restored ones.
		history.AfterRestore(func() { x.remove(shapeRun{0, uint32(len(x.shapes))}) }),
		history.List(depth, &x.shapes),
		history.AfterRestore(func() {
			for id := range x.shapes {
				if x.shapes[id].indexed {
					x.add(uint32(id))
				}
			}
		}),
	}
}

func (x *shapeIndex) remove(run shapeRun) {
	for i := range run.count {
		x.index.Remove(run.first + i)
		x.shapes[run.first+i].indexed = false
	}
}

// near yields the shapes that a probe may meet.
func (x *shapeIndex) near(probe driver.Probe) iter.Seq[shapeView] {
	return func(yield func(shapeView) bool) {
		volume := visibility.Region(probe.Bounds)
		if sweep := probe.Sweep; sweep != (geom.Vec2{}) {
			width := probe.Bounds.Size().Len() + driver.Skin
			volume = visibility.Box(probe.Bounds.Center().Add(sweep.Mul(0.5)), geom.V(sweep.Len()+width, width), sweep.Angle())
		}
		x.found = x.index.Query(x.found[:0], volume, visibility.AllLayers)
		for _, id := range x.found {
			view := x.shapes[id].view
			if view.geometry = &x.shapes[id].geometry; !yield(view) {
				return
			}
		}
	}
}

// legs cuts a probe into ever longer parts, each with the share of the sweep that comes before it.
// The index cannot search nearest first, but a caller can stop after the leg with its first hit.
func (x *shapeIndex) legs(probe driver.Probe) iter.Seq2[float64, driver.Probe] {
	const fewShapes, firstLeg, growth = 64, 4.0, 3
	return func(yield func(float64, driver.Probe) bool) {
		end := 1.0
		if len(x.shapes) > fewShapes {
			end = min(firstLeg/probe.Sweep.Len(), 1)
		}
		for start := 0.0; start < 1; start, end = end, min(growth*end, 1) {
			gone := probe.Sweep.Mul(start)
			bounds := geom.Rect{Min: probe.Bounds.Min.Add(gone), Max: probe.Bounds.Max.Add(gone)}
			if !yield(start, driver.Probe{Bounds: bounds, Sweep: probe.Sweep.Mul(end - start)}) {
				return
			}
		}
	}
}

// reset lets go of the memory of a level that was loaded, unless that happens in every step.
func (x *shapeIndex) reset() {
	bulk := len(x.shapes) >= bulkRecords
	if bulk && !x.wasBulk {
		*x = shapeIndex{}
	}
	x.remove(shapeRun{0, uint32(len(x.shapes))})
	x.shapes, x.wasBulk = x.shapes[:0], bulk
}

// shed gives back the memory of an index that is empty.
func (x *shapeIndex) shed() {
	if len(x.shapes) == 0 {
		*x = shapeIndex{}
	}
}
