//go:build cgo

package soak_test

import (
	"fmt"
	"image"
	"strings"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
)

const (
	tileSide  = 4 // pixels
	maxLayers = 3
)

// The ids of a tileset.
const (
	rockTile = iota
	slopeTile
	plankTile
	poolTile
	blinkingTile
	plainTile
)

func (g *game) tileEdits() []edit {
	ofLayer := func(name string, do func(*tiles.Layer)) edit {
		return edit{name, func() bool { return change(g, g.layers, do) }}
	}
	return []edit{
		{"add a layer", g.addLayer},
		{"add a tile sprite", func() bool { return g.add(g.placement(), g.tileSprite()) }},
		{"add a mover", func() bool {
			body, collider := g.body(), g.collider()
			body.Type = physics.KinematicBody
			return g.add(g.placement(), physics.Mover{Shape: geom.Capsule(0.6, 1.2), StepHeight: 0.3, Velocity: g.within(5)}, body, collider, g.sprite())
		}},
		ofLayer("dig", func(l *tiles.Layer) { l.Fill(g.cells(), tiles.Empty) }),
		ofLayer("fill", func(l *tiles.Layer) { l.Fill(g.cells(), g.tile()) }),
		ofLayer("paint", func(l *tiles.Layer) { l.Paint(g.cells(), func(image.Point) tiles.Tile { return g.tile() }) }),
		ofLayer("copy cells", func(l *tiles.Layer) { l.Cells = g.someLayer().Cells }),
		ofLayer("retile", func(l *tiles.Layer) { l.Tilesets = g.tilesets() }),
		ofLayer("regrid", func(l *tiles.Layer) {
			l.Grid, l.Offset, l.NoCollision = g.grid(), pick(g.dice, geom.Vec2{}, g.within(1), g.within(1), geom.V(g.badNumber(), 0)), g.oneIn(8)
		}),
		ofLayer("restyle", func(l *tiles.Layer) { l.Style = g.style() }),
		{"dig or build under a body", g.digUnderBody},
		{"move a layer", func() bool {
			return with(holder(g, g.layers), func(e ecs.Entity) {
				if g.oneIn(3) {
					g.locals.Set(e, g.placement())
				} else {
					g.locals.Edit(e).Position = g.locals.MustGet(e).Position.Add(g.within(0.5))
				}
			})
		}},
		{"reparent a layer", func() bool { return g.adopt(holder(g, g.layers)) }},
		{"toggle a layer", func() bool { return toggle(g, g.layers) }},
		{"destroy a layer", func() bool { return g.oneIn(2) && with(holder(g, g.layers), func(e ecs.Entity) { g.w.Destroy(e) }) }},
		{"load a level", g.loadLevel},
		{"reload a level", func() bool {
			if g.project != nil {
				g.writeLevel()
				g.must(g.project.Reload(g.w))
			}
			return g.project != nil
		}},
		{"unload a level", g.unloadLevel},
	}
}

// cells are around the origin, where four chunks meet.
func (g *game) cells() image.Rectangle {
	return image.Rect(0, 0, 1+g.IntN(5), 1+g.IntN(2)).Add(image.Pt(g.IntN(8)-6, g.IntN(5)-3))
}

func (g *game) tile() tiles.Tile {
	id := pick(g.dice, rockTile, g.IntN(plainTile+1))
	return tiles.TileOf(pick(g.dice, 0, 0, 0, 1), id).WithFlip(tiles.Flip(g.IntN(16)))
}

// tileset has no shapes unless it has a tag for them.
func (g *game) tileset(tag int32) tiles.Tileset {
	const half = tileSide / 2
	def := tiles.TilesetDef{
		Image: g.art(), TileWidth: tileSide, TileHeight: tileSide, ColorKey: pick(g.dice, render.Color{}, keyColor),
		Tiles: map[int]tiles.TileDef{blinkingTile: {Frames: []tiles.Frame{{ID: plainTile, Duration: 0.125}, {ID: poolTile, Duration: 0.125}}}},
	}
	for id, c := range []physics.Collider{
		rockTile:  {Shape: geom.Box(tileSide, tileSide)},
		slopeTile: {Shape: geom.Polygon(geom.V(-half, -half), geom.V(half, -half), geom.V(half, half))},
		plankTile: {Shape: geom.Box(tileSide, 1), OneWay: true},
		poolTile:  {Shape: geom.Box(tileSide, tileSide), Sensor: true},
	} {
		if c.Group = tag; tag != 0 {
			def.Tiles[id] = tiles.TileDef{Colliders: []tiles.Collider{{Collider: c}}}
		}
	}
	set, err := tiles.NewTileset(def)
	g.must(err)
	return set
}

// tilesets are one whose shapes carry the layer's tag, and one that it may share.
func (g *game) tilesets() []tiles.Tileset {
	return []tiles.Tileset{g.tileset(g.tag()), g.sharedTileset()}
}

func (g *game) sharedTileset() tiles.Tileset {
	if sets := g.someLayer().Tilesets; len(sets) > 1 && !g.oneIn(3) {
		return sets[1]
	}
	return g.tileset(0)
}

func (g *game) someLayer() tiles.Layer {
	l, _ := g.layers.Get(holder(g, g.layers))
	return l
}

