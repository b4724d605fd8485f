package tiled_test

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// properties takes names, types and values in turn.
func properties(all ...string) string {
	var text strings.Builder
	for i := 0; i < len(all); i += 3 {
		fmt.Fprintf(&text, `<property name=%q type=%q value=%q/>`, all[i], all[i+1], all[i+2])
	}
	return "<properties>" + text.String() + "</properties>"
}

func property[T any](l loaded, entity, name string) T {
	l.t.Helper()
	value, err := level.Property[T](l.w, l.w.Find(entity), name)
	must(l.t, err)
	return value
}

var solid = properties("Body.type", "string", "static")

func TestAnObjectLiesAtItsCentreAndCollidesByItsOutline(t *testing.T) {
	for _, c := range []struct {
		attributes, form string
		at               transform.Transform
		shape            geom.Shape
	}{
		{`width="16" height="8"`, "", transform.At(2, -2.5), geom.Box(2, 1)},
		{`width="16" height="8" rotation="90"`, "", transform.At(0.5, -3).Turned(-math.Pi / 2), geom.Box(2, 1)},
		{`width="8" height="8"`, "<ellipse/>", transform.At(1.5, -2.5), geom.Circle(0.5)},
		{`width="8" height="24"`, "<capsule/>", transform.At(1.5, -3.5), geom.Capsule(1, 3)},
		{`width="16"`, "", transform.At(2, -2), geom.Chain(geom.V(-1, 0), geom.V(1, 0))},
		{"", `<polygon points="0,0 16,0 16,0 16,-8 0,0"/>`, transform.At(2, -1.5), geom.Polygon(geom.V(-1, -0.5), geom.V(1, -0.5), geom.V(1, 0.5))},
		{"", `<polyline points="0,0 8,8 16,0"/>`, transform.At(2, -2.5), geom.Chain(geom.V(-1, 0.5), geom.V(0, -0.5), geom.V(1, 0.5))},
	} {
		l := loadMap(t, smallMap(objects(`<object name="it" x="8" y="16" `+c.attributes+">"+solid+c.form+"</object>")))
		equal(t, c.attributes+c.form, get[transform.Transform](l, "it"), c.at)
		got := get[physics.Collider](l, "it").Shape
		equal(t, c.attributes+c.form, got.String(), c.shape.String())
		equal(t, c.attributes+c.form, got.AppendPoints(nil), c.shape.AppendPoints(nil))
	}
}

func TestAnEllipseIsAPolygonThatFillsIt(t *testing.T) {
	l := loadMap(t, smallMap(objects(`<object name="it" width="32" height="16">`+solid+`<ellipse/></object>`)))
	shape := get[physics.Collider](l, "it").Shape
	equal(t, "size", shape.Bounds().Size(), geom.V(4, 2))
	for _, p := range shape.AppendPoints(nil) {
		equal(t, "a corner's radius", math.Hypot(p.X/2, p.Y), 1)
	}
}

func TestPlainObjectsNeitherDrawNorCollide(t *testing.T) {
	l := loadMap(t, smallMap(`<group offsetx="8"><objectgroup offsety="8">
		<object name="area" type="Zone" width="8" height="8"/><object name="spot" class="Spawn" x="4" y="4"><point/></object></objectgroup></group>`))
	for name, tag := range map[string]string{"area": "Zone", "spot": "Spawn"} {
		equal(t, name, get[transform.Transform](l, name), transform.At(1.5, -1.5))
		equal(t, name, l.w.Tags(l.w.Find(name)), []string{tag})
		equal(t, name+" draws or collides", has[render.Sprite](l, name) || has[physics.Collider](l, name), false)
	}
}

func TestARectangleOnAnIsometricMapIsADiamond(t *testing.T) {
	l := loadMap(t, `<map orientation="isometric" width="4" height="3" tilewidth="16" tileheight="8">`+ground("0,0,0,0")+
		objects(`<object name="it" x="16" y="8" width="8" height="8">`+solid+`</object>`)+`</map>`)
	layer := get[tiles.Layer](l, "ground")
	equal(t, "centre", get[transform.Transform](l, "it").Position, layer.Center(geom.Identity(), image.Pt(2, 1)))
	equal(t, "corners", get[physics.Collider](l, "it").Shape.AppendPoints(nil), []geom.Vec2{{X: 1}, {Y: 0.5}, {X: -1}, {Y: -0.5}})
}

