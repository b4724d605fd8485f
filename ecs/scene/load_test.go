package scene

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestAVersion1FileLoadsAndSavesUnchanged(t *testing.T) {
	r := testRegistry()
	w, s := mustLoad(t, r, levelText(t))
	bob := s.Entity("bob")
	wantEqual(t, namesOf(w, s.Entities()), "地面 bob hinge knob")
	wantEqual(t, get[transform.Transform](w, bob), transform.At(3, 6).Turned(0.1).Scaled(-1, 1))
	wantEqual(t, get[solid](w, bob), solid{geom.Capsule(1, 2), 1, 0.6, true})
	wantEqual(t, get[look](w, bob).Image, "common/bob.png")
	wantEqual(t, get[link](w, w.Find("hinge")), link{A: s.Entity("floor"), Others: []ecs.Entity{bob}})
	wantEqual(t, []bool{w.Active(bob), w.HasTag(bob, "loot"), ecs.Read[solid](w).Enabled(bob)}, []bool{false, true, false})
	wantEqual(t, w.Parent(w.Find("knob")), bob)
	wantEqual(t, ecs.ReadResource[weather](w).Get(), weather{geom.V(2, 0), 60})
	wantEqual(t, mustSave(t, r, w), levelText(t))
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFilesAsPeopleTypeThemLoadAlike(t *testing.T) {
	r, level := testRegistry(), levelText(t)
	head, entities, _ := strings.Cut(level, `"entities"`)
	words := regexp.MustCompile(`"\w+":|"calm"|true|false|null|\["Solid"\]`)
	for name, text := range map[string]string{
		"byte-order mark":   "\ufeff" + level,
		"CRLF":              strings.ReplaceAll(level, "\n", "\r\n"),
		"CR with comments":  strings.ReplaceAll(level, "\n", " // note\r"),
		"UTF-16 LE":         inUTF16("\ufeff"+level, binary.LittleEndian),
		"UTF-16 BE":         inUTF16("\ufeff"+level, binary.BigEndian),
		"UTF-16 LE, no BOM": inUTF16(level, binary.LittleEndian),
		"UTF-16 BE, no BOM": inUTF16(level, binary.BigEndian),
		"block comments":    "/* é */" + strings.ReplaceAll(level, ": ", "/**/:/* \"\n */") + "// end",
		"trailing commas":   strings.NewReplacer("}", ",}", "]", ",]").Replace(level),
		"no-break spaces":   strings.ReplaceAll(level, "  ", "\u00a0\t"),
		"upper case":        head + words.ReplaceAllStringFunc(`"entities"`+entities, strings.ToUpper),
		"backslashes":       strings.ReplaceAll(level, "../common/", `..\\common\\`),
		"escapes":           strings.ReplaceAll(level, "地面", `\u5730\u9762`),
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := mustLoad(t, r, text)
			wantEqual(t, mustSave(t, r, w), level)
		})
	}
	w, s := mustLoad(t, r, withEntities(`{"components": {"Look": {"mood": "VERYANGRY"}}}`))
	wantEqual(t, get[look](w, s.Entities()[0]).Mood, 2)
}

