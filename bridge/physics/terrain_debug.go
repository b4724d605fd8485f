package physics

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// maxShownParts keeps a view of a whole map within what a pen draws.
const maxShownParts = 1 << 14

// ShowTerrain is for Tandem's own packages; not part of the API. In a snapshot of the world's backend, it
// replaces each terrain's bounds with its pieces in some regions. Where those are too many, the bounds stand for them.
func ShowTerrain(_ plumbing.Key, w *ecs.World, snapshot *driver.Snapshot, regions []geom.Rect) {
	server, _ := ecs.ReadResource[queryLink](w).Peek().server.(*queryServer)
	if server == nil || len(server.mirror.terrains.all) == 0 {
		return
	}
	m := server.mirror
	snapshot.Shapes = slices.DeleteFunc(snapshot.Shapes, func(s driver.Shape) bool {
		return s.Sensor && slices.ContainsFunc(m.terrains.all, func(t *terrainRecord) bool { return t.collider.shapes[0] == s.ID })
	})
	for _, t := range m.terrains.all {
		first := len(snapshot.Shapes)
		for _, region := range regions {
			m.terrains.parts.near(m.shared, &t.placedTerrain, driver.Probe{Bounds: region}, goOn, func(piece *terrainPiece) float64 {
				piece.Body = t.collider.body
				if snapshot.Shapes = append(snapshot.Shapes, piece.Shape); len(snapshot.Shapes) > first+maxShownParts {
					return stop
				}
				return goOn
			})
		}
		if len(snapshot.Shapes) > first+maxShownParts {
			bounds := m.colliders.shapes.Peek(t.collider.shapes[0])
			snapshot.Shapes = append(snapshot.Shapes[:first], driver.Shape{Body: bounds.Body, Geometry: bounds.Geometry})
		}
	}
}
