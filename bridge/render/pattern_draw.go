package render

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// patternCache keeps in the backend the pieces of the patterns that have been seen lately.
type patternCache struct {
	byID   map[patternID]*cachedPattern
	frames int

	columns, rows []strip // scratch, as is pieces
	pieces        []driver.Instance
}

// patternID names a pattern's pieces. One that is larger than a view has some for each viewer.
type patternID struct {
	entity ecs.Entity
	source uint16
	viewer ViewerBit
}

type cachedPattern struct {
	pattern
	pieces Retained
	count  int
	seen   bool // since the last sweep
}

// addPattern draws what a viewer sees of the pattern of an object, whose box is placed so.
func (c *Canvas) addPattern(viewer ViewerBit, style *DrawStyle, o *object, box *driver.Instance) {
	placed := box.Placement(c.frame.Alpha)
	inverse, ok := placed.Inverse()
	area, sees := c.Visible(viewer, o.entity)
	if !ok || !sees {
		return
	}
	area = area.Transform(inverse)
	whole := patternOf(box, enabled(c.host.modifiers.repeat, o.entity), enabled(c.host.modifiers.nineSlice, o.entity))
	part := whole
	x, seenX := part.across.crop(area.Min.X, area.Max.X)
	y, seenY := part.down.crop(area.Min.Y, area.Max.Y)
	if !seenX || !seenY {
		return
	}
	id := patternID{o.entity, o.source, viewer}
	if part == whole {
		id.viewer = NoViewer
	}
	cached := c.patterns.retain(c, id, &part)
	c.addRetained(viewer, style, placed.ApplyVector(geom.V(x, y)), &cached.pieces, 0, cached.count)
}

func (k *patternCache) retain(c *Canvas, id patternID, p *pattern) *cachedPattern {
	cached := k.byID[id]
	if cached == nil {
		cached = &cachedPattern{}
		k.byID[id] = cached
	}
	if cached.seen = true; cached.pattern != *p {
		k.columns, k.rows = p.across.appendStrips(k.columns[:0]), p.down.appendStrips(k.rows[:0])
		k.pieces = p.appendPieces(k.pieces[:0], k.columns, k.rows)
		cached.pattern, cached.count = *p, len(k.pieces)
		c.Retain(&cached.pieces, id.entity, k.pieces)
	}
	return cached
}

// age starts a picture, and now and then lets go of what has been out of sight.
func (k *patternCache) age() {
	const framesPerSweep = 60
	if k.frames++; k.frames%framesPerSweep != 0 {
		return
	}
	for id, cached := range k.byID {
		if !cached.seen {
			cached.pieces.Release()
			delete(k.byID, id)
			k.pieces = nil
		}
		cached.seen = false
	}
}
