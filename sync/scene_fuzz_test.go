package sync_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"image"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/sync"
)

// trial loads any text. A scene must run and survive a file; anything else must be refused with a position, and change nothing.
type trial struct {
	registry *scene.Registry
	files    fstest.MapFS
}

func newTrial(tb testing.TB) trial {
	return trial{sync.NewRegistry(), fstest.MapFS{"levels/art/sheet.png": {Data: readFile(tb, "../bridge/render/testdata/hero.png")}}}
}

func readFile(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func (r trial) load(w *ecs.World, text string) error {
	r.files[levelName] = &fstest.MapFile{Data: []byte(text)}
	_, err := r.registry.Load(w, r.files, levelName)
	return err
}

func (r trial) save(t *testing.T, w *ecs.World) string {
	t.Helper()
	var out strings.Builder
	if err := r.registry.Save(w, &out, levelName); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func (r trial) check(t *testing.T, text string) {
	t.Log(text)
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) {
		if strings.Contains(err.Error(), "runtime error") {
			t.Errorf("a panic was contained: %v", err)
		}
	})
	w.Spawn(ecs.Name("bystander"))
	physics.SettingsOf(w).Gravity.X = 1
	before := r.save(t, w)
	if err := r.load(w, text); err != nil {
		if located, ok := errors.AsType[*scene.Error](err); !ok || located.Line == 0 || r.save(t, w) != before {
			t.Fatalf("%v: it has no position, or left\n%s", err, r.save(t, w))
		}
		return
	}
	if err := r.play(w); err != nil {
		t.Fatal(err)
	}
	saved, twin := r.save(t, w), ecs.NewWorld()
	if err := r.load(twin, saved); err != nil {
		t.Fatalf("%v, in\n%s", err, saved)
	}
	if again := r.save(t, twin); again != saved {
		t.Fatalf("saved\n%s\nand then\n%s", saved, again)
	}
}

func (r trial) play(w *ecs.World) error {
	render.TexturesOf(w).SetFS(r.files)
	shrinkTargets(w)
	frame, err := sync.New(w, sync.Config{Physics: box2d.New(), Render: soft.New(), Workers: 1, MaxSteps: 2})
	if err != nil {
		return err
	}
	err = script.Register(w, script.NewClass("Drive", func() *drive { return &drive{} }))
	if spare, missing := scene.Instantiate(w, "cart"); missing == nil {
		defer w.Destroy(spare)
	}
	for range 3 {
		err = errors.Join(err, frame.Tick(step, &input.State{}, image.Pt(8, 6)))
	}
	return errors.Join(err, frame.Close())
}

// shrinkTargets keeps a valid camera from spending the fuzzer's time on pixels.
func shrinkTargets(w *ecs.World) {
	const most, largestValid = 8, 16384
	q := ecs.NewQuery(w)
	q.IncludeInactive()
	cameras := ecs.Write[render.Camera](q)
	for batch := range q.Batches() {
		for i := range cameras.Of(batch) {
			size := &cameras.Of(batch)[i].Resolution
			if *size == (render.Resolution{}) {
				*size = render.Resolution{Width: most, Height: most}
			} else if max(size.Width, size.Height) <= largestValid {
				*size = render.Resolution{Width: min(size.Width, most), Height: min(size.Height, most)}
			}
		}
	}
}

func FuzzLoadAndRun(f *testing.F) {
	text := version1Text(f)
	f.Add(text)
	for line := range strings.Lines(text) {
		if component := strings.TrimSpace(line); len(component) > 1 && component[0] == '"' && component[1] <= 'Z' {
			f.Add(`{"version": 1, "entities": [{"id": "box", "components": {"Body": {}}}, {"id": "capsule", "components": {` + component + `}}]}`)
		}
	}
	f.Fuzz(newTrial(f).check)
}

