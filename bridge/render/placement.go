package render

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// placementOf returns the part of an instance that comes from its entity's
// transform, and whether that can be drawn. Here and below the parts travel
// apart, in registers; as one struct they would go through memory at twice the cost.
func placementOf(drawn *transform.Drawn, placed *transform.World) (from, to driver.Pose, local driver.Affine, ok bool) {
	if placed.Interpolated() {
		return movingPlacement(drawn.Span(placed))
	}
	at := driver.Pose{X: float32(placed.Origin.X), Y: float32(placed.Origin.Y)}
	return at, at, driver.Affine{X: driver.PointOf(placed.X), Y: driver.PointOf(placed.Y)},
		inRange(placed.Origin) && inRange(placed.X) && inRange(placed.Y)
}

func movingPlacement(from, to geom.Pose, local geom.Affine) (driver.Pose, driver.Pose, driver.Affine, bool) {
	turns := wholeTurns(to.Rotation)
	from.Rotation, to.Rotation = from.Rotation-turns, to.Rotation-turns
	ok := inRange(from.Position) && inRange(to.Position) && inRange(geom.V(from.Rotation, to.Rotation)) &&
		inRange(local.X) && inRange(local.Y) && inRange(local.Origin)
	return driver.PoseOf(from), driver.PoseOf(to), driver.AffineOf(local), ok
}

// wholeTurns is what to take off an angle: a wheel's grows without end, and would outrun single precision.
func wholeTurns(angle float64) float64 {
	return 2 * math.Pi * math.RoundToEven(angle*(1/(2*math.Pi)))
}

// transformFlaw names the part of a world transform that is to blame for a bad placement.
func transformFlaw(placed *transform.World) flaw {
	const want = "be within ±" + maxLengthText + " in the world, so check the entity's ancestors too"
	switch {
	case !inRange(geom.V(placed.Rotation, 0)):
		return flaw{"Rotation", placed.Rotation, want}
	case !inRange(placed.X) || !inRange(placed.Y):
		return flaw{"Scale", geom.V(placed.X.Len(), placed.Y.Len()), want}
	}
	return flaw{"Position", placed.Origin, want}
}
