package tiles_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestQueriesFindTheInsideOfTheGroundAndNoJoins(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		layer := g.lay()
		g.edit().Fill(image.Rect(-40, 0, 40, 40), groundTile('#'))
		g.set(0, -1, '~')
		for range 2 { // before the push, and after
			found, err := g.queries.InRect(nil, geom.RectAround(geom.V(0, -20), geom.V(30, 30)), physics.Filter{})
			g.must(err)
			g.want("what is in a region", found, []physics.Found{{Collider: layer, Body: layer}})
			g.want("solid: deep down, on a join, in water", []bool{g.solidAt(geom.V(3.5, -30.5)), g.solidAt(geom.V(16, -16)), g.solidAt(geom.V(0.5, 0.5))},
				[]bool{true, true, false})
			g.want("a ray from a join starts inside", g.ray(geom.V(16, -16), geom.V(16, 9)).Inside, true)
			for _, from := range []geom.Vec2{{X: 16, Y: 3}, {X: 10, Y: 1}, {X: 22, Y: 1}} {
				hit := g.ray(from, from.Lerp(geom.V(16, 0), 2))
				g.wantNear("the normal at a join", hit.Normal.Y, 1, 1e-9)
			}
			_, caught, err := g.queries.Cast(geom.Box(1, 1), geom.Pose{Position: geom.V(-30, 0.5)}, geom.V(60, 0), physics.Filter{})
			g.must(err)
			g.want("a box cast along the floor catches", caught, false)
			for filter, height := range map[*physics.Filter]float64{
				{}: 0, {Sensors: physics.WithSensors}: 1, {Layers: otherLayer}: -90, {Exclude: []ecs.Entity{layer}}: -90,
			} {
				hits, err := g.queries.Rays(nil, []physics.Ray{{From: geom.V(0.5, 9), To: geom.V(0.5, -90), Filter: *filter}})
				g.must(err)
				g.wantNear(fmt.Sprintf("the end of a ray with %+v", *filter), hits[0].Point.Y, height, 1e-9)
			}
			g.run(1)
		}
	})
}

func TestEveryGridAnswersAsAnEntityForEachTileWould(t *testing.T) {
	def := groundSet(t).Def()
	def.Offset = geom.V(3, -5)
	def.Tiles[3] = tiles.TileDef{Size: geom.V(20, 50), Colliders: []tiles.Collider{
		{Collider: physics.Solid(geom.Circle(4)), Position: geom.V(5, 20)}, {Collider: physics.Solid(geom.Box(3, 30)), Rotation: 0.3},
	}}
	random := rand.New(rand.NewPCG(3, 4))
	point := func() geom.Vec2 { return geom.V(random.Float64()*50-25, random.Float64()*50-25) }
	for _, grid := range []tiles.Grid{
		{}, {Kind: tiles.Isometric}, {Kind: tiles.Staggered, StaggerEven: true}, {Kind: tiles.Hexagonal, Side: 6, StaggerColumns: true},
	} {
		g, plain := newGround(t, onBox2D), newGround(t, onBox2D)
		layer, cells := tiles.NewLayer(newTileset(t, def)), map[ecs.Entity]image.Point{}
		grid.CellSize = geom.V(24, 16)
		layer.Grid, layer.Offset = grid, geom.V(0.3, 0.7)
		for range 150 {
			layer.Set(image.Pt(random.IntN(36)-18, random.IntN(36)-18), tiles.TileOf(0, random.IntN(4)).WithFlip(tiles.Flip(random.IntN(16))))
		}
		placed := transform.Transform{Position: geom.V(1, 2), Rotation: 0.4, Scale: geom.V(-1.2, 1.2)}
		g.Spawn(placed, layer)
		for cell, tile := range layer.All() {
			for _, c := range layer.TileDef(tile).Colliders {
				at := placed.Affine().Mul(layer.Placement(cell, tile)).Mul(geom.Pose{Position: c.Position, Rotation: c.Rotation}.Affine())
				scale := geom.V(at.X.Len(), at.Det()/at.X.Len())
				cells[plain.Spawn(transform.Transform{Position: at.Origin, Rotation: at.X.Angle(), Scale: scale}, c.Collider)] = cell
			}
		}
		g.run(1)
		plain.run(1)
		hits := 0
		for range 1000 {
			from, to := point(), point()
			got, wanted := g.ray(from, to), plain.ray(from, to)
			g.want(fmt.Sprint("solid on a ", grid.Kind, " grid at ", from), g.solidAt(from), plain.solidAt(from))
			wantFirstOfAll(g, from, to)
			g.wantNear(fmt.Sprint("a ray on a ", grid.Kind, " grid from ", from), got.Distance, wanted.Distance, 1e-9)
			if cell, ok := tiles.CollisionsOf(g.World).CellAt(got.Collider, got.Point); wanted.Distance > 0 {
				hits++
				g.want("the cell that it hit", []any{cell, ok}, []any{cells[wanted.Collider], true})
			}
		}
		g.want("many rays hit", hits > 200, true)
	}
}