// busyScene is small, and everything in it is valid, touching and in view.
const busyScene = `{"version": 1, "physics": {"gravity": [0, -10], "hz": 60},
"prefabs": {
	"wheel": {"id": "wheel", "components": {"Body": {}, "Collider": {"shape": {"circle": 0.5}}, "Scripts": {"Drive": {"wheel": {"$ref": "wheel"}}}}},
	"cart": {"id": "box", "components": {"Body": {"mass": 2}, "Collider": {"shape": {"polygon": [[-1, 0], [1, 0], [1, 1], [0, 0.5], [-1, 1]]}}},
		"children": [{"id": "capsule", "prefab": "wheel", "components": {"Joint": {"type": "wheel", "a": "box", "b": "capsule"}}}]}},
"entities": [
	{"components": {"Transform": {"position": [0, 0], "rotation": 0, "scale": [1, 1]}, "Camera": {"height": 6}, "Light": {"radius": 5}}},
	{"id": "wheel", "components": {"Collider": {"shape": {"chain": [[-4, 0], [0, -0.4], [4, 0]]}}, "Water": {}}},
	{"id": "box", "prefab": "cart", "components": {"Transform": {"position": [1, 0], "rotation": 0.1, "scale": [1, 1]},
		"Velocity": {"linear": [1, -1], "angular": 1}, "Sprite": {"shape": {"box": [2, 1]}, "texture": "art/sheet.png"}}},
	{"id": "capsule", "components": {"Transform": {"position": [0, 0.5], "rotation": 0, "scale": [1, 1]}, "Body": {"bullet": true},
		"Collider": {"shape": {"capsule": [1, 2]}, "density": 1, "friction": 0.5, "restitution": 0.5}, "Joint": {"a": "box", "b": "capsule"}},
		"children": [{"components": {"Transform": {"position": [0, 1], "rotation": 1, "scale": [1, 1]},
			"Collider": {"shape": {"box": [2, 1]}, "sensor": true}, "Sprite": {"shape": {"polygon": [[0, 0], [2, 0], [0, 2]]}}}}]}]}`

// FuzzEditedScene changes values, not bytes, so that about half of what it makes loads. A run
// takes milliseconds, so each also leaps by some random edits, which its input decides.
func FuzzEditedScene(f *testing.F) {
	for leaps := range uint8(60) {
		f.Add([]byte{leaps, 0, leaps, leaps}, leaps)
	}
	r, parts := newTrial(f), newPartsBin(f)
	f.Fuzz(func(t *testing.T, edits []byte, leaps uint8) {
		r.check(t, parts.editedScene(t, edits, leaps))
	})
}

func TestTheFuzzersSceneIsValidAndManyEditsOfItLoad(t *testing.T) {
	r, parts, g := newTrial(t), newPartsBin(t), newGame(t, sync.Config{Physics: box2d.New()})
	g.must(script.Register(g.w, script.NewClass("Drive", func() *drive { return &drive{} })))
	g.must(r.load(g.w, busyScene))
	g.run(3)
	loaded := 0
	for leaps := range uint8(100) {
		if r.load(ecs.NewWorld(), parts.editedScene(t, []byte{leaps}, leaps)) == nil {
			loaded++
		}
	}
	if loaded < 35 {
		t.Errorf("only %d of 100 edited scenes load, so the fuzzer seldom reaches the bridges", loaded)
	}
}

func (bin partsBin) editedScene(tb testing.TB, edits []byte, leaps uint8) string {
	const mostEdits = 16
	leap := make([]byte, bytesPerEdit*(leaps%mostEdits))
	_, _ = rand.NewChaCha8(sha256.Sum256(edits)).Read(leap) // it cannot fail
	edits = slices.Concat(edits[:bytesPerEdit*min(len(edits)/bytesPerEdit, mostEdits)], leap)
	file := parsed(tb, busyScene)
	for edit := range slices.Chunk(edits, bytesPerEdit) {
		bin.edit(tb, file, edit[0], int(edit[1])<<8|int(edit[2]), int(edit[3]))
	}
	return printed(tb, file)
}

const bytesPerEdit = 4

func parsed(tb testing.TB, text string) (tree any) {
	if err := json.Unmarshal([]byte(text), &tree); err != nil {
		tb.Fatal(err)
	}
	return tree
}

