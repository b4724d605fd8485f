package bench

import (
	"bytes"
	"image"
	"reflect"
	"runtime"
	"strconv"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// job fills a new world and returns the work to time, which a frame follows, so
// that the bridges' share of it counts too.
type job func(b *testing.B, w *ecs.World, n int) func()

func spawnSprites(w *ecs.World, n int, more ...any) (all []ecs.Entity) {
	spawner, places := ecs.NewSpawner(w, append(more, render.Sprite{})...), ecs.Write[transform.Transform](w)
	for i := range n {
		all = append(all, spawner.Spawn())
		places.Edit(all[i]).Position = geom.V(float64(i%1000*2), float64(i/1000*2))
	}
	return all
}

func spawning(more ...any) job {
	return func(_ *testing.B, w *ecs.World, n int) func() { return func() { spawnSprites(w, n, more...) } }
}

func destroying(more ...any) job {
	return func(_ *testing.B, w *ecs.World, n int) func() {
		all := spawnSprites(w, n, more...)
		return func() {
			for _, e := range all {
				w.Destroy(e)
			}
		}
	}
}

func loading(b *testing.B, w *ecs.World, n int) func() {
	var file bytes.Buffer
	source, registry := ecs.NewWorld(), sync.NewRegistry()
	spawnSprites(source, n)
	must(b, registry.Save(source, &file, "scene.json"))
	return func() {
		_, err := registry.Load(w, fstest.MapFS{"scene.json": {Data: file.Bytes()}}, "scene.json")
		must(b, err)
	}
}

func linking(parentOf func(i int) int, more ...any) job {
	return func(b *testing.B, w *ecs.World, n int) func() {
		all := spawnSprites(w, n, more...)
		return func() {
			for i := 1; i < n; i++ {
				ecs.Write[transform.Transform](w).Edit(all[i]).Position = geom.V(0.001, 0)
				must(b, w.SetParent(all[i], all[parentOf(i)]))
			}
		}
	}
}

// diversifying puts one sprite in each of n archetypes.
func diversifying(_ *testing.B, w *ecs.World, n int) func() {
	var markers []any
	for bit := 0; 1<<bit < n; bit++ {
		field := reflect.StructField{Name: "Bit" + strconv.Itoa(bit), Type: reflect.TypeFor[bool]()}
		markers = append(markers, reflect.Zero(reflect.StructOf([]reflect.StructField{field})).Interface())
	}
	return func() {
		for i := range n {
			components := []any{render.Sprite{}}
			for bit, marker := range markers {
				if i>>bit&1 == 1 {
					components = append(components, marker)
				}
			}
			w.Spawn(components...)
		}
	}
}

// watching asks n viewers what they see, which is about 100 each of 100,000 sprites.
func watching(_ *testing.B, w *ecs.World, n int) func() {
	spawnSprites(w, 100_000)
	viewers, sight, seen := make([]ecs.Entity, n), render.SightOf(w), []ecs.Entity(nil)
	for i := range viewers {
		viewers[i] = w.Spawn(transform.At(float64(i*37%2000), float64(i*53%200)), render.Viewer{Shape: geom.Box(20, 20)})
	}
	return func() {
		for _, viewer := range viewers {
			seen = sight.SeenBy(seen[:0], viewer)
		}
	}
}

func (j job) time(b *testing.B, n int) time.Duration {
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { b.Error(err) })
	w.Spawn(render.Camera{})
	frame, err := sync.New(w, sync.Config{Physics: driver.Null{}})
	must(b, err)
	tick := func() { must(b, frame.Tick(time.Second/60, nil, image.Pt(1280, 720))) }
	work := j(b, w, n)
	tick()
	runtime.GC()
	took := meanOf(1, func() { work(); tick() })()
	must(b, frame.Close())
	return took
}

// BenchmarkTenTimesTheSize gives about 10 for linear work, 12 or 13 for n log n,
// somewhat more once the data outgrows the caches, and 100 for quadratic work.
func BenchmarkTenTimesTheSize(b *testing.B) {
	body, solid := physics.Dynamic(), physics.Solid(geom.Box(1, 1))
	chain, fan := func(i int) int { return i - 1 }, func(int) int { return 0 }
	for _, c := range []struct {
		name  string
		usual int
		job   job
	}{
		{"spawn sprites", 100_000, spawning()},
		{"destroy sprites", 100_000, destroying()},
		{"spawn bodies", 10_000, spawning(body, solid)},
		{"destroy bodies", 10_000, destroying(body, solid)},
		{"load", 20_000, loading},
		{"depth", 100_000, linking(chain)},
		{"width", 100_000, linking(fan)},
		{"depth of colliders", 3000, linking(chain, solid)},
		{"width of bodies", 3000, linking(fan, body, solid)},
		{"archetypes", 1000, diversifying},
		{"viewers", 100, watching},
	} {
		b.Run(c.name, func(b *testing.B) {
			compare(b, func() time.Duration { return c.job.time(b, 10*c.usual) }, func() time.Duration { return c.job.time(b, c.usual) })
		})
	}
}
