package inspector

import (
	"image"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/ui"
)

func TestFieldsHaveUnitsAndDerivedOnesAreReadOnly(t *testing.T) {
	d := newDesk(t)
	d.click("Mass")
	for path, text := range map[string]string{
		"Transform.Position.X": "0 m", "Transform.Rotation": "0 rad", "Collider.Density": "1 kg/m²",
		"Velocity.Linear.X": "0 m/s", "Mass.Total": "1 kg",
	} {
		want(t, path, d.shown(path), text)
	}
	d.retype("Mass.Total", "5")
	d.dragBy("Mass.Total", 50)
	want(t, "mass", get[physics.Mass](d).Total, 1)
}

func TestEveryRegisteredComponentCanBeShown(t *testing.T) {
	d := newDesk(t)
	d.world.SetErrorHandler(func(error) {}) // some defaults are incomplete, such as a joint's
	for _, c := range d.types.registry.Components() {
		want(t, "adding "+c.Alias, give(d.crate, d.world.Type(c.Type)), nil)
		want(t, "heading", d.shown(c.Alias), c.Alias)
	}
	want(t, "a hinge's motor", d.shown("Joint.Motor.Speed"), "0 rad/s")
	ecs.Write[physics.Joint](d.world).Edit(d.crate).Type = physics.PrismaticJoint
	want(t, "a slider's motor", d.shown("Joint.Motor.Speed"), "0 m/s")
}

func TestLookingMarksNothing(t *testing.T) {
	d := newDesk(t)
	script.Add(d.world, d.crate, "Spin")
	d.frame.SetPaused(false)
	for range 60 {
		d.tick()
	}
	want(t, "asleep", get[physics.Body](d).Asleep, true)
	q := ecs.NewQuery(d.world)
	changes := q.Changes(ecs.Read[transform.Transform](q), ecs.Read[physics.Body](q), ecs.Read[physics.Velocity](q),
		ecs.Read[physics.Collider](q), ecs.Read[render.Sprite](q), ecs.Read[script.Scripts](q), ecs.Read[ecs.Name](q))
	changed := func() (n int) {
		for _, batch := range changes.Drain() {
			n += batch.Len()
		}
		return n
	}
	changed()

	want(t, "picked", Pick(d.world, geom.V(0, 0.5), render.View{}), d.crate)
	d.click("Name")
	for range 40 { // through every value, none of which may be written back rounded
		d.tap(input.KeyTab)
	}
	d.tap(input.KeyEscape)
	d.retype("Collider.Density", "1.0") // what it is already
	d.click("World")
	d.click("add")
	d.click("add")
	want(t, "entities marked", changed(), 0)
	want(t, "asleep", get[physics.Body](d).Asleep, true)

	d.retype("Collider.Friction", "0.1")
	want(t, "entities marked by an edit", changed(), 1)
}

func TestTheHierarchyIsWalkedByClicking(t *testing.T) {
	d := newDesk(t)
	var children []ecs.Entity
	adopt := func(n int) int {
		for range n {
			children = append(children, d.world.Spawn())
			if err := d.world.SetParent(children[len(children)-1], d.crate); err != nil {
				t.Fatal(err)
			}
		}
		d.form.refresh()
		return len(d.form.rows)
	}
	want(t, "rows with 100,000 children", adopt(10), adopt(99_990))
	d.click("Hierarchy.next")
	d.click(children[childrenShown].String())
	want(t, "selected", d.Selected(), children[childrenShown])
	d.click(d.crate.String())
	want(t, "selected", d.Selected(), d.crate)

	d.click("Hierarchy.next")
	for _, child := range children[1:] {
		d.world.Destroy(child)
	}
	want(t, "the child left", d.shown(children[0].String()), children[0].String())
}

func TestAnEditEndsWithItsSubject(t *testing.T) {
	d := newDesk(t)
	d.click("Sprite.Order")
	ecs.Component[render.Sprite](d.world).Remove(d.crate)
	d.enter("5")
	want(t, "the sprite came back", ecs.Read[render.Sprite](d.world).Has(d.crate), false)

	d.click("Transform.Rotation")
	d.world.Destroy(d.crate)
	d.enter("5")
	d.tick()
	want(t, "selected", d.Selected(), ecs.Entity{})
	want(t, "wants input", d.WantsKeyboard() || d.WantsPointer(), false)
}

func TestAReloadFindsTheSelectionByName(t *testing.T) {
	d := newDesk(t)
	d.world.Destroy(d.crate)
	reloaded := d.world.Spawn(ecs.Name("crate"))
	d.SetWorld(d.world)
	want(t, "in the same world", d.Selected(), reloaded)

	other := ecs.NewWorld()
	reloaded = other.Spawn(ecs.Name("crate"))
	d.SetWorld(other)
	want(t, "in another world", d.Selected(), reloaded)
	d.SetWorld(ecs.NewWorld())
	want(t, "in an empty world", d.Selected(), ecs.Entity{})
}

