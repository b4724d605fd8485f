package inspector

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/ui"
	"github.com/tandem2d/tandem/sync"
)

// newTreeDesk has the tree open and nothing selected. Its frame does not audit, which costs what exists.
func newTreeDesk(tb testing.TB) *desk {
	tb.Helper()
	d := newDeskWith(tb, sync.Config{})
	d.Select(ecs.Entity{})
	d.ToggleTree()
	d.tick()
	return d
}

func (d *desk) clickAt(box geom.Rect) {
	d.in.MoveCursor(box.Center().Mul(d.scale))
	d.tap(input.MouseLeft)
}

func (d *desk) rowOf(e ecs.Entity) int {
	d.t.Helper()
	i := slices.Index(d.tree.window.rows, e)
	if i < 0 {
		d.t.Fatalf("%v is not in sight among %v", e, d.tree.window.rows)
	}
	return i
}

func (d *desk) wantListed(names string) {
	d.t.Helper()
	d.tick()
	var got []string
	for _, e := range d.tree.window.rows {
		got = append(got, d.world.Name(e))
	}
	want(d.t, "rows", strings.Join(got, " "), names)
}

// searchFor types a search, and waits for it to finish.
func (d *desk) searchFor(text string) {
	d.clickAt(d.tree.layout().searchBox())
	if d.tree.search.text != "" { // the field's text is selected again
		d.tap(input.KeyBackspace)
	}
	d.in.Type([]rune(text)...)
	d.tick()
	for d.Busy() {
		d.tick()
	}
}

func (d *desk) child(parent ecs.Entity, components ...any) ecs.Entity {
	e := d.world.Spawn(components...)
	if err := d.world.SetParent(e, parent); err != nil {
		d.t.Fatal(err)
	}
	return e
}

func (d *desk) crowd(n int, components ...any) (all []ecs.Entity) {
	ecs.NewSpawner(d.world, components...).SpawnMany(n, func(b ecs.Batch) { all = append(all, b.Entities()...) })
	return all
}

func (d *desk) wheel(rows float64) {
	d.in.MoveCursor(d.tree.layout().rowBox(0).Center().Mul(d.scale))
	d.in.AddScroll(geom.V(0, -rows/rowsPerNotch))
	d.tick()
}

func (d *desk) dragThumbTo(share float64) {
	track := d.tree.layout().trackBox()
	d.clickAt(geom.RectAround(geom.V(track.Center().X, track.Min.Y+1+share*(track.Size().Y-2)), geom.Vec2{}))
}

// countingBrowser counts the entities that the tree asks the world for.
type countingBrowser struct {
	plumbing.Browser[ecs.Entity]
	n *int
}

func (b countingBrowser) count(e ecs.Entity) ecs.Entity {
	*b.n++
	return e
}

func (b countingBrowser) At(i int) ecs.Entity         { return b.count(b.Browser.At(i)) }
func (b countingBrowser) Seek(i, step int) ecs.Entity { return b.count(b.Browser.Seek(i, step)) }
func (b countingBrowser) SeekRoot(i, step int) ecs.Entity {
	return b.count(b.Browser.SeekRoot(i, step))
}

func (b countingBrowser) Child(e ecs.Entity, step int) ecs.Entity {
	return b.count(b.Browser.Child(e, step))
}

func (b countingBrowser) Sibling(e ecs.Entity, step int) ecs.Entity {
	return b.count(b.Browser.Sibling(e, step))
}

func (d *desk) visitsIn(f func()) (n int) {
	b := countingBrowser{browserOf(d.world), &n}
	d.tree.hierarchy.browser, d.tree.search.browser, d.tree.window.browser = b, b, b
	f()
	return n
}

