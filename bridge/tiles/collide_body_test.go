package tiles_test

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/examples/arcade"
)

func TestAFrictionlessBodyKeepsItsSpeedOverEveryJoin(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		for _, floor := range []string{"#", "-", "#i#-r"} {
			for _, shape := range []geom.Shape{geom.Box(1, 1), geom.Box(0.2, 1), geom.Circle(0.5), geom.Capsule(0.6, 1)} {
				for _, speed := range []float64{3, -17} {
					g := g.twin()
					g.lay(strings.Repeat(floor, 90/len(floor)))
					slider := g.Spawn(transform.At(45, 0.505), physics.Body{FixedRotation: true}, moving(speed, 0), physics.Collider{Shape: shape})
					g.run(150)
					what := fmt.Sprintf("a %v at %v m/s on %q", shape, speed, floor)
					g.wantNear("the speed of "+what, g.velocity(slider).X, speed, 1e-6)
					g.wantNear("the height of "+what, g.at(slider).Y, 0.505, 0.016)
					g.wantHeard("of "+what, contact.KindBegin)
				}
			}
		}
	})
}

func TestABodySlidesDownASlopeAndAWallAsDownOneShape(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		var rows []string
		for y := range 40 {
			rows = append(rows, strings.Repeat("#", y)+`\`)
		}
		g.lay(rows...)
		off := 0.515 / math.Sqrt2
		sledge := g.Spawn(transform.Transform{Position: geom.V(1+off, -1+off), Rotation: math.Pi / 4}, physics.Dynamic(), physics.Collider{Shape: geom.Box(1, 1)})
		pressed := g.Spawn(transform.At(-0.515, -2), physics.Dynamic(), physics.Collider{Shape: geom.Box(1, 1)},
			physics.ConstantForce{Force: geom.V(50, 0)})
		g.run(150)
		g.wantNear("the speed down the slope", g.velocity(sledge).Len(), 25/math.Sqrt2, 1e-3)
		g.wantNear("the speed down the wall", g.velocity(pressed).Y, -25, 1e-3)
	})
}

func TestShapesDrawnALittleOffStillJoin(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		def := groundSet(g.t).Def()
		def.Tiles[1] = tiles.TileDef{Colliders: []tiles.Collider{{Collider: physics.Solid(geom.Box(15.6, 16.3)), Position: geom.V(0.1, 0.2)}}}
		g.lay(strings.Repeat("#/", 20))
		g.edit().Tilesets = []tiles.Tileset{newTileset(g.t, def)}
		slider := g.Spawn(transform.At(1, 0.515), physics.Dynamic(), moving(5, 0), physics.Collider{Shape: geom.Box(1, 1)})
		g.run(200)
		g.wantNear("the speed", g.velocity(slider).X, 5, 1e-6)
	})
}

func TestTilesGiveTheirMaterialsAndLayers(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		g.lay("#####  iiiiiiiiii  r  >>>>>>>>  LLL")
		braked, skater := g.crate(1, crateHeight, moving(3, 0)), g.crate(8, crateHeight, moving(3, 0))
		ball, parcel := g.drop(geom.Circle(0.25), 19.5, 2), g.crate(23, crateHeight)
		held := g.crate(32.5, crateHeight)
		ghost := g.Spawn(transform.At(34.5, -0.5), physics.Dynamic(), physics.Collider{Shape: geom.Box(1, 1), Ignore: otherLayer})
		g.run(45)
		g.want("the ball rises", g.velocity(ball).Y > 2, true)
		g.wantNear("the speed on rock", g.velocity(braked).X, 0, 1e-3)
		g.wantNear("the speed on ice", g.velocity(skater).X, 3, 1e-6)
		g.wantNear("the speed on the belt", g.velocity(parcel).X, 2, 1e-3)
		g.wantResting("a crate on the other layer", held, 0)
		g.wantNear("the speed of what ignores that layer", g.velocity(ghost).Y, -7.5, 1e-6)
	})
}

func TestOneWayTilesLetABodyUpAndHoldItThere(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		g.lay("----", "----")
		high, low := g.crate(1, -3, moving(0, 10)), g.crate(3, -3, moving(0, 7.4))
		g.run(200)
		g.wantResting("the high jumper", high, 0)
		g.wantResting("the low jumper", low, -1)
	})
}

func TestSensorTilesNoticeBodiesAndSensorsNoticeTiles(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		layer := g.lay("~~~", "~~~", "###")
		diver := g.crate(1, 1)
		var entered contact.Enter
		ecs.SubscribeTo(g.World, layer, func(enter contact.Enter) { entered = enter })
		g.run(120)
		g.wantHeard("of a dive", contact.KindEnter, contact.KindBegin)
		g.want("the pair", entered.Pair, contact.Pair{Collider: layer, Body: layer, Other: diver, OtherBody: diver})
		g.want("the cells", tiles.CollisionsOf(g.World).CellsOn(nil, layer, diver), []image.Point{{0, 1}, {1, 1}, {0, 2}, {1, 2}})
		g.set(0, 1, ' ')
		g.run(2)
		g.wantHeard("with some water left")
		g.set(1, 1, ' ')
		g.run(2)
		g.wantHeard("with none", contact.KindExit)

		g = g.twin()
		g.lay("###")
		g.Spawn(transform.At(1.5, -0.5), physics.Sensor(geom.Circle(0.2)))
		g.run(2)
		g.wantHeard("of a sensor in rock", contact.KindEnter)
		g.set(1, 0, ' ')
		g.run(2)
		g.wantHeard("once that is dug out", contact.KindExit)

		g = g.twin()
		g.lay("  ~  ")
		g.drop(geom.Circle(0.1), 1.7, -0.5, moving(100, 0))
		g.run(2)
		g.wantHeard("of a shot through water", contact.KindEnter, contact.KindExit)
	})
}

func TestNothingFallsThroughTheGround(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		for _, shape := range []geom.Shape{geom.Box(0.1, 0.1), geom.Circle(0.05), geom.Box(3, 0.2), geom.Capsule(0.5, 1)} {
			for _, floor := range []string{"#", "-"} {
				g := g.twin()
				g.lay(strings.Repeat(floor, 3000))
				var shots []ecs.Entity
				for i, speed := range []float64{9, 20, 50, 119, 400, 1500} {
					for k, lean := range []float64{0, 0.07} {
						shot := g.drop(shape, float64(100+400*i+200*k), 7.3, moving(lean*speed, -speed))
						// What tumbles can get an end under a platform, and then rightly passes.
						ecs.Write[physics.Body](g.World).Edit(shot).FixedRotation = floor == "-"
						shots = append(shots, shot)
					}
				}
				g.run(90)
				for i, shot := range shots {
					if y, fall := g.at(shot).Y, g.velocity(shot).Y; y < 0 || fall < -30 {
						g.t.Errorf("shot %d, a %v, is at a height of %v over %q and moves up at %v", i, shape, y, floor, fall)
					}
				}
			}
		}
	})
}

func TestABodyThatArrivesAnywhereFindsTheGround(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		g.lay()
		g.edit().Fill(image.Rect(0, 0, 900, 60), groundTile('#'))
		traveller := g.crate(5, crateHeight)
		g.sleep(traveller)
		g.local(traveller).Position.X = 300
		spawned, sunk, buried := g.crate(400, crateHeight, moving(0, -100)), g.crate(500, -0.3), g.crate(600.5, -20)
		holder := g.Spawn(transform.Transform{Position: geom.V(700, -5), Rotation: math.Pi / 2})
		child, err := transform.SpawnChild(g.World, holder, transform.At(0, 0), physics.Dynamic(), physics.Solid(geom.Box(0.8, 0.8)))
		g.must(err)
		g.run(60)
		for name, e := range map[string]ecs.Entity{"teleported": traveller, "spawned": spawned, "sunk": sunk, "buried": buried, "child": child} {
			g.wantResting("the "+name+" crate", e, 0)
		}
		g.set(300, -1, '#')
		g.set(299, -1, '#')
		g.run(60)
		g.wantResting("a crate that was built over", traveller, 1)

		late := g.crate(-50.5, crateHeight, physics.GravityScale{})
		g.sleep(late)
		g.local(g.lay("###")).Position.X = -52
		ecs.Write[physics.GravityScale](g.World).Edit(late).Factor = 1
		g.run(60)
		g.wantResting("a crate that was there before its ground", late, 0)
	})
}

func TestABodyJoinedToALayerMayStayInsideIt(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		layer := g.lay("###", "###", "###")
		wheel := g.drop(geom.Circle(1), 1.5, -1.5)
		g.Spawn(physics.Joint{Type: physics.RevoluteJoint, A: layer, B: wheel, Motor: physics.Motor{Speed: 9}})
		g.run(60)
		g.wantNear("how far the wheel has gone", g.at(wheel).Sub(geom.V(1.5, -1.5)).Len(), 0, 1e-3)
	})
}

func TestALayerCollidesWhereItsEntityIs(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		layer := g.lay("####", "#")
		g.must(g.SetParent(layer, g.Spawn(transform.At(100, 10))))
		*g.local(layer) = transform.Transform{Rotation: math.Pi, Scale: geom.V(2, -3)}
		g.edit().Offset = geom.V(1, 0) // it now runs from x = 98 to the left
		crate, beside := g.crate(93, 11), g.crate(99, 11)
		g.sleep(crate)
		g.wantResting("the crate", crate, 10)
		g.want("the one beside it fell", g.at(beside).Y < 0, true)
		g.wantNear("the depth of its leg", g.ray(geom.V(97, 0), geom.V(97, 20)).Point.Y, 4, 1e-9)

		g.local(layer).Position.Y = -1
		g.wantNear("the height seen before the push", g.ray(geom.V(95, 20), geom.V(95, 0)).Point.Y, 9, 1e-9)
		g.run(60)
		g.wantResting("the crate on the lowered layer", crate, 9)
		g.local(layer).Position.Y = 0
		g.run(60)
		g.wantResting("the crate on the raised layer", crate, 10)
	})
}

func TestAKinematicLayerCarriesAndSweepsBodies(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		raft := g.lay("######")
		ecs.Component[physics.Body](g.World).Add(raft, physics.Kinematic())
		cargo, ahead := g.crate(3, crateHeight), g.crate(20, -0.5, physics.GravityScale{})
		g.sleep(cargo, ahead)
		ecs.Write[physics.Velocity](g.World).Edit(raft).Linear.X = 3
		g.run(400)
		g.wantResting("the cargo", cargo, 0)
		g.wantNear("its speed", g.velocity(cargo).X, 3, 1e-3)
		g.want("the sleeper in its way is pushed", g.at(ahead).X > g.at(raft).X+6, true)
	})
}

func TestASleeperFallsWhenItsLayerLeaves(t *testing.T) {
	for name, leave := range map[string]func(g *ground){
		"destroyed":    func(g *ground) { g.Destroy(g.layer) },
		"inactive":     func(g *ground) { g.SetActive(g.layer, false) },
		"disabled":     func(g *ground) { ecs.Component[tiles.Layer](g.World).SetEnabled(g.layer, false) },
		"removed":      func(g *ground) { ecs.Component[tiles.Layer](g.World).Remove(g.layer) },
		"no collision": func(g *ground) { g.edit().NoCollision = true },
		"emptied":      func(g *ground) { g.edit().Cells = tiles.Cells{} },
		"no tileset":   func(g *ground) { g.edit().Tilesets[0] = tiles.Tileset{} },
	} {
		t.Run(name, func(t *testing.T) {
			onEachSolver(t, func(g *ground) {
				for _, full := range []bool{false, true} {
					g := g.twin()
					g.frame.SetFull(full)
					g.lay("###")
					crate := g.crate(1.5, crateHeight)
					g.sleep(crate)
					leave(g)
					g.want("solid before the push", g.solidAt(geom.V(0.5, -0.5)), false)
					g.run(30)
					g.wantHeard("as it left", contact.KindEnd)
					g.wantNear("the speed", g.velocity(crate).Y, -5, 1e-6)
					g.want("the shapes held", g.shapesHeld(), 1)
				}
			})
		})
	}
}

func TestAnEngineWithoutSegmentsGetsTheOuterBoxes(t *testing.T) {
	g := newGround(t, func() driver.Backend { return arcade.New() })
	g.lay("###", "###", "###")
	crate := g.crate(1.5, 1)
	g.run(60)
	g.wantReport(`tile 1 of tileset "ground": Collider.Shape`)
	g.wantResting("the crate", crate, 0)
	g.want("the shapes held: bounds, crate and all tiles but the middle", g.shapesHeld(), 10)
	g.set(1, 0, ' ')
	g.run(60)
	g.wantResting("the crate in a hole", crate, -1)

	g.set(5, 0, '/')
	ball := g.drop(geom.Circle(0.2), 5.5, 3)
	g.must(g.frame.SetPhysics(onBox2D()))
	g.run(60)
	g.want("a slope joins with a better engine", g.velocity(ball).X < -1, true)
}

func TestABadLayerIsReportedOnceAndJoinsWhenCorrected(t *testing.T) {
	g := newGround(t, onBox2D)
	layer := g.lay("#/")
	bodies, colliders := ecs.Component[physics.Body](g.World), ecs.Component[physics.Collider](g.World)
	good, def := groundSet(t), groundSet(t).Def()
	def.Tiles[0].Colliders[0].Friction = -1
	for _, c := range []struct {
		report      string
		spoil, mend func()
	}{
		{"Body.Type is dynamic", func() { bodies.Add(layer, physics.Dynamic()) }, func() { *bodies.Edit(layer) = physics.Static() }},
		{"Terrain.Spacing", func() { g.edit().Grid.PixelsPerMeter = 1e4 }, func() { g.edit().Grid.PixelsPerMeter = 0 }},
		{
			`tile 0 of tileset "ground": Collider.Friction is -1`,
			func() { g.edit().Tilesets[0] = newTileset(t, def) }, func() { g.edit().Tilesets[0] = good },
		},
	} {
		c.spoil()
		for i := range 3 {
			g.set(9, i, '#')
			g.run(1)
		}
		g.wantReport(c.report)
		g.want("solid with "+c.report, g.solidAt(g.at(layer).Add(geom.V(0.5, -0.5))), false)
		c.mend()
		g.run(1)
		g.want("solid once mended", g.solidAt(g.at(layer).Add(geom.V(0.5, -0.5))), true)
	}

	g.frame.SetFull(true)
	colliders.Add(layer, physics.Solid(geom.Circle(5)))
	g.run(3)
	g.wantReport("its Collider is left out")
	ecs.Component[tiles.Layer](g.World).Remove(layer)
	g.run(1)
	g.want("the collider is solid once alone", g.solidAt(geom.V(-3, 0)), true)
}
