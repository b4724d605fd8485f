package sync_test

import (
	"image"
	"image/color"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/sync"
)

// population is a game with a camera, whose entities come and go.
type population struct {
	*game
	spawner *ecs.Spawner
	places  ecs.Writer[transform.Transform]
	all     []ecs.Entity
}

func newPopulation(t *testing.T, config sync.Config, most int, components ...any) *population {
	g := newGame(t, config)
	g.w.Spawn(render.Camera{})
	c := &population{g, ecs.NewSpawner(g.w, components...), ecs.Write[transform.Transform](g.w), make([]ecs.Entity, 0, most)}
	c.run(1)
	return c
}

func (c *population) spawn(n int) {
	for range n {
		e, i := c.spawner.Spawn(), len(c.all)
		c.places.Edit(e).Position, c.all = geom.V(float64(i%300*2), float64(i/300*2)), append(c.all, e)
	}
}

// thin destroys all but one in so many of the first half.
func (c *population) thin(oneIn int) {
	for i, e := range c.all {
		if i >= len(c.all)/2 || i%oneIn != oneIn-1 {
			c.w.Destroy(e)
		}
	}
	c.all = c.all[:0]
}

func allocatedBytes() int {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.TotalAlloc)
}

// uploadMeter is the soft renderer, and notes the most rows that one upload has carried.
type uploadMeter struct {
	*soft.Backend
	most int
}

func (m *uploadMeter) Upload(b *driver.Batch) (driver.Stats, error) {
	m.most = max(m.most, b.Stats().Instances)
	return m.Backend.Upload(b)
}

func TestGrowingWorldReplacesNoTableInOneFrame(t *testing.T) {
	const n, page = 100_000, 3 << 20
	meter := &uploadMeter{Backend: soft.New()}
	c, large := newPopulation(t, sync.Config{Render: meter}, n, render.Sprite{}), 0
	for len(c.all) < n {
		before := allocatedBytes()
		c.spawn(200)
		c.run(1)
		// Only the instance table is in one piece, and its next memory is filled over many frames.
		instances := len(c.all) * int(unsafe.Sizeof(driver.Instance{})) * 8 / 5
		switch allocated := allocatedBytes() - before; {
		case allocated > page+instances:
			t.Fatalf("at %d sprites a frame allocated %d bytes", len(c.all), allocated)
		case allocated > page:
			large++
		}
	}
	if large > 5 || meter.most > 200 {
		t.Errorf("%d frames allocated more than a page of each table, and one uploaded %d rows", large, meter.most)
	}
}

// A frame's work is its new bodies, and now and then a page of their components or the tree's next memory.
func TestGrowingSimulationReplacesNoTableInOneFrame(t *testing.T) {
	const n, most = 16_000, 7 << 20
	c := newPopulation(t, sync.Config{Physics: box2d.New()}, n, tile...)
	for len(c.all) < n {
		before := allocatedBytes()
		c.spawn(200)
		if c.run(1); allocatedBytes()-before > most {
			t.Fatalf("at %d bodies a frame allocated %d bytes", len(c.all), allocatedBytes()-before)
		}
	}
}

var tile = []any{physics.Static(), physics.Collider{Shape: geom.Box(1, 1)}}

func TestMemoryComesBackAfterUnloading(t *testing.T) {
	for name, level := range map[string]struct {
		n          int
		components []any
	}{"sprites": {80_000, []any{render.Sprite{}}}, "bodies": {16_000, tile}} {
		meter := &uploadMeter{Backend: soft.New()}
		c := newPopulation(t, sync.Config{Render: meter, Physics: box2d.New()}, level.n, level.components...)
		empty := alloctest.LiveHeap()
		c.spawn(level.n)
		c.run(1)
		loaded := alloctest.LiveHeap() - empty
		c.thin(20)
		meter.most = 0
		c.run(600)
		if left := alloctest.LiveHeap() - empty; left > loaded/5 || meter.most > 1024 {
			t.Errorf("%s: %.0f of %.0f bytes are left, and a frame uploaded %d rows", name, left, loaded, meter.most)
		}
		runtime.KeepAlive(c)
	}
}

func TestSwingingPopulationAllocatesNothing(t *testing.T) {
	const n = 10_000
	c := newPopulation(t, sync.Config{Render: soft.New(), Physics: physicsdriver.Null{}}, n, tile[0], tile[1], render.Sprite{})
	swings := func() {
		for range 3 {
			c.spawn(n)
			c.run(40)
			c.thin(n)
			c.run(200)
		}
	}
	if count := alloctest.Count(swings); count != 0 {
		t.Errorf("%d allocations, want none", count)
	}
}

func TestSurvivorsLookTheSameWhileTheirRowsMove(t *testing.T) {
	for _, full := range []bool{false, true} {
		c := newPopulation(t, sync.Config{Render: soft.New(), Full: full}, 5000, render.Sprite{})
		c.spawn(5000)
		c.run(1)
		texture := image.NewRGBA(image.Rect(0, 0, 1, 1))
		texture.SetRGBA(0, 0, color.RGBA{G: 255, A: 255})
		c.must(render.TexturesOf(c.w).Set("green", texture))
		wedge := c.w.Spawn(transform.At(-2, 0), render.Sprite{Shape: geom.Polygon(geom.V(0, 0), geom.V(2, 0), geom.V(0, 2))})
		c.w.Spawn(transform.At(2, 0), render.Sprite{Texture: "green"})
		c.run(1)
		c.thin(5000)
		picture := func() []byte {
			c.run(1)
			m, err := c.Render().Picture()
			c.must(err)
			return m.Pix
		}
		want, sight := picture(), render.SightOf(c.w)
		for frame := range 300 {
			if !slices.Equal(picture(), want) || !sight.OnScreen(wedge) {
				t.Fatalf("full %v: the picture changed in frame %d", full, frame)
			}
		}
		if c.places.Edit(wedge).Position.Y--; slices.Equal(picture(), want) {
			t.Errorf("full %v: a survivor no longer follows its entity", full)
		}
	}
}
