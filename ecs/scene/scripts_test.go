package scene

import (
	"io"
	"math"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
)

const patrols = `{"version": 1,
	"prefabs": {"guard": {"id": "self", "components": {"Scripts": {
		"Patrol": {"speed": 1, "route": [{"$ref": "self"}, {"$REF": "post"}], "skin": {"$path": "guard.png"}, "cry": "post"},
		"Blink": {"$disabled": true}, "Snore": {}}},
		"children": [{"name": "post", "id": "post"}]}},
	"entities": [
		{"id": "post"},
		{"id": "one", "prefab": "guard"},
		{"id": "two", "prefab": "guard", "components": {"Scripts": {
			"Shout": {"big": 18446744073709551615}, "Snore": null, "Blink": {"$disabled": false}, "Patrol": {"SPEED": 0.1, "boss": {"$ref": "post"}}}}}]}`

func propertyOf[T any](t *testing.T, s script.Script, name string) (into T) {
	t.Helper()
	must(t, s.Props[name].(script.Encoded).Decode(&into))
	return into
}

func TestScriptsOfUnknownClassesKeepTheirPropertiesAndReferences(t *testing.T) {
	r := testRegistry()
	w, s := mustLoad(t, r, patrols)
	for range 2 {
		third, err := Instantiate(w, "guard")
		must(t, err)
		for _, guard := range []ecs.Entity{s.Entity("one"), s.Entity("two"), third} {
			patrol := get[script.Scripts](w, guard)[0]
			wantEqual(t, propertyOf[[]ecs.Entity](t, patrol, "route"), []ecs.Entity{guard, w.FindDescendant(guard, "post")})
			wantEqual(t, propertyOf[string](t, patrol, "skin"), "levels/guard.png")
			wantEqual(t, propertyOf[string](t, patrol, "cry"), "post")
		}
		one, two := get[script.Scripts](w, s.Entity("one")), get[script.Scripts](w, s.Entity("two"))
		wantEqual(t, []string{two[0].Class, two[1].Class, two[2].Class}, []string{"Patrol", "Blink", "Shout"})
		wantEqual(t, []bool{one[1].Disabled, two[1].Disabled, two[0].Props["speed"] == nil}, []bool{true, false, true})
		wantEqual(t, propertyOf[float64](t, two[0], "SPEED"), 0.1)
		wantEqual(t, propertyOf[ecs.Entity](t, two[0], "boss"), s.Entity("post"))
		wantEqual(t, propertyOf[uint64](t, two[2], "big"), math.MaxUint64)
		w, s = roundTrip(t, r, w)
	}
	var elsewhere strings.Builder
	must(t, r.Save(w, &elsewhere, "saves/1.json"))
	wantEqual(t, strings.Count(elsewhere.String(), `{"$path": "../levels/guard.png"}`), 5)
}

func TestPropertiesGivenInGoAreSavedByTheirTypes(t *testing.T) {
	r, w := testRegistry(), ecs.NewWorld()
	gate, gone := w.Spawn(ecs.Name("gate")), w.Spawn()
	w.Destroy(gone)
	w.Spawn(script.Use("A", script.Props{
		"at": geom.V(1, math.Inf(1)), "area": geom.Circle(2), "mood": mood(1), "none": nil, "gone": gone,
		"mixed": []any{1, map[string]any{"to": gate}}, "link": link{A: gate}, "look": look{Image: "levels/a.png"},
	}).And("B"))
	want := `"Scripts": {"A": {"area": {"circle": 2}, "at": [1, "Infinity"], "gone": null, ` +
		`"link": {"a": {"$ref": "gate"}, "b": null, "others": [], "grudges": null}, ` +
		`"look": {"image": {"$path": "a.png"}, "window": [0, 0, 0, 0], "mood": "idle", "layer": 0}, ` +
		`"mixed": [1, {"to": {"$ref": "gate"}}], "mood": "calm", "none": null}, "B": {}}`
	if saved := mustSave(t, r, w); !strings.Contains(saved, want) {
		t.Fatalf("got %s\nwant %s", saved, want)
	}
	loaded, s := roundTrip(t, r, w)
	a := get[script.Scripts](loaded, s.Entities()[1])[0]
	wantEqual(t, propertyOf[link](t, a, "link").A, s.Entity("gate"))
	wantEqual(t, propertyOf[look](t, a, "look").Image, "levels/a.png")
	wantEqual(t, propertyOf[geom.Shape](t, a, "area"), geom.Circle(2))

	kept := geom.V(7, 7)
	wantError(t, a.Props["mixed"].(script.Encoded).Decode(&kept), "[1]: expected a number, found an object")
	wantEqual(t, kept, geom.V(7, 7))
	wantError(t, a.Props["mood"].(script.Encoded).Decode(&gate), `expected an entity, such as {"$ref": "gate"}, found "calm"`)
}

func TestPropertiesWithoutAFormFailASave(t *testing.T) {
	for want, override := range map[string]func(ecs.Entity) any{
		"Scripts.A.x: func() has no form":    func(ecs.Entity) any { return func() {} },
		"Scripts.A.x: a map in a script's":   func(e ecs.Entity) any { return map[ecs.Entity]int{e: 1} },
		`"$ref" or "$path" as keys; use a l`: func(ecs.Entity) any { return map[string]int{"$ref": 1} },
	} {
		w := ecs.NewWorld()
		w.Spawn(script.Use("A", script.Props{"x": override(w.Spawn())}))
		wantError(t, testRegistry().Save(w, io.Discard, levelName), want)
	}
}

func TestMistakesInScriptsAreLocated(t *testing.T) {
	for scripts, want := range map[string]string{
		`["A"]`:                                  `1:70: entity "gate": Scripts: expected classes with their properties`,
		`{"A": {}, "A": {}}`:                     `Scripts: the key "A" is given twice`,
		`{"A": {"x": 1, "X": 2}}`:                `Scripts.A: the property "X" is given twice`,
		`{"A": {"x": [{"$ref": "gat"}]}}`:        `Scripts.A.x: no entity in the same file or prefab has the id "gat" (did you mean "gate"?)`,
		`{"A": {"x": {"y": 1, "$ref": "gate"}}}`: `an object with the key "$ref" can have no other`,
		`{"A": {"x": {"$path": 1}}}`:             `Scripts.A.x: expected a string, found 1`,
		`{"A": {"$disable": true}}`:              `unknown key "$disable"`,
		`{"A": {"$disabled": 1}}`:                `Scripts.A.$disabled: expected true or false`,
	} {
		_, err := testRegistry().Load(ecs.NewWorld(), holding(withEntities(`{"id": "gate", "components": {"Scripts": `+scripts+`}}`)), levelName)
		wantError(t, err, want)
	}
}
