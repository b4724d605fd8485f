package driver

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Probe is the region that Bounds covers as it slides by Sweep. A point is a
// Bounds of no size, a ray is a point with a Sweep, and a box has no Sweep.
//
// Its candidates are all shapes whose geometry, without its skin, meets or touches
// the region, sleepers too. Other shapes may be among them, since the caller tests
// each one exactly, and which ones depends on the backend.
//
// A backend may leave out what [Probe.Wants] rejects, and what lies beyond
// [Candidates.Reach]. One that heeds neither is slower, but just as right.
type Probe struct {
	Bounds geom.Rect
	Sweep  geom.Vec2

	// Filter rules out the shapes that it would not collide with. Here a Layers or
	// a Mask of zero rules out nothing.
	Filter Filter
	// NoSolids and NoSensors each rule out that kind of shape.
	NoSolids, NoSensors bool
}

// Wants reports whether the caller may have a use for a shape, given its filter and kind.
//
// It also answers for many shapes at once, such as those under a branch of a tree. Pass
// the union of their layers, of their masks and of their kinds. The group is the one that
// they all share, or else the greatest of theirs and zero.
func (p *Probe) Wants(f Filter, solid, sensor bool) bool {
	switch own := p.Filter; {
	case (!solid || p.NoSolids) && (!sensor || p.NoSensors), own.Group < 0 && own.Group == f.Group:
		return false
	case own.Group > 0 && f.Group > 0:
		return true
	default:
		return (own.Mask == 0 || own.Mask&f.Layers != 0) && (own.Layers == 0 || own.Layers&f.Mask != 0)
	}
}

// Scan is the region of a probe, made ready to be tested against many boxes.
type Scan struct {
	start geom.Rect
	pace  geom.Vec2 // the share of the sweep that a metre along each axis takes
}

// Scan prepares the probe's region, with a margin for rounding.
func (p *Probe) Scan() Scan {
	const margin, slowest = 1e-6, 1e300 // an infinite pace would turn a gap of 0 into NaN
	pace := func(sweep float64) float64 { return max(min(1/sweep, slowest), -slowest) }
	return Scan{p.Bounds.Grow(margin), geom.V(pace(p.Sweep.X), pace(p.Sweep.Y))}
}

// Enter returns the share of the sweep after which the region first meets a box, or
// +Inf if it never does.
func (s *Scan) Enter(box geom.Rect) float64 {
	enterX, leaveX := (box.Min.X-s.start.Max.X)*s.pace.X, (box.Max.X-s.start.Min.X)*s.pace.X
	enterY, leaveY := (box.Min.Y-s.start.Max.Y)*s.pace.Y, (box.Max.Y-s.start.Min.Y)*s.pace.Y
	if s.pace.X < 0 {
		enterX, leaveX = leaveX, enterX
	}
	if s.pace.Y < 0 {
		enterY, leaveY = leaveY, enterY
	}
	if enterX <= leaveY && enterY <= leaveX && enterX <= 1 && enterY <= 1 && leaveX >= 0 && leaveY >= 0 {
		return max(enterX, enterY, 0)
	}
	return math.Inf(1)
}

// Candidates holds the answers to a slice of probes. A backend calls Reset, and
// then for each probe in turn Add for each shape and EndProbe once.
type Candidates struct {
	// Clip is for a caller that wants only the first hit of each probe. If it is set, Add
	// shows it each shape, and it returns the probe's new [Candidates.Reach].
	Clip func(probe int, shape ShapeID) float64

	shapes []ShapeID
	ends   []int
	reach  float64
}

// Reset empties c and keeps its memory.
func (c *Candidates) Reset() { c.shapes, c.ends, c.reach = c.shapes[:0], c.ends[:0], 1 }

// Add records candidates of the current probe, in any order and repeats allowed.
func (c *Candidates) Add(shapes ...ShapeID) {
	c.shapes = append(c.shapes, shapes...)
	if c.Clip != nil {
		for _, id := range shapes {
			c.reach = c.Clip(len(c.ends), id)
		}
	}
}

// Reach returns the share of the current probe's sweep that still matters. It starts at 1,
// and falls as Add turns up hits, to below 0 if any hit will do. So a backend that visits
// the nearest shapes first can stop at those whose [Scan.Enter] is greater.
func (c *Candidates) Reach() float64 { return c.reach }

// EndProbe completes the current probe's answer.
func (c *Candidates) EndProbe() {
	start := c.start(len(c.ends))
	added := c.shapes[start:]
	slices.Sort(added)
	c.shapes = c.shapes[:start+len(slices.Compact(added))]
	c.ends, c.reach = append(c.ends, len(c.shapes)), 1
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
