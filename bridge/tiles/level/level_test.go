package level_test

import (
	"errors"
	"io/fs"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"weak"

	"github.com/google/go-cmp/cmp"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/sync"
)

type door struct {
	To    ecs.Entity
	Uses  int
	MaxHP int `scene:"max_hp"`
}

type patrol struct {
	script.Base
	Speed float64     `script:""`
	Route []geom.Vec2 `script:""`
	Post  ecs.Entity  `script:""`
}

func newRegistry() *scene.Registry {
	r := sync.NewRegistry()
	level.Register(r)
	scene.Register[door](r, "Door", "Game")
	return r
}

// editor stands for a project's files: the objects of each level, which are called "a", "b" and so on.
type editor struct {
	*level.Project
	t      *testing.T
	w      *ecs.World
	files  fstest.MapFS
	levels [][]draft.Entity
	source *draft.Source
}

func open(t *testing.T, levels ...[]draft.Entity) *editor {
	t.Helper()
	e := &editor{t: t, w: ecs.NewWorld(), files: fstest.MapFS{"maps/a": {}, "maps/b": {}}, levels: levels}
	var err error
	e.Project, err = level.Open(plumbing.Key{}, newRegistry(), e.files, "maps/world", e.read)
	must(t, err)
	return e
}

func (e *editor) read(source *draft.Source, _ string) (levels []draft.Level, _ error) {
	e.source = source
	for i, objects := range e.levels {
		name := string(rune('a' + i))
		levels = append(levels, draft.Level{Name: name, Read: func() (draft.Content, error) {
			_, err := source.Read("maps/" + name)
			return draft.Content{File: "maps/" + name, Separator: "_", Root: draft.Entity{Name: name}, Objects: objects}, err
		}})
	}
	return levels, nil
}

func loaded(t *testing.T, objects ...draft.Entity) *editor {
	t.Helper()
	e := open(t, objects)
	must(t, e.Load(e.w))
	return e
}

// object returns a 2 by 1 box, with properties as names and values in turn.
func object(name string, properties ...any) draft.Entity {
	o := draft.Entity{Label: "object " + name, ID: name, Name: name, Outline: []draft.Shape{{Shape: geom.Box(2, 1)}}}
	for pair := range slices.Chunk(properties, 2) {
		o.Properties = append(o.Properties, draft.Property{Name: pair[0].(string), Value: pair[1]})
	}
	return o
}

func get[T any](e *editor, name string) T {
	e.t.Helper()
	value, ok := ecs.Read[T](e.w).Get(e.w.Find(name))
	if !ok {
		e.t.Fatalf("%s has no %T", name, value)
	}
	return value
}

func property[T any](e *editor, name, key string) T {
	e.t.Helper()
	value, err := level.Property[T](e.w, e.w.Find(name), key)
	must(e.t, err)
	return value
}

func saved(t *testing.T, w *ecs.World) string {
	t.Helper()
	var text strings.Builder
	must(t, newRegistry().Save(w, &text, "save.json"))
	return text.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got, cmp.Comparer(equal[ecs.Entity]), cmp.Comparer(equal[geom.Shape]), cmp.Comparer(equal[render.Color])); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func equal[T comparable](a, b T) bool { return a == b }