func TestTextIsAlignedInItsBox(t *testing.T) {
	l := loadMap(t, smallMap(`<objectgroup opacity="0.5"><object name="sign" width="32" height="16">
		<text pixelsize="4" wrap="1" color="#ff0000" halign="right" valign="bottom">Keep &amp; out</text></object></objectgroup>`))
	equal(t, "object", get[transform.Transform](l, "sign"), transform.At(2, -1))
	equal(t, "corner", below[transform.Transform](l, "sign"), []transform.Transform{transform.At(2, -1)})
	equal(t, "text", below[render.Text](l, "sign"), []render.Text{{Content: "Keep & out", TextStyle: render.TextStyle{
		Size: 0.5, Wrap: 4, Color: render.RGBA(255, 0, 0, 128), Align: render.AlignRight, Anchor: render.AnchorBottom,
	}}})
}

func TestATileObjectIsAPlainSpriteIfThatCanShowIt(t *testing.T) {
	l := loadMap(t, smallMap(`<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="art/solid.png"/>
		<tile id="0"><animation><frame tileid="1" duration="250"/></animation></tile></tileset>
		<tileset firstgid="3"><tile id="4" x="2" y="3" width="4" height="2"><image source="art/sky.png"/></tile></tileset>`+
		objects(`<object name="still" gid="2147483650"/><object name="moving" gid="1"/><object name="part" gid="7" visible="0"/>`)))
	equal(t, "only the hidden one casts no shadow", []bool{has[render.NoCasting](l, "still"), has[render.NoCasting](l, "part")}, []bool{false, true})
	still, moving, part := get[render.Sprite](l, "still"), get[tiles.Sprite](l, "moving"), get[render.Sprite](l, "part")
	equal(t, "still", []any{still.Texture, still.Region, still.FlipX}, []any{"art/solid.png", render.Cell(1, 0, 8, 8), true})
	equal(t, "frames", moving.Tileset.TileDef(moving.ID).Frames, []tiles.Frame{{ID: 1, Duration: 0.25}})
	equal(t, "part", []any{part.Region, part.Shape.Size()}, []any{render.Region{X: 2, Y: 3, Width: 4, Height: 2}, geom.V(0.5, 0.25)})
	equal(t, "collides", has[physics.Collider](l, "still"), false)
}

func TestPropertiesOfEveryTypeStayReadable(t *testing.T) {
	l := loadMap(t, smallMap(properties("music", "file", `sounds\cave.ogg`)+objects(`<object id="1" name="it"><properties>
		<property name="count" type="int" value="9007199254740993"/><property name="share" type="float" value="1e-2"/>
		<property name="on" type="bool" value="true"/><property name="tint" type="color" value="#80102030"/>
		<property name="none" type="object" value="0"/><property name="word" value="12"/>
		<property name="route" type="list"><item type="object" value="2"/><item type="object" value="1"/></property>
		<property name="gun" type="class">`+properties("ammo", "int", "3", "owner", "object", "2")+`</property>
		</properties></object><object id="2" name="other"/>`)))
	type gun struct {
		Ammo  int
		Owner ecs.Entity
	}
	it, other := l.w.Find("it"), l.w.Find("other")
	equal(t, "values",
		[]any{
			property[int64](l, "it", "count"), property[float64](l, "it", "share"), property[bool](l, "it", "on"),
			property[render.Color](l, "it", "tint"), property[string](l, "it", "word"), property[string](l, "a", "music"),
		},
		[]any{int64(9007199254740993), 0.01, true, render.RGBA(0x10, 0x20, 0x30, 0x80), "12", "sounds/cave.ogg"})
	route := property[[]ecs.Entity](l, "it", "route")
	if len(route) != 2 || route[0] != other || route[1] != it || property[gun](l, "it", "gun") != (gun{3, other}) ||
		!property[ecs.Entity](l, "it", "none").IsZero() {
		t.Errorf("the route is %v, and the gun %v", route, property[gun](l, "it", "gun"))
	}
}

