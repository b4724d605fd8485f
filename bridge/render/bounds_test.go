package render

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestBoundsHoldABodyAllTheWayBetweenItsPoses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	vec := func(size float64) geom.Vec2 { return geom.V(random.NormFloat64(), random.NormFloat64()).Mul(size) }
	for range 5000 {
		local := transform.Transform{Position: vec(10), Rotation: 20 * random.NormFloat64(), Scale: vec(2)}
		placed, turn := transform.Identity().Child(local), random.NormFloat64()*math.Pow(10, -float64(random.IntN(4)))
		motion := transform.Motion{From: geom.Pose{Position: local.Position.Add(vec(1)), Rotation: local.Rotation - turn}, To: placed.Pose()}
		corner := vec(1)
		in := driver.Instance{Kind: driver.KindBox, Min: driver.PointOf(corner), Max: driver.PointOf(corner.Add(geom.V(1, 2)))}
		(&roots{[]transform.Motion{motion}, []transform.Transform{local}}).place(0, &in)

		for alpha := 0.0; alpha <= 1; alpha += 0.125 {
			drawn := motion.From.Lerp(motion.To, alpha).Affine().Mul(transform.Transform{Scale: local.Scale}.Affine())
			for _, offset := range []geom.Vec2{{}, {X: 1}, {Y: 2}, {X: 1, Y: 2}} {
				at := drawn.Apply(corner.Add(offset))
				near := geom.Rect{Min: at.Sub(geom.V(1e-4, 1e-4)), Max: at.Add(geom.V(1e-4, 1e-4))} // single precision
				if short, general := rootBounds(&in, &placed), sweptBounds(&in); !short.Overlaps(near) || !general.Overlaps(near) {
					t.Fatalf("%+v has a corner at %v at alpha %v, outside %v or %v", motion, at, alpha, short, general)
				}
			}
		}
	}
}