func TestPropertiesSetFieldsAndBringComponents(t *testing.T) {
	e := loaded(t, object("crate",
		"Body.type", "Kinematic", "Body.mass", "5", "Velocity.linear", " [9, 0]", "Text.content", "[1]",
		"Sprite.texture", `..\art\crate.png`, "Sprite.color", render.Hex(0x102030), "Text.font", draft.Path("f.ttf"),
		"Joint.motor.speed", 2, "Joint_motor_max", 3, "Door_max_hp", 7, "NoCasting", "{}",
		"GravityScale", map[string]any{"factor": 0.5}, "Light.radius", nil))
	want(t, "body", get[physics.Body](e, "crate"), physics.Body{Type: physics.KinematicBody, Mass: 5})
	want(t, "velocity", get[physics.Velocity](e, "crate").Linear, geom.V(9, 0))
	want(t, "a string that only looks like JSON", get[render.Text](e, "crate").Content, "[1]")
	want(t, "font", get[render.Text](e, "crate").Font, "maps/f.ttf")
	want(t, "sprite", get[render.Sprite](e, "crate"), render.Sprite{Texture: "art/crate.png", Color: render.Hex(0x102030)})
	want(t, "nested fields", get[physics.Joint](e, "crate").Motor, physics.Motor{Speed: 2, Max: 3})
	want(t, "a key that holds the separator", get[door](e, "crate").MaxHP, 7)
	want(t, "a whole component", get[physics.GravityScale](e, "crate").Factor, 0.5)
	get[render.NoCasting](e, "crate")
	want(t, "an empty field brings its component", ecs.Read[render.Light](e.w).Has(e.w.Find("crate")), false)
	want(t, "assets come from the project's files", scene.AssetFS(e.w, "art/crate.png") != nil, true)
}

func TestTheMembersOfAClassAreReadAsFieldsAre(t *testing.T) {
	cart := object("cart", "Velocity", map[string]any{"linear": "[9, 0]"}, "Collider", map[string]any{"shape": `{"circle": 3}`},
		"Sprite", map[string]any{"color": nil, "order": 2}, "loot", map[string]any{"at": "[1, 2]"})
	cart.Outline = append(cart.Outline, cart.Outline...)
	e := loaded(t, cart)
	want(t, "velocity", get[physics.Velocity](e, "cart").Linear, geom.V(9, 0))
	want(t, "a shape in place of the outline", get[physics.Collider](e, "cart").Shape, geom.Circle(3))
	want(t, "a member that is left empty", get[render.Sprite](e, "cart"), render.Sprite{Order: 2, Color: render.Hex(0xffffff)})
	want(t, "a game's own class", property[map[string]string](e, "cart", "loot"), map[string]string{"at": "[1, 2]"})
}

func TestNamesThatOnlyResembleFieldsStayReadable(t *testing.T) {
	e := loaded(t, object("lamp", "light_color", "red", "Light", true, "Light_flicker", 2, "Colider.friction", 1, "body.mass", 1,
		"path", []any{[2]float64{1, 2}}, "cry", draft.Path("../a.wav"), "self", draft.Ref("lamp")))
	want(t, "light_color", property[string](e, "lamp", "light_color"), "red")
	want(t, "Light", property[bool](e, "lamp", "Light"), true)
	want(t, "Light_flicker", property[int](e, "lamp", "Light_flicker"), 2)
	want(t, "path", property[[]geom.Vec2](e, "lamp", "path"), []geom.Vec2{geom.V(1, 2)})
	want(t, "cry", property[string](e, "lamp", "cry"), "a.wav")
	want(t, "self", property[ecs.Entity](e, "lamp", "self"), e.w.Find("lamp"))
	want(t, "warnings", len(e.Warnings()), 3)
	_, err := level.Property[int](e.w, e.w.Find("lamp"), "watts")
	want(t, "a missing property", errors.Is(err, tiles.ErrNoProperty), true)
	_, err = level.Property[int](e.w, e.w.Find("lamp"), "Light")
	want(t, "one of another type", err != nil && !errors.Is(err, tiles.ErrNoProperty), true)
}

