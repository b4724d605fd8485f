package bench

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

const ground physics.Layers = 2

// level returns a game on a backend after its first frame, with what build has spawned.
func level(b *testing.B, backend driver.Backend, build func(*ecs.World)) *game {
	frame, err := sync.New(ecs.NewWorld(), sync.Config{Physics: backend})
	must(b, err)
	b.Cleanup(func() { must(b, frame.Close()) })
	build(frame.World())
	g := &game{b: b, frame: frame}
	g.tick()
	return g
}

// tiles fills a square from the origin, but for a share of its cells.
func tiles(w *ecs.World, side int, gaps float64) {
	random, tile := rand.New(rand.NewPCG(1, 2)), physics.Solid(geom.Box(1, 1))
	tile.Layers = ground
	for i := range side * side {
		if random.Float64() >= gaps {
			w.Spawn(transform.At(float64(i%side), float64(i/side)), tile)
		}
	}
}

func BenchmarkLevelAgainstLessOnBox2D(b *testing.B) {
	levelAgainstLess(b, func() driver.Backend { return box2d.New() })
}

// levelAgainstLess compares work on a level with the same work where nothing needless is in its way.
func levelAgainstLess(b *testing.B, create func() driver.Backend) {
	b.Run("long ray", func(b *testing.B) {
		q := physics.QueriesOf(level(b, create(), func(w *ecs.World) { tiles(w, 316, 0) }).frame.World())
		ray := func(length float64) func() time.Duration {
			from := geom.V(-2, -1.7)
			return meanOf(1000, func() { _, _, _ = q.Ray(from, from.Add(geom.V(length, length).Mul(math.Sqrt(0.5))), physics.Filter{}) })
		}
		compare(b, ray(1400), ray(5))
	})
	b.Run("sight rays", func(b *testing.B) {
		q := physics.QueriesOf(level(b, create(), func(w *ecs.World) { tiles(w, 500, 0.9) }).frame.World())
		random, endless := rand.New(rand.NewPCG(3, 4)), make([]physics.Ray, 2000)
		for i := range endless {
			from := geom.V(random.Float64(), random.Float64()).Mul(500)
			endless[i] = physics.Ray{From: from, To: from.Add(geom.V(1000, 0).Rotate(float64(i)))}
		}
		hits, err := q.Rays(nil, endless)
		must(b, err)
		var exact []physics.Ray
		for i, hit := range hits {
			exact = append(exact, physics.Ray{From: endless[i].From, To: hit.Point})
		}
		compare(b, meanOf(5, func() { _, _ = q.Rays(hits[:0], endless) }), meanOf(5, func() { _, _ = q.Rays(hits[:0], exact) }))
	})
	for name, first := range map[string]physics.Collider{
		"load under a sensor":    physics.Sensor(geom.Box(300, 300)),
		"load beside a diagonal": physics.Solid(geom.Segment(geom.V(-10, -9), geom.V(150, 151))),
	} {
		b.Run(name, func(b *testing.B) {
			first.Ignore = ground // or there would be an event for each tile
			load := func(before ...physics.Collider) func() time.Duration {
				return meanOf(1, func() {
					g := level(b, create(), func(w *ecs.World) {
						for _, collider := range before {
							w.Spawn(collider)
						}
					})
					tiles(g.frame.World(), 140, 0)
					g.tick()
					must(b, g.frame.Close())
				})
			}
			compare(b, load(first), load())
		})
	}
	b.Run("sensors over ignored tiles", func(b *testing.B) {
		frame := func(side int) func() time.Duration {
			return meanOf(60, level(b, create(), func(w *ecs.World) {
				tiles(w, side, 0)
				sensor := physics.Sensor(geom.Circle(10))
				sensor.Ignore = ground | physics.DefaultLayer
				for i := range 100 {
					hub := w.Spawn(transform.At(float64(i%10*10), float64(i/10*10)), physics.Kinematic(), physics.Velocity{Angular: 1})
					must(b, w.SetParent(w.Spawn(transform.At(3, 0), sensor), hub))
				}
			}).tick)
		}
		compare(b, frame(100), frame(0))
	})
	b.Run("destroy one collider of many", func(b *testing.B) {
		dig := func(count int) func() time.Duration {
			var parts []ecs.Entity
			var root ecs.Entity
			add := func(w *ecs.World, i int) ecs.Entity {
				e := w.Spawn(transform.At(float64(i%300), float64(i/300)), physics.Solid(geom.Box(1, 1)))
				must(b, w.SetParent(e, root))
				return e
			}
			g := level(b, create(), func(w *ecs.World) {
				root = w.Spawn(physics.Static())
				for i := range count {
					parts = append(parts, add(w, i))
				}
			})
			random := rand.New(rand.NewPCG(5, 6))
			return meanOf(100, func() {
				i, w := random.IntN(count), g.frame.World()
				w.Destroy(parts[i])
				g.tick()
				parts[i] = add(w, i)
				g.tick()
			})
		}
		compare(b, dig(100_000), dig(1000))
	})
}
