package ldtk_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"maps"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/ldtk"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/sync"
)

// obj is a JSON object of a project under test.
type obj map[string]any

func (o obj) with(more obj) obj {
	merged := maps.Clone(o)
	maps.Copy(merged, more)
	return merged
}

// The sheet has 3 by 2 tiles of 4 pixels, with padding and spacing. Its last column is cut off.
const side, sheetWidth, sheetHeight = 4, 13, 11

var sheetDef = obj{
	"uid": 1, "identifier": "Sheet", "relPath": `..\art\sheet.png`, "pxWid": sheetWidth, "pxHei": sheetHeight, "tileGridSize": side, "spacing": 1, "padding": 1,
}

// texel gives each pixel of the sheet a colour of its own.
func texel(p image.Point) color.NRGBA {
	return color.NRGBA{R: uint8(20 * p.X), G: uint8(24 * p.Y), B: uint8(255 - 90*((p.X+p.Y)%3)), A: 255}
}

// project returns a project of one world, whose definitions are the sheet and any that are given.
func project(defs obj, levels ...obj) obj {
	return obj{
		"jsonVersion": "1.5.3", "defaultGridSize": side, "worldLayout": "Free", "fromALaterEditor": obj{"a": []int{1}},
		"defs": obj{"tilesets": []obj{sheetDef}}.with(defs), "levels": levels,
	}
}

// room returns a level of 5 by 4 cells. The first layer is on top.
func room(name string, layers ...obj) obj {
	return obj{"identifier": name, "pxWid": 5 * side, "pxHei": 4 * side, "__bgColor": "#203040", "layerInstances": layers}
}

func layer(name, kind string) obj {
	return obj{"__identifier": name, "__type": kind, "__cWid": 5, "__cHei": 4, "__gridSize": side, "layerDefUid": 2}
}

func tileLayer(name string, list ...obj) obj {
	return layer(name, "AutoLayer").with(obj{"__tilesetDefUid": 1, "autoLayerTiles": list})
}

func corner(id int) image.Point { return image.Pt(1+id%3*(side+1), 1+id/3*(side+1)) }

func tile(x, y, id int) obj { return obj{"px": []int{x, y}, "src": []int{corner(id).X, corner(id).Y}} }

func entities(list ...obj) obj { return layer("Things", "Entities").with(obj{"entityInstances": list}) }

func entity(name string, fields ...obj) obj {
	return obj{"__identifier": name, "iid": name + "-id", "defUid": 3, "px": []int{4, 8}, "width": 8, "height": 4, "fieldInstances": fields}
}

func field(name, kind string, value any) obj {
	return obj{"__identifier": name, "__type": kind, "__value": value}
}

const projectFile = "maps/game.ldtk"

func encode(tb testing.TB, value obj) *fstest.MapFile {
	tb.Helper()
	data, err := json.Marshal(value)
	must(tb, err)
	return &fstest.MapFile{Data: data}
}

func filesOf(tb testing.TB, project obj) fstest.MapFS {
	tb.Helper()
	sheet := image.NewNRGBA(image.Rect(0, 0, sheetWidth, sheetHeight))
	for i := range sheetWidth * sheetHeight {
		sheet.SetNRGBA(i%sheetWidth, i/sheetWidth, texel(image.Pt(i%sheetWidth, i/sheetWidth)))
	}
	var data bytes.Buffer
	must(tb, png.Encode(&data, sheet))
	return fstest.MapFS{projectFile: encode(tb, project), "art/sheet.png": {Data: data.Bytes()}}
}

func newRegistry() *scene.Registry {
	r := sync.NewRegistry()
	tiles.Register(r)
	level.Register(r)
	return r
}

// game is a project with all its levels loaded.
type game struct {
	*level.Project
	t *testing.T
	w *ecs.World
}

func try(files fstest.MapFS, config ldtk.Config) (g game, err error) {
	g.w = ecs.NewWorld()
	if g.Project, err = ldtk.Open(newRegistry(), files, projectFile, config); err == nil {
		err = g.Load(g.w)
	}
	return g, err
}

func load(t *testing.T, project obj, config ldtk.Config) game {
	t.Helper()
	g, err := try(filesOf(t, project), config)
	must(t, err)
	g.t = t
	return g
}

func get[T any](g game, name string) T {
	g.t.Helper()
	value, ok := ecs.Read[T](g.w).Get(g.w.Find(name))
	if !ok {
		g.t.Fatalf("%s has no %T", name, value)
	}
	return value
}

func property[T any](g game, name, key string) T {
	g.t.Helper()
	value, err := level.Property[T](g.w, g.w.Find(name), key)
	must(g.t, err)
	return value
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	opaque := cmp.Options{cmp.Comparer(same[ecs.Entity]), cmp.Comparer(same[geom.Shape]), cmp.Comparer(same[render.Color])}
	if diff := cmp.Diff(wanted, got, opaque); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func same[T comparable](a, b T) bool { return a == b }
