package inspector

import (
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestTypedValuesReachTheWorld(t *testing.T) {
	for _, scale := range []float64{1, 2} {
		d := newDesk(t)
		d.scale, d.size = scale, d.size.Mul(int(scale))
		d.retype("Transform.Position.X", "-2.5")
		d.retype("Collider.Layers", "0x11")
		d.retype("Collider.Shape.Size.Y", "3")
		d.retype("Sprite.Shape", "polygon 0 0, 1 0, 0 1")
		d.retype("Sprite.Color", "#102030")
		d.retype("Name", "box")
		d.retype("Tags", "red, heavy")
		d.retype("Tags", "heavy")
		want(t, "position", get[transform.Transform](d).Position.X, -2.5)
		want(t, "layers", get[physics.Collider](d).Layers, 17)
		want(t, "size", get[physics.Collider](d).Shape.Size(), geom.V(1, 3))
		want(t, "third point", get[render.Sprite](d).Shape.Point(2), geom.V(0, 1))
		want(t, "colour", get[render.Sprite](d).Color, render.Hex(0x102030))
		want(t, "name", d.world.Name(d.crate), "box")
		want(t, "only the tag that stayed", slices.Equal(d.world.Tags(d.crate), []string{"heavy"}), true)
	}
}

func TestBadTextIsRefusedWithAReason(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct{ path, text, reason string }{
		{"Transform.Rotation", "fast", "not a finite number"},
		{"Transform.Rotation", "NaN", "not a finite number"},
		{"Collider.Friction", "-1", "0 or more"},
		{"Collider.Group", "1.5", "whole number"},
		{"Sprite.Region.X", "70000", "65535"},
		{"Collider.Shape", "box 1", "circle 0.5"},
		{"Collider.Shape.Size.X", "0", "above 0"},
		{"Sprite.Color", "red", "#rrggbb"},
	} {
		before := d.shown(c.path)
		d.retype(c.path, c.text)
		d.wantProblem(c.path)
		d.wantProblem(c.reason)
		want(t, "the text left to correct", string(d.editor.line.text), c.text)
		d.tap(input.KeyEscape)
		want(t, c.path, d.shown(c.path), before)
	}
}

func TestTheCaretTabAndClickingAway(t *testing.T) {
	d := newDesk(t)
	d.click("Transform.Position.X")
	d.in.Type([]rune("135")...)
	d.tick()
	d.tap(input.KeyLeft)
	d.tap(input.KeyBackspace)
	d.in.Type('.')
	d.tap(input.KeyTab)
	d.in.Type('7')
	d.tick()
	d.click("Name")
	want(t, "position", get[transform.Transform](d).Position, geom.V(1.5, 7))
}

func TestDraggingScrubsANumber(t *testing.T) {
	d := newDesk(t)
	d.dragBy("Transform.Position.X", -250)
	want(t, "position", get[transform.Transform](d).Position.X, -2.5)
	d.dragBy("Collider.Friction", -200)
	want(t, "friction stops at", get[physics.Collider](d).Friction, 0)
	d.dragBy("Sprite.Order", 3*pointsPerWhole)
	want(t, "order", get[render.Sprite](d).Order, 3)
	d.in.Press(input.KeyLeftShift)
	d.dragBy("Transform.Rotation", 50)
	want(t, "rotation with Shift", get[transform.Transform](d).Rotation, 0.05)
	want(t, "typing after a drag", d.WantsKeyboard(), false)
}

func TestFlagsEnumsAndTheMode(t *testing.T) {
	d := newDesk(t)
	d.click("Body.Bullet")
	want(t, "bullet", get[physics.Body](d).Bullet, true)
	d.click("Sprite.enabled")
	want(t, "sprite enabled", ecs.Read[render.Sprite](d.world).Enabled(d.crate), false)
	for _, blend := range []string{"add", "multiply", "alpha"} {
		d.click("Sprite.Blend")
		want(t, "blend", get[render.Sprite](d).Blend.String(), blend)
	}
	d.tap(input.MouseRight)
	want(t, "blend after a right click", get[render.Sprite](d).Blend.String(), "multiply")
	d.click("Active")
	want(t, "active", d.world.Active(d.crate), false)
	d.click("mode Edit")
	want(t, "mode", schedule.ModeOf(d.world), schedule.Edit)
	d.click("mode Play")
	want(t, "mode", schedule.ModeOf(d.world), schedule.Play)
}

func TestAddingAndRemovingComponents(t *testing.T) {
	d := newDesk(t)
	d.click("add")
	if _, c := d.form.find("add Body"); c != nil {
		t.Error("it offers a component that the entity has")
	}
	d.click("add GravityScale")
	want(t, "default factor", get[physics.GravityScale](d).Factor, 1)

	d.retype("Sprite.Shape", "circle 2")
	d.click("Collider.remove")
	want(t, "has a collider", ecs.Read[physics.Collider](d.world).Has(d.crate), false)
	d.click("add")
	d.click("add Collider")
	want(t, "the new collider's radius", get[physics.Collider](d).Shape.Radius(), 2)

	d.click("Transform.remove")
	d.wantProblem("needs Transform")
	want(t, "has a transform", ecs.Read[transform.Transform](d.world).Has(d.crate), true)
}

func TestScriptsShowTheirStateAndProperties(t *testing.T) {
	d := newDesk(t)
	d.frame.SetPaused(false)
	d.click("add")
	d.click("add Spin")
	want(t, "state", d.shown("Spin.state"), "ready")
	d.retype("Spin.speed", "5")
	instance, _ := script.Find[*spin](d.world, d.crate)
	want(t, "the instance's speed", instance.Speed, 5)
	d.click("Spin.speed.reset")
	want(t, "speed", d.shown("Spin.speed"), "2 rad/s")
	d.click("Spin.enabled")
	want(t, "disabled", get[script.Scripts](d)[0].Disabled, true)
	d.click("Spin.remove")
	_, found := script.Find[*spin](d.world, d.crate)
	want(t, "still bound", found, false)
}

type patrol struct {
	Speed  float32 `unit:"m/s"`
	Route  []geom.Vec2
	Costs  map[string]int
	Leader ecs.Entity
	Next   *patrol
	Notes  any
}

func TestAGamesOwnComponentIsEditedWithoutTouchingSharedMemory(t *testing.T) {
	d := newDesk(t)
	shared := &patrol{Speed: 0.1, Route: []geom.Vec2{{X: 1}}, Costs: map[string]int{"mud": 3}}
	shared.Next = shared
	ecs.Component[patrol](d.world).Add(d.crate, *shared)
	want(t, "speed", d.shown("patrol.Speed"), "0.1 m/s")
	d.retype("patrol.Route.0.X", "9")
	d.retype("patrol.Costs.mud", "4")
	d.retype("patrol.Leader", "floor")
	want(t, "route", get[patrol](d).Route[0].X, 9)
	want(t, "cost", get[patrol](d).Costs["mud"], 4)
	want(t, "shared route", shared.Route[0].X, 1)
	want(t, "shared cost", shared.Costs["mud"], 3)
	d.click("patrol.Leader.select")
	want(t, "selected", d.Selected(), d.floor)
}

func TestTheCommandLine(t *testing.T) {
	d := newDesk(t)
	d.click("Collider") // folded
	d.click("close")
	d.enter("/floor")
	want(t, "selected", d.Selected(), d.floor)
	d.enter("/crate:position.x=3.5")
	want(t, "the keys of that frame were its own", d.WantsKeyboard(), true)
	d.enter("/Collider.Friction = 0.9")
	d.enter("/bullet=true")
	want(t, "position", get[transform.Transform](d).Position.X, 3.5)
	want(t, "friction", get[physics.Collider](d).Friction, 0.9)
	want(t, "bullet", get[physics.Body](d).Bullet, true)
	for command, reason := range map[string]string{
		"/ghost": "no entity", "/layers=1": "could be", "/Mass.Total=5": "no field", "/bullet=yes": "neither", "/=": "no field",
	} {
		d.enter(command)
		d.wantProblem(reason)
		d.tap(input.KeyEscape)
	}
	d.tick()
	want(t, "wants the keyboard afterwards", d.WantsKeyboard(), false)
}
