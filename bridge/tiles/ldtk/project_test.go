package ldtk_test

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/ldtk"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestLevelsLieWhereTheLayoutPutsThem(t *testing.T) {
	for layout, topLeft := range map[string]geom.Vec2{
		"Free": geom.V(-4, -6), "GridVania": geom.V(-4, -6), "LinearHorizontal": geom.V(10, 0), "LinearVertical": geom.V(0, -8),
	} {
		second := room("B").with(obj{"worldX": -8, "worldY": 12, "worldDepth": 1})
		g := load(t, project(nil, room("A"), second).with(obj{"worldLayout": layout}), ldtk.Config{TileHeight: 2})
		want(t, layout, g.Levels()[1], level.Info{
			Name: "B", Depth: 1, Pixels: image.Pt(20, 16), Background: render.Hex(0x203040),
			Bounds: geom.Rect{Min: topLeft.Sub(geom.V(0, 8)), Max: topLeft.Add(geom.V(10, 0))},
		})
		want(t, layout+"'s entity", get[transform.Transform](g, "B").Position, topLeft)
	}
}

func TestATileIsAMetreWhereNoLayerHasTheDefaultGrid(t *testing.T) {
	defs := obj{"layers": []obj{{"__type": "Entities", "gridSize": side}, {"__type": "Tiles", "gridSize": 2}}}
	want(t, "size", load(t, project(defs, room("A")), ldtk.Config{}).Levels()[0].Bounds.Size(), geom.V(10, 8))
}

func TestANameThatWorldsShareIsQualified(t *testing.T) {
	g := load(t, project(nil).with(obj{"worldLayout": nil, "worlds": []obj{
		{"identifier": "Up", "worldLayout": "LinearHorizontal", "levels": []obj{room("Start"), room("Sky")}},
		{"identifier": "Down", "worldLayout": "LinearHorizontal", "levels": []obj{room("Start")}},
	}}), ldtk.Config{})
	var got []string
	for _, l := range g.Levels() {
		got = append(got, fmt.Sprint(l.Name, " in ", l.World, " at ", l.Bounds.Min.X))
	}
	want(t, "levels", got, []string{"Up/Start in Up at 0", "Sky in Up at 5", "Down/Start in Down at 0"})
}