// wantFirstOfAll requires the queries that follow a line cell by cell to agree, to the bit, with those that search regions.
func wantFirstOfAll(g *ground, from, to geom.Vec2) {
	g.t.Helper()
	first := func(all []physics.Hit, err error) physics.Hit {
		g.must(err)
		return append(all, physics.Hit{})[0]
	}
	for _, to := range []geom.Vec2{to, {X: from.X, Y: to.Y}, {X: to.X, Y: from.Y}} {
		wanted := first(g.queries.RayAll(nil, from, to, physics.Filter{}))
		blocked, err := g.queries.Blocked(from, to, physics.Filter{})
		g.must(err)
		g.want("the first hit of a ray, and whether it is blocked", []any{g.ray(from, to), blocked}, []any{wanted, wanted != physics.Hit{}})
	}
	shape, pose := geom.Box(2, 0.3), geom.Pose{Position: from, Rotation: to.X}
	hit, _, err := g.queries.Cast(shape, pose, to.Sub(from), physics.Filter{})
	g.must(err)
	g.want("the first hit of a cast", hit, first(g.queries.CastAll(nil, shape, pose, to.Sub(from), physics.Filter{})))
}

func TestRaysAlongJoinsAndThroughCornersMissNoCell(t *testing.T) {
	g, random := newGround(t, onBox2D), rand.New(rand.NewPCG(5, 6))
	g.lay()
	for range 60 {
		g.set(random.IntN(40)-20, random.IntN(40)-20, rune(groundLegend[random.IntN(len(groundLegend))]))
	}
	g.run(1)
	for range 500 {
		from := geom.V(float64(random.IntN(88)-44)/2, float64(random.IntN(88)-44)/2)
		wantFirstOfAll(g, from, from.Add(geom.V(float64(random.IntN(2)*60-30), float64(random.IntN(2)*60-30))))
	}
}

func TestARayTestsNeitherAFloorNorTheOutlineThatBodiesNeed(t *testing.T) {
	g := newGround(t, onBox2D)
	floor := g.lay(strings.Repeat(".", 100))
	g.lay(strings.Repeat(" ", 99)+"#", strings.Repeat("#", 100))
	for x := range 20 {
		g.Spawn(transform.At(5*float64(x)+2, -0.585), physics.Dynamic(), physics.Collider{Shape: geom.Box(0.8, 0.8), Layers: otherLayer})
	}
	g.run(2)
	var hit physics.Hit
	g.fixed = func() {
		hit, _, _ = g.queries.Ray(geom.V(0, -0.995), geom.V(500, -0.995), physics.Filter{Layers: physics.DefaultLayer})
	}
	g.run(1)
	g.want("the distance, and the candidates: the walls' bounds and one tile", []any{hit.Distance, g.recorder.Last("physics.query").Visited}, []any{99, 2})

	g.layer = floor
	g.set(40, 0, '#')
	g.run(1)
	g.want("the hit once the floor has a solid tile", []any{hit.Collider, hit.Distance}, []any{floor, 40})
	g.set(40, 0, '.')
	g.run(1)
	g.want("the distance once it has none again", hit.Distance, 99)
}

func TestAContactNamesItsCell(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		g.lay("   ~ ", "#####")
		ball, collisions := g.drop(geom.Circle(0.2), 3.9, 2), tiles.CollisionsOf(g.World)
		var cells []image.Point
		ecs.SubscribeTo(g.World, ball, func(hit contact.Begin) {
			if cell, ok := collisions.CellAt(hit.Other, hit.Point); ok {
				cells = append(cells, cell)
				g.edit().Set(cell, tiles.Empty)
			}
		})
		g.run(50)
		g.want("the first cell that was hit", cells[:1], []image.Point{{3, 1}})
		_, ok := collisions.CellAt(ball, g.at(ball))
		g.want("a ball has cells", ok, false)
	})
}

func TestAParallelQuerySeesTheTilesOfTheLastPush(t *testing.T) {
	g := newGround(t, onBox2D)
	g.lay("##")
	var seen []bool
	g.must(g.frame.Systems().Add(schedule.System{Name: "look", Phase: schedule.PrePhysics, Setup: func(s *schedule.Setup) schedule.Run {
		queries, collisions := physics.QueriesOf(s), tiles.CollisionsOf(s)
		return func(*schedule.Context) {
			hit, _, _ := queries.Ray(geom.V(0.5, 1), geom.V(0.5, -1), physics.Filter{})
			_, ok := collisions.CellAt(hit.Collider, hit.Point)
			seen = append(seen, ok)
		}
	}}))
	g.run(2)
	g.set(0, 0, ' ')
	g.run(2)
	g.want("the tile was seen", seen, []bool{false, true, true, false})
}