func printed(tb testing.TB, tree any) string {
	text, err := json.Marshal(tree)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// spot is a value in a tree of JSON. Elements of a list go by the list's key.
type spot struct {
	key   string
	value any
	set   func(any)
}

func appendSpots(spots []spot, key string, tree any) []spot {
	switch tree := tree.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			spots = appendSpots(append(spots, spot{key, tree[key], func(v any) { tree[key] = v }}), key, tree[key])
		}
	case []any:
		for i := range tree {
			spots = appendSpots(append(spots, spot{key + "[]", tree[i], func(v any) { tree[i] = v }}), key+"[]", tree[i])
		}
	}
	return spots
}

// partsBin holds, as text, each value that the fixture has for each key, and each member of the objects there.
type partsBin struct {
	values  map[string][]string
	members map[string][][2]string
}

func newPartsBin(tb testing.TB) partsBin {
	bin := partsBin{map[string][]string{}, map[string][][2]string{}}
	const more = `[{"entities": [{"parent": "box", "id": "cart", "prefab": "wheel"}, {"parent": "capsule", "prefab": "cart"}]}, {"Drive": null}]`
	for _, s := range appendSpots(nil, "", []any{parsed(tb, version1Text(tb)), parsed(tb, busyScene), parsed(tb, more)}) {
		if text := printed(tb, s.value); !slices.Contains(bin.values[s.key], text) && s.key != "entities" {
			bin.values[s.key] = append(bin.values[s.key], text)
		}
		object, _ := s.value.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if member := [2]string{key, printed(tb, object[key])}; !slices.Contains(bin.members[s.key], member) {
				bin.members[s.key] = append(bin.members[s.key], member)
			}
		}
	}
	return bin
}

func pick[T any](list []T, n int) (picked T) {
	if len(list) > 0 {
		picked = list[n%len(list)]
	}
	return picked
}

func holding[T any](spots []spot) []spot {
	return slices.DeleteFunc(spots, func(s spot) bool { _, is := s.value.(T); return !is })
}

func (bin partsBin) edit(tb testing.TB, file any, kind byte, where, what int) {
	spots := appendSpots(nil, "", file)
	if len(spots) == 0 {
		return
	}
	switch kind %= 64; {
	case kind < 30:
		if s := pick(holding[float64](spots), where); s.set != nil {
			s.set(pick([]any{
				0, 1, -1, 2, 3, 90, 1e3, 1e4, 999999, 1e6, -1e6, 1e9, 1 << 31, 1<<32 - 1, 1e15, 0.5, 0.01, 0.0011, 0.001, 1e-4, 1e-6, 1e-9, 1e-30,
				1e-160, 5e-324, 1e19, 3e38, -4e38, 1e155, 1e300, -1.7e308, json.Number("-0"), "NaN", "Infinity", "-Infinity",
			}, what))
		}
	case kind < 54:
		addsComponent := kind < 42
		s := pick(slices.DeleteFunc(holding[map[string]any](spots), func(s spot) bool { return addsComponent != (s.key == "components") }), where)
		if member := pick(bin.members[s.key], what); member[1] != "" {
			s.value.(map[string]any)[member[0]] = parsed(tb, member[1])
		}
	case kind < 60:
		if s := pick(spots, where); len(bin.values[s.key]) > 0 {
			s.set(parsed(tb, pick(bin.values[s.key], what)))
		}
	case kind < 63:
		object, _ := pick(holding[map[string]any](spots), where).value.(map[string]any)
		delete(object, pick(slices.Sorted(maps.Keys(object)), what))
	default:
		pick(spots, where).set(parsed(tb, pick([]string{
			`null`, `true`, `false`, `[]`, `{}`, `""`, `"box"`, `"."`, `"../.."`, `"/"`, `"/a/../b.ttf"`, `"a\\b"`, `"\u0000\n\t\u202e"`,
			`{"$ref": "box"}`, `{"$ref": null}`, `{"$path": ""}`, `{"$path": "../x"}`, `[[0, 0], [0, 0]]`, `200`,
		}, what)))
	}
}
