package driver

import (
	"slices"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Probe is the region that Bounds covers as it slides by Sweep. A point is a
// Bounds of no size, a ray is a point with a Sweep, and a box has no Sweep.
//
// Its candidates are all shapes whose geometry, without its skin, meets or touches
// the region: sensors and sleepers too, whatever their filters. Other shapes may
// be among them, since the caller tests each one exactly, and which ones depends
// on the backend.
type Probe struct {
	Bounds geom.Rect
	Sweep  geom.Vec2
}

// Candidates holds the answers to a slice of probes. A backend calls Reset, and
// then for each probe in turn Add for each shape and EndProbe once.
type Candidates struct {
	shapes []ShapeID
	ends   []int
}

// Reset empties c and keeps its memory.
func (c *Candidates) Reset() { c.shapes, c.ends = c.shapes[:0], c.ends[:0] }

// Add records candidates of the current probe, in any order and repeats allowed.
func (c *Candidates) Add(shapes ...ShapeID) { c.shapes = append(c.shapes, shapes...) }

// EndProbe completes the current probe's answer.
func (c *Candidates) EndProbe() {
	start := c.start(len(c.ends))
	added := c.shapes[start:]
	slices.Sort(added)
	c.shapes = c.shapes[:start+len(slices.Compact(added))]
	c.ends = append(c.ends, len(c.shapes))
}

// Len returns how many probes have been answered.
func (c *Candidates) Len() int { return len(c.ends) }

// Of returns the candidates of the probe at an index, in ascending order and
// without repeats. The slice is valid until c is reset.
func (c *Candidates) Of(probe int) []ShapeID {
	return slices.Clip(c.shapes[c.start(probe):c.ends[probe]])
}

func (c *Candidates) start(probe int) int {
	if probe == 0 {
		return 0
	}
	return c.ends[probe-1]
}
