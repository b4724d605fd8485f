package tiles_test

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
)

func TestDiggingWakesWhatRestedThereAndNothingElse(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		row := strings.Repeat("#", 32)
		g.lay(row, row)
		// The hole is the last cell of a chunk.
		victim, top := g.crate(15.5, crateHeight), g.crate(15.5, 3*crateHeight)
		left, right, plank := g.crate(14.5, crateHeight), g.crate(16.5, crateHeight), g.drop(geom.Box(3, 0.2), 22.5, 0.115)
		g.sleep(victim, top, left, right, plank)
		g.set(15, 0, ' ')
		g.run(1)
		g.want("asleep: the victim, the one on it, and those beside it", []bool{g.asleep(victim), g.asleep(top), g.asleep(left), g.asleep(right)},
			[]bool{false, false, true, true})
		g.sleep(victim, top)
		g.wantResting("the victim", victim, -1)

		g.set(22, 0, ' ')
		g.run(30)
		g.set(22, 0, 'i')
		g.run(30)
		g.set(21, 0, 'r')
		g.run(30)
		g.wantHeard("of a plank over all that")
	})
}

func TestOnlyEditsOfShapesNearBodiesSendAnything(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		for _, side := range []int{40, 1000} {
			g := g.twin()
			g.lay()
			g.edit().Fill(image.Rect(0, 0, side, side), groundTile('#'))
			g.run(1)
			g.want("the shapes held without bodies", g.shapesHeld(), 1)
			g.sleep(g.crate(10.5, crateHeight))
			g.want("the shapes held with a crate: 12 m of floor", g.shapesHeld(), 14)
			for _, c := range []struct {
				what          string
				edit          func()
				sent, visited int
			}{
				{"nothing", func() {}, 0, 0},
				{"an equal tile", func() { g.set(10, 0, '#') }, 0, 1},
				{"the tint", func() { g.edit().Opacity = 0.5 }, 0, 1},
				{"a far tile", func() { g.set(30, 30, ' ') }, 0, 1},
				{"a near tile: one side goes, three come, and two get new neighbours", func() { g.set(13, 0, ' ') }, 6, 1},
				{"nothing again", func() {}, 0, 0},
			} {
				c.edit()
				g.run(1)
				g.want("sent and visited for "+c.what, []int{g.sent(), g.recorder.Last("physics.push").Visited}, []int{c.sent, c.visited})
			}
		}
	})
}

func TestTheBackendHoldsNoMoreForALongerJourney(t *testing.T) {
	g := newGround(t, onBox2D)
	g.lay(strings.Repeat("i", 6000))
	slider := g.crate(5, crateHeight, moving(100, 0))
	g.run(1500)
	held := g.shapesHeld()
	g.run(1500)
	g.wantNear("the shapes held after twice the way", float64(g.shapesHeld()), float64(held), 20)
	g.wantNear("the speed", g.velocity(slider).X, 100, 1e-6)
}

func TestASteadyFrameOnTilesAllocatesNothing(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		g.lay("r          ~~~     r", "riiiiiiiiiiiiiiiiiir")
		def := groundSet(g.t).Def()
		def.Tiles[strings.IndexRune(groundLegend, 'r')].Colliders[0].Restitution = 1
		g.edit().Tilesets[0] = newTileset(g.t, def)
		puck := g.drop(geom.Circle(0.3), 5, -0.695, moving(20, 0))
		collisions, cells, found := tiles.CollisionsOf(g.World), make([]image.Point, 0, 8), make([]physics.Found, 0, 8)
		walker, at := physics.Mover{Shape: geom.Capsule(0.5, 1)}, geom.V(3, 0)
		g.fixed = func() {
			hit, _, _ := g.queries.Ray(geom.V(2, 5), geom.V(15, -5), physics.Filter{})
			collisions.CellAt(hit.Collider, hit.Point)
			collisions.CellsOn(cells, g.layer, puck)
			_, _ = g.queries.InRect(found, geom.RectAround(geom.V(9, -1), geom.V(5, 5)), physics.Filter{})
			walker.Velocity.Y--
			at, _ = g.queries.Move(&walker, puck, at, 1.0/60)
			for range g.events.Read() {
			}
		}
		g.run(400)
		g.want("allocations", alloctest.Count(func() {
			for range 120 {
				_ = g.frame.Simulate(time.Second/60, nil)
			}
		}), 0)
		g.want("the puck still moves", g.velocity(puck).Len() > 15, true)
	})
}

// quarry digs and builds at random under a heap of bodies, and returns how it ends and all that was heard.
func quarry(g *ground, stepsPerFrame int, look bool) string {
	random := rand.New(rand.NewPCG(1, 2))
	g.lay()
	g.edit().Fill(image.Rect(-20, 0, 20, 30), groundTile('#'))
	for i := range 30 {
		g.drop([]geom.Shape{geom.Box(0.7, 0.5), geom.Circle(0.3), geom.Capsule(0.4, 0.9)}[i%3], float64(i)-15, 1)
	}
	var log strings.Builder
	ecs.Subscribe(g.World, func(_ ecs.Entity, event contact.Event) { fmt.Fprintln(&log, event) })
	step := 0
	g.fixed = func() {
		cell := image.Pt(random.IntN(30)-15, random.IntN(2+step/60))
		if look { // at an edit that is then undone
			before := *g.edit()
			g.edit().Offset.Y++
			g.set(cell.X, cell.Y+1, ' ')
			g.ray(geom.V(0, 50), geom.V(float64(cell.X), -50))
			*g.edit() = before
		}
		g.edit().Set(cell, groundTile(rune(`        #/\-~r`[random.IntN(14)])).WithFlip(tiles.Flip(random.IntN(8))))
		if step++; step%100 == 0 {
			g.local(g.layer).Position.X += 0.25
		}
		if look {
			g.solidAt(geom.V(float64(cell.X), -float64(cell.Y)))
		}
	}
	for step < 360 {
		g.steps(stepsPerFrame)
	}
	bodies := ecs.NewQuery(g.World)
	ecs.With[physics.Body](bodies)
	for e := range bodies.Entities() {
		if g.at(e).Y < -9 {
			g.t.Errorf("%v has fallen into the rock, to %v", e, g.at(e))
		}
	}
	g.want("much was heard", strings.Count(log.String(), "\n") > 100, true)
	return g.saved() + log.String()
}