func TestASeparateLevelIsReadWhenItIsLoaded(t *testing.T) {
	outside := func(name string) obj { return room(name).with(obj{"externalRelPath": `game\` + name + ".ldtkl"}) }
	files := filesOf(t, project(nil, outside("A"), outside("B")))
	files["maps/game/A.ldtkl"] = encode(t, room("A", entities(entity("Sign", field("text", "FilePath", "sign.txt")))))
	files["maps/game/A.ldtkl"].Data = append([]byte("\ufeff"), files["maps/game/A.ldtkl"].Data...)
	p, err := ldtk.Open(newRegistry(), files, projectFile, ldtk.Config{})
	must(t, err)
	g := game{p, t, ecs.NewWorld()}
	must(t, g.Load(g.w, "A"))
	want(t, "files", g.Files(), []string{projectFile, "maps/game/A.ldtkl"})
	want(t, "a path, which is relative to the project", property[string](g, "Sign", "text"), "maps/sign.txt")
	want(t, "a missing level", g.Load(g.w).Error(), `maps/game.ldtk: level "B": open maps/game/B.ldtkl: file does not exist`)
}

func TestAProjectOfAnEarlyEditorLoads(t *testing.T) {
	g := load(t, project(obj{
		"layers":   []obj{{"uid": 2, "autoTilesetDefUid": 1, "gridSize": side, "intGridValues": []obj{{"identifier": "wall"}, {"identifier": "ice"}}}},
		"entities": []obj{{"uid": 3, "width": 8, "height": 8, "tileRenderMode": "Stretch"}},
	}, room("A",
		entities(obj{"__identifier": "Chest", "defUid": 3, "px": []int{0, 0}, "__tile": obj{"tilesetUid": 1, "srcRect": []int{1, 1, 4, 2}}}),
		layer("Walls", "IntGrid").with(obj{"intGrid": []obj{{"coordId": 7, "v": 1}}, "autoLayerTiles": []obj{tile(4, 0, 4)}, "pxOffsetX": 2}),
	).with(obj{"__bgColor": nil})).with(obj{"worldLayout": nil, "bgColor": "#112233"}), ldtk.Config{})
	walls, picture, chest := get[tiles.Layer](g, "Walls"), get[tiles.Layer](g, "Walls tiles"), get[tiles.Sprite](g, "Chest")
	want(t, "value", walls.TileDef(walls.Get(image.Pt(2, 1))).Class, "ice")
	want(t, "tile", picture.Get(image.Pt(1, 0)), tiles.TileOf(0, 4))
	want(t, "offset and opacity", []float64{picture.Offset.X, picture.Opacity}, []float64{0.5, 1})
	want(t, "chest", []any{chest.Size, chest.Tileset.TileDef(0).Region}, []any{geom.V(2, 2), render.Region{X: 1, Y: 1, Width: 4, Height: 2}})
	want(t, "background", g.Levels()[0].Background, render.Hex(0x112233))
}

func TestWhatIsNotSupportedIsNamedAndTheRestLoads(t *testing.T) {
	icon := entity("Coin").with(obj{"__tile": obj{"tilesetUid": 5, "w": 4, "h": 4}})
	g := load(t, project(
		obj{"tilesets": []obj{sheetDef.with(obj{"relPath": "sheet.aseprite"}), {"uid": 5, "identifier": "Icons", "embedAtlas": "LdtkIcons"}}},
		room("A", entities(icon, icon), layer("Fog", "Volumes"), tileLayer("Floor", tile(0, 0, 0)), tileLayer("Lost", tile(0, 0, 0)).with(obj{"__tilesetDefUid": 9})),
	), ldtk.Config{})
	want(t, "warnings", fmt.Sprint(g.Warnings()), `[maps/game.ldtk: tileset 9 is used but not defined, so its tiles are left out; choose another in LDtk `+
		`maps/game.ldtk: tileset "Sheet": Aseprite files are not supported, so sheet.aseprite is drawn as a placeholder; export it as a PNG, and choose that in LDtk `+
		`maps/game.ldtk: layer "Fog": layers of type "Volumes" are not supported, and are left out `+
		`maps/game.ldtk: tileset "Icons": LDtk's built-in icons are not part of the project, and are not drawn; use a tileset of your own, or a prefab with a Sprite]`)
	want(t, "coins", len(g.w.FindAll("Coin")), 2)
}

func TestAMistakeIsNamedWithItsPlace(t *testing.T) {
	in := func(l obj) obj { return project(nil, room("Fine"), room("A", l)) }
	grid := layer("L", "IntGrid")
	var pile []obj
	for range 1025 {
		pile = append(pile, tile(4, 0, 0))
	}
	for message, broken := range map[string]obj{
		`this is not an LDtk project; open the .ldtk file`:                                         room("A"),
		`the project has no levels`:                                                                project(nil),
		`two levels are called "A"`:                                                                project(nil, room("A"), room("A")),
		`levels.PxWid: expected a whole number`:                                                    project(nil, room("A").with(obj{"pxWid": "wide"})),
		`level "A": its size in pixels is 2000000000; it must be from 1 to 262144`:                 project(nil, room("A").with(obj{"pxWid": 2_000_000_000})),
		`level "A", layer "L": its grid size is 0; it must be from 1 to 16384`:                     in(grid.with(obj{"__gridSize": 0})),
		`level "A", layer "L": 200000 by 200000 cells are more than the limit`:                     in(grid.with(obj{"__cWid": 200_000, "__cHei": 200_000})),
		`level "A", layer "L": it has 2 values for 5 by 4 cells`:                                   in(grid.with(obj{"intGridCsv": []int{1, 1}})),
		`level "A", layer "L": a cell's number is 20; it must be from 0 to 19`:                     in(grid.with(obj{"intGrid": []obj{{"coordId": 20}}})),
		`level "A", layer "L": Visible: expected true or false, found number`:                      in(grid.with(obj{"visible": 1})),
		`level "A", layer "L": more than the limit of 1024 tiles are stacked at cell 1, 0`:         in(tileLayer("L", pile...)),
		`level "A", layer "L": a tile's place is 300000`:                                           in(tileLayer("L", tile(300_000, 0, 0))),
		`level "A", layer "Things", entity "E" at 4, 8: field "p" does not hold a value of its`:    in(entities(entity("E", field("p", "Point", 3)))),
		`level "A", layer "Things", entity "E" at 4, 8: property "Body_mass": expected a number, `: in(entities(entity("E", field("Body_mass", "String", "a")))),
	} {
		g, err := try(filesOf(t, broken), ldtk.Config{})
		if err == nil || !strings.HasPrefix(strings.ToLower(err.Error()), strings.ToLower(projectFile+": "+message)) || g.w.Len() > 0 {
			t.Errorf("got %v and %d entities, want %s", err, g.w.Len(), message)
		}
	}
	_, err := try(fstest.MapFS{projectFile: {Data: []byte("{\n<<<<<<< HEAD")}}, ldtk.Config{})
	want(t, "a merge conflict", err.Error(), "maps/game.ldtk:2:1: invalid character '<' looking for beginning of object key string")
}

func TestANilFileSystemIsRefused(t *testing.T) {
	_, err := ldtk.Open(newRegistry(), nil, "testdata/cave.ldtk", ldtk.Config{})
	want(t, "the error", fmt.Sprint(err), "testdata/cave.ldtk: the file system is nil; use OpenFile for a path")
}