var mistakes = map[string]string{
	``:                          `1:1: expected a value, but the file ends here`,
	`[]`:                        `1:1: expected a scene, such as`,
	`{}`:                        `1:1: the file has no version; add "version": 1`,
	`{"fog": 1, "version": 2}`:  `1:23: the file has version 2, and this program reads up to 1`,
	`{"version": "1"}`:          `1:13: version: expected 1, found "1"`,
	`{"version": 1} x`:          `1:16: expected the end of the file, found 'x'`,
	`{"version": 1 "a": 2}`:     `1:15: expected ',' or '}', found '"'`,
	`{"version": 1,,}`:          `1:15: expected a key in double quotes, found ','`,
	`{“version”: 1}`:            `1:2: expected a key in double quotes, found “; strings take straight`,
	`{"version": .5}`:           `1:13: .5 is not a value`,
	`{"a": -Infinity}`:          `1:7: JSON has no number -Infinity; write the string "-Infinity"`,
	`{"version": 1 /* `:         `1:15: this comment is never closed`,
	`{"version": [1`:            `1:13: the file ends before this '[' is closed`,
	"{\r\n\"é\": \"caf\xe9\"}":  `2:10: this is neither UTF-8 nor UTF-16`,
	"{\"a\n\": 1}":              `1:2: this string is not closed on its line`,
	`{"a": "art\crate.png"}`:    `1:11: this backslash starts no escape`,
	`{"version":1,"Version":1}`: `1:14: the key "version" is given twice`,
	`{"version":1,"entites":1}`: `1:14: unknown key "entites" (did you mean "entities"?)`,

	`{"version": 1, "weather": {"hz": "fast"}}`:                                                         `1:34: weather.hz: expected a number, found "fast"`,
	`{"version": 1, "prefabs": {"a": {}, "A": {}}}`:                                                     `1:37: the prefab "A" is given twice`,
	`{"version": 1, "prefabs": {"a": {"prefab": "b"}, "b": {"children": [{"prefab": "a"}]}}}`:           `prefab "b", entity 2: a prefab cannot contain itself: "a" uses "b" uses "a"`,
	"{\"version\": 1,\n \"prefabs\": {\"unused\": {\"components\": {\"Solid\": {\"x\": 1}}}}}":          `2:50: prefab "unused": Solid: unknown field "x" (known: shape, density, friction, sensor)`,
	`{"version": 1, "prefabs": {"a": {"components": {"Link": {"a": "x"}}}}, "entities": [{"id": "x"}]}`: `prefab "a": Link.a: no entity in the same file or prefab has the id "x"`,

	withEntities("{},\n" + `{"components": {"Soild": {}}, "name": "crate"}`): `2:17: entity "crate": unknown component "Soild" (did you mean "Solid"?)`,
	withEntities(`{"id": "a"},` + "\n" + `{"id": "a"}`):                      `2:8: entity "a": id: the id "a" is already used on line 1`,
	withEntities(`{"children": [{"id": "a"}], "id": "a"}`):                   `the id "a" is already used`,
	withEntities(`{"prefab": "ghost"}`):                                      `entity 1: prefab: unknown prefab "ghost"`,
	withEntities(`{"tags": ["a", 1]}`):                                       `tags[1]: expected a string, found 1`,
	withEntities(`{"disabled": ["Lok"]}`):                                    `disabled[0]: unknown component "Lok" (did you mean "Look"?)`,
	withEntities(`{"parent": "x"}`):                                          `parent: no entity in the same file`,
	withEntities(`{"id": "a", "children": [{"parent": "a"}]}`):               `entity 2: parent: only an entity directly in "entities"`,
	withEntities(`{"parent": "b", "children": [{"id": "b"}]}`):               `entity 1: parent: this makes the entity its own ancestor`,
	withEntities(`{"id": "a", "parent": "a"}`):                               `its own ancestor`,

	withComponent(`"Solid": {}, "solid": {}`):                     `the component "Solid" is given twice`,
	withComponent(`"Solid": {"fricton": 1}`):                      `Solid: unknown field "fricton" (did you mean "friction"?)`,
	withComponent(`"Solid": {"friction": 1e999}`):                 `Solid.friction: 1e999 is too large`,
	withComponent(`"Solid": {"shape": {"box": [1]}}`):             `Solid.shape.box: expected [width, height], found a list of 1`,
	withComponent(`"Solid": {"shape": {"loop": [[1, true]]}}`):    `Solid.shape.loop[0][1]: expected a number, found true`,
	withComponent(`"Solid": {"shape": {"segment": []}}`):          `expected two points`,
	withComponent(`"Solid": {"shape": {}}`):                       `a shape needs a kind`,
	withComponent(`"Solid": {"shape": {"circle": 1, "loop": 1}}`): `a shape has one kind`,
	withComponent(`"Look": {"mood": "clam"}`):                     `Look.mood: unknown value "clam" (did you mean "calm"?)`,
	withComponent(`"Look": {"layer": 128}`):                       `Look.layer: expected a whole number from -128 to 127, found 128`,
	withComponent(`"Look": {"layer": 1.5}`):                       `expected a whole number`,
	withComponent(`"Link": {"b": "flor"}`):                        `Link.b: no entity in the same file or prefab has the id "flor" (did you mean "floor"?)`,
	withComponent(`"Everything": {"scratch": 1}`):                 `unknown field "scratch"`,
	withComponent(`"Everything": {"counts": {"a": 1, "a": 2}}`):   `Everything.counts: the key "a" is given twice`,
	withComponent(`"Everything": {"byID": {"1": "", "01": ""}}`):  `in two spellings`,
	withComponent(`"Everything": {"raw": {"a": 1, "a": 2}}`):      `Everything.raw: the key "a" is given twice`,
	withComponent(`"Everything": {"range": [2, 1]}`):              `1:86: entity 2: Everything.range: the range is upside down`,
}