func TestTheTreeExpandsAndSelectsByClicking(t *testing.T) {
	for _, scale := range []float64{1, 2} {
		d := newTreeDesk(t)
		d.scale, d.size = scale, d.size.Mul(int(scale))
		lid := d.child(d.floor, ecs.Name("lid"))
		d.child(lid, ecs.Name("knob"))
		d.world.SetActive(d.child(d.floor, ecs.Name("hidden")), false)
		d.wantListed("floor crate")
		d.clickAt(d.tree.foldBox(0))
		d.wantListed("floor lid hidden crate")
		want(t, "selected by expanding", d.Selected(), ecs.Entity{})
		d.clickAt(d.tree.foldBox(1))
		d.wantListed("floor lid knob hidden crate")
		d.clickAt(d.tree.layout().rowBox(1))
		want(t, "selected", d.Selected(), lid)
		d.clickAt(d.tree.foldBox(0))
		d.wantListed("floor crate")
		want(t, "its width in pixels", d.TreeBox().Size().X, treeWidth*scale)
		d.clickAt(d.tree.layout().closeBox())
		want(t, "the closing click was its own", d.WantsPointer(), true)
		want(t, "its place when closed", d.TreeBox(), geom.Rect{})
	}
}

func TestASelectionIsRevealedOnce(t *testing.T) {
	d := newTreeDesk(t)
	roots := d.crowd(2000)
	var family []ecs.Entity
	for range 2000 {
		family = append(family, d.child(roots[1000]))
	}
	leaf := d.child(family[1500])
	d.Select(leaf)
	d.tick()
	want(t, "its row", d.rowOf(leaf), d.tree.window.capacity/2)
	d.wheel(60)
	want(t, "in sight after scrolling away", slices.Contains(d.tree.window.rows, leaf), false)
	d.ToggleTree()
	d.ToggleTree()
	d.tick()
	d.rowOf(leaf)

	chain := []ecs.Entity{d.crate}
	for range 4 * maxDepth {
		chain = append(chain, d.child(chain[len(chain)-1]))
	}
	d.Select(chain[len(chain)-1])
	d.tick()
	d.rowOf(chain[maxDepth])
}

func TestTheTreeStaysPutAsEntitiesComeAndGo(t *testing.T) {
	d := newTreeDesk(t)
	all := d.crowd(1000)
	d.tick()
	d.wheel(300)
	want(t, "top", d.tree.window.rows[0], all[298])
	for _, e := range all[:100] {
		d.world.Destroy(e)
	}
	d.crowd(50)
	ecs.Component[patrol](d.world).Add(all[299], patrol{})
	d.tick()
	want(t, "the same rows", slices.Equal(d.tree.window.rows, all[298:][:d.tree.window.capacity]), true)
	for _, e := range all[290:400] {
		d.world.Destroy(e)
	}
	d.tick()
	want(t, "top once all in sight have gone", d.tree.window.rows[0], all[400])
	if err := d.world.SetParent(all[400], all[600]); err != nil {
		t.Fatal(err)
	}
	d.tick()
	want(t, "top once it is under a collapsed parent", d.tree.window.rows[0], all[600])
	d.world.DestroyAll(ecs.NewQuery(d.world))
	d.wantListed("")
	d.wheel(3)
	d.tap(input.KeyDown)
	d.tap(input.KeyEnd)
	want(t, "selected in an empty world", d.Selected(), ecs.Entity{})
}

func TestTheScrollBarReachesAnyPartOfTheTree(t *testing.T) {
	for _, n := range []int{100, 100_000} {
		for _, nested := range []bool{false, true} {
			d := newTreeDesk(t)
			all := d.crowd(n)
			for i := 0; nested && i < n; i++ {
				_ = d.world.SetParent(all[i], d.crate)
			}
			d.Select(all[0])
			d.tick()
			d.dragThumbTo(0.5)
			scrolled, _ := d.tree.window.position()
			if at := slices.Index(all, d.tree.window.rows[0]); at < n*4/10 || at > n/2 || scrolled < 0.48 || scrolled > 0.52 {
				t.Errorf("half way through %d is row %d, and the thumb is at %v", n, at, scrolled)
			}
			d.dragThumbTo(1)
			want(t, "the last one's row", d.rowOf(all[n-1]), d.tree.window.capacity-1)
			d.dragThumbTo(0)
			want(t, "the first one's row", d.rowOf(d.floor), 0)
		}
	}
}