func (g *game) grid() tiles.Grid {
	return tiles.Grid{
		Kind: pick(g.dice, tiles.Orthogonal, tiles.GridKind(g.IntN(4))), CellSize: geom.V(tileSide, tileSide), Side: tileSide / 2,
		PixelsPerMeter: pick(g.dice, 0, g.between(3, 6)), StaggerColumns: g.oneIn(2), RightToLeft: g.oneIn(2),
	}
}

func (g *game) style() tiles.Style {
	return tiles.Style{
		Color: g.color(0xff), Opacity: pick(g.dice, 1, 1, 1, 1, 1, 0, g.badAmount()), Order: g.IntN(3), CastShadows: g.oneIn(2),
		Filter: pick(g.dice, render.FilterNearest, render.FilterLinear),
	}
}

func (g *game) tileSprite() tiles.Sprite {
	return tiles.Sprite{Tileset: g.sharedTileset(), ID: g.IntN(plainTile + 1), Flip: tiles.Flip(g.IntN(8)), Style: g.style()}
}

func (g *game) addLayer() bool {
	l := tiles.Layer{Grid: g.grid(), Tilesets: g.tilesets(), Style: g.style()}
	for range 4 {
		l.Fill(g.cells(), g.tile())
	}
	carrier := g.body()
	carrier.Type = physics.KinematicBody
	return len(holders(g, g.layers)) < maxLayers && g.add(append(pick(g.dice, nil, nil, []any{carrier}, g.depthCues()), g.placement(), l)...)
}

func (g *game) digUnderBody() bool {
	layer, body := holder(g, g.layers), pick(g.dice, holder(g, g.bodies), holder(g, g.movers))
	if layer.IsZero() || body.IsZero() {
		return false
	}
	cell := g.layers.Peek(layer).CellAt(g.resolve(layer).Affine, g.resolve(body).Origin.Sub(geom.V(0, g.Float64())))
	if !cell.In(image.Rect(-20, -20, 20, 20)) {
		return false
	}
	g.layers.Edit(layer).Set(cell, pick(g.dice, tiles.Empty, tiles.TileOf(0, rockTile)))
	return true
}

// walk is the system of the movers.
func (g *game) walk(_ *ecs.World, c *schedule.Context) {
	for _, e := range g.cast {
		if !g.movers.Has(e) || !g.w.Active(e) || !g.w.Parent(e).IsZero() || !placed(g.resolve(e)) {
			continue
		}
		m := g.movers.Edit(e)
		m.Velocity.Y -= 20 * c.Time.Delta
		if _, blocked := m.Wall(); blocked || m.Stuck() {
			m.Velocity = g.within(5)
		}
		to, err := g.queries.Move(m, e, g.locals.MustGet(e).Position, c.Time.Delta)
		g.tolerate(err)
		g.locals.Edit(e).Position = to
		g.edited()
		if ground, _ := m.Ground(); g.layers.Has(ground.Collider) {
			g.tally["steps on tiles"]++
		}
	}
}

const levelName = "cave.tmx"

// levelText is a layer and a crate. The tiles have the same ids as the game's own.
const levelText = `<map orientation="orthogonal" width="8" height="4" tilewidth="4" tileheight="4">
<tileset firstgid="1" name="cave" tilewidth="4" tileheight="4" tilecount="6" columns="2">
 <properties><property name="Collider.group" type="int" value="%d"/></properties>
 <image source="%s" width="8" height="12"/>
 <tile id="0"><objectgroup><object id="1" x="0" y="0" width="4" height="4"/></objectgroup></tile>
 <tile id="1"><objectgroup><object id="1" x="0" y="0"><polygon points="0,4 4,4 4,0"/></object></objectgroup></tile>
 <tile id="4"><animation><frame tileid="5" duration="125"/><frame tileid="3" duration="125"/></animation></tile>
</tileset>
<layer id="1" width="8" height="4"><data encoding="csv">%s</data></layer>
<objectgroup id="2"><object id="1" x="%d" y="-8" width="4" height="4"><properties>
 <property name="Body.angularDamping" type="float" value="%v"/><property name="Collider.group" type="int" value="%d"/>
</properties></object></objectgroup>
</map>`

// writeLevel comes before every load, since files do not go back.
func (g *game) writeLevel() {
	cells := make([]string, 8*4)
	for i := range cells {
		cells[i] = pick(g.dice, "0", "0", "0", "1", "1", "2", "5")
	}
	g.files[levelName] = &fstest.MapFile{
		Data: fmt.Appendf(nil, levelText, g.tag(), g.art(), strings.Join(cells, ","), g.IntN(28), dampingPerTag*float64(g.tag()), g.tag()),
	}
}

func (g *game) loadLevel() bool {
	if g.unloadLevel(); len(holders(g, g.layers)) >= maxLayers {
		return false
	}
	g.writeLevel()
	project, err := tiled.Open(g.registry, g.files, levelName, tiled.Config{})
	if g.must(err); err == nil {
		g.project = project
		g.must(project.Load(g.w))
	}
	return true
}

func (g *game) unloadLevel() bool {
	if g.project == nil {
		return false
	}
	g.project.Unload(g.w)
	g.project = nil
	return true
}
