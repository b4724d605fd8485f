package script_test

import (
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
)

type span struct{ Min, Max float32 }

type tuned struct {
	script.Base
	Speed   float64        `script:",unit=m/s"`
	Lives   uint8          `script:"hp"`
	Armed   bool           `script:""`
	Title   string         `script:""`
	Path    []geom.Vec2    `script:",unit=m"`
	Address netip.Addr     `script:""`
	Reach   geom.Shape     `script:""`
	Range   span           `script:""`
	Loot    map[string]int `script:""`
	Target  ecs.Entity     `script:""`
	Squad   []ecs.Entity   `script:""`
	Scratch int

	speedAtAttach float64
}

func (c *tuned) Attach() { c.speedAtAttach = c.Speed }

func tunedStage(t *testing.T) *stage {
	t.Helper()
	s := newStage(t, schedule.Config{Audit: true})
	s.register(script.NewClass("Tuned", func() *tuned { return &tuned{Speed: 1, Range: span{1, 2}} }))
	return s
}

func (s *stage) tuned(e ecs.Entity) *tuned {
	found, _ := script.Find[*tuned](s.World, e)
	return found
}

type encodedSpeed float64

func (e encodedSpeed) Decode(into any) error {
	*into.(*float64) = 2 * float64(e)
	return nil
}

func TestOverridesConvertWithoutLoss(t *testing.T) {
	for _, c := range []struct {
		name         string
		given, value any
	}{
		{"speed", 3, 3.0},
		{"SPEED", "-Infinity", math.Inf(-1)},
		{"speed", encodedSpeed(4), 8.0},
		{"hp", 200.0, uint8(200)},
		{"armed", true, true},
		{"title", ecs.Name("boss"), "boss"},
		{"path", []geom.Vec2{{X: 1}}, []geom.Vec2{{X: 1}}},
		{"path", [][]int{{1, 2}}, []geom.Vec2{{X: 1, Y: 2}}},
		{"address", "192.0.2.1", netip.MustParseAddr("192.0.2.1")},
		{"address", netip.IPv6Loopback(), netip.IPv6Loopback()},
		{"reach", geom.Circle(2), geom.Circle(2)},
		{"range", map[string]any{"max": 5}, span{1, 5}},
		{"range", struct{ Min, Max int }{3, 4}, span{3, 4}},
		{"loot", map[string]float64{"gold": 2}, map[string]int{"gold": 2}},
		{"target", nil, ecs.Entity{}},
	} {
		s := tunedStage(t)
		e := s.Spawn(script.Use("Tuned", script.Props{c.name: c.given}))
		s.frame()
		var overridden []any
		for _, p := range script.Properties(s.World, e, "Tuned") {
			if p.Overridden {
				overridden = append(overridden, p.Value)
			}
		}
		if !reflect.DeepEqual(overridden, []any{c.value}) {
			t.Errorf("%s = %v gives %v, want %v", c.name, c.given, overridden, c.value)
		}
		want(t, "the speed at Attach", s.tuned(e).speedAtAttach, s.tuned(e).Speed)
	}
}

func TestBadOverridesAreReportedOnceAndTheScriptRuns(t *testing.T) {
	loop := []any{nil}
	loop[0] = loop
	for _, c := range []struct {
		name    string
		given   any
		message string
	}{
		{"sped", 1, `it has no property "sped" (known: speed, hp,`},
		{"scratch", 1, `it has no property "scratch"`},
		{"speed", "fast", `property "speed": the value is "fast"; it must be a number`},
		{"speed", func() {}, `property "speed": a property cannot hold a func()`},
		{"hp", 256, `property "hp": the value is 256; it must be a whole number that fits uint8`},
		{"hp", -1, `property "hp": the value is -1`},
		{"hp", 1.5, `property "hp": the value is 1.5`},
		{"path", [][]int{{1}}, `property "path": element 0: the value is a list of 1; it must be a list of 2`},
		{"path", loop, `property "path": the value contains itself`},
		{"address", "nowhere", `property "address": ParseAddr`},
		{"range", map[string]int{"max": 9, "mid": 1}, `property "range": script_test.span has no field "mid"`},
		{"target", "boss", `property "target": the value is "boss"; it must be an entity`},
	} {
		s := tunedStage(t)
		e := s.Spawn(script.Use("Tuned", script.Props{c.name: c.given}))
		s.frame()
		want(t, "setting another", script.SetProperty(s.World, e, "Tuned", "armed", true), nil)
		s.frame()
		s.wantErrors(`entity 1: script "Tuned": ` + c.message)
		got := s.tuned(e)
		want(t, "the script", fmt.Sprint(s.state(e), got.Speed, got.Range, got.Armed), "ready 1 {1 2} true")
		if err := script.SetProperty(s.World, e, "Tuned", c.name, c.given); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("SetProperty gives %v, want %q", err, c.message)
		}
	}
}

