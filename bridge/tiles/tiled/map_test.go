package tiled_test

import (
	"fmt"
	"image"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestLayersInheritParallaxAndAreOrderedAroundTheTopObjects(t *testing.T) {
	l := loadMap(t, `<map width="2" height="2" tilewidth="8" tileheight="8" parallaxoriginx="16" parallaxoriginy="8">`+ells+`
		<group parallaxx="0.5" offsetx="8"><layer name="far" parallaxx="0.5" parallaxy="0" mode="add"/></group>
		<objectgroup parallaxx="2"><object name="it" gid="1" y="8"/></objectgroup><layer name="front"/></map>`)
	far, it, front := get[tiles.Layer](l, "far"), get[render.Sprite](l, "it"), get[tiles.Layer](l, "front")
	equal(t, "the layer's parallax", get[render.Parallax](l, "far"), render.Parallax{Factor: geom.V(0.25, 0), Origin: geom.V(2, -1)})
	equal(t, "the object's", get[render.Parallax](l, "it"), render.Parallax{Factor: geom.V(2, 1), Origin: geom.V(2, -1)})
	equal(t, "orders", []int{far.Order, it.Order, front.Order}, []int{-1, 0, 1})
	equal(t, "blend", far.Blend, render.BlendAdd)
}

func TestATilesetCanFitItsTilesToTheGrid(t *testing.T) {
	for mode, want := range map[string]geom.Vec2{"stretch": {X: 1, Y: 1}, "preserve-aspect-fit": {X: 0.5, Y: 1}} {
		l := loadMap(t, smallMap(`<tileset firstgid="1" tilerendersize="grid" fillmode="`+mode+`">
			<tile id="0"><image source="art/tall.png"/></tile></tileset>`+ground("1,0,0,0")))
		layer := get[tiles.Layer](l, "ground")
		box := geom.RectAround(geom.Vec2{}, geom.V(8, 16)).Transform(layer.Placement(image.Point{}, layer.Get(image.Point{})))
		equal(t, mode, box, geom.RectAround(geom.V(0.5, -0.5), want))
	}
}

func TestALayerTakesTheTilesetsThatItUsesIfTheMapHasTooMany(t *testing.T) {
	var sets strings.Builder
	for i := range 300 {
		fmt.Fprintf(&sets, `<tileset firstgid="%d" name="%d"><tile id="0"><image source="art/sky.png"/></tile></tileset>`, i+1, i+1)
	}
	layer := get[tiles.Layer](loadMap(t, smallMap(sets.String()+ground("300,2,300,0"))), "ground")
	var got []string
	for _, tile := range layer.All() {
		got = append(got, layer.Tilesets[tile.Tileset()].Def().Name)
	}
	equal(t, "tilesets", got, []string{"300", "2", "300"})
}

func TestFilesOfOtherEditorsAndSystemsGiveTheSameWorld(t *testing.T) {
	const tileset = `<tileset name="s" tilewidth="8" tileheight="8"><image source="../art/solid.png"/><tile id="1" type="Lava">
		<properties><property name="glow" type="color" value="#ff102030"/></properties></tile></tileset>`
	clean := smallMap(`<tileset firstgid="1" source="sets/s.tsx"/>` + "\n" + ground("1,2,\n0,1") + objects(`<object name="it" gid="2"/>`))
	want := loadMap(t, clean, "sets/s.tsx", tileset).saved()
	for name, c := range map[string][2]string{
		"Windows": {"\ufeff" + strings.NewReplacer("sets/", `sets\`, "\n", "\r\n").Replace(clean), strings.ReplaceAll(tileset, "../art/", `..\art\`)},
		"DOCTYPE": {`<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE map SYSTEM "map.dtd"><!-- old -->` + clean, tileset},
		"newer":   {strings.NewReplacer("<layer", `<fog width="thick"><layer/></fog><layer depth="3"`).Replace(clean), tileset},
		"1.9":     {clean, strings.Replace(tileset, "type=", "class=", 1)},
		"resized": {clean, strings.NewReplacer("<image", `<image width="8" height="8"`, "name=\"s\"", `name="s" columns="1"`).Replace(tileset)},
		"new JSON": {clean, `{"type": "tileset", "name": "s", "tilewidth": 8, "tileheight": 8, "image": "..\/art\/solid.png",
			"tiles": [{"id": 1, "type": "Lava", "properties": [{"name": "glow", "type": "color", "value": "#ff102030"}]}]}`},
		"old JSON": {clean, `{"name": "s", "tilewidth": 8, "tileheight": 8, "image": "../art/solid.png", "tiles": {"1": {"type": "Lava"}},
			"tileproperties": {"1": {"glow": "#ff102030"}}, "tilepropertytypes": {"1": {"glow": "color"}}}`},
	} {
		equal(t, name, loadMap(t, c[0], "sets/s.tsx", c[1]).saved(), want)
	}
}

func TestErrorsNameTheFileThePartAndTheCause(t *testing.T) {
	broken := []string{
		"loop.tx", `<template><object template="back.tx"/></template>`,
		"back.tx", `<template><object template="loop.tx"/></template>`,
		"empty.tx", `<template/>`,
		"self.tsx", `<tileset source="self.tsx"/>`,
		"bad.tsx", "<tileset name='s'>\n<tile id='one'/></tileset>",
	}
	for _, c := range [][2]string{
		{smallMap(`<tileset firstgid="1" source="gone.tsx"/>`), `a.tmx: tileset "gone.tsx": open gone.tsx: file does not exist`},
		{smallMap(`<tileset firstgid="1" source="bad.tsx"/>`), `bad.tsx:2:16: tileset "s": tile one: id is "one"; it must be a whole number`},
		{smallMap(`<tileset firstgid="1" source="self.tsx"/>`), `self.tsx: the file only refers to the tileset "self.tsx"`},
		{smallMap(`<tileset name="s"><image source="art/sky.png"/></tileset>`), `a.tmx: tileset "s": its tiles are 0x0 pixels`},
		{smallMap(`<tileset name="s"><image format="png"><data>AA</data></image></tileset>`), `a.tmx: tileset "s": an image within the file is not supported; save`},
		{smallMap(`<tileset name="s"><tile id="-1"/></tileset>`), `a.tmx: tileset "s": tile -1: the id is -1; it must be from 0`},
		{
			smallMap(`<tileset name="s"><tile id="3">` + properties("Collider.fiction", "int", "1") + `</tile></tileset>`),
			`a.tmx: tileset "s": tile 3: property "Collider.fiction": `,
		},
		{smallMap(ground("0,0,0,7")), `a.tmx: layer "ground": cell 1,1: tile 7 is in none of the file's tilesets`},
		{smallMap(ells + ground("1,2,3")), `a.tmx: layer "ground": the data has 3 tiles`},
		{smallMap(`<layer name="l" offsetx="NaN"/>`), `a.tmx: layer "l": its offset, parallax and opacity must be`},
		{smallMap(objects(`<object id="4" name="it" x="Inf"/>`)), `a.tmx: layer "things", object 4 "it": +Inf is out of range`},
		{smallMap(objects(`<object id="4" template="gone.tx"/>`)), `a.tmx: layer "things", object 4: open gone.tx`},
		{smallMap(objects(`<object id="4" template="loop.tx"/>`)), `a.tmx: layer "things", object 4: the templates loop, or are over 100 deep: loop.tx -> back.tx -> loop.tx`},
		{smallMap(objects(`<object id="4" template="empty.tx"/>`)), `empty.tx: the template has no object`},
		{smallMap(objects(`<object id="4">` + properties("hp", "int", "many") + `</object>`)), `a.tmx: layer "things", object 4: property "hp": "many" is no int`},
		{`<map orientation="oblique" skewx="4" tilewidth="8" tileheight="8"/>`, `a.tmx: oblique maps are not supported; in Map Properties`},
		{`<map orientation="round" tilewidth="8" tileheight="8"/>`, `a.tmx: the orientation "round" is not supported`},
		{`<map orientation="hexagonal" hexsidelength="9" tilewidth="8" tileheight="8"/>`, `a.tmx: tiles of 8x8 pixels cannot be staggered with a side of 9`},
		{`<map width="2000000000" tilewidth="8" tileheight="8"/>`, `a.tmx: its size is 2000000000x0 cells`},
		{`{"version": 1, "entities": []}`, `a.tmx: not a Tiled map`},
		{`{"tilewidth": 8, "tileheight": 8, "layers": ` + strings.Repeat(`[{"layers": `, 200) + "[]" + strings.Repeat("}]", 200) + "}", `a.tmx: its groups are nested over 100 deep`},
	} {
		w := ecs.NewWorld()
		p, err := tiled.Open(newRegistry(), files(t, append(broken, "a.tmx", c[0])...), "a.tmx", tiled.Config{})
		if err == nil {
			err = p.Load(w)
		}
		if err == nil || !strings.HasPrefix(err.Error(), c[1]) || w.Len() > 0 {
			t.Errorf("%d entities, and\n got %v\nwant %s", w.Len(), err, c[1])
		}
	}
}

func TestWhatIsLeftOutIsNamedWithTheWayOut(t *testing.T) {
	atlas := func(source string) string {
		return `<tileset firstgid="1" name="s" tilewidth="8" tileheight="8"><image source="` + source + `" width="16" height="8"/></tileset>`
	}
	for _, c := range []struct {
		body, want string
		cells      int
	}{
		{atlas("gone.png") + ground("1,2,0,0"), `a.tmx: tileset "s": open gone.png: file does not exist; a placeholder is drawn`, 2},
		{atlas("hero.aseprite") + ground("1,2,0,0"), `export it as a PNG, and use that in place of the .aseprite file`, 2},
		{ells + ground("1,9,9,0"), `a.tmx: layer "ground": cell 1,0: tileset "ells" has no tile 8; such cells are left empty`, 1},
		{ells + ground("0,0,0,0") + objects(`<object id="2" gid="9"/>`), `object 2: tileset "ells" has no tile 8`, 0},
		{`<layer name="ground" mode="overlay"/>`, `layer "ground": the blend mode "overlay" is not supported`, 0},
		{`<layer name="ground" tintcolor="#12"/>`, `layer "ground": "#12" is no colour`, 0},
		{`<layer name="ground" tintcolor="123456"/>`, `layer "ground": "123456" is no colour`, 0},
		{`<layer name="ground">` + properties("Collider.oneWay", "bool", "true") + `</layer>`, `"Collider.oneWay" is left out; put it on a tileset`, 0},
	} {
		l := loadMap(t, smallMap(c.body), "hero.aseprite", "no picture")
		layer, cells := get[tiles.Layer](l, "ground"), 0
		for range layer.All() {
			cells++
		}
		if got := l.Warnings(); len(got) != 1 || !strings.Contains(got[0].Error(), c.want) || cells != c.cells {
			t.Errorf("%d cells, and\n got %v\nwant %s", cells, got, c.want)
		}
	}
}

func TestAWorldPlacesListedAndMatchedMaps(t *testing.T) {
	room := smallMap(objects(`<object id="1" name="it">` + properties("self", "object", "1") + `</object>`))
	l := load(t, files(t,
		"w/all.world", `{"maps": [{"fileName": "..\\big.tmx", "x": -32, "y": 16}, {"fileName": "sub/big.tmx", "x": 64, "y": 0}],
			"patterns": [{"regexp": "r(-?\\d+)_(\\d+)\\.tmx", "multiplierX": 16, "multiplierY": 32, "offsetY": 16}]}`,
		"big.tmx", `<map width="2" height="1" tilewidth="16" tileheight="16" backgroundcolor="#123456"/>`,
		"w/sub/big.tmx", room, "w/r-1_02.tmx", room, "w/notes.txt", "",
	), "w/all.world", tiled.Config{TileHeight: 2})
	equal(t, "levels", l.Levels(), []level.Info{
		{Name: "big", Bounds: geom.Rect{Min: geom.V(-4, -4), Max: geom.V(0, -2)}, Pixels: image.Pt(32, 16), Background: render.Hex(0x123456)},
		{Name: "big 2", Bounds: geom.Rect{Min: geom.V(8, -2), Max: geom.V(10, 0)}, Pixels: image.Pt(16, 16)},
		{Name: "r-1_02", Bounds: geom.Rect{Min: geom.V(-2, -12), Max: geom.V(0, -10)}, Pixels: image.Pt(16, 16)},
	})
	var places []geom.Vec2
	for _, e := range l.w.FindAll("it") {
		self, err := level.Property[ecs.Entity](l.w, e, "self")
		equal(t, "a reference stays in its map", err == nil && self == e, true)
		places = append(places, ecs.Read[transform.Transform](l.w).MustGet(e).Position)
	}
	equal(t, "objects", places, []geom.Vec2{{X: 8}, {X: -2, Y: -10}})
	equal(t, "root", get[transform.Transform](l, "r-1_02"), transform.At(-2, -10))
}

func TestABrokenMapOfAWorldFailsOnlyWhenItIsLoaded(t *testing.T) {
	p, err := tiled.Open(newRegistry(), files(t,
		"a.world", `{"maps": [{"fileName": "gone.tmx", "x": 16, "width": 8, "height": 8}, {"fileName": "b.tmx"}]}`, "b.tmx", smallMap(""),
	), "a.world", tiled.Config{})
	must(t, err)
	equal(t, "bounds", p.Levels()[0].Bounds, geom.Rect{Min: geom.V(2, -1), Max: geom.V(3, 0)})
	w := ecs.NewWorld()
	if err := p.Load(w); err == nil || !strings.Contains(err.Error(), "gone.tmx") || w.Len() > 0 {
		t.Errorf("got %v and %d entities", err, w.Len())
	}
	must(t, p.Load(w, "b"))
}

func TestABadTilesetFailsEveryLoad(t *testing.T) {
	p, err := tiled.Open(newRegistry(), files(t,
		"a.tmx", smallMap(`<tileset firstgid="1" source="bad.tsx"/>`), "bad.tsx", `<tileset name="s"><tile id="-1"/></tileset>`,
	), "a.tmx", tiled.Config{})
	must(t, err)
	for i := range 2 {
		if err := p.Load(ecs.NewWorld()); err == nil || !strings.HasPrefix(err.Error(), "bad.tsx: tile -1") {
			t.Errorf("load %d gave %v", i, err)
		}
	}
}

func TestAReloadFollowsAnEditedTilesetAndALoadRepeats(t *testing.T) {
	fsys := files(t, "a.tmx", smallMap(ells+ground("1,0,0,0")+objects(`<object name="it"/>`)))
	l := load(t, fsys, "a.tmx", tiled.Config{})
	equal(t, "files", l.Files(), []string{"a.tmx", "art/ells.tsx"})
	fsys["art/ells.tsx"].Data = []byte(strings.Replace(string(fsys["art/ells.tsx"].Data), `name="ells"`, `name="new"`, 1))
	must(t, l.Reload(l.w))
	equal(t, "tileset", get[tiles.Layer](l, "ground").Tilesets[0].Def().Name, "new")
	before := l.saved()
	l.Unload(l.w)
	must(t, l.Load(l.w))
	equal(t, "loaded again", l.saved(), before)
}

// largeMap returns a map with a layer of side x side cells, as XML or as JSON.
func largeMap(tb testing.TB, side int, format string) fstest.MapFS {
	tb.Helper()
	csv := strings.TrimSuffix(strings.Repeat("1,2,3,4,", side*side/4), ",")
	return files(tb, "large", fmt.Sprintf(map[string]string{
		"XML": `<map width="%[1]d" height="%[1]d" tilewidth="8" tileheight="8">` + ells +
			`<layer width="%[1]d" height="%[1]d"><data encoding="csv">%[2]s</data></layer></map>`,
		"JSON": `{"width": %[1]d, "height": %[1]d, "tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 1, "source": "art/ells.tsx"}],
			"layers": [{"type": "tilelayer", "width": %[1]d, "height": %[1]d, "data": [%[2]s]}]}`,
	}[format], side, csv))
}

func TestLoadingAllocatesLittleMoreThanTheFileAndTheLayer(t *testing.T) {
	const side = 512
	for _, format := range []string{"XML", "JSON"} {
		fsys := largeMap(t, side, format)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		load(t, fsys, "large", tiled.Config{})
		runtime.ReadMemStats(&after)
		if perCell := (after.TotalAlloc - before.TotalAlloc) / (side * side); perCell > 16 { // the file has 2, and the layer 5
			t.Errorf("%s: %d bytes for each cell", format, perCell)
		}
	}
}

func BenchmarkLoad2000x2000(b *testing.B) {
	for _, format := range []string{"XML", "JSON"} {
		b.Run(format, func(b *testing.B) {
			fsys, registry := largeMap(b, 2000, format), newRegistry()
			b.ReportAllocs()
			for b.Loop() {
				p, err := tiled.Open(registry, fsys, "large", tiled.Config{})
				must(b, err)
				must(b, p.Load(ecs.NewWorld()))
			}
		})
	}
}

func TestAnIsometricMapWithOddCellsStartsAtTheOrigin(t *testing.T) {
	info := loadMap(t, `<map orientation="isometric" width="6" height="5" tilewidth="31" tileheight="16"/>`).Levels()[0]
	equal(t, "pixels", info.Pixels, image.Pt(170, 88))
	equal(t, "bounds", info.Bounds, geom.Rect{Min: geom.V(0, -5.5), Max: geom.V(170.0/16, 0)})
}

func TestYSortPassesDownToObjectsAndNeighbouringLayersShareAnOrder(t *testing.T) {
	l := loadMap(t, smallMap(ells+`<layer name="floor"/><group>`+properties("YSort", "bool", "true")+`<layer name="trees"/>`+objects(`
		<object name="hero" gid="1" width="8" height="16"/><object name="zone" width="8" height="8"/>
		<object name="kite" gid="1">`+properties("YSort.offset", "float", "-3")+`</object>
		<object name="rug" gid="1">`+properties("YSort", "bool", "false")+`</object>
		<object name="sign" width="8" height="8"><text>Inn</text></object>`)+`</group><layer name="roof"/>`))
	order := func(name string) int { return get[tiles.Layer](l, name).Order }
	equal(t, "orders", []int{order("floor"), order("trees"), get[render.Sprite](l, "hero").Order, order("roof")}, []int{-1, 0, 0, 1})
	for name, offset := range map[string]float64{"trees": 0, "hero": -1, "zone": -0.5, "kite": -3} {
		equal(t, name, get[render.YSort](l, name), render.YSort{Offset: offset})
	}
	equal(t, "a text", below[render.YSort](l, "sign"), []render.YSort{{WithParent: true}})
	equal(t, "unsorted", has[render.YSort](l, "floor") || has[render.YSort](l, "rug"), false)
}

func TestAnImageLayerIsASpriteThatRepeatsAndScrolls(t *testing.T) {
	l := loadMap(t, smallMap(`<imagelayer name="sky" repeatx="1" parallaxx="0"><image source="art/sky.png" trans="ff00ff"/></imagelayer>`))
	equal(t, "its colour key", get[render.Sprite](l, "sky").ColorKey, render.Hex(0xff00ff))
	equal(t, "repeat", get[render.Repeat](l, "sky"), render.Repeat{EndlessX: true})
	equal(t, "it casts no shadow", has[render.NoCasting](l, "sky"), true)
	equal(t, "parallax", get[render.Parallax](l, "sky").Factor, geom.V(0, 1))
}