func TestAnObjectWithAPhysicalPropertyCollidesByItsOutline(t *testing.T) {
	point, cart := object("point", "Body.mass", 1), object("cart", "Collider.friction", 0.1, "Body.mass", 1)
	point.Outline = nil
	cart.Outline = append(cart.Outline, draft.Shape{
		Shape: geom.Circle(1), Transform: transform.At(1, 0), Properties: []draft.Property{{Name: "Collider.sensor", Value: true}},
	})
	e := loaded(t, object("mark"), object("crate", "Body.mass", 1), object("ball", "Collider.shape", `{"circle": 3}`), point, cart)
	want(t, "crate", get[physics.Collider](e, "crate"), physics.Solid(geom.Box(2, 1)))
	want(t, "ball", get[physics.Collider](e, "ball").Shape, geom.Circle(3))
	colliders := ecs.Read[physics.Collider](e.w)
	for _, name := range []string{"mark", "point", "cart"} {
		want(t, name+" has a collider", colliders.Has(e.w.Find(name)), false)
	}
	var parts []physics.Collider
	for child := range e.w.Children(e.w.Find("cart")) {
		parts = append(parts, colliders.MustGet(child))
	}
	want(t, "the cart's parts", parts, []physics.Collider{
		{Shape: geom.Box(2, 1), Density: 1, Friction: 0.1}, {Shape: geom.Circle(1), Density: 1, Friction: 0.1, Sensor: true},
	})
}

func TestAClassNamesAPrefab(t *testing.T) {
	guard, zone, other := object("bob", "Door.uses", 2, "mood", "calm"), object(""), object("other")
	guard.Class, zone.Class, other.Class = "Guard", "zone", "Unknown"
	guard.Transform = transform.At(3, 4).Turned(1).Scaled(-1, 1)
	guard.Components = []any{render.Sprite{Texture: "editor.png"}, render.Parallax{}, render.Repeat{}, tiles.Sprite{}}
	e := open(t, []draft.Entity{guard, zone, other})
	_, err := newRegistry().Load(e.w, fstest.MapFS{"game/prefabs.json": {Data: []byte(`{"version": 1, "prefabs": {
		"guard": {"components": {
			"Transform": {"scale": [2, 2]}, "Sprite": {"texture": "guard.png"}, "Collider": {"shape": {"circle": 1}},
			"Door": {"to": "hat", "max_hp": 9}, "CustomProperties": {"mood": "angry", "rank": 3}
		}, "children": [{"id": "hat", "name": "hat"}]},
		"zone": {"name": "zone", "components": {"Collider": {"sensor": true}}}}}`)}}, "game/prefabs.json")
	must(t, err)
	must(t, e.Load(e.w))
	want(t, "transform", get[transform.Transform](e, "bob"), transform.At(3, 4).Turned(1).Scaled(-2, 2))
	want(t, "door", get[door](e, "bob"), door{e.w.Find("hat"), 2, 9})
	want(t, "texture", get[render.Sprite](e, "bob").Texture, "game/guard.png")
	get[render.Parallax](e, "bob")
	want(t, "the editor's repeats", ecs.Read[render.Repeat](e.w).Has(e.w.Find("bob")), false)
	want(t, "the editor's tile beside the prefab's sprite", ecs.Read[tiles.Sprite](e.w).Has(e.w.Find("bob")), false)
	want(t, "the prefab's shape", get[physics.Collider](e, "bob").Shape, geom.Circle(1))
	want(t, "a prefab without a shape", get[physics.Collider](e, "zone"), physics.Sensor(geom.Box(2, 1)))
	want(t, "mood", property[string](e, "bob", "mood"), "calm")
	want(t, "rank", property[int](e, "bob", "rank"), 3)
	want(t, "a class without a prefab", e.w.Tags(e.w.Find("other")), []string{"Unknown"})
	e.Unload(e.w)
	want(t, "entities left", e.w.Len(), 0)
}

