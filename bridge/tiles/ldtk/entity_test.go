package ldtk_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/ldtk"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestAnEntityLiesAtItsCentreAndCollidesByItsOutline(t *testing.T) {
	body := field("Body_type", "LocalEnum.BodyType", "Static")
	things := entities(entity("Crate", body), entity("Ball", body).with(obj{"defUid": 4, "height": 8, "__pivot": []int{1, 1}})).with(obj{"__pxTotalOffsetX": 2})
	g := load(t, project(
		obj{"entities": []obj{{"uid": 3, "pivotX": 0.25, "pivotY": 1, "tags": []string{"loot"}}, {"uid": 4, "renderMode": "Ellipse"}}},
		room("A", things).with(obj{"worldX": 40, "worldY": 4}),
	), ldtk.Config{})
	want(t, "place", get[transform.Transform](g, "Crate").Position, geom.V(12, -2.5))
	want(t, "place by its own pivot", get[transform.Transform](g, "Ball").Position, geom.V(10.5, -2))
	want(t, "tags", g.w.Tags(g.w.Find("Crate")), []string{"Crate", "loot"})
	want(t, "body", get[physics.Body](g, "Crate"), physics.Static())
	want(t, "box", get[physics.Collider](g, "Crate").Shape, geom.Box(2, 1))
	want(t, "circle", get[physics.Collider](g, "Ball").Shape, geom.Circle(1))
}

func TestFieldsOfEveryTypeAreReadable(t *testing.T) {
	rect := obj{"tilesetUid": 1, "x": 1, "y": 2, "w": 3, "h": 4}
	g := load(t, project(nil, room("A", entities(entity("E",
		field("int", "Int", 3), field("float", "Float", 2.5), field("bool", "Bool", true), field("text", "Multilines", "a\nb"),
		field("color", "Color", "#FF8000"), field("enum", "ExternEnum.Item", "Bow"), field("none", "Point", nil),
		field("route", "Array<Point>", []obj{{"cx": 0, "cy": 0}, {"cx": 2, "cy": 1}}), field("file", "FilePath", `..\a.wav`),
		field("icon", "Tile", rect), field("Sprite", "Tile", rect), field("later", "Curve", obj{"k": 1}),
		field("Velocity_linear", "String", "[9, 0]"),
		field("targets", "Array<EntityRef>", []any{obj{"entityIid": "Far-id"}, nil}),
	))).with(obj{"worldX": 40, "fieldInstances": []obj{field("music", "String", "calm")}}), room("B", entities(entity("Far")))), ldtk.Config{})
	sprite := render.Sprite{Texture: "art/sheet.png", Region: render.Region{X: 1, Y: 2, Width: 3, Height: 4}}
	want(t, "values", []any{
		property[int](g, "E", "int"), property[float64](g, "E", "float"), property[bool](g, "E", "bool"), property[string](g, "E", "text"),
		property[render.Color](g, "E", "color"), property[string](g, "E", "enum"), property[*geom.Vec2](g, "E", "none"),
		property[[]geom.Vec2](g, "E", "route"), property[string](g, "E", "file"), property[render.Sprite](g, "E", "icon"),
		get[render.Sprite](g, "E").Region, property[map[string]int](g, "E", "later"), get[physics.Velocity](g, "E").Linear,
		property[[]ecs.Entity](g, "E", "targets"), property[string](g, "A", "music"),
	}, []any{
		3, 2.5, true, "a\nb", render.Hex(0xff8000), "Bow", (*geom.Vec2)(nil), []geom.Vec2{geom.V(10.5, -0.5), geom.V(12.5, -1.5)},
		"a.wav", sprite, sprite.Region, map[string]int{"k": 1}, geom.V(9, 0), []ecs.Entity{g.w.Find("Far"), {}}, "calm",
	})
}

func TestTheTopmostEntitiesHaveOrderZero(t *testing.T) {
	drawn := entity("E").with(obj{"__tile": obj{"tilesetUid": 1, "w": 4, "h": 4}})
	g := load(t, project(nil, room("A", tileLayer("Roof"), entities(drawn), tileLayer("Floor")), room("B", tileLayer("Bare"))), ldtk.Config{})
	want(t, "orders", []int{
		get[tiles.Layer](g, "Roof").Order, get[tiles.Sprite](g, "E").Order, get[tiles.Layer](g, "Floor").Order,
		get[tiles.Sprite](g, "background").Order, get[tiles.Layer](g, "Bare").Order,
	}, []int{1, 0, -1, -2, -1})
}

func TestAReferenceFollowsALevelThatComesAndGoes(t *testing.T) {
	to := func(name string) obj { return field("to", "EntityRef", obj{"entityIid": name + "-id"}) }
	g := load(t, project(nil, room("A", entities(entity("In", to("Out")))), room("B", entities(entity("Out", to("In"))))), ldtk.Config{})
	for range 2 {
		want(t, "both ways", []ecs.Entity{property[ecs.Entity](g, "In", "to"), property[ecs.Entity](g, "Out", "to")}, []ecs.Entity{g.w.Find("Out"), g.w.Find("In")})
		g.Unload(g.w, "B")
		want(t, "alive without its level", g.w.Alive(property[ecs.Entity](g, "In", "to")), false)
		must(t, g.Load(g.w, "B"))
	}
}

func TestLayersWithTheTagYSortShareAnOrder(t *testing.T) {
	defs := obj{"layers": []obj{{"uid": 2, "gridSize": side, "uiFilterTags": []string{"YSort"}}}}
	plain := obj{"layerDefUid": 9}
	g := load(t, project(defs, room("A",
		entities(entity("Bird", field("YSort", "Bool", true))).with(plain),
		entities(entity("Hero"), entity("Kite", field("YSort_offset", "Float", -3)), entity("Rug", field("YSort", "Bool", false))),
		tileLayer("Trees", tile(0, 0, 0), tile(0, 0, 1)), tileLayer("Floor", tile(0, 0, 0)).with(plain),
	)), ldtk.Config{})
	want(t, "orders", []int{get[tiles.Layer](g, "Trees").Order, get[tiles.Layer](g, "Floor").Order}, []int{-1, -2})
	for name, offset := range map[string]float64{"Bird": -0.5, "Hero": -0.5, "Kite": -3, "Trees": 0, "Trees 2": 0} {
		want(t, name, get[render.YSort](g, name), render.YSort{Offset: offset})
	}
	sorts := ecs.Read[render.YSort](g.w)
	want(t, "unsorted", sorts.Has(g.w.Find("Floor")) || sorts.Has(g.w.Find("Rug")), false)
}
