package tiles_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
)

func tileRegistry() *scene.Registry {
	r := scene.NewRegistry()
	tiles.Register(r)
	return r
}

func savedText(t *testing.T, w *ecs.World, name string) string {
	t.Helper()
	var out strings.Builder
	if err := tileRegistry().Save(w, &out, name); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func loadText(w *ecs.World, name, text string) (*scene.Scene, error) {
	return tileRegistry().Load(w, fstest.MapFS{name: {Data: []byte(text)}}, name)
}

func richTileset(tb testing.TB) tiles.Tileset {
	ledge := physics.Solid(geom.Box(16, 4))
	ledge.OneWay, ledge.Friction = true, 0
	return newTileset(tb, tiles.TilesetDef{
		Name: "cave", Image: "art/cave.png", TileWidth: 16, TileHeight: 16, Margin: 1, Spacing: 2, Columns: 5,
		ColorKey: render.Hex(0xff00ff), Offset: geom.V(1, -2), FitCell: true, KeepAspect: true, Class: "rock",
		Properties: tiles.Properties{"depth": json.RawMessage(`3`)},
		Tiles: map[int]tiles.TileDef{
			1: {Class: "ledge", Colliders: []tiles.Collider{{Collider: ledge, Position: geom.V(0, 6), Rotation: 0.1}}},
			2: {Frames: []tiles.Frame{{ID: 2, Duration: 0.1}, {ID: 3, Duration: 0.25}}, Properties: tiles.Properties{"sound": json.RawMessage(`"drip"`)}},
			9: {Image: "art/tree.png", Region: render.Cell(1, 0, 8, 24), Size: geom.V(16, 48), Offset: geom.V(3, 0), Color: render.RGBA(1, 2, 3, 4)},
		},
	})
}

// richLayer has no field at its default.
func richLayer(set tiles.Tileset) tiles.Layer {
	layer := tiles.NewLayer(set, tiles.Tileset{})
	layer.Grid = tiles.Grid{
		Kind: tiles.Hexagonal, CellSize: geom.V(14, 12), PixelsPerMeter: 7, Side: 6, StaggerColumns: true, StaggerEven: true, RightToLeft: true, BottomToTop: true,
	}
	layer.Style = tiles.Style{Color: render.Hex(0x102030), Order: -3, Layers: 4, Blend: render.BlendAdd, CastShadows: true}
	layer.Offset, layer.NoCollision = geom.V(0.1, 0.2), true
	layer.Paint(image.Rect(-20, -20, 30, 9), func(c image.Point) tiles.Tile { return tiles.TileOf(c.X&1, c.Y&7).WithFlip(tiles.Flip(c.X)) })
	layer.Set(image.Pt(-tiles.MaxCell, tiles.MaxCell-1), tiles.TileOf(tiles.MaxTilesets-1, tiles.MaxID))
	return layer
}

// The file is as the second release wrote it, and must never be edited.
func TestAStoredSceneLoadsEveryField(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	w, set := ecs.NewWorld(), richTileset(t)
	if _, err := loadText(w, "version1.json", string(text)); err != nil {
		t.Fatal(err)
	}
	layers, sprites, rich := ecs.Read[tiles.Layer](w), ecs.Read[tiles.Sprite](w), richLayer(set)
	for _, c := range []struct{ got, want any }{
		{layers.MustGet(w.Find("ground")), rich},
		{sprites.MustGet(w.Find("tree")), tiles.Sprite{Tileset: set, ID: 9, Flip: tiles.FlipX | tiles.FlipDiagonal, Size: geom.V(2, 3), Style: rich.Style}},
		{layers.MustGet(w.Find("plain")), tiles.Layer{Grid: tiles.Grid{CellSize: geom.V(1, 1)}, Style: tiles.Style{Opacity: 1, Filter: render.FilterNearest}}},
		{sprites.MustGet(w.Find("plain")), tiles.Sprite{Style: tiles.Style{Opacity: 1, Filter: render.FilterNearest}}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("loaded %+v, want %+v", c.got, c.want)
		}
	}
}

func TestAPropertyThatIsMissingIsToldFromOneOfAnotherType(t *testing.T) {
	properties := richTileset(t).Def().Properties
	if depth, err := tiles.Property[int](properties, "depth"); depth != 3 || err != nil {
		t.Errorf("depth is %d, %v", depth, err)
	}
	if _, err := tiles.Property[int](properties, "width"); !errors.Is(err, tiles.ErrNoProperty) {
		t.Errorf("a missing one gives %v", err)
	}
	if _, err := tiles.Property[bool](properties, "depth"); err == nil || errors.Is(err, tiles.ErrNoProperty) {
		t.Errorf("one of another type gives %v", err)
	}
}

func TestASavedLayerLoadsToTheSameValuesAndBytes(t *testing.T) {
	set := richTileset(t)
	layer, w := richLayer(set), ecs.NewWorld()
	w.Spawn(ecs.Name("ground"), layer)
	w.Spawn(ecs.Name("empty"), tiles.NewLayer(set))
	w.Spawn(ecs.Name("tree"), tiles.NewSprite(richTileset(t), 9))

	text := savedText(t, w, "levels/cave.json")
	if n := strings.Count(text, `"../art/cave.png"`); n != 1 {
		t.Errorf("the atlas is named %d times, relative to the file; want once:\n%s", n, text)
	}
	w = ecs.NewWorld()
	_, err := loadText(w, "levels/cave.json", text)
	if err != nil {
		t.Fatal(err)
	}
	if again := savedText(t, w, "levels/cave.json"); again != text {
		t.Errorf("saved again as\n%s\nwant\n%s", again, text)
	}
	got := ecs.Read[tiles.Layer](w).MustGet(w.Find("ground"))
	if !maps.Equal(maps.Collect(got.All()), maps.Collect(layer.All())) || !reflect.DeepEqual(got, layer) {
		t.Errorf("loaded %+v, want %+v", got, layer)
	}
	if ecs.Read[tiles.Sprite](w).MustGet(w.Find("tree")).Tileset != got.Tilesets[0] {
		t.Error("the sprite and the layer have a tileset each")
	}
}

func TestALargeLayerSavesInAFewBitsATile(t *testing.T) {
	layer := tiles.NewLayer(richTileset(t))
	layer.Paint(image.Rect(0, 0, 256, 256), func(c image.Point) tiles.Tile { return tiles.TileOf(0, (c.X*c.X+c.Y*c.X/3)%4) })
	w := ecs.NewWorld()
	w.Spawn(layer)
	if size := len(savedText(t, w, "map.json")); size > 256*256/2 {
		t.Errorf("the file has %d bytes", size)
	}
}

func TestAPrefabKeepsItsSharedTilesetWhenSavedElsewhere(t *testing.T) {
	w := ecs.NewWorld()
	_, err := loadText(w, "a/b.json", `{"version": 1,
		"prefabs": {"coin": {"components": {"TileSprite": {"tileset": "items", "id": 3}}}},
		"$shared": {"items": {"image": "items.png", "tileWidth": 8, "tileHeight": 8, "tiles": {"3": {"colliders": [{"shape": {"circle": 4}}]}}}}}`)
	if err != nil {
		t.Fatal(err)
	}
	text := savedText(t, w, "c.json")
	w = ecs.NewWorld()
	if _, err := loadText(w, "c.json", text); err != nil {
		t.Fatal(err)
	}
	coin, err := scene.Instantiate(w, "coin")
	if err != nil {
		t.Fatal(err)
	}
	def := ecs.Read[tiles.Sprite](w).MustGet(coin).Tileset.Def()
	if def.Image != "a/items.png" || def.Tiles[3].Colliders[0].Collider != physics.Solid(geom.Circle(4)) {
		t.Errorf("the coin's tileset is %+v", def)
	}
}

func packed(data []byte) string {
	var out bytes.Buffer
	z := zlib.NewWriter(&out)
	_, _ = z.Write(data)
	_ = z.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

func layerFile(fields string) string {
	return `{"version": 1, "entities": [{"name": "ground", "components": {"TileLayer": {` + fields + `}}}]}`
}

func TestABadLayerInAFileIsRefusedWithItsCause(t *testing.T) {
	const record = 8 + 4*256
	cells := func(chunks int, data string) string {
		return fmt.Sprintf(`"cells": {"chunks": %d, "data": %q}`, chunks, data)
	}
	far, one := make([]byte, record), packed(make([]byte, record))
	far[3] = 0x40
	for fields, want := range map[string]string{
		cells(1<<30, one):                        "chunks is 1073741824; it must be from 0 to 262144",
		cells(2, one):                            "chunk 2 of 2: EOF",
		cells(1, packed(make([]byte, 9*record))): "more than its 1 chunks",
		cells(1, packed(far)):                    "chunk 1 lies beyond",
		cells(1, "!!!!"):                         "illegal base64",
		cells(1, one[:len(one)-4]+"AAAA"):        "the data is damaged",
		`"tilesets": ["cave"]`:                   `"$shared" has no "cave"`,
		`"tilesets": [{"name": "cave"}]`:         `tileset "cave": TileWidth is 0; it must be from 1 to 65535`,
		`"grid": {"kind": "round"}`:              `unknown value "round"`,
	} {
		w := ecs.NewWorld()
		_, err := loadText(w, "bad.json", layerFile(fields))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `entity "ground"`) || w.Len() != 0 {
			t.Errorf("got %v and %d entities, want %q and none", err, w.Len(), want)
		}
	}
}

func FuzzSavedCells(f *testing.F) {
	f.Add(1, bytes.Repeat([]byte{0, 1, 0, 0}, 2+256))
	f.Fuzz(func(t *testing.T, chunks int, data []byte) {
		w := ecs.NewWorld()
		_, err := loadText(w, "a.json", layerFile(fmt.Sprintf(`"cells": {"chunks": %d, "data": %q}`, chunks, packed(data))))
		if err != nil {
			if strings.Contains(err.Error(), "panic") {
				t.Fatal(err)
			}
			return
		}
		text := savedText(t, w, "a.json")
		w = ecs.NewWorld()
		if _, err := loadText(w, "a.json", text); err != nil || savedText(t, w, "a.json") != text {
			t.Fatalf("what loaded does not survive a save: %v", err)
		}
	})
}

func newTileset(tb testing.TB, def tiles.TilesetDef) tiles.Tileset {
	tb.Helper()
	set, err := tiles.NewTileset(def)
	if err != nil {
		tb.Fatal(err)
	}
	return set
}