// stroll steers a mover for some steps, and returns where it was after each and the ground's normal there.
func stroll(g *ground, mover physics.Mover, at geom.Vec2, speed float64, steps int) (way [][2]geom.Vec2) {
	for range steps {
		var err error
		mover.Velocity = geom.V(speed, mover.Velocity.Y-20.0/60)
		at, err = g.queries.Move(&mover, ecs.Entity{}, at, 1.0/60)
		g.must(err)
		under, _ := mover.Ground()
		way = append(way, [2]geom.Vec2{at, under.Normal})
	}
	return way
}

func TestAMoverCrossesTilesAsItWouldOneShape(t *testing.T) {
	const n = 18 // cells, which is more than a chunk
	hill := make([]string, n, n+1)
	for y := range hill {
		hill[y] = strings.Repeat(" ", 2*n-1-y) + "/" + strings.Repeat("#", 2*y+2) + `\`
	}
	hill = append(hill, strings.Repeat("#", 4*n+2))
	outline := geom.Polygon(geom.V(0, -n-1), geom.V(4*n+2, -n-1), geom.V(4*n+2, -n), geom.V(3*n+2, -n), geom.V(2*n+2, 0), geom.V(2*n, 0), geom.V(n, -n), geom.V(0, -n))
	for _, stretch := range []float64{0.5, 1, 2} { // the last is too steep to stand on
		g, plain := newGround(t, onBox2D), newGround(t, onBox2D)
		g.local(g.lay(hill...)).Scale = geom.V(1, stretch)
		plain.Spawn(transform.Transform{Scale: geom.V(1, stretch)}, physics.Solid(outline))
		for _, shape := range []geom.Shape{geom.Box(0.6, 1.2), geom.Capsule(0.6, 1.2), geom.Circle(0.3)} {
			for _, stepHeight := range []float64{0, 0.3} {
				for _, start := range []struct{ x, y, speed float64 }{{10, 1 - n*stretch, 6}, {2*n - 2, 0, 0}, {2*n - 2, 0, 1}, {3 * n, 0, -7}} {
					mover := physics.Mover{Shape: shape, StepHeight: stepHeight}
					from := geom.V(start.x, start.y)
					got, wanted := stroll(g, mover, from, start.speed, 400), stroll(plain, mover, from, start.speed, 400)
					for i := range got {
						if math.Max(got[i][0].Sub(wanted[i][0]).Len(), got[i][1].Sub(wanted[i][1]).Len()) > 1e-3 {
							t.Errorf("stretched by %v, a %v that steps %v high from %+v is at step %d at %v, want %v", stretch, shape, stepHeight, start, i, got[i], wanted[i])
							break
						}
					}
				}
			}
		}
	}
}

func TestAMoverLandsOnOneWayTilesAndDropsThrough(t *testing.T) {
	g := newGround(t, onBox2D)
	g.lay(strings.Repeat("-", 40), "", "", strings.Repeat("#", 40))
	mover := physics.Mover{Shape: geom.Capsule(0.5, 1), Velocity: geom.V(0, 13)}
	end := stroll(g, mover, geom.V(1, -2.48), 6, 300)[299][0]
	g.wantNear("where a jump and a walk end", end.Sub(geom.V(31, 0.515)).Len(), 0, 1e-3)
	mover.DropThrough, mover.Velocity = true, geom.Vec2{}
	g.wantNear("the height after a drop", stroll(g, mover, end, 0, 60)[59][0].Y, -2.485, 1e-3)
}

func TestShowPhysicsDrawsTheShapesOfTheTilesInView(t *testing.T) {
	g := newGround(t, onBox2D)
	g.must(g.frame.SetRender(soft.New()))
	g.lay("# ~", "  #")
	camera := g.Spawn(transform.At(2, -2), render.Camera{Height: 4, Background: render.Hex(0)})
	g.frame.ShowPhysics(true)
	colorAt := func(x, y int) string {
		g.must(g.frame.Tick(time.Second/60, nil, image.Pt(40, 40)))
		picture, err := g.frame.Render().Picture()
		g.must(err)
		c := picture.RGBAAt(x, y)
		return fmt.Sprintf("%02x%02x%02x", c.R, c.G, c.B)
	}
	g.want("rock, air and water", []string{colorAt(5, 5), colorAt(15, 5), colorAt(25, 5)}, []string{"2a2d30", "000000", "3d3814"})
	g.edit().Fill(image.Rect(-500, -500, 500, 500), groundTile('~'))
	ecs.Write[render.Camera](g.World).Edit(camera).Height = 900
	g.want("too many, as their bounds", colorAt(20, 20), "2a2d30")
}