func TestTheTreeTakesOnlyTheInputThatItUses(t *testing.T) {
	d := newTreeDesk(t)
	lid := d.child(d.floor, ecs.Name("lid"))
	d.in.MoveCursor(geom.V(280, 390))
	d.tap(input.KeyDown)
	want(t, "wants input away from it", d.WantsKeyboard() || d.WantsPointer(), false)

	d.in.MoveCursor(d.TreeBox().Center())
	for _, c := range []struct {
		key      input.Key
		selected ecs.Entity
		rows     int
	}{
		{input.KeyDown, d.floor, 2}, {input.KeyRight, d.floor, 3}, {input.KeyRight, lid, 3}, {input.KeyEnd, d.crate, 3},
		{input.KeyUp, lid, 3}, {input.KeyLeft, d.floor, 3}, {input.KeyLeft, d.floor, 2}, {input.KeyPageDown, d.crate, 2}, {input.KeyHome, d.floor, 2},
	} {
		d.tap(c.key)
		want(t, "selected after "+c.key.String(), d.Selected(), c.selected)
		want(t, "rows after "+c.key.String(), len(d.tree.window.rows), c.rows)
		want(t, "wants both", d.WantsKeyboard() && d.WantsPointer(), true)
	}
	d.tap(input.KeyP)
	want(t, "wants another key", d.WantsKeyboard(), false)

	d.in.Press(input.KeyLeftControl)
	d.tap(input.KeyF)
	d.in.Release(input.KeyLeftControl)
	d.in.Type([]rune("a/6")...)
	d.tick()
	want(t, "the search", d.tree.search.text, "a/6")
	want(t, "wants the keys, and opens no command line", d.WantsKeyboard() && !d.editor.line.open, true)
	d.tap(input.KeyEscape)
	want(t, "wants the Escape", d.WantsKeyboard(), true)
	d.wantListed("floor crate")
	want(t, "wants keys afterwards", d.WantsKeyboard(), false)
}

func TestAClickOnTheTreeFinishesAnEditFirst(t *testing.T) {
	d := newTreeDesk(t)
	d.Select(d.crate)
	d.click("Name")
	d.in.Type([]rune("box")...)
	d.tick()
	d.clickAt(d.tree.layout().rowBox(0))
	d.wantListed("floor box")
	want(t, "selected", d.Selected(), d.floor)

	d.size = image.Pt(330, 400) // the form covers the tree
	d.tick()
	d.clickAt(d.tree.layout().rowBox(1))
	want(t, "selected through the form", d.Selected(), d.floor)
}

func TestSearchingByNameComponentScriptAndNumber(t *testing.T) {
	d := newTreeDesk(t)
	guard := d.child(d.floor, ecs.Name("Ölwache"), patrol{})
	d.world.Spawn(ecs.Name("bodyguard"), script.Use("Spin"))
	d.world.Spawn(ecs.Name("#tag3"))
	for text, names := range map[string]string{
		"RAT": "crate", "ölW": "Ölwache", "collider": "floor crate", "body": "crate bodyguard", "has:body": "crate",
		"name:body": "bodyguard", "patrol": "Ölwache", "spin": "bodyguard", "collider  flo": "floor", "ghost": "",
		fmt.Sprint("#", guard.Serial()): "Ölwache", "3": "Ölwache #tag3", "#tag": "#tag3", " ": "floor crate bodyguard #tag3",
	} {
		d.searchFor(text)
		d.wantListed(names)
		d.tap(input.KeyEscape)
	}

	d.searchFor("guard")
	ecs.Component[ecs.Name](d.world).Set(guard, "guard")
	d.wantListed("guard bodyguard")
	want(t, "found", d.tree.search.count, 2)
	d.tap(input.KeyEnter)
	want(t, "selected by Enter", d.Selected(), guard)
	d.clickAt(iconAtEnd(d.tree.layout().searchBox()))
	d.wantListed("floor guard crate bodyguard #tag3")

	d.searchFor("crate")
	other := ecs.NewWorld()
	other.Spawn()
	twin := other.Spawn(ecs.Name("crate"))
	d.SetWorld(other)
	d.tick()
	want(t, "the search in another world", slices.Equal(d.tree.window.rows, []ecs.Entity{twin}), true)
}

