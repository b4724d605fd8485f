package inspector

import (
	"image"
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
	t            *testing.T
	frame        *sync.Frame
	in           input.State
	size         image.Point
	scale        float64
	crate, floor ecs.Entity
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { t.Errorf("the world reported: %v", err) })
	frame, err := sync.New(w, sync.Config{Physics: box2d.New(), Workers: 1, Audit: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = frame.Close() })
	if err := script.Register(w, script.NewClass("Spin", func() *spin { return &spin{Speed: 2} })); err != nil {
		t.Fatal(err)
	}
	d := &desk{Inspector: New(w, sync.NewRegistry()), t: t, frame: frame, size: image.Pt(640, 400), scale: 1}
	draw := schedule.Serial("inspector", schedule.Mirror, func(*ecs.World, *schedule.Context) { d.Draw() })
	if err := frame.Systems().Add(draw); err != nil {
		t.Fatal(err)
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
	if err := d.frame.Tick(time.Second/60, &d.in, d.size); err != nil {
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
	d.reveal(path)
	for r, box := range d.visible() {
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
	i, c := d.find(path)
	if c == nil {
		d.t.Fatalf("the panel has no %q", path)
	}
	return strings.TrimSpace(c.text + " " + d.rows[i].unit)
}

func (d *desk) wantProblem(part string) {
	d.t.Helper()
	if !strings.Contains(d.problem, part) {
		d.t.Errorf("the panel says %q, want it to mention %q", d.problem, part)
	}
}

func get[T any](d *desk) T { return ecs.Read[T](d.world).MustGet(d.crate) }

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}
