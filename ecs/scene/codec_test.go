package scene

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

type everything struct {
	Stats
	Text    string
	Big     uint64
	Small   float32
	Grid    [2][2]int
	Shapes  []geom.Shape
	Counts  map[string]int
	ByID    map[int]string
	ByMood  map[mood]bool
	Next    *everything
	Raw     json.RawMessage
	Range   span
	Grey    grey
	Scratch int `scene:"-"`
	Title   int `scene:"rank,order=-1"`
}

type Stats struct{ HP, UVScale int }

// span is a number, or a list of two.
type span struct{ Low, High float64 }

func (s span) MarshalScene() (any, error) {
	if s.Low == s.High {
		return s.Low, nil
	}
	return [2]float64{s.Low, s.High}, nil
}

func (s *span) UnmarshalScene(decode func(any) error) error {
	var both [2]float64
	if decode(&both[0]) == nil {
		both[1] = both[0]
	} else if err := decode(&both); err != nil {
		return err
	}
	if both[0] > both[1] {
		return errors.New("the range is upside down")
	}
	*s = span{both[0], both[1]}
	return nil
}

// grey has a text form that rounds.
type grey struct{ Level float64 }

func (g grey) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "grey %.1f", g.Level), nil }

func (g *grey) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "grey %f", &g.Level)
	return err
}

func TestEveryKindOfFieldHasItsForm(t *testing.T) {
	r, w := testRegistry(), ecs.NewWorld()
	a, b := geom.V(0, 1), geom.V(2, 3)
	want := everything{
		Stats: Stats{1, 2}, Text: "a\"\\\n\x01\xff😀", Big: math.MaxUint64, Small: 0.1, Grid: [2][2]int{{1, 2}, {3, 4}},
		Shapes: []geom.Shape{{}, geom.Polygon(a, b), geom.Segment(a, b), geom.Loop()},
		Counts: map[string]int{"b": 2, "B": 1}, ByID: map[int]string{-1: "x"}, ByMood: map[mood]bool{1: true},
		Next: &everything{Range: span{2, 2}, Grey: grey{0.5}, Raw: json.RawMessage("1")},
		Raw:  json.RawMessage(`{"k": [true, "v"]}`), Range: span{1, 2}, Grey: grey{0.25}, Title: 7,
	}
	saved := want
	saved.Scratch = 9
	w.Spawn(saved)
	text := `{"rank": 7, "hp": 1, "uvScale": 2, "text": "a\"\\\n\u0001\udcff😀", "big": 18446744073709551615, "small": 0.1, ` +
		`"grid": [[1, 2], [3, 4]], "shapes": [null, {"polygon": [[0, 1], [2, 3]]}, {"segment": [[0, 1], [2, 3]]}, {"loop": []}], ` +
		`"counts": {"B": 1, "b": 2}, "byID": {"-1": "x"}, "byMood": {"calm": true}, ` +
		`"next": {"rank": 0, "raw": 1, "range": 2, "grey": "grey 0.5"}, "raw": {"k": [true, "v"]}, "range": [1, 2], "grey": {"level": 0.25}}`
	if got := mustSave(t, r, w); !strings.Contains(got, text) || !json.Valid([]byte(got)) {
		t.Fatalf("got %s\nwant valid JSON with %s", got, text)
	}
	loaded, s := roundTrip(t, r, w)
	wantEqual(t, get[everything](loaded, s.Entities()[0]), want)
}

func TestFloatsRoundTripToTheBit(t *testing.T) {
	r := testRegistry()
	check := func(f float64) {
		w := ecs.NewWorld()
		w.Spawn(transform.Transform{Rotation: f}, everything{Small: float32(f)})
		loaded, s := roundTrip(t, r, w)
		wide, narrow := get[transform.Transform](loaded, s.Entities()[0]).Rotation, get[everything](loaded, s.Entities()[0]).Small
		wantEqual(t, fmt.Sprintf("%x %x", wide, narrow), fmt.Sprintf("%x %x", f, float32(f)))
	}
	for _, f := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), math.MaxFloat64, math.SmallestNonzeroFloat64} {
		check(f)
	}
	rapid.Check(t, func(t *rapid.T) { check(rapid.Float64().Draw(t, "f")) })
}

