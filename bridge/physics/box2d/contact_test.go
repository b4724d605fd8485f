package box2d_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

var lyingCapsule = driver.CapsuleGeometry(geom.V(-1, 0), geom.V(1, 0), 0.5)

func TestEveryKindRestsOnEveryFloor(t *testing.T) {
	wedge := driver.PolygonGeometry(geom.V(-1, -0.5), geom.V(1, -0.5), geom.V(0, 1))
	standing := driver.CapsuleGeometry(geom.V(0, 0), geom.V(0, 1), 0.5)
	skins := map[driver.GeometryKind]float64{driver.KindBox: driver.Skin, driver.KindPolygon: driver.Skin}
	for _, ground := range []driver.Geometry{
		driver.BoxGeometry(geom.Rect{Min: geom.V(-9, -1), Max: geom.V(9, 0)}),
		driver.SegmentGeometry(geom.V(-9, 0), geom.V(9, 0)),
		driver.SegmentGeometry(geom.V(9, 0), geom.V(-9, 0)),
	} {
		for _, g := range []driver.Geometry{unitBox, ball, lyingCapsule, standing, wedge} {
			t.Run(g.Kind.String()+" on "+ground.Kind.String(), func(t *testing.T) {
				r := newRig(t, -10)
				r.add(driver.StaticBody, at(0, 0), ground)
				id := r.add(driver.DynamicBody, at(0, 1), g)
				r.step(180)
				r.near("the height", r.position(id).Y, 0.5+driver.Skin+skins[g.Kind]-0.005, 0.002)
				r.check(len(r.began) == len(r.ended)+1 && len(r.inspect().Contacts) == 1, "began %v, ended %v", r.began, r.ended)
			})
		}
	}
}

func TestImpactReport(t *testing.T) {
	// A static wall is met by continuous collision, a heavy dynamic one by the main solve.
	for _, kind := range []driver.BodyType{driver.StaticBody, driver.DynamicBody} {
		t.Run(kind.String(), func(t *testing.T) {
			r := newRig(t, 0)
			id := r.add(driver.DynamicBody, at(0, 0), ball)
			r.newBody().Velocity, r.newBody().Mass.Total, r.newShape().Material.Restitution = moving(10, 0), 2, 1
			r.add(kind, at(1.6, 0), box(1, 4))
			r.newBody().Mass.Total = 1e9
			r.step(8)
			r.events(1, 1)
			hit := r.began[0]
			r.check(hit.Pair == driver.Pair{A: 1, B: 2} && hit.Normal == geom.V(1, 0), "the hit is %+v", hit)
			r.near("the point's x", hit.Point.X, 1.1, 0.05)
			r.near("the closing speed", hit.Speed, 10, 1e-6)
			r.near("the impulse", hit.Impulse, 40, 1e-6)
			r.near("the rebound", r.speed(id).X, -10, 1e-6)
		})
	}
}

func TestDestroyEndsContactsAtOnceEvenIfTheIDIsReused(t *testing.T) {
	r, _, crate := sleeper(t)
	r.editShape(crate, driver.FieldGeometry, driver.Shape{Geometry: ball})
	r.apply()
	r.events(0, 0)
	r.destroy(crate)
	r.lastID--
	r.add(driver.DynamicBody, at(0, 0.5), unitBox)
	r.apply()
	r.events(0, 1)
	r.step(1)
	r.events(1, 1)
}

func TestEditsThatKeepAContactAreSilent(t *testing.T) {
	r, floor, crate := sleeper(t)
	r.editShape(crate, driver.FieldGeometry|driver.FieldFilter, driver.Shape{Geometry: box(2, 1), Filter: driver.Filter{Layers: 1 << 31, Mask: 1}})
	r.editShape(floor, driver.FieldOneWay|driver.FieldMaterial, driver.Shape{OneWay: geom.V(0, 1)})
	r.step(60)
	r.events(0, 0)
}

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		a, b   driver.Filter
		begins int
	}{
		{driver.Filter{Layers: 1 << 31, Mask: 1 << 20}, driver.Filter{Layers: 1 << 20, Mask: 1 << 31}, 1},
		{driver.Filter{Layers: 1, Mask: 2}, driver.Filter{Layers: 2, Mask: 2}, 0},
		{driver.Filter{Group: 1 << 20}, driver.Filter{Group: 1 << 20}, 1},
		{driver.Filter{Layers: 1, Mask: 1, Group: -1}, driver.Filter{Layers: 1, Mask: 1, Group: -1}, 0},
	} {
		r := newRig(t, 0)
		a := r.add(driver.DynamicBody, at(0, 0), unitBox)
		r.newShape().Filter = c.a
		b := r.add(driver.StaticBody, at(1.016, 0), unitBox)
		r.newShape().Filter = c.b
		r.step(60)
		r.events(c.begins, 0)

		r.editShape(a, driver.FieldFilter, driver.Shape{Filter: everything})
		r.editShape(b, driver.FieldFilter, driver.Shape{Filter: everything})
		r.step(1)
		r.events(1, 0)
	}
}