func TestADugMapEndsAlikeHoweverItIsRun(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		plain, full := quarry(g, 1, false), g.twin()
		full.frame.SetFull(true)
		g.want("the same bits in full mode", quarry(full, 1, false) == plain, true)
		g.want("the same bits at three steps a frame", quarry(g.twin(), 3, false) == plain, true)
		g.want("the same bits with queries", quarry(g.twin(), 1, true) == plain, true)
	})
}

func TestAnEditedOutlineIsThatOfAFreshMap(t *testing.T) {
	def := groundSet(t).Def()
	def.Tiles[5] = tiles.TileDef{Size: geom.V(90, 40), Colliders: []tiles.Collider{{Collider: physics.Solid(geom.Box(80, 8)), Rotation: 0.2}}}
	outline := func(g *ground) (shapes []string) {
		var held driver.Snapshot
		g.run(1)
		g.must(g.frame.Physics().Backend().Inspect(&held))
		for _, shape := range held.Shapes {
			shapes = append(shapes, strings.ReplaceAll(fmt.Sprint(shape.Geometry, shape.Material, shape.OneWay), "-0 ", "0 "))
		}
		slices.Sort(shapes)
		return shapes
	}
	g, random := newGround(t, onBox2D), rand.New(rand.NewPCG(5, 6))
	g.lay()
	g.edit().Tilesets[0] = newTileset(t, def)
	// It pins all the patches, and touches nothing.
	g.Spawn(transform.At(6, -6), physics.Dynamic(), physics.GravityScale{}, physics.Collider{Shape: geom.Box(40, 40), Ignore: physics.AllLayers})
	for round := range 20 {
		for range 30 {
			for range 1 + random.IntN(2) {
				tile := groundTile(rune(`      ########//--~rL>i`[random.IntN(23)])).WithFlip(tiles.Flip(random.IntN(8)))
				g.edit().Set(image.Pt(random.IntN(12), random.IntN(12)), tile)
			}
			g.run(1)
		}
		if edited, fresh := outline(g), outline(g.reloaded()); !slices.Equal(edited, fresh) || len(fresh) < 30 {
			only := func(a, b []string) []string {
				return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) })
			}
			t.Fatalf("after round %d, of %d shapes only the edited map has\n%v\nand only the fresh one\n%v", round, len(fresh), only(edited, fresh), only(fresh, edited))
		}
	}
}

// blunt is an engine that knows no edit of a segment's neighbours alone, and that can fail a step.
type blunt struct {
	driver.Backend
	fail bool
}

func (b *blunt) Apply(batch *driver.Batch, out *driver.Results) error {
	for i := range batch.EditShapes {
		batch.EditShapes[i].Changed |= driver.FieldSensor
	}
	return b.Backend.Apply(batch, out)
}

func (b *blunt) Step(dt float64, out *driver.Results) error {
	if b.fail {
		b.fail = false
		return errors.New("out of order")
	}
	return b.Backend.Step(dt, out)
}

func TestContactsWithTilesOutlastAnEngineThatRemakesShapesOrFails(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		engine := &blunt{Backend: g.create()}
		g.must(g.frame.SetPhysics(engine))
		g.lay("#####")
		crate := g.crate(2.5, crateHeight)
		g.sleep(crate)
		g.set(1, 0, ' ')
		g.run(5)
		g.want("asleep", g.asleep(crate), false)
		engine.fail = true
		g.run(60)
		g.wantReport("out of order")
		g.wantHeard("of either")
		g.wantResting("the crate", crate, 0)
	})
}

func TestSleepersOnTilesSurviveASaveAndASwap(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		g.lay("#####", "#####")
		crate := g.crate(2.5, crateHeight)
		g.sleep(crate)
		wantAsleepUntilDug := func(what string, g *ground, steps int) {
			crate := firstWith[physics.Body](g.World)
			g.run(steps)
			g.want("asleep "+what, g.asleep(crate), true)
			g.set(2, 0, ' ')
			g.run(60)
			g.wantResting("a crate that was dug out "+what, crate, -1)
		}
		wantAsleepUntilDug("after a load", g.reloaded(), 10)
		wantAsleepUntilDug("before the first step after a load", g.reloaded(), 0)

		for _, pushed := range []bool{false, true} {
			dug := g.reloaded()
			dug.run(5)
			dug.set(2, 0, ' ')
			if dug.frame.SetPaused(true); pushed {
				dug.run(1)
			}
			dug = dug.reloaded()
			dug.run(60)
			dug.wantResting("a crate that was saved just after the digging", firstWith[physics.Body](dug.World), -1)
		}

		for _, create := range solvers(g.t) {
			g.must(g.frame.SetPhysics(create()))
			g.run(5)
			g.wantHeard("in a swap")
			dug := g.reloaded()
			dug.run(5)
			dug.set(2, 0, ' ')
			dug.must(dug.frame.SetPhysics(create()))
			dug.run(60)
			dug.wantResting("a crate whose engine was swapped just after the digging", firstWith[physics.Body](dug.World), -1)
		}
		wantAsleepUntilDug("after swaps", g, 0)
	})
}
