package sync_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// componentsIn returns the exported types that a package's source calls a component, declares or uses as one.
func componentsIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	signs := regexp.MustCompile(`// ([A-Z]\w+) is (?:the|a) component|func \((?:\w+ )?\*?([A-Z]\w+)\) Declare\(|` +
		`ecs\.(?:Read|Write|Component|TypeOf|With|Without|WithEnabled)\[([A-Z]\w+)\]`)
	files, _ := filepath.Glob(dir + "/*.go")
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range signs.FindAllStringSubmatch(string(source), -1) {
			if !strings.HasSuffix(file, "_test.go") {
				names = append(names, filepath.Base(dir)+"."+strings.Join(match[1:], ""))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestEveryBuiltInComponentIsRegisteredOrLeftOutOnPurpose(t *testing.T) {
	var known []string
	for _, c := range sync.NewRegistry().Components() {
		known = append(known, c.Type.String())
	}
	w := ecs.NewWorld()
	e := w.Spawn(physics.Dynamic(), physics.Joint{})
	saved := savedText(t, w)
	for _, leftOut := range []*ecs.Type{
		ecs.TypeOf[transform.World](w), ecs.TypeOf[transform.Motion](w), ecs.TypeOf[physics.Mass](w), ecs.TypeOf[physics.Reaction](w),
	} {
		want(t, leftOut.String()+" is there but not saved", leftOut.Has(e) && !strings.Contains(saved, leftOut.String()), true)
		known = append(known, leftOut.Reflect().String())
	}
	for _, dir := range []string{"../ecs/transform", "../ecs/script", "../bridge/physics", "../bridge/render"} {
		found := componentsIn(t, dir)
		want(t, dir+" has components", len(found) > 0, true)
		for _, name := range found {
			if !slices.Contains(known, name) {
				t.Errorf("%s is a component; register it in NewRegistry, or omit it there and list it here", name)
			}
		}
	}
}

// inFull has a file hold every field of a value, as it does for whatever a Marshaler gives.
type inFull struct{ value any }

func (f inFull) MarshalScene() (any, error)          { return f.value, nil }
func (*inFull) UnmarshalScene(func(any) error) error { return nil }

func TestTheGuideListsEveryKeyWithItsDefault(t *testing.T) {
	guide, err := os.ReadFile("../docs/scenes.md")
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	for _, c := range sync.NewRegistry().Components() {
		fmt.Fprintf(&table, "| `%s` | `%s` |\n", c.Alias, defaultInFull(t, c.Type))
	}
	if !strings.Contains(strings.ReplaceAll(string(guide), "\r\n", "\n"), "|---|---|\n"+table.String()+"\n") {
		t.Errorf("docs/scenes.md should have these rows:\n%s", &table)
	}
}

func defaultInFull(t *testing.T, component reflect.Type) json.RawMessage {
	t.Helper()
	w, registry := ecs.NewWorld(), scene.NewRegistry()
	scene.Register[inFull](registry, "InFull", "Test")
	w.Spawn(inFull{w.Type(component).Default()})
	var saved strings.Builder
	var file struct {
		Entities []struct {
			Components struct{ InFull json.RawMessage }
		}
	}
	err := registry.Save(w, &saved, levelName)
	if err == nil {
		err = json.Unmarshal([]byte(saved.String()), &file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Entities[0].Components.InFull
}

func TestAGameKeepsEveryAliasThatTheFirstReleaseLeftFree(t *testing.T) {
	const released = " Transform Scripts Body Collider Velocity GravityScale ConstantForce Joint Mover " +
		"Sprite Text Camera Light Ambient NoCasting NoLighting Water PostEffect Viewer "
	type own struct{ Leash int }
	for _, builtIn := range sync.NewRegistry().Components() {
		if strings.Contains(released, " "+builtIn.Alias+" ") {
			continue
		}
		registry, w := sync.NewRegistry(), ecs.NewWorld()
		scene.Register[own](registry, strings.ToLower(builtIn.Alias), "Game")
		file := `{"version": 1, "entities": [{"name": "dog", "components": {"X": {"leash": 3}, "TandemX": {}}}]}`
		_, err := registry.Load(w, fstest.MapFS{"a.json": {Data: []byte(strings.ReplaceAll(file, "X", builtIn.Alias))}}, "a.json")
		got, _ := ecs.Read[own](w).Get(w.Find("dog"))
		if err != nil || got.Leash != 3 || !w.Type(builtIn.Type).InUse() {
			t.Errorf("%s: loaded %+v: %v", builtIn.Alias, got, err)
		}
	}
}