func TestSensorIsOnlySeenByQueriesUntilMadeSolid(t *testing.T) {
	r, _, crate := sleeper(t)
	sensor := r.add(driver.StaticBody, at(0.9, 0.6), unitBox)
	r.newShape().Sensor = true
	r.step(1)
	r.events(0, 0)
	r.check(r.body(crate).Asleep, "the sensor woke the crate")
	r.check(len(r.probe(point(1.2, 1), geom.Vec2{})) == 1, "a query misses the sensor")

	r.editShape(sensor, driver.FieldSensor, driver.Shape{})
	r.step(1)
	r.events(1, 0)
	r.step(30)
	r.check(r.position(crate).X < -0.1, "the crate stayed at %v", r.position(crate))
}

func TestMaterialEditsReachLiveContacts(t *testing.T) {
	r, floor, crate := sleeper(t)
	r.editShape(floor, driver.FieldMaterial, driver.Shape{})
	r.edit(crate, driver.FieldVelocity, driver.Body{Velocity: moving(2, 0)})
	r.step(30)
	r.near("the speed on ice", r.speed(crate).X, 2, exactly)

	r.editShape(floor, driver.FieldMaterial, driver.Shape{Material: driver.Material{Friction: 0.15, Restitution: 0.5}})
	r.step(20)
	r.near("the speed at friction √(0.15 × 0.6)", r.speed(crate).X, 1, 1e-3)
	r.edit(crate, driver.FieldVelocity, driver.Body{Velocity: moving(0, -4)})
	r.step(1)
	r.near("the rebound", r.speed(crate).Y, 2, 0.1)
}

func TestBeltCarriesClockwise(t *testing.T) {
	for _, beltFirst := range []bool{true, false} {
		r := newRig(t, -10)
		var belt, crate driver.BodyID
		if beltFirst {
			belt, crate = r.floor(), r.add(driver.DynamicBody, at(0, 0.52), unitBox)
		} else {
			crate, belt = r.add(driver.DynamicBody, at(0, 0.52), unitBox), r.floor()
		}
		r.settle(crate)
		r.editShape(belt, driver.FieldMaterial, driver.Shape{Material: driver.Material{Friction: 1, SurfaceSpeed: 2}})
		late := r.add(driver.DynamicBody, at(-9, 0.52), unitBox)
		r.step(60)
		r.near("the speed of the crate that lay there", r.speed(crate).X, 2, 1e-3)
		r.near("the speed of the one that landed", r.speed(late).X, 2, 1e-3)
	}
}

func TestJumpUpThroughAOneWayPlatformAndLand(t *testing.T) {
	for _, platform := range []driver.Geometry{box(9, 0.002), driver.SegmentGeometry(geom.V(-4, 0), geom.V(4, 0))} {
		for _, g := range []driver.Geometry{unitBox, ball, lyingCapsule} {
			for _, launch := range []float64{7.5, 8, 12} {
				r := newRig(t, -10)
				// Turned over, so that a direction taken in world space fails.
				r.add(driver.StaticBody, geom.Pose{Rotation: math.Pi}, platform)
				r.newShape().OneWay = geom.V(0, -1)
				id := r.add(driver.DynamicBody, at(0, -2), g)
				r.newBody().Velocity, r.newBody().FixedRotation = moving(0, launch), true
				for r.step(1); r.speed(id).Y > 0; r.step(1) {
					r.events(0, 0)
				}
				r.step(120)
				r.events(1, 0)
				r.near("the height", r.position(id).Y, 0.5, resting)
			}
		}
	}
}

