package tiles_test

import (
	"image"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
)

// mine is a square of rock with a gallery in every tenth row, and 20 balls that roll to and fro in the first.
// It is in both mirrors: a camera shows 80 by 45 tiles on the null renderer.
func mine(tb testing.TB, create solver, side int) *ground {
	g := newGround(tb, create)
	g.must(g.frame.SetRender(driver.Null{}))
	tiles.Attach(g.frame)
	g.Spawn(transform.At(50, -23), render.Camera{Height: 45})
	g.lay()
	rock, def := groundTile('#'), groundSet(tb).Def()
	def.Tiles[rock.ID()] = tiles.TileDef{Color: render.Hex(0x806040), Colliders: def.Tiles[rock.ID()].Colliders}
	g.edit().Tilesets = []tiles.Tileset{newTileset(tb, def)}
	g.edit().Paint(image.Rect(0, 0, side, side), func(cell image.Point) tiles.Tile {
		if cell.Y%10 == 5 && cell.X%5 != 0 {
			return tiles.Empty
		}
		return rock
	})
	for i := range 20 {
		g.Spawn(transform.At(float64(5*i)+2, -5.695), physics.Dynamic(), moving(3, 0), physics.Collider{Shape: geom.Circle(0.3), Restitution: 1})
	}
	g.show()
	return g
}

func (g *ground) show() { g.must(g.frame.Tick(time.Second/60, nil, image.Pt(1280, 720))) }

func benchEachSolver(b *testing.B, run func(b *testing.B, create solver)) {
	for _, create := range solvers(b) {
		b.Run(create.name(), func(b *testing.B) { run(b, create) })
	}
}

// BenchmarkMineFirstFrame paints 2,000 x 2,000 cells and runs a frame.
func BenchmarkMineFirstFrame(b *testing.B) {
	benchEachSolver(b, func(b *testing.B, create solver) {
		before := alloctest.LiveHeap()
		for b.Loop() {
			mine(b, create, 2000) // which stays until the end
		}
		b.ReportMetric((alloctest.LiveHeap()-before)/1e6/float64(b.N), "MB")
	})
}

func BenchmarkMineFrameAgainstASmallMap(b *testing.B) {
	benchEachSolver(b, func(b *testing.B, create solver) {
		large, small := mine(b, create, 2000), mine(b, create, 100)
		frame := func(g *ground) float64 {
			start := time.Now()
			for range 20 {
				g.show()
			}
			g.heard()
			return float64(time.Since(start)) / 20
		}
		var times, ratios []float64
		for b.Loop() {
			took := frame(large)
			times, ratios = append(times, took), append(ratios, took/frame(small))
		}
		slices.Sort(times)
		slices.Sort(ratios)
		b.ReportMetric(times[len(times)/2], "ns/op")
		b.ReportMetric(ratios[len(ratios)/2], "x-baseline")
	})
}

// BenchmarkMineDigging digs out a tile beside the balls, or puts it back, in each frame. It reports
// the whole frame, and how much longer that is than one of an untouched map that runs by turns.
func BenchmarkMineDigging(b *testing.B) {
	benchEachSolver(b, func(b *testing.B, create solver) {
		dug, untouched := mine(b, create, 2000), mine(b, create, 2000)
		var digging, plain time.Duration
		for turn := 0; b.Loop(); turn++ {
			start := time.Now()
			for x := range 100 {
				dug.set(x, 3+turn%2, rune(" #"[turn/2%2]))
				dug.show()
			}
			middle := time.Now()
			for range 100 {
				untouched.show()
			}
			digging, plain = digging+middle.Sub(start), plain+time.Since(middle)
			dug.heard()
			untouched.heard()
		}
		b.ReportMetric(float64(digging)/float64(100*b.N), "ns/op")
		b.ReportMetric(float64(digging-plain)/float64(100*b.N), "ns/dig")
	})
}

func BenchmarkMineRay(b *testing.B) {
	g := mine(b, onBox2D, 2000)
	for b.Loop() {
		_, _, _ = g.queries.Ray(geom.V(500.3, 10), geom.V(900, -1000), physics.Filter{})
	}
}

func BenchmarkMineMover(b *testing.B) {
	g, mover := mine(b, onBox2D, 2000), physics.Mover{Shape: geom.Capsule(0.6, 1.8), StepHeight: 0.3}
	at := geom.V(200, 0.915)
	for i := 0; b.Loop(); i++ {
		mover.Velocity = geom.V(float64(i/1000%2*10-5), -0.3)
		at, _ = g.queries.Move(&mover, ecs.Entity{}, at, 1.0/60)
	}
}
