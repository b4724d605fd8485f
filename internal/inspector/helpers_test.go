package inspector

import (
	"image"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

type spin struct {
	script.Base
	Speed float64 `script:",unit=rad/s"`
}

// desk is a crate on a floor, with an inspector open on it and a user's hands.
type desk struct {
	*Inspector
	t            testing.TB
	world        *ecs.World
	frame        *sync.Frame
	in           input.State
	size         image.Point
	ticks        int
	scale        float64
	crate, floor ecs.Entity
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	return newDeskWith(t, sync.Config{Audit: true})
}

func newDeskWith(tb testing.TB, config sync.Config) *desk {
	tb.Helper()
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { tb.Errorf("the world reported: %v", err) })
	config.Physics, config.Workers = box2d.New(), 1
	frame, err := sync.New(w, config)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = frame.Close() })
	if err := script.Register(w, script.NewClass("Spin", func() *spin { return &spin{Speed: 2} })); err != nil {
		tb.Fatal(err)
	}
	d := &desk{Inspector: New(w, sync.NewRegistry()), t: tb, world: w, frame: frame, size: image.Pt(640, 400), scale: 1}
	draw := schedule.Serial("inspector", schedule.Mirror, func(*ecs.World, *schedule.Context) { d.Draw() })
	if err := frame.Systems().Add(draw); err != nil {
		tb.Fatal(err)
	}
	d.floor = w.Spawn(ecs.Name("floor"), transform.At(0, -0.5), physics.Solid(geom.Box(20, 1)))
	d.crate = w.Spawn(ecs.Name("crate"), transform.At(0, 0.515), physics.Dynamic(),
		physics.Solid(geom.Box(1, 1)), render.Fill(geom.Box(1, 1), render.Hex(0xe09040)))
	d.Select(d.crate)
	d.tick()
	frame.SetPaused(true)
	return d
}

func (d *desk) tick() {
	d.t.Helper()
	d.Update(&d.in, geom.Rect{Max: geom.V(float64(d.size.X), float64(d.size.Y))}, d.scale)
	if d.ticks++; d.frame == nil {
		d.Draw()
	} else if err := d.frame.Tick(time.Second/60, &d.in, d.size); err != nil {
		d.t.Fatal(err)
	}
	d.in.ClearEvents()
}

func (d *desk) tap(k input.Key) {
	d.in.Press(k)
	d.in.Release(k)
	d.tick()
}

// hover scrolls to a cell and puts the cursor on it.
func (d *desk) hover(path string) {
	d.t.Helper()
	d.tick()
	d.form.scrollToCell(path)
	for r, box := range d.form.visible() {
		for c, place := range r.placed(box) {
			if c.path == path {
				d.in.MoveCursor(place.Center().Mul(d.scale))
				return
			}
		}
	}
	d.t.Fatalf("the panel has no %q", path)
}

func (d *desk) click(path string) {
	d.t.Helper()
	d.hover(path)
	d.tap(input.MouseLeft)
}

func (d *desk) enter(text string) {
	d.in.Type([]rune(text)...)
	d.tap(input.KeyEnter)
}

func (d *desk) retype(path, text string) {
	d.t.Helper()
	d.click(path)
	d.enter(text)
}

func (d *desk) dragBy(path string, points float64) {
	d.t.Helper()
	d.hover(path)
	d.in.Press(input.MouseLeft)
	d.tick()
	d.in.MoveCursor(d.in.Cursor().Add(geom.V(points*d.scale, 0)))
	d.tick()
	d.in.Release(input.MouseLeft)
	d.tick()
}

// shown returns a cell's text and its row's unit.
func (d *desk) shown(path string) string {
	d.t.Helper()
	d.tick()
	i, c := d.form.find(path)
	if c == nil {
		d.t.Fatalf("the panel has no %q", path)
	}
	return strings.TrimSpace(c.text + " " + d.form.rows[i].unit)
}

func (d *desk) wantProblem(part string) {
	d.t.Helper()
	if !strings.Contains(d.editor.problem, part) {
		d.t.Errorf("the panel says %q, want it to mention %q", d.editor.problem, part)
	}
}

func get[T any](d *desk) T { return ecs.Read[T](d.world).MustGet(d.crate) }

func bytesAllocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func want[T comparable](tb testing.TB, what string, got, wanted T) {
	tb.Helper()
	if got != wanted {
		tb.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}