func TestScrollingAndWhoHasThePointer(t *testing.T) {
	d := newDesk(t)
	last := float64(len(d.form.rows) - d.form.layout().rows)
	d.hover("Name")
	d.in.AddScroll(geom.V(0, -1000))
	d.tick()
	want(t, "scroll after the wheel", d.form.scroll, last)
	d.in.MoveCursor(d.form.layout().trackBox().Min.Add(geom.V(5, 1)))
	d.in.Press(input.MouseLeft)
	d.tick()
	want(t, "scroll at the top of the bar", d.form.scroll, 0)
	d.in.MoveCursor(geom.V(10, 1000))
	d.tick()
	want(t, "scroll at the bottom", d.form.scroll, last)
	want(t, "keeps its own drag", d.WantsPointer(), true)
	d.in.Release(input.MouseLeft)
	d.tick()

	d.in.Press(input.MouseLeft)
	d.tick()
	d.hover("Name")
	d.tick()
	want(t, "takes over a drag in the world", d.WantsPointer(), false)

	d.size = image.Point{}
	d.tap(input.MouseLeft)
	want(t, "selected while minimised", d.Selected(), d.crate)
}

func TestPickPrefersCollidersAndThenTheTopmostSprite(t *testing.T) {
	d := newDesk(t)
	w := d.world
	sprite := func(shape geom.Shape, order int, layers render.Layers) ecs.Entity {
		return w.Spawn(transform.At(0, 4).Scaled(2, 2), render.Sprite{Shape: shape, Order: order, Layers: layers})
	}
	disc, backdrop := sprite(geom.Circle(0.5), 1, 0), sprite(geom.Box(5, 5), 0, 0)
	wedge := sprite(geom.Polygon(geom.V(1, 0), geom.V(2, 0), geom.V(2, 1)), 0, 0)
	wire := sprite(geom.Segment(geom.V(-2, 0), geom.V(-2, 1)), 0, 0)
	sprite(geom.Box(50, 50), 9, 2)
	d.tick()
	for point, e := range map[geom.Vec2]ecs.Entity{
		{X: 0, Y: 0.5}: d.crate, {X: 0.9, Y: 4}: disc, {X: 0.9, Y: 4.9}: backdrop, {X: 3.5, Y: 4.5}: wedge,
		{X: 2.5, Y: 5.5}: backdrop, {X: -4.1, Y: 5}: wire, {X: 30, Y: 30}: {},
	} {
		want(t, "picked", Pick(w, point, render.View{Camera: render.Camera{Layers: 1}}), e)
	}
}

func TestPickingAndTheOutlineGoByParallaxAndYSort(t *testing.T) {
	d := newDesk(t)
	w := d.world
	camera := w.Spawn(transform.At(100, 0), render.Camera{})
	hill := w.Spawn(transform.At(50, 0), render.Sprite{}, render.Parallax{Factor: geom.V(0.5, 1)})
	near := w.Spawn(transform.At(104, 0), render.Sprite{}, render.YSort{})
	far := w.Spawn(transform.At(104, 0.5), render.Sprite{}, render.YSort{})
	w.Spawn(transform.At(104, 0), render.Fill(geom.Box(3, 3), render.Color{})) // the youngest, but not sorted
	pick := func(x, y float64) ecs.Entity {
		d.tick()
		view, _ := render.ViewsOf(w).Of(camera)
		return Pick(w, geom.V(x, y), view)
	}
	want(t, "picked where the hill is drawn", pick(100, 0), hill)
	want(t, "picked where it stands", pick(50, 0), ecs.Entity{})
	want(t, "outlined at", outline{world: w}.place(hill).Origin, geom.V(100, 0))
	want(t, "picked of three", pick(104, 0.25), near)
	want(t, "picked of two", pick(104, 0.75), far)
	ecs.Component[render.NoParallax](w).Add(camera, render.NoParallax{})
	want(t, "picked without parallax", pick(50, 0), hill)
}

func TestThePictureShowsThePanelTheOutlineAndARefusal(t *testing.T) {
	d := newDesk(t)
	d.size = image.Pt(800, 200)
	d.world.Spawn(transform.At(0, 0), render.Camera{Height: 4})
	if err := d.frame.SetRender(soft.New()); err != nil {
		t.Fatal(err)
	}
	count := func(c ui.Color, area image.Rectangle) (n int) {
		d.tick()
		picture, err := d.frame.Render().Picture()
		if err != nil {
			t.Fatal(err)
		}
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if v := picture.RGBAAt(x, y); ui.Color(v.R)<<16|ui.Color(v.G)<<8|ui.Color(v.B) == c {
					n++
				}
			}
		}
		return n
	}
	world, panel := image.Rect(0, 0, 470, 200), image.Rect(470, 0, 800, 200)
	want(t, "an outline round the crate", count(ui.Accent, world) > 4*45, true)
	want(t, "red before", count(ui.Bad, panel), 0)
	d.retype("Transform.Rotation", "x")
	want(t, "a red frame", count(ui.Bad, panel) > 200, true)
	d.Select(ecs.Entity{})
	want(t, "pixels left when closed", count(ui.Accent, world)+count(ui.Background, panel), 0)
	want(t, "allocations when closed", testing.AllocsPerRun(10, func() {
		d.Update(&d.in, geom.Rect{}, 1)
		d.Draw()
	}), 0)
}