func TestReferencesFollowLevelsAsTheyComeAndGo(t *testing.T) {
	e := open(t,
		[]draft.Entity{object("in", "Door.to", draft.Ref("out"), "exits", []draft.Ref{"out", "in", "deleted"}, "kept", 1,
			"Patrol.post", draft.Ref("out"), "Patrol.route", "[[1, 2]]", "Scripts_Patrol_speed", 4)},
		[]draft.Entity{object("out", "Door.to", draft.Ref("in"))})
	must(t, script.Register(e.w, script.NewClass[patrol]("Patrol", nil)))
	frame, err := sync.New(e.w, sync.Config{})
	must(t, err)
	must(t, e.Load(e.w, "a"))
	in := e.w.Find("in")
	want(t, "before the other level", get[door](e, "in").To, ecs.Entity{})
	ecs.Write[door](e.w).Edit(in).Uses = 5
	for range 2 {
		must(t, frame.Simulate(time.Second/60, nil))
		must(t, e.Load(e.w, "a", "b"))
		must(t, frame.Simulate(time.Second/60, nil))
		out := e.w.Find("out")
		want(t, "forwards", get[door](e, "in"), door{To: out, Uses: 5})
		want(t, "backwards", get[door](e, "out").To, in)
		want(t, "in a list", property[[]ecs.Entity](e, "in", "exits"), []ecs.Entity{out, in, {}})
		want(t, "another property", property[int](e, "in", "kept"), 1)
		p, _ := script.Find[*patrol](e.w, in)
		want(t, "in a script", []any{p.Post, p.Route, p.Speed}, []any{out, []geom.Vec2{geom.V(1, 2)}, 4.0})
		e.Unload(e.w, "b")
		_, there := e.Loaded(e.w, "b")
		want(t, "unloaded", []bool{there, e.w.Alive(out), e.w.Alive(in)}, []bool{false, false, true})
	}
}

func TestALevelThatARestoreBringsBackCanBeSavedAndUnloadedAgain(t *testing.T) {
	e := loaded(t, object("in"))
	frame, err := sync.New(e.w, sync.Config{History: 2})
	must(t, err)
	must(t, frame.Simulate(time.Second/60, nil))
	text, hash := saved(t, e.w), frame.Hash()
	for range 2 {
		e.Unload(e.w)
		want(t, "entities left", e.w.Len(), 0)
		must(t, frame.Simulate(time.Second/60, nil))
		must(t, frame.Restore(1))
		want(t, "the save", saved(t, e.w), text)
		want(t, "the hash", frame.Hash(), hash)
	}
}

func TestAMistakeIsNamedAndLeavesTheWorldAsItWas(t *testing.T) {
	for message, bad := range map[string]draft.Entity{
		`property "Body.mas": unknown field "mas" (did you mean "mass"?)`:   object("x", "Body.mas", 1),
		`property "Velocity.linear": expected [x, y], found a list of 1`:    object("x", "Velocity.linear", "[1]"),
		`property "Door.to": expected a reference to an object, found "in"`: object("x", "Door.to", "in"),
		`property "odd": json: unsupported value: NaN`:                      object("x", "odd", math.NaN()),
	} {
		e := open(t, []draft.Entity{object("in", "Body.mass", 1)}, []draft.Entity{bad})
		hooks := 0
		e.w.OnInitialized(func(ecs.Entity) { hooks++ })
		var mistake *scene.Error
		if err := e.Load(e.w); !errors.As(err, &mistake) || err.Error() != "maps/b: object x: "+message {
			t.Errorf("got %v, want %s", err, message)
		}
		want(t, "entities and hooks", []int{e.w.Len(), hooks}, []int{0, 0})
	}
	e := open(t, nil, nil)
	want(t, "an unknown level", e.Load(e.w, "a", "c").Error(), `maps/world: there is no level "c"; the levels are a, b`)
}

func TestHooksSeeTheWholeLevel(t *testing.T) {
	e := open(t, []draft.Entity{object("in", "Door.to", draft.Ref("out")), object("out")})
	seen := 0
	e.w.OnInitialized(func(entity ecs.Entity) {
		if d, has := ecs.Read[door](e.w).Get(entity); has && e.w.Name(d.To) == "out" {
			seen++
		}
	})
	must(t, e.Load(e.w))
	want(t, "doors that lead somewhere", seen, 1)
}