func TestAnyBytesSurviveInAString(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text")
		v, err := parse(string(appendQuoted(nil, want)))
		if err != nil || v.text() != want {
			t.Fatalf("%q did not survive: %v", want, err)
		}
	})
	wantEqual(t, unescape(`\ud83d\ude00\u00e9\/\ud83d`), "😀é/\ufffd")
}

func TestAnEnumOutOfRangeIsSavedAsANumber(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(look{Mood: 200})
	loaded, s := roundTrip(t, testRegistry(), w)
	wantEqual(t, get[look](loaded, s.Entities()[0]).Mood, 200)
}

func TestLoadingNeverWritesThroughADefault(t *testing.T) {
	w := ecs.NewWorld()
	defaults := func() everything {
		return everything{Counts: map[string]int{"a": 1}, Shapes: []geom.Shape{geom.Circle(1)}, Next: &everything{Text: "kept"}}
	}
	ecs.TypeOf[everything](w).SetDefault(defaults())
	s, err := testRegistry().Load(w, holding(withEntities(
		`{"components": {"Everything": {"counts": {"b": 2}, "shapes": [null], "next": {"hp": 3.0}}}}`)), levelName)
	must(t, err)
	wantEqual(t, ecs.TypeOf[everything](w).Default(), any(defaults()))
	wantEqual(t, get[everything](w, s.Entities()[0]),
		everything{Counts: map[string]int{"b": 2}, Shapes: []geom.Shape{{}}, Next: &everything{Text: "kept", Stats: Stats{HP: 3}}})
}

func TestAValueThatContainsItselfFailsTheSave(t *testing.T) {
	w, loop := ecs.NewWorld(), &everything{}
	loop.Next = loop
	w.Spawn(*loop)
	wantError(t, testRegistry().Save(w, io.Discard, levelName), "the value contains itself")
}

func TestRegisteringWhatCannotBeSavedPanicsWithTheRemedy(t *testing.T) {
	type opaque struct{ _ int }
	for want, register := range map[string]func(*Registry){
		"field OnHit: func() has no form": func(r *Registry) { Register[struct{ OnHit func() }](r, "A", "") },
		"scene.opaque has no form":        func(r *Registry) { Register[struct{ All []*opaque }](r, "A", "") },
		"two fields called":               func(r *Registry) { Register[struct{ ID, Id int }](r, "A", "") }, //nolint:revive // the clash is the point
		"cannot be a key":                 func(r *Registry) { Register[struct{ M map[float64]int }](r, "A", "") },
		`"SOLID" is empty or taken`:       func(r *Registry) { Register[Stats](r, "SOLID", "") },
		"already registered":              Omit[solid],
		`"Entities" is empty or taken`:    func(r *Registry) { RegisterSection(r, "Entities", Stats{}, ecs.WriteResource[Stats]) },
		`unknown tag option "omitempty"`: func(r *Registry) {
			Register[struct {
				N int `scene:",omitempty"`
			}](r, "A", "")
		},
	} {
		t.Run(want, func(t *testing.T) {
			defer func() { wantError(t, fmt.Errorf("%v", recover()), want) }()
			register(testRegistry())
		})
	}
}

func TestComponentsAreListedByCategory(t *testing.T) {
	var got []string
	for _, c := range testRegistry().Components() {
		got = append(got, c.Category+"/"+c.Alias)
	}
	wantEqual(t, got, []string{"Art/Look", "Core/Scripts", "Core/Transform", "Physics/Link", "Physics/Solid", "Test/Everything"})
	wantEqual(t, testRegistry().Components()[0].Type == reflect.TypeFor[look](), true)
}
