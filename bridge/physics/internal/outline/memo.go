package outline

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// memoPoints is the size from which a polygon is cut in its own space, once for every scale.
const memoPoints = 32

// Memo remembers how a long polygon was cut. The zero Memo is ready.
type Memo struct{ cut *ownCut }

// ownCut is a polygon as cut in its own space. A convex part stays so under any affine map.
type ownCut struct {
	shape  geom.Shape
	points []geom.Vec2
	parts  []part // none if it could not be cut
}

// placeParts adds a polygon's parts as pieces. It reports false if the placed points must be
// cut instead: some are close enough to be welded, which may also undo a crossing.
func (c *Cutter) placeParts(memo *Memo, shape geom.Shape, at geom.Affine) bool {
	if memo.cut == nil {
		memo.cut = &ownCut{}
	}
	cut := memo.cut
	if cut.shape != shape {
		rounding := inLineAngle * shape.Bounds().Size().Len()
		cut.shape, cut.points, cut.parts = shape, tidy(shape.AppendPoints(cut.points[:0]), rounding), cut.parts[:0]
		if c.partition(cut.points) == nil {
			cut.parts = append(cut.parts, c.parts...)
		}
	}
	c.points = append(c.points[:0], cut.points...)
	if len(weld(c.placed(at), true, driver.MinEdge)) == len(cut.points) {
		c.addPieces(c.points, cut.parts, at.Det() < 0)
	}
	return len(c.pieces) > 0
}
