package bench

import (
	"image"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/sync"
)

// arena is a world with a camera, which is filled with things on a grid.
type arena struct {
	b       *testing.B
	world   *ecs.World
	frame   *sync.Frame
	spawner *ecs.Spawner
	all     []ecs.Entity
}

var fillings = []struct {
	name       string
	n          int
	components []any
}{
	{"sprites", million, []any{render.Sprite{}}},
	{"static bodies", 200_000, []any{physics.Static(), physics.Collider{Shape: geom.Box(1, 1)}}},
}

func eachFilling(b *testing.B, run func(l *arena, n int)) {
	for _, filling := range fillings {
		b.Run(filling.name, func(b *testing.B) {
			for b.Loop() {
				w := ecs.NewWorld()
				frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
				must(b, err)
				w.Spawn(render.Camera{})
				runtime.GC()
				run(&arena{b, w, frame, ecs.NewSpawner(w, filling.components...), make([]ecs.Entity, 0, filling.n)}, filling.n)
				must(b, frame.Close())
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func (l *arena) spawn(n int) {
	places := ecs.Write[transform.Transform](l.world)
	for range n {
		e, i := l.spawner.Spawn(), len(l.all)
		places.Edit(e).Position, l.all = geom.V(float64(i%1000*2), float64(i/1000*2)), append(l.all, e)
	}
}

func (l *arena) tick() { must(l.b, l.frame.Tick(time.Second/60, nil, image.Pt(1280, 720))) }

// BenchmarkGrowth spawns 200 a frame, and reports the middle one of its runs' worst frames.
func BenchmarkGrowth(b *testing.B) {
	runs := map[*testing.B][][2]float64{}
	eachFilling(b, func(l *arena, n int) {
		frames := make([]float64, 0, n/200)
		for len(l.all) < n {
			start := time.Now()
			l.spawn(200)
			l.tick()
			frames = append(frames, float64(time.Since(start)))
		}
		runs[l.b] = append(runs[l.b], [2]float64{slices.Max(frames), median(frames)})
		all := runs[l.b]
		slices.SortFunc(all, func(x, y [2]float64) int { return int(x[0] - y[0]) })
		worst, usual := all[len(all)/2][0], all[len(all)/2][1]
		l.b.ReportMetric(usual, "median-ns")
		l.b.ReportMetric(worst, "worst-ns")
		l.b.ReportMetric(worst/usual, "x-median")
	})
}

// BenchmarkUnload destroys a level, and reports the live heap before and 600 frames later.
func BenchmarkUnload(b *testing.B) {
	for name, spared := range map[string]func(i int) bool{
		"all":                func(int) bool { return false },
		"all but 1 in a 100": func(i int) bool { return i%100 == 99 },
	} {
		b.Run(name, func(b *testing.B) {
			eachFilling(b, func(l *arena, n int) {
				empty := alloctest.LiveHeap()
				l.spawn(n)
				l.tick()
				loaded := alloctest.LiveHeap() - empty
				for i, e := range l.all {
					if !spared(i) {
						l.world.Destroy(e)
					}
				}
				for range 600 {
					l.tick()
				}
				left := alloctest.LiveHeap() - empty
				runtime.KeepAlive(l)
				l.b.ReportMetric(loaded/1e6, "loaded-MB")
				l.b.ReportMetric(left/1e6, "left-MB")
			})
		})
	}
}
