package sync_test

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

const levelName = "levels/level.json"

// fataler is a test, or one run of a property test.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func savedText(t fataler, w *ecs.World) string {
	t.Helper()
	var out strings.Builder
	if err := sync.NewRegistry().Save(w, &out, levelName); err != nil {
		t.Fatalf("%v", err)
	}
	return out.String()
}

func loadText(w *ecs.World, text string) (*scene.Scene, error) {
	return sync.NewRegistry().Load(w, fstest.MapFS{levelName: {Data: []byte(text)}}, levelName)
}

// copyThroughAFile saves one world and loads it into another, which must then save the same.
func copyThroughAFile(t fataler, from, to *ecs.World) *scene.Scene {
	t.Helper()
	first := savedText(t, from)
	level, err := loadText(to, first)
	if err != nil {
		t.Fatalf("%v, in\n%s", err, first)
	}
	if second := savedText(t, to); second != first {
		t.Fatalf("saved\n%s\nand then\n%s", first, second)
	}
	return level
}

func TestLiteralsThatLeaveFieldsOutAreSavedAsTheirDefaults(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(transform.Transform{}, render.Sprite{}, render.Camera{}, render.Light{}, render.Ambient{}, render.Text{})
	const components = `
      "Transform": {"position": [0, 0]},
      "Sprite": {},
      "Text": {},
      "Camera": {"height": 20},
      "Light": {"color": "#ffffff"},
      "Ambient": {}
`
	if saved := savedText(t, w); !strings.Contains(saved, components) {
		t.Errorf("saved %s", saved)
	}
}

func TestSettingsSurviveAFileBeforeThereIsAFrame(t *testing.T) {
	untouched, weightless := ecs.NewWorld(), ecs.NewWorld()
	*physics.SettingsOf(weightless) = physics.Settings{}
	for w, wanted := range map[*ecs.World]physics.Settings{untouched: physics.DefaultSettings(), weightless: {}} {
		loaded := ecs.NewWorld()
		copyThroughAFile(t, w, loaded)
		want(t, "the settings", *physics.SettingsOf(loaded), wanted)
	}
}

func TestAJointThatLostItsFirstBodyIsNotTiedToTheWorldByAFile(t *testing.T) {
	for _, stepsBeforeTheLoss := range []int{0, 1} {
		g := newGame(t, sync.Config{Physics: box2d.New()})
		beam := g.w.Spawn(physics.Static())
		for _, name := range []string{"freed", "pinned"} {
			joint := physics.Joint{B: g.w.Spawn(ecs.Name(name), physics.Dynamic())}
			if name == "freed" {
				joint.A = beam
			}
			g.w.Spawn(joint)
		}
		g.run(stepsBeforeTheLoss)
		want(t, "a whole joint mentions its pairing", strings.Contains(savedText(t, g.w), "paired"), false)
		g.w.Destroy(beam)

		loaded := newGame(t, sync.Config{Physics: box2d.New()})
		copyThroughAFile(t, g.w, loaded.w)
		loaded.run(60)
		places := ecs.Read[transform.Transform](loaded.w)
		want(t, "the freed body has fallen", places.MustGet(loaded.w.Find("freed")).Position.Y < -4, true)
		want(t, "the pinned body has stayed", places.MustGet(loaded.w.Find("pinned")).Position.Len() < 0.01, true)
	}
}

func TestASavedSimulationCarriesOn(t *testing.T) {
	g := newGame(t, sync.Config{Physics: box2d.New()})
	w, box := g.w, physics.Solid(geom.Box(1, 1))
	w.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(100, 1)))
	for i := range 4 {
		w.Spawn(transform.At(-10, 0.52+float64(i)), physics.Dynamic(), box)
	}
	w.Spawn(transform.At(-30, 30), physics.Dynamic(), box, physics.Velocity{Linear: geom.V(2, 12), Angular: 3})
	bob := w.Spawn(transform.At(3, 10), physics.Dynamic(), box)
	w.Spawn(physics.Joint{B: bob, AnchorA: geom.V(0, 10), AnchorB: geom.V(-3, 0)})
	w.Spawn(physics.Joint{Type: physics.DistanceJoint, B: w.Spawn(transform.At(20, 5), physics.Dynamic(), box),
		AnchorA: geom.V(20, 9), Spring: physics.Spring{Hz: 0.5}})
	g.run(90)

	loaded := newGame(t, sync.Config{Physics: box2d.New()})
	twins := copyThroughAFile(t, w, loaded.w).Entities()
	g.run(90)
	loaded.run(90)
	asleep := 0
	for i, e := range oldestFirst(w) {
		body, isBody := ecs.Read[physics.Body](w).Get(e)
		if !isBody {
			continue
		}
		want(t, w.Describe(e)+" sleeps", ecs.Read[physics.Body](loaded.w).MustGet(twins[i]).Asleep, body.Asleep)
		if body.Asleep {
			asleep++
		}
		a, b := ecs.Read[transform.Transform](w).MustGet(e), ecs.Read[transform.Transform](loaded.w).MustGet(twins[i])
		if a.Position.Sub(b.Position).Len() > 0.02 {
			t.Errorf("%v is at %v, and at %v after loading", e, a.Position, b.Position)
		}
	}
	want(t, "the sleepers", asleep, 4)
}

func TestAssetsComeFromTheFileSystemOfTheScene(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	draw := func(font string) (pixels []byte, reports error) {
		renderer := soft.New()
		g := newGame(t, sync.Config{Render: renderer})
		g.w.SetErrorHandler(func(err error) { reports = errors.Join(reports, err) })
		_, err := sync.NewRegistry().Load(g.w, fstest.MapFS{
			"art/tile.png": {Data: picture.Bytes()}, "fonts/even.TTF": {Data: gomono.TTF}, "fonts/torn.ttf": {Data: gomono.TTF[:200]},
			levelName: {Data: []byte(`{"version": 1, "entities": [{"components": {"Camera": {"height": 4},
				"Sprite": {"texture": "../art/tile.png"}, "Text": {"content": "iiii", "font": "` + font + `"}}}]}`)},
		}, levelName)
		g.must(err)
		g.run(2)
		shown, err := renderer.ReadPixels(0)
		g.must(err)
		return shown.Pix, reports
	}
	builtIn, _ := draw("mono")
	regular, _ := draw("regular")
	fromFile, reports := draw("../fonts/even.TTF")
	want(t, "the reports", reports, nil)
	want(t, "the file's font is drawn", bytes.Equal(fromFile, builtIn) && !bytes.Equal(fromFile, regular), true)
	for _, name := range []string{"torn", "absent"} {
		fallback, reports := draw("../fonts/" + name + ".ttf")
		want(t, "the regular font stands in", bytes.Equal(fallback, regular), true)
		if reports == nil || strings.Count(reports.Error(), `Text.Font is "fonts/`+name+`.ttf"; it must be a readable`) != 1 {
			t.Errorf("got the reports %v", reports)
		}
	}
}
