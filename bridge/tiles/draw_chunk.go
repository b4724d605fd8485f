package tiles

import (
	"image"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// drawnChunk is a chunk's tiles as instances in the backend.
type drawnChunk struct {
	instances render.Retained
	runs      []run
	seenAt    int

	// It holds while the layer has these nodes and this version, and no animation has moved on.
	sources chunkSources
	version int
	during  interval
}

// chunkSources are the node over a chunk and, for its casters, those over its neighbours.
type chunkSources [1 + len(neighbours)]*node

// run is the neighbours in a row of a chunk that show the same image, or one caster.
type run struct {
	instances  *render.Retained
	first, end int
	image      *sheetImage
	bounds     geom.Rect // in the entity's space
	rank       rank      // of its first tile
	y          float64   // of its cells' middles, in the entity's space
	outward    geom.Vec2 // if it casts by one side of its bounds, where that faces
}

// chunkID names a chunk of a layer. At each level above 0, one cell stands for twice as many each way.
type chunkID struct {
	layer   ecs.Entity
	key     image.Point
	level   int
	casters bool // it is for lights
}

func (id chunkID) cells() image.Rectangle {
	area := chunkArea(id.key)
	return image.Rectangle{area.Min.Mul(1 << id.level), area.Max.Mul(1 << id.level)}
}

func (id chunkID) sourcesIn(cells Cells) (sources chunkSources) {
	first, side := id.cells().Min, chunkSide<<id.level
	if sources[0] = cells.nodeOver(first, side); id.casters && sources[0] != nil {
		for i, step := range neighbours {
			sources[1+i] = cells.nodeOver(first.Add(step.Mul(side)), side)
		}
	}
	return sources
}

func coarsened(cell image.Point, bits int) image.Point { return image.Pt(cell.X>>bits, cell.Y>>bits) }

// chunkCache holds the chunks that have been seen lately.
type chunkCache struct {
	byID  map[chunkID]*drawnChunk
	seen  int           // in this picture
	spare []*drawnChunk // so that scrolling allocates nothing
}

func (c *chunkCache) find(id chunkID, picture int) *drawnChunk {
	chunk := c.byID[id]
	if chunk == nil {
		if last := len(c.spare) - 1; last >= 0 {
			chunk, c.spare = c.spare[last], c.spare[:last]
		} else {
			chunk = &drawnChunk{}
		}
		c.byID[id] = chunk
	}
	if chunk.seenAt != picture {
		chunk.seenAt = picture
		c.seen++
	}
	return chunk
}

func (c *chunkCache) dropBefore(picture int) {
	const maxSpare = 64
	for id, chunk := range c.byID {
		if chunk.seenAt >= picture {
			continue
		}
		delete(c.byID, id)
		chunk.instances.Release()
		if chunk.sources = (chunkSources{}); len(c.spare) < maxSpare {
			c.spare = append(c.spare, chunk)
		}
	}
}
