package render_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// field is sprites scattered one to 4 m², under four cameras that each see about 1,000.
type field struct {
	*stage
	random            *rand.Rand
	entities, viewers []ecs.Entity
	time              float64
}

func newField(tb testing.TB, n int) *field {
	f := &field{stage: newStage(tb, driver.Null{}), random: rand.New(rand.NewPCG(5, 6)), entities: make([]ecs.Entity, 0, n)}
	side := 2 * math.Sqrt(float64(n))
	ecs.NewSpawner(f.World, render.Fill(unitBox, red)).SpawnMany(n, func(batch ecs.Batch) {
		f.entities = append(f.entities, batch.Entities()...)
		places := f.transforms.Of(batch)
		for i := range places {
			places[i].Position = geom.V(f.random.Float64(), f.random.Float64()).Mul(side)
		}
	})
	for i := range 4 {
		x, y := float64(i%2)/2, float64(i/2)/2
		camera := render.Camera{Height: 60, Viewport: render.Viewport{X: x, Y: y, Width: 0.5, Height: 0.5}}
		f.viewers = append(f.viewers, f.Spawn(transform.At((x+0.25)*side, (y+0.25)*side), camera))
	}
	return f
}

func (f *field) pan() {
	f.time += 0.02
	for _, e := range f.viewers {
		at := f.transforms.Edit(e)
		at.Position = at.Position.Add(geom.V(0.2, 0).Rotate(f.time))
	}
}

func (f *field) move(n int) {
	for i := range n {
		if n < len(f.entities) {
			i = f.random.IntN(len(f.entities))
		}
		f.transforms.Edit(f.entities[i]).Position.X += float64(f.random.IntN(2)*2 - 1)
	}
}

// BenchmarkField reports the time of the bridge's passes and of propagation,
// without that of moving the sprites.
func BenchmarkField(b *testing.B) {
	for _, c := range []struct {
		n, moving int
		mode      string
	}{
		{10_000, 100, "dirty"}, {1_000_000, 100, "dirty"},
		{1_000_000, 1000, "dirty"}, {1_000_000, 1000, "full"},
		{100_000, 100_000, "dirty"}, {100_000, 100_000, "full"},
	} {
		b.Run(fmt.Sprintf("n=%d/moving=%d/%s", c.n, c.moving, c.mode), func(b *testing.B) {
			f := newField(b, c.n)
			f.setFull(c.mode == "full")
			f.frame()
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			var spent time.Duration
			for b.Loop() {
				f.pan()
				f.move(c.moving)
				start := time.Now()
				f.frame()
				spent += time.Since(start)
			}
			b.ReportMetric(float64(spent.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, "heap-MB")
		})
	}
}

// BenchmarkModifiers is a frame of 100,000 sprites, of which 1,000 move and four cameras see about 4,000, when all have a modifier.
func BenchmarkModifiers(b *testing.B) {
	for _, c := range []struct {
		name string
		add  func(*field, ecs.Entity)
	}{
		{"plain", func(*field, ecs.Entity) {}},
		{"YSort", func(f *field, e ecs.Entity) { ecs.Component[render.YSort](f.World).Set(e, render.YSort{}) }},
		{"Parallax", func(f *field, e ecs.Entity) {
			ecs.Component[render.Parallax](f.World).Set(e, render.Parallax{Factor: geom.V(0.5+float64(f.random.IntN(4))/8, 1)})
		}},
		{"Repeat", func(f *field, e ecs.Entity) {
			ecs.Component[render.Repeat](f.World).Set(e, render.Repeat{Size: geom.V(0.4, 0.4)})
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := newField(b, 100_000)
			for _, e := range f.entities {
				c.add(f, e)
			}
			f.frame()
			for b.Loop() {
				f.pan()
				f.move(1000)
				f.frame()
			}
		})
	}
}
