package sync_test

import (
	"bytes"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// version1 is a saved file that every later release must load to the same values. Only ever add to it.
const version1 = "testdata/version1.json"

func loadVersion1(t *testing.T) *game {
	t.Helper()
	g := newGame(t, sync.Config{})
	_, err := sync.NewRegistry().LoadFile(g.w, version1)
	g.must(err)
	return g
}

func version1Text(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile(version1)
	if err != nil {
		tb.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func physicsOfVersion1(w *ecs.World) map[string][]any {
	box, capsule, v := w.Find("box"), w.Find("capsule"), geom.V
	oneWay, negative := physics.Solid(geom.Segment(v(0, 0), v(4, 0))), physics.Solid(geom.Shape{})
	oneWay.OneWay, negative.Friction = true, -1
	return map[string][]any{
		"box": {
			transform.At(0.1, -2.5).Turned(math.Pi).Scaled(-1, 2),
			physics.Body{Mass: 2, LinearDamping: 0.1, AngularDamping: 0.2, FixedRotation: true, Bullet: true, NeverSleep: true},
			physics.Collider{Shape: geom.Box(1, 2), Density: 3, Friction: 0.25, Restitution: 0.5, SurfaceSpeed: -1, Layers: 6, Ignore: physics.AllLayers, Group: -3},
			physics.Velocity{Linear: v(1e-7, 4), Angular: -1}, physics.GravityScale{}, physics.ConstantForce{Force: v(1, 2), Torque: 3},
		},
		"circle": {physics.Sensor(geom.Circle(0.2))},
		"capsule": {
			physics.Body{Type: physics.KinematicBody, Asleep: true, Teleport: true}, physics.Solid(geom.Capsule(1, 2)),
			physics.Mover{Shape: geom.Capsule(1, 2), Velocity: v(1, -2), Up: v(-0.6, 0.8), MaxSlope: 0.7, StepHeight: 0.3, Ignore: 2, DropThrough: true},
		},
		"polygon":      {physics.Static(), physics.Solid(geom.Polygon(v(0, 0), v(1, 0), v(0, 1)))},
		"segment":      {oneWay},
		"chain":        {physics.Solid(geom.Chain(v(0, 0), v(1, 1), v(2, 0)))},
		"loop":         {physics.Solid(geom.Loop(v(0, 0), v(3, 0), v(0, 3)))},
		"out of range": {negative},
		"revolute": {physics.Joint{
			A: box, B: capsule, AnchorA: v(1, 2), AnchorB: v(3, 4), Limit: physics.Limit{Lower: -1, Upper: 1},
			Motor: physics.Motor{Speed: 2, Max: 50}, CollideConnected: true, Rest: physics.Rest{Angle: 0.5, Known: true},
		}},
		"prismatic": {physics.Joint{Type: physics.PrismaticJoint, B: box, Axis: v(0.6, 0.8)}},
		"distance":  {physics.Joint{Type: physics.DistanceJoint, B: box, Length: 2, Spring: physics.Spring{Hz: 4, DampingRatio: 0.5}}},
		"rope":      {physics.Joint{Type: physics.RopeJoint, B: box, BreakForce: 100, BreakTorque: 10, Broken: true}},
		"weld":      {physics.Joint{Type: physics.WeldJoint, B: box, Rest: physics.Rest{Paired: true}}},
		"motor":     {physics.Joint{Type: physics.MotorJoint, B: box, Target: v(1, 1), MaxForce: 5, MaxTorque: 6, Correction: 0.5}},
		"mouse":     {physics.Joint{Type: physics.MouseJoint, B: box, Target: v(2, 2)}},
		"cart":      {physics.Body{Mass: 20}},
		"wheel":     {physics.Joint{Type: physics.WheelJoint, A: w.Find("cart"), B: w.Find("wheel")}},
	}
}

func renderingOfVersion1() map[string][]any {
	white := render.Hex(0xffffff)
	return map[string][]any{
		"box": {render.Sprite{
			Shape: geom.Box(1, 2), Texture: "testdata/art/sheet.png", Region: render.Cell(1, 2, 16, 32), Outline: 0.05, Order: -2, Layers: 3,
			Color: render.Hex(0xd9913b).WithAlpha(0x80), Blend: render.BlendAdd, Filter: render.FilterNearest, FlipX: true, FlipY: true,
		}},
		"circle":       {render.NoCasting{}},
		"polygon":      {render.Sprite{Color: white, Blend: render.BlendMultiply}},
		"out of range": {render.Sprite{Color: white, Blend: 9}},
		"camera": {
			render.Camera{
				Height: 12, Width: 18, Zoom: 2, Viewport: render.Viewport{X: 0.5, Y: 0.125, Width: 0.25, Height: 0.75}, Layers: 1, Order: 1,
				Background: render.Hex(0), Target: "testdata/minimap", Resolution: render.Resolution{Width: 256, Height: 128},
			},
			render.NoLighting{}, render.Ambient{Color: render.Hex(0x202040)},
			render.PostEffect{Source: "uniform vec2 k;\nvec4 effect(vec2 uv) { return source(uv * k); }", Params: render.Params{"k": {1, 0.5}}, Order: 2, Layers: 1},
		},
		"lamp": {
			render.Light{Color: render.Hex(0xffddaa), Radius: 6, Intensity: 2, Softness: 0.5, Layers: 1, Casters: 2, NoShadows: true},
			render.Viewer{Shape: geom.Box(8, 2), Offset: geom.V(4, 1), Layers: 2},
		},
		"lake": {render.Water{
			Shape: geom.Box(30, 4), Color: render.Hex(0x104070).WithAlpha(0x80), Reflectivity: 0.9,
			Amplitude: 0.1, Wavelength: 1, Period: 2, Phase: 0.25, Still: true, Order: 5, Layers: 1,
		}},
		"sign": {render.Text{Content: "Выход →\n\"exit\"", Order: 3, Layers: 1, TextStyle: render.TextStyle{
			Font: "testdata/fonts/title.ttf", Size: 2, Color: render.Hex(0x3fe070),
			Align: render.AlignRight, Anchor: render.AnchorBaseline, Wrap: 8, LineSpacing: 1.5,
		}}},
		"label": {render.Text{Content: "1", TextStyle: render.TextStyle{Font: render.FontMono, Align: render.AlignCenter, Anchor: render.AnchorMiddle}}},
	}
}

func TestVersion1LoadsEveryComponent(t *testing.T) {
	w := loadVersion1(t).w
	checked := map[reflect.Type]bool{reflect.TypeFor[script.Scripts](): true} // by a test of their own
	for _, byName := range []map[string][]any{physicsOfVersion1(w), renderingOfVersion1()} {
		for name, components := range byName {
			for _, wanted := range components {
				checked[reflect.TypeOf(wanted)] = true
				if got := w.Type(reflect.TypeOf(wanted)).Get(w.Find(name)); !reflect.DeepEqual(got, wanted) {
					t.Errorf("%s has %+v\nwant %+v", name, got, wanted)
				}
			}
		}
	}
	later := ecs.NewWorld()
	if _, err := sync.NewRegistry().LoadFile(later, "testdata/version1-added.json"); err != nil {
		t.Fatal(err)
	}
	for _, component := range sync.NewRegistry().Components() {
		want(t, component.Alias+" is in a file", checked[component.Type] || later.Type(component.Type).InUse(), true)
	}
	lost := ecs.Read[transform.Transform](w).MustGet(w.Find("out of range"))
	want(t, "the infinite position", lost.Position, geom.V(math.Inf(1), math.Inf(-1)))
	want(t, "the rotation is NaN", math.IsNaN(lost.Rotation), true)
	want(t, "the settings", *physics.SettingsOf(w), physics.Settings{Gravity: geom.V(0.5, -9.81), Hz: 120, NeverSleep: true})
}

func TestVersion1LoadsHierarchyOrderAndFlags(t *testing.T) {
	w := loadVersion1(t).w
	box, circle, capsule := w.Find("box"), w.Find("circle"), w.Find("capsule")
	want(t, "the entities", w.Len(), 22)
	want(t, "the box's children", slices.Equal(slices.Collect(w.Children(box)), []ecs.Entity{circle, w.Find("label")}), true)
	want(t, "the order of creation", slices.IsSortedFunc([]ecs.Entity{box, capsule, circle, w.Find("sign"), w.Find("label")}, ecs.Entity.Compare), true)
	want(t, "the tags", strings.Join(w.Tags(box), " "), "loot 木箱")
	want(t, "what is active", [2]bool{w.Active(box), w.Active(circle)}, [2]bool{true, false})
	colliders := ecs.Read[physics.Collider](w)
	want(t, "what is enabled", [2]bool{colliders.Enabled(box), colliders.Enabled(capsule)}, [2]bool{true, false})
	want(t, "the polygon has a Velocity", ecs.Read[physics.Velocity](w).Has(w.Find("polygon")), false)
}

type drive struct {
	script.Base
	Speed        float64      `script:""`
	Wheel, Cargo ecs.Entity   `script:""`
	Horn         string       `script:""`
	Tint         render.Color `script:""`
	Route        []geom.Vec2  `script:""`
	Zone         geom.Shape   `script:""`
}

func TestVersion1LoadsScriptsAndPrefabs(t *testing.T) {
	g := loadVersion1(t)
	w, cart := g.w, g.w.Find("cart")
	g.must(script.Register(w, script.NewClass("Drive", func() *drive { return &drive{} })))
	d, found := script.Find[*drive](w, cart)
	if !found {
		t.Fatal("the cart has no script")
	}
	wanted := drive{d.Base, 2.5, w.Find("wheel"), w.Find("box"), "testdata/sounds/horn.wav", render.Hex(0xff8800), []geom.Vec2{{Y: 1}, {X: 2, Y: 3}}, geom.Circle(3)}
	want(t, "the properties are as saved", reflect.DeepEqual(*d, wanted), true)
	blink := ecs.Read[script.Scripts](w).MustGet(cart)[1]
	want(t, "the second script is Blink, disabled", blink.Class == "Blink" && blink.Disabled, true)

	spare, err := scene.Instantiate(w, "cart", transform.Position(geom.V(9, 9)))
	g.must(err)
	wheel, sprites := w.FindDescendant(spare, "wheel"), ecs.Read[render.Sprite](w)
	d, _ = script.Find[*drive](w, spare)
	want(t, "the spare's speed", d.Speed, 1)
	want(t, "the spare's wheel", d.Wheel, wheel)
	want(t, "the spare's axle", ecs.Read[physics.Joint](w).MustGet(wheel), physics.Joint{Type: physics.WheelJoint, A: spare, B: wheel})
	want(t, "the wheel's texture", sprites.MustGet(wheel).Texture, "testdata/art/wheel.png")
	want(t, "the wheel is a hidden part", w.HasTag(wheel, "part") && !sprites.Enabled(wheel), true)
}

func TestVersion1SavesToTheSameBytes(t *testing.T) {
	g := loadVersion1(t)
	var saved bytes.Buffer
	g.must(sync.NewRegistry().Save(g.w, &saved, version1))
	want(t, "the saved file", saved.String(), version1Text(t))
}

// appendUnused adds the paths of the saved fields in which none of the values differs from the default.
func appendUnused(unused []string, path string, base reflect.Value, values []reflect.Value) []string {
	isLeaf := true
	if base.Kind() == reflect.Struct {
		for field, inBase := range base.Fields() {
			if field.IsExported() && field.Tag.Get("scene") != "-" {
				var inValues []reflect.Value
				for _, v := range values {
					inValues = append(inValues, v.FieldByIndex(field.Index))
				}
				isLeaf, unused = false, appendUnused(unused, path+"."+field.Name, inBase, inValues)
			}
		}
	}
	differs := func(v reflect.Value) bool {
		return v.Type().Size() == 0 || !reflect.DeepEqual(v.Interface(), base.Interface())
	}
	if isLeaf && !slices.ContainsFunc(values, differs) {
		unused = append(unused, path)
	}
	return unused
}

func TestVersion1SetsEveryField(t *testing.T) {
	g := loadVersion1(t)
	w := g.w
	// The first file never changes, so the fields that came later have one of their own.
	_, err := sync.NewRegistry().LoadFile(w, "testdata/version1-added.json")
	g.must(err)
	unused := appendUnused(nil, "physics", reflect.ValueOf(physics.DefaultSettings()), []reflect.Value{reflect.ValueOf(*physics.SettingsOf(w))})
	for _, component := range sync.NewRegistry().Components() {
		typ := w.Type(component.Type)
		var values []reflect.Value
		for _, e := range oldestFirst(w) {
			if typ.Has(e) {
				values = append(values, reflect.ValueOf(typ.Get(e)))
			}
		}
		unused = appendUnused(unused, component.Alias, reflect.ValueOf(typ.Default()), values)
	}
	if len(unused) > 0 {
		t.Errorf("%s leaves these at their defaults, so a release could lose them unnoticed: %v", version1, unused)
	}
}

// A saved file has none of these forms, so the fixture cannot hold them.
func TestVersion1LoadsWhatOnlyPeopleWrite(t *testing.T) {
	w := ecs.NewWorld()
	_, err := loadText(w, `{"version": 1,
		"prefabs": {"base": {"tags": ["a"], "components": {
			"Text": {"content": "x", "align": "right", "anchor": "bottom"}, "Sprite": {"blend": "add", "filter": "nearest"}, "Light": {},
			"Joint": {"limit": {"lower": -1, "upper": 1}}, "Scripts": {"Blink": {}, "Drive": {}}}}},
		"entities": [
			{"name": "plain", "prefab": "base", "parent": "edited"},
			{"id": "edited", "name": "edited", "prefab": "base", "tags": ["b"], "without": ["Light"], "components": {
				"Text": {"align": "left", "anchor": "top"}, "Sprite": {"blend": "alpha", "filter": "linear"},
				"Joint": {"limit": {"upper": 2}}, "Scripts": {"Blink": null}}}]}`)
	if err != nil {
		t.Fatal(err)
	}
	plain, edited, texts := w.Find("plain"), w.Find("edited"), ecs.Read[render.Text](w)
	want(t, "the parent", w.Parent(plain), edited)
	want(t, "the prefab's anchor", texts.MustGet(plain).Anchor, render.AnchorBottom)
	want(t, "the text", texts.MustGet(edited), render.Text{Content: "x"})
	want(t, "the sprite", ecs.Read[render.Sprite](w).MustGet(edited), render.Sprite{Color: render.Hex(0xffffff)})
	want(t, "the limit", ecs.Read[physics.Joint](w).MustGet(edited).Limit, physics.Limit{Lower: -1, Upper: 2})
	want(t, "the tags", strings.Join(w.Tags(edited), " "), "a b")
	want(t, "it has a light", ecs.Read[render.Light](w).Has(edited), false)
	scripts := ecs.Read[script.Scripts](w).MustGet(edited)
	want(t, "only Drive is left", len(scripts) == 1 && scripts[0].Class == "Drive", true)
}