func TestAFrameOfTheTreeCostsWhatIsShown(t *testing.T) {
	visits := func(n int) (flat, collapsed, expanded int) {
		d := newTreeDesk(t)
		all, churned := d.crowd(n), 0
		churn := func() {
			d.tick()
			churned += 100
			for _, e := range all[n/4+churned:][:100] {
				d.world.Destroy(e)
			}
			d.crowd(50)
			d.tick()
		}
		d.Select(all[n-1000])
		flat = d.visitsIn(churn)

		for _, e := range all[n/2:] {
			_ = d.world.SetParent(e, d.floor)
		}
		d.Select(d.floor)
		collapsed = d.visitsIn(churn)
		d.Select(all[n-1000])
		expanded = d.visitsIn(churn)
		d.ToggleTree()
		want(t, "visits while closed", d.visitsIn(churn), 0)
		return flat, collapsed, expanded
	}
	few, many := fmt.Sprint(visits(4000)), fmt.Sprint(visits(1_000_000))
	want(t, "visits among a million", many, few)
	t.Log("visits in two frames:", many)
}

func TestASearchOfAMillionIsSpreadOverFrames(t *testing.T) {
	const n = 1_000_000
	d := newTreeDesk(t)
	d.crowd(n, ecs.Name("hay"))
	needle := d.world.Spawn(ecs.Name("needle"))
	d.clickAt(d.tree.layout().searchBox())
	d.enter("needle")
	frames := 0
	for ; d.Busy(); frames++ {
		if visits := d.visitsIn(d.tick); visits > firstPassWork/4 {
			t.Fatalf("a frame visited %d entities", visits)
		}
	}
	want(t, "selected, though Enter came first", d.Selected(), needle)
	want(t, "done within 100 frames", frames < 100, true)
	want(t, "a frame then visits few", d.visitsIn(d.tick) < laterPassWork/4, true)

	d.searchFor("hay")
	want(t, "found", d.tree.search.count, n)
	d.world.DestroyAll(ecs.NewQuery(d.world))
	if visits := d.visitsIn(d.tick); visits > laterPassWork+recheckWork {
		t.Errorf("when all the results had gone, a frame visited %d", visits)
	}
	want(t, "rows", len(d.tree.window.rows), 0)
	d.ToggleTree()
	want(t, "visits while closed", d.visitsIn(d.tick), 0)
}

func TestASteadyTreeAllocatesNothing(t *testing.T) {
	d := newTreeDesk(t)
	d.world.Spawn(ecs.Name(strings.Repeat("long ", 50)))
	d.crowd(5000, patrol{})
	want(t, "allocations", testing.AllocsPerRun(20, d.tick), 0)
	d.searchFor("patrol")
	want(t, "allocations in a search", testing.AllocsPerRun(20, d.tick), 0)
}

func TestThePictureShowsTheTreeAndItsSelectedRow(t *testing.T) {
	d := newTreeDesk(t)
	d.size = image.Pt(600, 200)
	if err := d.frame.SetRender(soft.New()); err != nil {
		t.Fatal(err)
	}
	colorAt := func(row int) ui.Color {
		d.tick()
		picture, err := d.frame.Render().Picture()
		if err != nil {
			t.Fatal(err)
		}
		at := d.tree.layout().rowBox(row).Center()
		v := picture.RGBAAt(int(at.X), int(at.Y))
		return ui.Color(v.R)<<16 | ui.Color(v.G)<<8 | ui.Color(v.B)
	}
	d.Select(d.crate)
	want(t, "the floor's row", colorAt(0), ui.Background)
	want(t, "the crate's", colorAt(1), selectionColor)
	d.ToggleTree()
	want(t, "drawn when closed", colorAt(1) == selectionColor, false)
}

func TestCountsAreGrouped(t *testing.T) {
	for n, text := range map[int]string{0: "0", 999: "999", 1000: "1,000", 12_003_040: "12,003,040"} {
		want(t, "text", string(appendGrouped(nil, n)), text)
	}
}

// BenchmarkTree is a frame without a renderer. Compare the two sizes.
func BenchmarkTree(b *testing.B) {
	for _, n := range []int{1000, 1_000_000} {
		d := newTreeDesk(b)
		d.size = image.Pt(1280, 720)
		all := d.crowd(n, ecs.Name("particle"), patrol{})
		run := func(name string, before func()) {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				for b.Loop() {
					before()
					d.tick()
				}
			})
		}
		run("roots", func() {})
		d.searchFor("needle")
		run("searched", func() {})
		run("searching", func() { d.tree.search.complete = false })
		d.tap(input.KeyEscape)
		for _, e := range all[100:] {
			_ = d.world.SetParent(e, d.floor)
		}
		run("collapsed", func() {})
		d.ToggleTree()
		run("closed", func() {})
	}
}
