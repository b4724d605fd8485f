package sandbox_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

const (
	tiledSamples = "../../bridge/tiles/tiled/testdata/"
	caveProject  = "../../bridge/tiles/ldtk/testdata/cave.ldtk"
)

// ledgeMap is a 1 m crate over a row of tiles whose tops are at y = -3.
const ledgeMap = `<map orientation="orthogonal" width="3" height="4" tilewidth="8" tileheight="8" backgroundcolor="#102030">
 <tileset firstgid="1" source="ground.tsx"/>
 <layer name="ground" width="3" height="4"><data encoding="csv">0,0,0, 0,0,0, 0,0,0, 1,1,1</data></layer>
 <objectgroup><object id="1" name="crate" x="8" y="0" width="8" height="8">
  <properties><property name="Body.mass" type="float" value="2"/></properties>
 </object></objectgroup>
</map>`

const groundTileset = `<tileset name="ground" tilewidth="8" tileheight="8" tilecount="1" columns="1">
 <image source="solid.png" width="8" height="8"/>
 <tile id="0"><objectgroup><object id="1" x="0" y="0" width="8" height="8"/></objectgroup></tile>
</tileset>`

func writeLedge(t *testing.T) (path string) {
	t.Helper()
	path = tempFile(t, "ledge.tmx")
	put(t, path, ledgeMap)
	put(t, filepath.Join(filepath.Dir(path), "ground.tsx"), groundTileset)
	put(t, filepath.Join(filepath.Dir(path), "solid.png"), readText(t, tiledSamples+"art/solid.png"))
	return path
}

func readMapWorld(t *testing.T, path string) *ecs.World {
	t.Helper()
	w, registry := ecs.NewWorld(), sync.NewRegistry()
	tiles.Register(registry)
	level.Register(registry)
	if _, err := registry.LoadFile(w, path); err != nil {
		t.Fatal(err)
	}
	return w
}

func heightOf(w *ecs.World, name string) float64 { return transform.Resolve(w, w.Find(name)).Origin.Y }

func TestSizeMapIsTheEditorsPicture(t *testing.T) {
	for _, name := range []string{"flips.tmx", "isometric.tmj"} {
		shot := tempFile(t, "map.png")
		succeed(t, "-headless", "-hud=false", "-frames", "0", "-size", "map", "-scene", tiledSamples+name, "-screenshot", shot)
		got, want := readPicture(t, shot), readPicture(t, tiledSamples+strings.TrimSuffix(name, filepath.Ext(name))+".png")
		if got.Bounds() != want.Bounds() {
			t.Fatalf("%s: the picture is %v, want %v", name, got.Bounds(), want.Bounds())
		}
		for y := range want.Bounds().Dy() {
			for x := range want.Bounds().Dx() {
				editor := pixel(want, x, y)
				if editor.A == 0 {
					editor = color.NRGBA{A: 255}
				}
				if pixel(got, x, y) != editor {
					t.Fatalf("%s: the pixel at %d, %d is %v, want %v", name, x, y, pixel(got, x, y), editor)
				}
			}
		}
	}
}

