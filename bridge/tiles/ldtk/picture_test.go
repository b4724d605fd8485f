package ldtk_test

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/ldtk"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// canvas is what a room should look like, with a black border to show what spills over its edge.
type canvas struct{ *image.RGBA }

var roomArea = image.Rect(0, 0, 5*side, 4*side)

func newCanvas() canvas {
	c := canvas{image.NewRGBA(roomArea.Inset(-side))}
	draw.Draw(c, c.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(c, roomArea, image.NewUniform(color.RGBA{0x20, 0x30, 0x40, 255}), image.Point{}, draw.Src)
	return c
}

// paste covers an area. From gives the pixel of the sheet for each of its own, counted from its corner.
func (c canvas) paste(area image.Rectangle, alpha uint8, from func(x, y int) (int, int)) {
	for y := range area.Dy() {
		for x := range area.Dx() {
			if source := image.Pt(from(x, y)); source.In(image.Rect(0, 0, sheetWidth, sheetHeight)) {
				ink := texel(source)
				ink.A = alpha
				draw.Draw(c, image.Rect(x, y, x+1, y+1).Add(area.Min).Intersect(roomArea), image.NewUniform(ink), image.Point{}, draw.Over)
			}
		}
	}
}

func (c canvas) pasteTile(at image.Point, id, flip int, alpha uint8) {
	c.paste(image.Rect(0, 0, side, side).Add(at), alpha, func(x, y int) (int, int) {
		if flip&1 != 0 {
			x = side - 1 - x
		}
		if flip&2 != 0 {
			y = side - 1 - y
		}
		return corner(id).X + x, corner(id).Y + y
	})
}

func (g game) looksLike(wanted canvas) {
	g.t.Helper()
	frame, err := sync.New(g.w, sync.Config{Render: soft.New()})
	must(g.t, err)
	defer func() { must(g.t, frame.Close()) }()
	tiles.Attach(frame)
	g.w.SetErrorHandler(func(err error) { g.t.Error(err) })
	view := g.Levels()[0].Bounds.Grow(1)
	g.w.Spawn(transform.Transform{Position: view.Center()}, render.Camera{Height: view.Size().Y, Background: render.Hex(0)})
	must(g.t, frame.Tick(0, nil, wanted.Rect.Size()))
	got, err := frame.Render().Picture()
	must(g.t, err)
	const rounding = 2 // of blending; neighbouring texels differ by 20
	near := func(x, y uint8) bool { return max(x, y)-min(x, y) <= rounding }
	for y := range wanted.Rect.Dy() {
		for x := range wanted.Rect.Dx() {
			if a, b := got.RGBAAt(x, y), wanted.RGBAAt(x-side, y-side); !near(a.R, b.R) || !near(a.G, b.G) || !near(a.B, b.B) {
				g.t.Fatalf("the pixel at %d, %d is %v, want %v", x-side, y-side, a, b)
			}
		}
	}
}

// The tiles are flipped, faded, off their cells, over each other, and cut by the edges of the sheet and the room.
func TestTilesLookAsIfPastedInTurn(t *testing.T) {
	for seed := range uint64(20) {
		random, wanted := rand.New(rand.NewPCG(seed, 0)), newCanvas()
		offset := image.Pt(random.IntN(5)-2, random.IntN(5)-2)
		var list []obj
		for range 60 {
			at, id, flip, alpha := image.Pt(random.IntN(5), random.IntN(4)).Mul(side), random.IntN(6), random.IntN(4), uint8(255)
			if random.IntN(3) == 0 {
				at = at.Add(image.Pt(random.IntN(9)-4, random.IntN(9)-4))
			}
			if random.IntN(4) == 0 {
				alpha = 102
			}
			list = append(list, tile(at.X, at.Y, id).with(obj{"f": flip, "a": float64(alpha) / 255}))
			wanted.pasteTile(at.Add(offset), id, flip, alpha)
		}
		walls := tileLayer("Walls", list...).with(obj{"__pxTotalOffsetX": offset.X, "__pxTotalOffsetY": offset.Y})
		load(t, project(nil, room("A", walls).with(obj{"worldX": -30, "worldY": 7})), ldtk.Config{}).looksLike(wanted)
	}
}

func TestLayersAreDrawnLastFirstWithTheirOpacity(t *testing.T) {
	wanted := newCanvas()
	wanted.pasteTile(image.Pt(4, 4), 0, 0, 255)
	wanted.pasteTile(image.Pt(4, 4), 1, 0, 255)
	wanted.pasteTile(image.Pt(4, 4), 3, 0, 102)
	load(t, project(nil, room("A",
		tileLayer("Hidden", tile(0, 0, 4)).with(obj{"visible": false}),
		layer("Mist", "Tiles").with(obj{"__tilesetDefUid": 1, "gridTiles": []obj{tile(4, 4, 3)}, "__opacity": 0.4}),
		tileLayer("Walls", tile(4, 4, 0), tile(4, 4, 1)),
	)), ldtk.Config{}).looksLike(wanted)
}

func TestStackedTilesGoOnChildrenWithTheEditorsIDs(t *testing.T) {
	g := load(t, project(nil, room("A", tileLayer("Walls", tile(4, 0, 4), tile(8, 0, 0), tile(4, 0, 1).with(obj{"f": 3})))), ldtk.Config{})
	low, high := get[tiles.Layer](g, "Walls"), get[tiles.Layer](g, "Walls 2")
	want(t, "tiles", []tiles.Tile{low.Get(image.Pt(1, 0)), low.Get(image.Pt(2, 0)), high.Get(image.Pt(1, 0)), high.Get(image.Pt(2, 0))},
		[]tiles.Tile{tiles.TileOf(0, 4), tiles.TileOf(0, 0), tiles.TileOf(0, 1).WithFlip(tiles.FlipX | tiles.FlipY), tiles.Empty})
	want(t, "a third height", g.w.Find("Walls 3").IsZero(), true)
}

func TestATileLargerThanItsCellSharesTheLayersPivot(t *testing.T) {
	wanted := newCanvas()
	wanted.pasteTile(image.Pt(7, 6), 1, 0, 255)
	defs := obj{"layers": []obj{{"uid": 2, "gridSize": side, "tilePivotX": 0.5, "tilePivotY": 1}}}
	load(t, project(defs, room("A", tileLayer("Grass", tile(8, 8, 1)).with(obj{"__gridSize": 2}))), ldtk.Config{}).looksLike(wanted)
}

func TestABackgroundImageIsCutScaledOrRepeated(t *testing.T) {
	for mode, c := range map[string]struct {
		place obj
		area  image.Rectangle
		from  func(x, y int) (int, int)
	}{
		"Contain": {
			obj{"topLeftPx": []int{2, 1}, "scale": []int{2, 3}, "cropRect": []int{3, 4, 6, 5}},
			image.Rect(2, 1, 14, 16), func(x, y int) (int, int) { return 3 + x/2, 4 + y/3 },
		},
		"Repeat": { // from the bottom right corner
			obj{"cropRect": []int{0, 0, sheetWidth, sheetHeight}},
			roomArea, func(x, y int) (int, int) { return (x + 6) % sheetWidth, (y + 6) % sheetHeight },
		},
	} {
		t.Run(mode, func(t *testing.T) {
			wanted := newCanvas()
			wanted.paste(c.area, 255, c.from)
			wanted.pasteTile(image.Pt(4, 4), 0, 0, 255)
			backdrop := obj{"bgRelPath": "../art/sheet.png", "bgPos": mode, "bgPivotX": 1, "bgPivotY": 1, "__bgPos": c.place}
			p := project(nil, room("A", tileLayer("Walls", tile(4, 4, 0))).with(backdrop))
			load(t, p, ldtk.Config{}).looksLike(wanted)
			bare := load(t, p, ldtk.Config{NoBackground: true})
			want(t, "left out", bare.w.Find("background").IsZero() && bare.w.Find("background image").IsZero(), true)
		})
	}
}

// The entity covers 8 by 4 pixels from 4, 8, with its pivot at the bottom right. Its tile is 4 by 4, from 1, 1.
func TestAnEntitysTileIsFittedToIt(t *testing.T) {
	whole := image.Rect(4, 8, 12, 12)
	for mode, c := range map[string]struct {
		area image.Rectangle
		from func(x, y int) (int, int)
	}{
		"Stretch":   {whole, func(x, y int) (int, int) { return 1 + x/2, 1 + y }},
		"FitInside": {image.Rect(8, 8, 12, 12), func(x, y int) (int, int) { return 1 + x, 1 + y }},
		"Cover":     {whole, func(x, y int) (int, int) { return 1 + x/2, 3 + y/2 }},
		"Repeat":    {whole, func(x, y int) (int, int) { return 1 + x%4, 1 + y }},
		"NineSlice": {whole, func(x, y int) (int, int) { return []int{1, 2, 3, 2, 3, 2, 3, 4}[x], 1 + y }},
	} {
		t.Run(mode, func(t *testing.T) {
			wanted := newCanvas()
			wanted.paste(c.area, 255, c.from)
			def := obj{"uid": 3, "pivotX": 1, "pivotY": 1, "tileRenderMode": mode, "nineSliceBorders": []int{1, 1, 1, 1}}
			door := entity("Door").with(obj{"px": []int{12, 12}, "__tile": obj{"tilesetUid": 1, "x": 1, "y": 1, "w": 4, "h": 4}})
			load(t, project(obj{"entities": []obj{def}}, room("A", entities(door))), ldtk.Config{}).looksLike(wanted)
		})
	}
}

func TestParallaxScalesALayerAboutTheLevelsCentre(t *testing.T) {
	p := project(obj{"layers": []obj{{"uid": 2, "gridSize": side, "parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": true}}},
		room("A", tileLayer("Hills", tile(0, 0, 0))))
	g := load(t, p, ldtk.Config{})
	want(t, "place", get[transform.Transform](g, "Hills"), transform.At(1.25, -1).Scaled(0.5, 0.5))
	want(t, "speed", get[render.Parallax](g, "Hills"), render.Parallax{Factor: geom.V(0.5, 0.5), Origin: geom.V(2.5, -2)})
	wanted := newCanvas()
	wanted.pasteTile(image.Point{}, 0, 0, 255)
	load(t, p, ldtk.Config{NoParallax: true}).looksLike(wanted)
}
