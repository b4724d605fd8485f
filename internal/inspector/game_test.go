package inspector

import (
	"fmt"
	"image"
	"math/big"
	"reflect"
	"slices"
	"strings"
	gosync "sync"
	"testing"
	"time"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

type (
	match struct {
		Score, Lives int
		Ball         ecs.Entity
	}
	difficulty float64
	// Body has the name of a built-in component.
	Body   struct{ Limbs int }
	health struct{ Points int }
)

func (health) Declare(t *ecs.Type) { t.SetDefault(health{100}) }

func (d *desk) headings() string {
	d.tick()
	var titles []string
	for _, r := range d.form.rows {
		if r.heading {
			titles = append(titles, r.cells[0].text)
		}
	}
	return strings.Join(titles, " ")
}

func TestResourcesAreShownAndEditedLikeComponents(t *testing.T) {
	d := newDesk(t)
	if err := d.frame.SetRender(soft.New()); err != nil {
		t.Fatal(err)
	}
	score, level := ecs.WriteResource[match](d.world), ecs.WriteResource[difficulty](d.world)
	d.size = image.Pt(600, 200)
	d.ToggleTree()
	d.tick()
	d.clickAt(d.tree.layout().resourcesBox())
	want(t, "selected", d.Selected(), ecs.Entity{})
	want(t, "sections, without any plumbing", d.headings(), "difficulty match physics.Settings schedule.Time")
	want(t, "gravity", d.shown("physics.Settings.Gravity.Y"), "-10 m/s²")

	d.retype("match.Lives", "3")
	d.retype("match.Ball", "crate")
	d.enter("/difficulty=1.5")
	d.enter("/gravity.y=-2")
	want(t, "the game's", *score, match{Lives: 3, Ball: d.crate})
	want(t, "one that is no struct", *level, 1.5)
	want(t, "the built-in one", physics.SettingsOf(d.world).Gravity, geom.V(0, -2))
	d.enter("/elapsed=5")
	d.wantProblem("no field")
	d.tap(input.KeyEscape)

	d.click("match.Ball.select")
	want(t, "selected", d.Selected(), d.crate)
}

func TestAComponentNeedsNoRegistryEntry(t *testing.T) {
	d := newDesk(t)
	d.world.Spawn(health{}, Body{})
	d.click("add")
	d.click("add health")
	want(t, "its default", d.shown("health.Points"), "100")
	d.retype("health.Points", "7")
	want(t, "points", get[health](d).Points, 7)
	d.click("health.remove")
	want(t, "still there", ecs.Read[health](d.world).Has(d.crate), false)

	d.click("add")
	var offered []string
	for _, r := range d.form.rows[slices.IndexFunc(d.form.rows, func(r row) bool { return r.cells[0].text == "Not in the registry" })+1:] {
		offered = append(offered, r.cells[0].text)
	}
	want(t, "offered", strings.Join(offered, ", "), "health, inspector.Body, Script classes, Spin")
	d.click("add inspector.Body")
	d.enter("/inspector.Body.enabled=false")
	want(t, "only the game's Body is off", !ecs.Read[Body](d.world).Enabled(d.crate) && ecs.Read[physics.Body](d.world).Enabled(d.crate), true)
}

// grid has a text form, which takes as long as it is large.
type grid struct {
	cells   []byte
	spelled *int
}

func (g grid) MarshalText() ([]byte, error) {
	*g.spelled++
	return g.cells, nil
}

func (g *grid) UnmarshalText(text []byte) error {
	g.cells = text
	return nil
}

type stats struct{ Armour int }

type awkward struct {
	stats
	secret   int
	nested   []stats
	Million  []float64
	Huge     [][3]float64
	Inline   [1 << 22]byte
	Table    map[int]int
	ByKey    map[any]string
	Cube     [][][][][]int
	Self     *awkward
	Nowhere  *stats
	Loop     []any
	Held     any
	Empty    error
	Call     func()
	Pipe     chan int
	Raw      unsafe.Pointer
	Wave     complex128
	Essay    string
	Grid     grid
	When     time.Time
	Hollow   struct{ *big.Int }
	World    *ecs.World
	Sessions struct {
		gosync.Mutex
		Open map[string]int
	}
}

func TestAnyTypeOfAGameIsShownAtLittleCost(t *testing.T) {
	const million = 1_000_000
	d, spelled := newTreeDesk(t), 0
	e := d.world.Spawn()
	ecs.Component[awkward](d.world).Add(e, awkward{})
	a := ecs.Write[awkward](d.world).Edit(e)
	a.secret, a.nested, a.Million, a.Huge, a.Table = 42, []stats{{5}}, make([]float64, million), make([][3]float64, million), map[int]int{}
	for i := range 10_000 {
		a.Table[i] = i
	}
	a.Cube = slices.Repeat([][][][][]int{slices.Repeat([][][][]int{slices.Repeat([][][]int{slices.Repeat([][]int{{1}}, 99)}, 99)}, 99)}, 99)
	a.Self, a.Loop, a.Held, a.Call, a.World = a, make([]any, 1), stats{1}, func() {}, d.world
	a.Loop[0], a.ByKey = a.Loop, map[any]string{a: "pointer", image.Pt(1, 2): "point", nil: "none"}
	a.Essay, a.Grid, a.When = strings.Repeat("a", million), grid{make([]byte, million), &spelled}, time.Unix(0, 0).UTC()
	d.Select(e)

	for path, text := range map[string]string{
		"secret": "42", "nested.0.Armour": "5", "Armour": "0", "Held.Armour": "1", "ByKey.(1,2)": "point", "When": "1970-01-01T00:00:00Z",
	} {
		want(t, path, d.shown("awkward."+path), text)
	}
	summaries := map[string]string{}
	for _, r := range d.form.rows {
		if r.indent == 0 {
			summaries[r.label] = r.cells[0].text
		}
	}
	for label, text := range map[string]string{
		"Million": "1000000 items", "Nowhere": "nil", "Empty": "nil", "Call": "func()", "Essay": "1000000 bytes of text",
		"World": "*ecs.World", "Sessions": "behind a lock", "Self": "*inspector.awkward",
	} {
		want(t, label, summaries[label], text)
	}
	want(t, "rows are few", len(d.form.rows) < 3*maxRows, true)
	want(t, "times that the grid was spelled", spelled, 0)
	if n := bytesAllocated(d.tick); n > uint64(len(a.Inline)) {
		t.Errorf("a frame allocates %d bytes, as if it copied the component", n)
	}

	d.enter("/Million.3=2.5")
	d.enter("/Inline.1=9")
	d.enter("/awkward.Armour=4")
	d.enter("/Held.Armour=6")
	a = ecs.Read[awkward](d.world).Peek(e)
	want(t, "edits", fmt.Sprint(a.Million[3], a.Inline[1], a.Armour, a.Held, a.secret), "2.5 9 4 {6} 42")
	for command, reason := range map[string]string{"/secret=1": "no field", "/Huge.0.0=1": "no field", "/Self.Armour=1": "no field", "/Hollow=1": "panicked"} {
		d.enter(command)
		d.wantProblem(reason)
		d.tap(input.KeyEscape)
	}
}

func TestATileLayerIsSummedUp(t *testing.T) {
	d := newDesk(t)
	d.world.SetErrorHandler(func(error) {}) // they have no tileset
	layer := tiles.NewLayer()
	layer.Fill(image.Rect(0, 0, 1000, 1000), tiles.TileOf(0, 1))
	d.Select(d.world.Spawn(layer, tiles.Sprite{}))
	want(t, "sections", d.headings(), "Transform Layer tiles.Sprite World")
	i := slices.IndexFunc(d.form.rows, func(r row) bool { return r.label == "Cells" })
	want(t, "the cells", d.form.rows[i].cells[0].text, "1000×1000 cells")
	want(t, "rows below them", d.form.rows[i+1].indent, 0)
	d.retype("Layer.Opacity", "0.5")
	edited := ecs.Read[tiles.Layer](d.world).Peek(d.Selected())
	want(t, "an edit keeps them", edited.Opacity == 0.5 && edited.Cells == layer.Cells, true)
}

// inventory is all that a game could tell about a world: its types in order, and each entity's id, components and row.
func inventory(w *ecs.World) string {
	var b strings.Builder
	for i := range browserOf(w).ComponentTypes() {
		fmt.Fprintln(&b, browserOf(w).ComponentType(i))
	}
	for e := range ecs.NewQuery(w).Entities() {
		fmt.Fprint(&b, e.Serial(), e.Index())
		for t := range w.Types(e) {
			if v := t.Get(e); t.Reflect() != reflect.TypeFor[transform.World]() { // it holds the world's number
				fmt.Fprintf(&b, " %v%+v", t, v)
			}
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// browse looks at everything in every way. Tick must update and draw the inspector.
func (d *desk) browse() {
	d.ToggleTree()
	d.tick()
	d.clickAt(d.tree.layout().resourcesBox())
	d.clickAt(d.tree.foldBox(0))
	for range d.world.Len() {
		d.in.MoveCursor(d.TreeBox().Center())
		d.tap(input.KeyDown)
		d.click("add")
		d.click("add")
	}
	for _, text := range []string{"has:a", "spin", "crate", "#1"} {
		d.searchFor(text)
		d.tap(input.KeyEnter)
	}
	d.enter("/floor")
	d.Select(Pick(d.world, geom.V(0, 0.5), render.View{}))
	d.tick()
}

func TestLookingIntroducesNoTypeAndMarksNothing(t *testing.T) {
	w := ecs.NewWorld() // without a frame, it has met next to none
	d := &desk{Inspector: New(w, sync.NewRegistry()), t: t, world: w, size: image.Pt(640, 400), scale: 1}
	d.child(w.Spawn(ecs.Name("floor"), transform.At(0, 0)), ecs.Name("crate"), patrol{Route: []geom.Vec2{{X: 1}}})
	q := ecs.NewQuery(w)
	changes := q.Changes(ecs.Read[ecs.Name](w), ecs.Read[patrol](w), ecs.Read[transform.Transform](w), ecs.Read[ecs.HasParent](w))
	for range changes.Drain() {
		continue
	}
	before := inventory(w)
	d.browse()
	want(t, "the world", inventory(w), before)
	want(t, "anything marked", changes.Pending(), false)
	want(t, "the next entity", w.Spawn().Serial(), 3)
}

func TestLookingDoesNotChangeARun(t *testing.T) {
	run := func(look bool) string {
		d := newDesk(t)
		d.Select(ecs.Entity{})
		d.frame.SetPaused(false)
		d.child(d.floor, ecs.Name("lid"), health{3})
		d.world.Spawn(transform.At(0.6, 3), physics.Dynamic(), physics.Solid(geom.Circle(0.4)), render.Fill(geom.Circle(0.4), render.Hex(0)))
		if look {
			d.browse()
		}
		d.world.Spawn(Body{}, match{}) // types that come later keep their places too
		for d.ticks < 100 {
			d.tick()
		}
		return inventory(d.world)
	}
	want(t, "the world", run(true), run(false))
}