func withComponent(text string) string {
	return withEntities(`{"id": "floor"}, {"components": {` + text + `}}`)
}

func TestAMistakeIsLocatedAndLeavesTheWorldAlone(t *testing.T) {
	r := testRegistry()
	for text, want := range mistakes {
		t.Run(want, func(t *testing.T) {
			w, _ := mustLoad(t, r, levelText(t))
			w.OnInitialized(func(ecs.Entity) { t.Error("an entity was spawned") })
			_, err := r.Load(w, holding(text), levelName)
			wantError(t, err, want)
			var located *Error
			if !errors.As(err, &located) || located.File != levelName || located.Line == 0 || located.Column == 0 {
				t.Errorf("%#v has no position", err)
			}
			wantEqual(t, mustSave(t, r, w), levelText(t))
		})
	}
}

func TestAMissingFileIsErrNotExist(t *testing.T) {
	_, err := testRegistry().Load(ecs.NewWorld(), holding(""), "other.json")
	wantEqual(t, errors.Is(err, fs.ErrNotExist), true)
}

func TestHooksSeeTheWholeSceneParentsFirst(t *testing.T) {
	w := ecs.NewWorld()
	var order []ecs.Entity
	w.OnInitialized(func(e ecs.Entity) {
		order = append(order, e)
		leaf := w.Find("leaf")
		if w.Depth(leaf) != 2 || get[link](w, leaf).A != w.Find("last") || ecs.ReadResource[weather](w).Get().Hz != 30 {
			t.Errorf("the scene was not whole for %s", w.Describe(e))
		}
	})
	_, err := testRegistry().Load(w, holding(`{"version": 1, "entities": [
		{"name": "middle", "parent": "top", "children": [{"name": "leaf", "components": {"Link": {"a": "last"}}}]},
		{"name": "top", "id": "top"}, {"name": "last", "id": "last"}], "weather": {"hz": 30}}`), levelName)
	must(t, err)
	wantEqual(t, namesOf(w, order), "top middle leaf last")
}

func TestReloadReplacesOnlyItsSceneOrNothing(t *testing.T) {
	r, w, files := testRegistry(), ecs.NewWorld(), holding(levelText(t))
	bystander := w.Spawn()
	s, err := r.Load(w, files, levelName)
	must(t, err)
	before := s.Entities()

	files[levelName].Data = []byte(withEntities(`{"name": "new"}, {"oops": 1}`))
	wantError(t, s.Reload(), "oops")
	wantEqual(t, s.Entities(), before)

	files[levelName].Data = []byte(withEntities(`{"name": "new"}`))
	must(t, s.Reload())
	wantEqual(t, namesOf(w, s.Entities()), "new")
	wantEqual(t, slices.ContainsFunc(before, w.Alive), false)
	wantEqual(t, ecs.ReadResource[weather](w).Get(), weather{Hz: 60})
	_, err = Instantiate(w, "crate")
	wantError(t, err, "unknown prefab")

	s.Unload()
	wantEqual(t, w.Len() == 1 && w.Alive(bystander), true)
}

func FuzzLoad(f *testing.F) {
	f.Add(levelText(f))
	f.Add(garage)
	f.Add(withComponent(`"Everything": {"next": {"raw": [{}], "grey": "grey 1", "byMood": {"calm": true}, "range": 1, "text": "\udc80"}},
		"Link": {"grudges": {"floor": 1}}, "Look": {"image": "/a/../b", "mood": 9}`))
	for text := range mistakes {
		f.Add(text)
	}
	r := testRegistry()
	r.limits.entities = 1000
	f.Fuzz(func(t *testing.T, text string) {
		w := ecs.NewWorld()
		_, err := r.Load(w, holding(text), levelName)
		if err == nil {
			roundTrip(t, r, w)
			return
		}
		var located *Error
		if !errors.As(err, &located) || located.Line == 0 || w.Len() > 0 {
			t.Fatalf("%v: it has no position, or left %d entities", err, w.Len())
		}
	})
}