func TestSizeMapRoundsAsTiledDoesOnAnOpaqueBackground(t *testing.T) {
	path, shot := writeLedge(t), tempFile(t, "map.png")
	put(t, path, strings.NewReplacer("#102030", "#80102030", `x="8" y="0"`, `gid="1" x="4.5" y="12.5"`).Replace(ledgeMap))
	succeed(t, "-headless", "-hud=false", "-frames", "0", "-size", "map", "-scene", path, "-screenshot", shot)
	var crate image.Rectangle
	picture := readPicture(t, shot)
	for i := range 24 * 24 { // above the ground
		if x, y := i%24, i/24; pixel(picture, x, y) != (color.NRGBA{0x10, 0x20, 0x30, 255}) {
			crate = crate.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if want := image.Rect(5, 5, 13, 13); crate != want {
		t.Errorf("the crate covers %v, want %v", crate, want)
	}
}

func TestAMapCollidesAndSavesToASceneOfTheSameWorld(t *testing.T) {
	for _, c := range []struct {
		scene, crate string
		rest         float64
	}{{writeLedge(t), "crate", -2.5}, {caveProject, "Crate", -1.5}} {
		first := tempFile(t, "a.json")
		second := filepath.Join(filepath.Dir(first), "b.json")
		succeed(t, "-headless", "-render", "null", "-frames", "120", "-scene", c.scene, "-save", first)
		if y := heightOf(readMapWorld(t, first), c.crate); math.Abs(y-c.rest) > 0.02 {
			t.Errorf("%s: the crate rests at %v, want %v", c.scene, y, c.rest)
		}
		succeed(t, "-headless", "-render", "null", "-frames", "0", "-scene", first, "-save", second)
		if readText(t, first) != readText(t, second) {
			t.Errorf("%s: the saved world saves differently", c.scene)
		}
	}
}

func TestLevelChoosesOneOfAProject(t *testing.T) {
	saved, shot := tempFile(t, "saved.json"), tempFile(t, "hall.png")
	succeed(t, "-headless", "-hud=false", "-frames", "0", "-scene", caveProject, "-level", "Hall", "-size", "map", "-save", saved, "-screenshot", shot)
	if w := readMapWorld(t, saved); w.Find("Hall").IsZero() || !w.Find("Entrance").IsZero() {
		t.Error("the world does not hold just the level Hall")
	}
	if picture := readPicture(t, shot); picture.Bounds().Size() != image.Pt(320, 160) || pixel(picture, 5, 5) != (color.NRGBA{0x20, 0x20, 0x30, 255}) {
		t.Errorf("the picture is %v, on %v", picture.Bounds(), pixel(picture, 5, 5))
	}
}

const jsonMap = `{"height": 1, "width": 1, "tileheight": 8, "tilewidth": 8, "orientation": "orthogonal", "version": 1,
 "layers": [{"type": "objectgroup", "objects": [{"name": "sign", "y": 16, "properties": {"orientation": "north"}}]}]}`

func TestAMapThatEndsInJSONIsToldFromASceneFile(t *testing.T) {
	path, saved := tempFile(t, "old.json"), tempFile(t, "saved.json")
	put(t, path, jsonMap)
	succeed(t, "-headless", "-frames", "0", "-size", "map", "-scene", path, "-save", saved)
	succeed(t, "-headless", "-render", "null", "-frames", "0", "-scene", saved, "-save", saved)
	if y := heightOf(readMapWorld(t, saved), "sign"); y != -2 {
		t.Errorf("the sign is at %v, want -2", y)
	}
}

func TestAMapWithAByteOrderMarkIsStillAMap(t *testing.T) {
	path := tempFile(t, "marked.json")
	put(t, path, "\ufeff"+jsonMap)
	succeed(t, "-headless", "-render", "null", "-frames", "0", "-scene", path)
	wantText(t, runSandbox("-headless", "-frames", "0", "-scene", "pyramid", "-save", path).stderr, "would replace the map")
}

func TestLevelTakesAMapOfAWorldByItsNameOrItsFile(t *testing.T) {
	world, saved := filepath.Join(filepath.Dir(writeLedge(t)), "all.world"), tempFile(t, "saved.json")
	put(t, filepath.Join(filepath.Dir(world), "hut.tmj"), jsonMap)
	put(t, world, `{"maps": [{"fileName": "ledge.tmx"}, {"fileName": "./hut.tmj", "y": 8}]}`)
	for _, name := range []string{"hut", "./hut.tmj"} {
		succeed(t, "-headless", "-render", "null", "-frames", "0", "-scene", world, "-level", name, "-save", saved)
		if w := readMapWorld(t, saved); !w.Find("crate").IsZero() || heightOf(w, "sign") != -3 {
			t.Errorf("-level %s: the world does not hold just the hut, at its place", name)
		}
	}
}

func TestMistakesWithMapsAreNamed(t *testing.T) {
	ledge, broken, old, room := writeLedge(t), tempFile(t, "broken.tmx"), tempFile(t, "old.json"), tempFile(t, "room.ldtkl")
	put(t, broken, ledgeMap)
	put(t, old, jsonMap)
	put(t, room, `{"identifier": "Room"}`)
	for _, c := range []struct {
		args []string
		code int
		text string
	}{
		{[]string{"-scene", caveProject, "-level", "Cellar"}, exitUsage, "has Entrance, Tunnel, Hall"},
		{[]string{"-scene", "pyramid", "-level", "Hall"}, exitUsage, "-level is for a map"},
		{[]string{"-scene", "pyramid", "-size", "map"}, exitUsage, "-size map is for a map"},
		{[]string{"-scene", ledge, "-save", ledge}, exitUsage, "would replace the map"},
		{[]string{"-scene", old, "-save", old}, exitUsage, "would replace the map"},
		{[]string{"-scene", room}, exitFailure, "open the .ldtk file"},
		{[]string{"-scene", broken}, exitFailure, "ground.tsx"},
	} {
		got := runSandbox(append(c.args, "-headless", "-frames", "0")...)
		if wantText(t, got.stderr, c.text); got.code != c.code {
			t.Errorf("%v: exit code %d, want %d", c.args, got.code, c.code)
		}
	}
}

func TestWatchFollowsAMapAndItsTileset(t *testing.T) {
	path := writeLedge(t)
	log := onHost(t, func(h *host) {
		h.press(input.KeyP)
		restsAt := func(y float64) {
			t.Helper()
			eventually(t, fmt.Sprint("the crate to rest at ", y), func() bool {
				h.advance(60)
				before := heightOf(h.frame.World(), "crate")
				h.advance(5)
				return math.Abs(before-y) < 0.02 && heightOf(h.frame.World(), "crate") == before
			})
		}
		restsAt(-2.5)
		put(t, path, strings.NewReplacer("0,0,0, 1,1,1", "1,1,1, 1,1,1", "#102030", "#405060").Replace(ledgeMap))
		restsAt(-1.5)
		if w := h.frame.World(); ecs.Read[render.Camera](w).MustGet(w.Find("map camera")).Background != render.Hex(0x405060) {
			t.Error("the camera has the old background")
		}
		put(t, filepath.Join(filepath.Dir(path), "ground.tsx"), strings.Replace(groundTileset, `y="0" width="8" height="8"`, `y="4" width="8" height="4"`, 1))
		restsAt(-2)
	}, "-scene", path, "-watch")
	wantText(t, log, fmt.Sprintln("reloaded", path))
}