func TestShortJumpFallsBackThroughAOneWayPlatform(t *testing.T) {
	r := newRig(t, -10)
	r.add(driver.StaticBody, at(0, 0), box(9, 0.2))
	r.newShape().OneWay = geom.V(0, 1)
	id := r.add(driver.DynamicBody, at(0, -2), unitBox)
	r.newBody().Velocity = moving(0, 7) // the centre gets above the platform, the feet do not
	r.step(120)
	r.events(0, 0)
	r.check(r.position(id).Y < -2, "the box is at %v", r.position(id))
}

func TestWalkAlongARowOfOneWayPlatforms(t *testing.T) {
	r := newRig(t, -10)
	for x := range 10 {
		r.add(driver.StaticBody, at(float64(x), -0.5), unitBox)
		r.newShape().OneWay, r.newShape().Material.Friction = geom.V(0, 1), 0
	}
	id := r.add(driver.DynamicBody, at(0, 0.515), unitBox)
	r.newBody().Velocity, r.newBody().FixedRotation = moving(0.5, 0), true
	r.step(960)
	r.near("x", r.position(id).X, 8, 0.01)
	r.near("y", r.position(id).Y, 0.5, resting)
}

func TestChainHasNoBumpsAtItsJoins(t *testing.T) {
	var points []geom.Vec2
	for x := -2.0; x <= 12; x += 0.25 {
		points = append(points, geom.V(x, 0))
	}
	// slide returns how much speed a frictionless shape loses.
	slide := func(g driver.Geometry, link func(i int) driver.Geometry) float64 {
		r := newRig(t, -10)
		ground := r.add(driver.StaticBody, at(0, 0), link(0))
		for i := 1; i < len(points)-1; i++ {
			r.attach(ground, link(i))
		}
		id := r.add(driver.DynamicBody, at(0, 0.47), g) // pressed in, as after a hard landing
		r.newBody().Velocity, r.newBody().FixedRotation, r.newShape().Material.Friction = moving(2, 0), true, 0
		r.step(200)
		return math.Abs(2 - r.speed(id).X)
	}
	for _, g := range []driver.Geometry{box(0.99, 1), ball} {
		chained := slide(g, func(i int) driver.Geometry { return driver.LinkGeometry(points, i, false) })
		loose := slide(g, func(i int) driver.Geometry { return driver.SegmentGeometry(points[i], points[i+1]) })
		if chained > exactly || loose < 0.1 {
			t.Errorf("a %v loses %g m/s on a chain and %g m/s on loose segments", g.Kind, chained, loose)
		}
	}
}

func TestFastBodiesAndThinWalls(t *testing.T) {
	for name, c := range map[string]struct {
		wall    driver.BodyType
		bullet  bool
		options []box2d.Option
		begins  int
	}{
		"a static wall stops it":       {wall: driver.StaticBody, begins: 1},
		"a dynamic wall does not":      {wall: driver.DynamicBody},
		"unless it is a bullet":        {wall: driver.DynamicBody, bullet: true, begins: 1},
		"without continuous collision": {wall: driver.StaticBody, options: []box2d.Option{box2d.WithoutContinuous()}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 0, c.options...)
			r.add(c.wall, at(5, 0), box(0.1, 4))
			r.add(driver.DynamicBody, at(0, 0), driver.CircleGeometry(geom.Vec2{}, 0.1))
			r.newBody().Velocity, r.newBody().Bullet = moving(120, 0), c.bullet
			r.step(5)
			r.check(len(r.began) == c.begins, "began %v", r.began)
			can := r.backend.Info().Capabilities
			r.check(can|driver.CapBullets == (driver.Null{}).Info().Capabilities && can.Has(driver.CapBullets) == (c.options == nil), "it declares %v", can)
		})
	}
}

func TestTinyShapesDoNotPanic(t *testing.T) {
	const e = driver.MinEdge
	r := newRig(t, -10)
	r.attach(r.floor(), driver.LinkGeometry([]geom.Vec2{{Y: 0.5}, {X: e, Y: 0.5}, {X: 2 * e, Y: 0.5}}, 0, false))
	for i, g := range []driver.Geometry{
		box(e, e), driver.CapsuleGeometry(geom.Vec2{}, geom.V(e, 0), e), driver.PolygonGeometry(geom.Vec2{}, geom.V(e, 0), geom.V(0, e)),
	} {
		id := r.add(driver.DynamicBody, at(float64(i), 0.1), g)
		r.step(60)
		r.near("the height of a tiny "+g.Kind.String(), r.position(id).Y, 0.015, resting)
	}
}