func TestAnObjectInheritsFromItsTemplateAndThatFromItsTile(t *testing.T) {
	tileset := `<tileset name="s" tilewidth="8" tileheight="8"><image source="../art/solid.png"/><tile id="1" type="Coin">` +
		properties("a", "string", "tile", "b", "string", "tile", "c", "string", "tile", "sound", "file", "ding.wav") + `</tile></tileset>`
	for name, template := range map[string]string{
		"coin.tx": `<template><tileset firstgid="1" source="../sets/s.tsx"/><object name="coin" gid="2" width="16" height="16" rotation="90">` +
			properties("b", "string", "template", "c", "string", "template") + `</object></template>`,
		"coin.tj": `{"type": "template", "tileset": {"firstgid": 1, "source": "../sets/s.tsx"}, "object": {"name": "coin", "gid": 2,
			"width": 16, "height": 16, "rotation": 90, "properties": [{"name": "b", "value": "template"}, {"name": "c", "value": "template"}]}}`,
	} {
		l := loadMap(t, smallMap(ells+objects(`<object template="parts/`+name+`">`+properties("c", "string", "own")+`</object>
			<object template="parts/`+name+`" name="small" width="8" height="8" rotation="0"/>`)), "sets/s.tsx", tileset, "parts/"+name, template)
		var got []string
		for _, key := range []string{"a", "b", "c", "sound"} {
			got = append(got, property[string](l, "coin", key))
		}
		equal(t, name, got, []string{"tile", "template", "own", "sets/ding.wav"})
		equal(t, name, l.w.Tags(l.w.Find("coin")), []string{"Coin"})
		equal(t, name, get[render.Sprite](l, "coin").Texture, "art/solid.png")
		equal(t, name, get[transform.Transform](l, "coin"), transform.At(1, -1).Turned(-math.Pi/2))
		equal(t, name, get[transform.Transform](l, "small"), transform.At(0.5, 0.5))
	}
}

func TestColliderPropertiesGiveTilesTheirMaterial(t *testing.T) {
	l := loadMap(t, smallMap(`<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="art/solid.png"/>`+
		properties("Collider.restitution", "float", "0.5", "Collider.friction", "float", "0.9")+
		`<tile id="0">`+properties("Collider.friction", "float", "0.1")+`<objectgroup>
			<object width="8" height="2">`+properties("Collider.oneWay", "bool", "true")+`</object>
			<object y="4" width="8" height="4">`+properties("Collider.friction", "float", "0")+`</object>
		</objectgroup></tile>
		<tile id="1">`+properties("Collider.sensor", "bool", "true", "damage", "int", "3")+`</tile></tileset>`+
		ground("1,2,0,0")+objects(`<object name="it" gid="1">`+properties("Collider.restitution", "float", "1")+`</object>`)))
	var got []string
	note := func(c physics.Collider) {
		got = append(got, fmt.Sprint(c.Shape, " ", c.Friction, c.Restitution, c.OneWay, c.Sensor))
	}
	set := get[tiles.Layer](l, "ground").Tilesets[0]
	for id := range 2 {
		for _, c := range set.TileDef(id).Colliders {
			note(c.Collider)
		}
	}
	for _, c := range below[physics.Collider](l, "it") {
		note(c)
	}
	equal(t, "materials", got, []string{
		"box 8x2 0.1 0.5 true false", "box 8x4 0 0.5 false false", "box 8x8 0.9 0.5 false true",
		"box 1x0.25 0.1 1 true false", "box 1x0.5 0 1 false false",
	})
	damage, _ := tiles.Property[int](set.TileDef(1).Properties, "damage")
	equal(t, "damage", damage, 3)
}

func TestAnObjectLayersColliderPropertiesMakeItsShapesSolid(t *testing.T) {
	l := loadMap(t, smallMap(objects(properties("Collider.friction", "float", "0.2")+
		`<object name="wall" width="8" height="8"/><object name="spot"><point/></object>`)))
	equal(t, "friction", get[physics.Collider](l, "wall").Friction, 0.2)
	equal(t, "others collide", has[physics.Collider](l, "spot") || has[physics.Collider](l, "things"), false)
}

func TestShapesOfAnIsometricTilesetLieOnItsCell(t *testing.T) {
	l := loadMap(t, smallMap(`<tileset firstgid="1"><grid orientation="isometric" width="8" height="4"/>
		<tile id="0"><image source="art/tall.png"/><objectgroup><object width="4" height="4"/></objectgroup></tile></tileset>`+ground("1,0,0,0")))
	c := get[tiles.Layer](l, "ground").Tilesets[0].TileDef(0).Colliders[0]
	equal(t, "position", c.Position, geom.V(0, -6))
	equal(t, "corners", c.Shape.AppendPoints(nil), []geom.Vec2{{X: 4}, {Y: 2}, {X: -4}, {Y: -2}})
}
