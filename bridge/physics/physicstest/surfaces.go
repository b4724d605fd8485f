package physicstest

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func surfaceCases() []testCase {
	return []testCase{
		{name: "layers and groups choose what collides", run: layersAndGroupsChooseWhatCollides},
		{name: "filter edit makes an overlapping pair collide", run: filterEditMakesAnOverlappingPairCollide},
		{name: "jump up through a one-way platform and land", needs: driver.CapOneWay, run: jumpUpThroughAndLand},
		{name: "short jump falls back through a one-way platform", needs: driver.CapOneWay, run: shortJumpFallsBack},
		{name: "one-way platform is open from the side", needs: driver.CapOneWay, run: oneWayPlatformIsOpenFromTheSide},
		{name: "mirrored one-way platform is solid from below", needs: driver.CapOneWay, run: mirroredOneWayPlatform},
		{name: "drop through a platform by ignoring its layer", needs: driver.CapOneWay, run: dropThroughAPlatform},
		{name: "conveyor wakes, carries and reverses", needs: driver.CapSurfaceSpeed, run: conveyorCarries},
	}
}

func layersAndGroupsChooseWhatCollides(s *rig.Sim) {
	type filter struct {
		layers, ignore physics.Layers
		group          int32
	}
	const last = 1 << 31
	for _, c := range []struct {
		wall, ball filter
		collide    bool
	}{
		{filter{}, filter{}, true},
		{filter{layers: 2}, filter{layers: 4}, true},
		{filter{layers: 2}, filter{ignore: 2}, false},
		{filter{ignore: physics.DefaultLayer}, filter{}, false},
		{filter{layers: 6}, filter{ignore: 2}, true},
		{filter{layers: last}, filter{ignore: last}, false},
		{filter{layers: last}, filter{ignore: physics.AllLayers &^ last}, true},
		{filter{group: -1}, filter{group: -1}, false},
		{filter{group: -1}, filter{group: -2}, true},
		{filter{group: 1, ignore: physics.AllLayers}, filter{group: 1}, true},
		{filter{group: 1, ignore: physics.AllLayers}, filter{group: 2}, false},
	} {
		s := s.Twin()
		filtered := func(f filter) physics.Collider {
			return physics.Collider{Shape: geom.Circle(0.5), Layers: f.layers, Ignore: f.ignore, Group: f.group}
		}
		s.Spawn(transform.At(2, 0), filtered(c.wall))
		ball := s.Spawn(physics.Dynamic(), filtered(c.ball), rig.Moving(4, 0))
		s.Run(60)
		rig.Want(s, fmt.Sprintf("whether a wall %+v stops a ball %+v", c.wall, c.ball), s.Position(ball).X < 2, c.collide)
	}
}

func filterEditMakesAnOverlappingPairCollide(s *rig.Sim) {
	wall := s.Spawn(physics.Collider{Shape: geom.Box(1, 10), Ignore: physics.AllLayers})
	ball := s.Spawn(transform.At(0.8, 0), physics.Dynamic(), rig.Ball())
	s.Run(60)
	s.WantPoint("the ball that is ignored", s.Position(ball), 0.8, 0)
	s.Colliders.Edit(wall).Ignore = 0
	s.Run(60)
	s.WantAbove("its x once it is not", s.Position(ball).X, 1-rig.Resting)
}

// oneWayShelf is solid from above, at 0.25 over its origin.
func oneWayShelf() physics.Collider {
	shelf := physics.Solid(geom.Box(4, 0.5))
	shelf.OneWay = true
	return shelf
}

// jumpAtShelf launches a box from a floor at a shelf 2 above it, and returns where it ends up.
func jumpAtShelf(s *rig.Sim, speed float64) geom.Vec2 {
	s.Floor()
	s.Spawn(transform.At(0, 2), oneWayShelf())
	box := s.Spawn(transform.At(0, 0.5), physics.Body{FixedRotation: true}, rig.UnitBox(), rig.Moving(0, speed))
	s.Run(180)
	return s.Position(box)
}

func jumpUpThroughAndLand(s *rig.Sim) {
	s.WantPointNear("the box", jumpAtShelf(s, 8), 0, 2.75+rig.TwoSkins, rig.Resting)
}

func shortJumpFallsBack(s *rig.Sim) {
	s.WantPointNear("a box that got half way through", jumpAtShelf(s, 6), 0, 0.5+rig.TwoSkins, rig.Resting)
}

func oneWayPlatformIsOpenFromTheSide(s *rig.Sim) {
	s.Spawn(oneWayShelf())
	box := s.Spawn(transform.At(-4, 0), physics.Dynamic(), rig.UnitBox(), rig.Moving(8, 0))
	s.Run(60)
	s.WantPoint("the box", s.Position(box), 4, 0)
}

func mirroredOneWayPlatform(s *rig.Sim) {
	s.Spawn(transform.At(0, 0).Scaled(1, -1), oneWayShelf())
	rising := s.Spawn(transform.At(-1, -2), physics.Dynamic(), rig.Ball(), rig.Moving(0, 3))
	falling := s.Spawn(transform.At(1, 2), physics.Dynamic(), rig.Ball(), rig.Moving(0, -3))
	s.Run(120)
	s.WantPointNear("the ball from below", s.Position(rising), -1, -0.75, rig.Resting)
	s.WantPoint("the ball from above", s.Position(falling), 1, -4)
}

func dropThroughAPlatform(s *rig.Sim) {
	const shelves = 2
	s.Floor()
	shelf := oneWayShelf()
	shelf.Layers = shelves
	s.Spawn(transform.At(0, 2), shelf)
	box := s.Spawn(transform.At(0, 3), physics.Dynamic(), rig.UnitBox())
	s.Run(90)
	s.WantNear("the height on the platform", s.Position(box).Y, 2.75+rig.TwoSkins, rig.Resting)
	s.Colliders.Edit(box).Ignore = shelves
	s.Run(15)
	s.Colliders.Edit(box).Ignore = 0 // while it is still inside the platform
	s.Run(120)
	s.WantNear("the height after the drop", s.Position(box).Y, 0.5+rig.TwoSkins, rig.Resting)
}

func conveyorCarries(s *rig.Sim) {
	box, belt := s.SleeperOnFloor()
	for _, speed := range []float64{2, -1, 0} {
		s.Colliders.Edit(belt).SurfaceSpeed = speed
		s.Run(60)
		s.WantPointNear(fmt.Sprint("the velocity on a belt that runs at ", speed), s.Velocity(box), speed, 0, 0.01)
	}
	s.WantPoint("the belt", s.Position(belt), 0, -0.5)
}
