package visibility

import (
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

// extent is where something is and which layers it is on. With no layers it
// meets nothing, so the zero extent marks a vacant place.
type extent struct {
	minX, minY, maxX, maxY float32
	layers                 Layers
}

// entry is one object's record. The table and the tree each hold a copy, and
// link leads to the other one: it is a slot in the table and an id in the tree.
type entry struct {
	extent
	link uint32
}

const blockLen = 16

// block is the unit that is tested against viewers at once.
type block [blockLen]entry

// inward returns the extent that meets exactly the extents that r overlaps.
func inward(r geom.Rect, layers Layers) extent {
	return extent{roundUp(r.Min.X), roundUp(r.Min.Y), roundDown(r.Max.X), roundDown(r.Max.Y), layers}
}

// roundDown returns the greatest float32 that is at most x. It has no branch,
// since the way a number rounds is a coin toss.
func roundDown(x float64) float32 {
	nearest := float32(x)
	bits := math.Float32bits(nearest)
	step := uint32(int32(bits)>>31 | 1)
	return math.Float32frombits(bits - step*oneIf(float64(nearest) > x))
}

// roundUp returns the least float32 that is at least x.
func roundUp(x float64) float32 {
	nearest := float32(x)
	bits := math.Float32bits(nearest)
	step := uint32(int32(bits)>>31 | 1)
	return math.Float32frombits(bits + step*oneIf(float64(nearest) < x))
}

func oneIf(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}

func (e *extent) vacant() bool { return e.layers == 0 }

func (e *extent) rect() geom.Rect {
	return geom.Rect{Min: geom.V(float64(e.minX), float64(e.minY)), Max: geom.V(float64(e.maxX), float64(e.maxY))}
}

func (e *extent) meets(o *extent) bool {
	return e.minX <= o.maxX && o.minX <= e.maxX && e.minY <= o.maxY && o.minY <= e.maxY && e.layers&o.layers != 0
}

func (e *extent) holds(o *extent) bool {
	return e.minX <= o.minX && o.maxX <= e.maxX && e.minY <= o.minY && o.maxY <= e.maxY && o.layers&^e.layers == 0
}

// include grows e to hold o.
func (e *extent) include(o *extent) {
	if e.vacant() {
		*e = *o
		return
	}
	*e = extent{min(e.minX, o.minX), min(e.minY, o.minY), max(e.maxX, o.maxX), max(e.maxY, o.maxY), e.layers | o.layers}
}