func TestEditsReachTheInstanceAndLeaveItsOtherProperties(t *testing.T) {
	s := tunedStage(t)
	e := s.Spawn(script.Use("Tuned", script.Props{"speed": "fast", "hp": 9}))
	s.frame()
	s.wantErrors("speed")
	got := s.tuned(e)
	got.Lives = 4
	(*ecs.Write[script.Scripts](s.World).Edit(e))[0].Props["speed"] = 7
	s.frame()
	want(t, "corrected", fmt.Sprint(got.Speed, got.Lives), "7 4")
	want(t, "error", script.SetProperty(s.World, e, "Tuned", "HP", 9), nil)
	script.ResetProperty(s.World, e, "Tuned", "speed")
	want(t, "set and reset", fmt.Sprint(got.Speed, got.Lives), "1 9")
}

func TestReferencesPointIntoEachInstance(t *testing.T) {
	s := tunedStage(t)
	prefab := &ecs.Prefab{
		Components: []any{script.Use("Tuned", script.Props{"target": ecs.Ref("gun"), "squad": []ecs.Entity{ecs.Ref("gun")}})},
		Children:   []*ecs.Prefab{{ID: "gun", Name: "gun"}},
	}
	for range 2 {
		e := s.Instantiate(prefab)
		gun := s.FindDescendant(e, "gun")
		want(t, "references", [2]ecs.Entity{s.tuned(e).Target, s.tuned(e).Squad[0]}, [2]ecs.Entity{gun, gun})
	}
}

func TestInstancesDoNotShareAList(t *testing.T) {
	s := tunedStage(t)
	component := script.Use("Tuned", script.Props{"path": []geom.Vec2{{X: 1}}})
	s.tuned(s.Spawn(component)).Path[0].X = 2
	want(t, "x", s.tuned(s.Spawn(component)).Path[0].X, 1)
}

type retuned struct {
	script.Base
	Pace float64 `script:",unit=km/h,was=speed"`
	Jump float64 `script:""`
}

func TestOverridesSurviveAddedRemovedAndRenamedFields(t *testing.T) {
	for _, mode := range []schedule.Mode{schedule.Play, schedule.Edit} {
		s := tunedStage(t)
		e := s.Spawn(script.Use("Tuned", script.Props{"speed": 7, "hp": 3}))
		s.tuned(e).Scratch = 5
		schedule.SetMode(s.World, mode)
		s.register(script.NewClass("Tuned", func() *retuned { return &retuned{Jump: 2} }))
		s.frame()
		s.wantErrors(`no property "hp"`)
		want(t, "properties", fmt.Sprint(script.Properties(s.World, e, "Tuned")), "[{pace km/h 7 true false} {jump  2 false false} {hp  3 true true}]")

		schedule.SetMode(s.World, schedule.Play)
		s.register(script.NewClass[tuned]("Tuned", nil))
		got := s.tuned(e)
		want(t, "the first class again", fmt.Sprint(got.Speed, got.Lives, got.Scratch), "7 3 0")
	}
}

type (
	wrongHook struct{ script.Base }
	wrongType struct {
		script.Base
		Done chan bool `script:""`
	}
	wrongTag struct {
		script.Base
		Speed float64 `script:"unit=m/s"`
	}
	hidden struct {
		script.Base
		speed float64 `script:""`
	}
	clashing struct {
		script.Base
		Speed float64 `script:""`
		Pace  float64 `script:",was=Speed"`
	}
)

func (*wrongHook) Update() {}

func TestRegisterRefusesMistakesAndChangesNothing(t *testing.T) {
	for message, class := range map[string]script.Class{
		"its method Update is a func(); it must be a func(float64)": script.NewClass[wrongHook]("Bad", nil),
		"field Done: a property cannot hold a chan bool":            script.NewClass[wrongType]("Bad", nil),
		"put a name or a comma first":                               script.NewClass[wrongTag]("Bad", nil),
		"field speed: a property must be exported":                  script.NewClass("Bad", func() *hidden { return &hidden{speed: 1} }),
		`another property has or had the name "Speed"`:              script.NewClass[clashing]("Bad", nil),
		"given twice":  script.NewClass[tuned]("Good", nil),
		"needs a name": {},
	} {
		w := ecs.NewWorld()
		if err := script.Register(w, script.NewClass[tuned]("Good", nil), class); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("the error is %v, want %q", err, message)
		}
		want(t, "classes", len(script.Classes(w)), 0)
	}
}