func TestAFailedReloadLeavesTheOldLevelsStanding(t *testing.T) {
	e := loaded(t, object("old"))
	before := saved(t, e.w)
	e.levels = [][]draft.Entity{{object("new")}, nil, nil}
	want(t, "a missing file", errors.Is(e.Reload(e.w), fs.ErrNotExist), true)
	want(t, "the world", saved(t, e.w), before)
	want(t, "levels", len(e.Levels()), 1)
	want(t, "files to watch", e.Files(), []string{"maps/a", "maps/b", "maps/c"})

	e.files["maps/c"] = &fstest.MapFile{}
	must(t, e.Reload(e.w))
	want(t, "old and new", []bool{e.w.Find("old").IsZero(), e.w.Find("new").IsZero()}, []bool{true, false})
	want(t, "entities, with the added levels", e.w.Len(), 4)

	e.Unload(e.w, "b")
	must(t, e.Reload(e.w))
	want(t, "entities, without the unloaded level", e.w.Len(), 3)
}

func TestASavedLevelLoadsToTheSameWorld(t *testing.T) {
	e := loaded(t, object("in", "Door.to", draft.Ref("out"), "Body.mass", 2, "next", draft.Ref("out"), "cry", draft.Path("a.wav"),
		"none", nil, "Scripts.Later.speed", 1), object("out"))
	text := saved(t, e.w)
	e.w = ecs.NewWorld()
	_, err := newRegistry().Load(e.w, fstest.MapFS{"save.json": {Data: []byte(text)}}, "save.json")
	must(t, err)
	want(t, "the second save", saved(t, e.w), text)
	want(t, "next", property[ecs.Entity](e, "in", "next"), e.w.Find("out"))
	want(t, "cry", property[string](e, "in", "cry"), "maps/a.wav")
}

func TestAWorldLetsGoOfAProjectThatHasNoLevelInIt(t *testing.T) {
	for name, use := range map[string]func(*editor){
		"unloaded": func(e *editor) {
			must(t, e.Load(e.w))
			e.Unload(e.w)
		},
		"only reloaded": func(e *editor) { must(t, e.Reload(e.w)) },
		"failed to load": func(e *editor) {
			if clear(e.files); e.Load(e.w) == nil {
				t.Error("a level loaded without its file")
			}
		},
	} {
		e := open(t, []draft.Entity{object("in")})
		use(e)
		w, project := e.w, weak.Make(e.Project)
		e.Project = nil
		if runtime.GC(); project.Value() != nil {
			t.Errorf("the world keeps a project that was %s", name)
		}
		runtime.KeepAlive(w)
	}
}

func TestStreamingAllocatesNothingWhileNoLevelComesOrGoes(t *testing.T) {
	e := open(t, []draft.Entity{object("in")}, []draft.Entity{object("out")})
	must(t, e.Load(e.w, "a"))
	want(t, "allocations", alloctest.Count(func() {
		e.Unload(e.w, "b")
		if err := e.Load(e.w, "a"); err != nil {
			t.Error(err)
		}
	}), 0)
}

// The file is as the second release wrote it, and must never be edited.
func TestAStoredSceneLoadsEveryKindOfProperty(t *testing.T) {
	e := &editor{t: t, w: ecs.NewWorld()}
	_, err := newRegistry().LoadFile(e.w, "testdata/version1.json")
	must(t, err)
	want(t, "coins", property[int](e, "chest", "coins"), 3)
	want(t, "locked", property[bool](e, "chest", "locked"), true)
	want(t, "label", property[string](e, "chest", "label"), "Gold")
	want(t, "glow", property[render.Color](e, "chest", "glow"), render.Hex(0x102030))
	want(t, "key", property[ecs.Entity](e, "chest", "key"), e.w.Find("key"))
	want(t, "creak", property[string](e, "chest", "creak"), "testdata/sfx/creak.wav")
	want(t, "route", property[[]geom.Vec2](e, "chest", "route"), []geom.Vec2{geom.V(1, 2)})
	want(t, "loot", property[map[string]float64](e, "chest", "loot"), map[string]float64{"odds": 0.5})
}

func TestMaterialTakesOnlyColliderProperties(t *testing.T) {
	got, err := open(t).source.Material(object("", "Collider.oneWay", true, "Body.mas", 1).Properties)
	must(t, err)
	want(t, "material", got, physics.Collider{Density: 1, Friction: 0.6, OneWay: true})
}
