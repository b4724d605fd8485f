package input_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/sync"
)

func defaults() input.Bindings {
	return input.Bindings{"jump": {input.KeySpace, input.PadSouth}, "fire": {input.MouseLeft}}
}

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "keys.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBindingsAreSavedALineEach(t *testing.T) {
	path, saved := fileWith(t, ""), defaults()
	saved[`"duck", now`] = nil
	if err := saved.SaveFile(path); err != nil {
		t.Fatal(err)
	}
	const want = `{
  "\"duck\", now": [],
  "fire": ["MouseLeft"],
  "jump": ["Space", "PadSouth"]
}
`
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("saved as\n%s", got)
	}
	var loaded input.Bindings
	saved[`"duck", now`] = []input.Key{}
	if err := loaded.LoadFile(path); err != nil || !reflect.DeepEqual(loaded, saved) {
		t.Errorf("loaded as %v, with the error %v", loaded, err)
	}
}

func TestAPlayersFileGoesOverTheDefaults(t *testing.T) {
	game := defaults()
	b := game
	err := b.LoadFile(fileWith(t, "\ufeff{\r\n\t\"jump\": [\"padnorth\", \"UP\"]\r\n}\r\n"))
	if want := (input.Bindings{"jump": {input.PadNorth, input.KeyUp}, "fire": {input.MouseLeft}}); err != nil || !reflect.DeepEqual(b, want) {
		t.Errorf("loaded as %v, with the error %v", b, err)
	}
	if !reflect.DeepEqual(game, defaults()) {
		t.Errorf("the defaults became %v", game)
	}
}

func TestAFileInUTF16Loads(t *testing.T) {
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"fire": ["F"]}`)
	b := defaults()
	if err := b.LoadFile(fileWith(t, text)); err != nil || b["fire"][0] != input.KeyF {
		t.Errorf("loaded as %v, with the error %v", b, err)
	}
}

func TestABadFileIsExplainedAndChangesNothing(t *testing.T) {
	for text, want := range map[string]string{
		`{"fire": ["A"], "jmup": []}`:       `keys.json: unknown action "jmup" (the game has ["fire" "jump"])`,
		`{"fire": ["A"], "jump": ["PadA"]}`: `keys.json: action "jump": unknown key "PadA"`,
		`{"jump": "Left"}`:                  `keys.json: action "jump": its keys must be a list`,
		`["Space"]`:                         `keys.json: bindings must be an object`,
		"{\n\"jump\": [\"A\",]\n}":          `keys.json:2: invalid character ']'`,
		"":                                  `keys.json:1: unexpected end`,
	} {
		b := defaults()
		if err := b.LoadFile(fileWith(t, text)); err == nil || !strings.Contains(err.Error(), want) || !reflect.DeepEqual(b, defaults()) {
			t.Errorf("%q gives %v and the error %v, want %s", text, b, err, want)
		}
	}
	if err := new(input.Bindings).LoadFile(filepath.Join(t.TempDir(), "none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestBindingsLiveInASceneFile(t *testing.T) {
	registry, w := scene.NewRegistry(), ecs.NewWorld()
	scene.RegisterSection(registry, "actions", nil, ecs.WriteResource[input.Bindings])
	actions := sync.ActionsOf(w)
	path := fileWith(t, `{"version": 1, "actions": {"jump": ["space", "PadRightTrigger"]}}`)
	if _, err := registry.LoadFile(w, path); err != nil {
		t.Fatal(err)
	}
	if ecs.WriteResource[input.State](w).Press(input.PadRightTrigger); !actions.Pressed("jump") {
		t.Error("the loaded action is not pressed")
	}
	if err := registry.SaveFile(w, path); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(path); !strings.Contains(string(got), `"jump": ["Space", "PadRightTrigger"]`) {
		t.Errorf("saved as\n%s", got)
	}
	_, err := registry.LoadFile(w, fileWith(t, `{"version": 1, "actions": {"jump": ["PadRightTriger"]}}`))
	if err == nil || !strings.Contains(err.Error(), `did you mean "PadRightTrigger"?`) {
		t.Errorf("a misspelt key gives %v", err)
	}
}
