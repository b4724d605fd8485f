package tiles_test

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestTilesAreDrawnInAllEightFlips(t *testing.T) {
	drawBothWays(t, 16, 4, func(r *drawRig) {
		l := r.row()
		for flip := range tiles.Flip(8) {
			l.Set(image.Pt(int(flip), 0), motley.WithFlip(flip))
			s := tiles.NewSprite(r.atlas, 0)
			s.Flip = flip
			r.Spawn(transform.At(float64(flip)+0.5, -1.5), s)
		}
		r.Spawn(l)
		const flips = " RGGRBWWBRBBRGWWG BWWBRGGRGWWGRBBR"
		r.want(flips + flips)
	})
}

func TestALargeTileStandsOnItsCellAndIsOffsetAfterFlipping(t *testing.T) {
	drawBothWays(t, 10, 6, func(r *drawRig) {
		r.setImage("tall", "RG RG BB BW")
		l := r.row()
		l.Tilesets = append(l.Tilesets, newTileset(t, tiles.TilesetDef{Image: "tall", TileWidth: 2, TileHeight: 4, Offset: geom.V(1, -1)}))
		l.Set(image.Pt(0, 1), tiles.TileOf(1, 0).WithFlip(tiles.FlipX))
		l.Set(image.Pt(2, 1), tiles.TileOf(1, 0).WithFlip(tiles.FlipDiagonal))
		l.Set(image.Pt(4, 3), tiles.TileOf(1, 0)) // its cell is out of view
		r.Spawn(l)
		r.want(`
			..........
			.GR.......
			.GR.......
			.BB..RRBB.
			.WB..GGBW.
			.........R`)
	})
}

func TestTintOpacityOffsetAndBlend(t *testing.T) {
	drawBothWays(t, 4, 2, func(r *drawRig) {
		e := r.Spawn(r.row(motley))
		r.want("RG.. BW..")
		r.layer(e).Color = render.Hex(0xff0000)
		r.want("R... .R..")
		r.layer(e).Opacity = 0.5
		r.want("r... .r..")
		r.layer(e).Offset = geom.V(0.5, 0)
		r.want(".r.. ..r.")
		r.layer(e).Opacity = 0
		r.want(".... ....")

		r.Spawn(r.row(redTile, redTile))
		glow := r.row(greenTile, blueTile)
		glow.Blend = render.BlendAdd
		r.Spawn(glow)
		r.want("YYMM YYMM")
	})
}

func TestALayerFollowsItsEntityAndLeavesWithIt(t *testing.T) {
	drawBothWays(t, 4, 4, func(r *drawRig) {
		parent := r.Spawn(transform.At(0, 0))
		e := r.Spawn(r.row(motley, blueTile))
		r.must(r.SetParent(e, parent))
		places := ecs.Write[transform.Transform](r.World)
		r.want("RGBB BWBB .... ....")
		*places.Edit(parent) = transform.At(2, 0).Turned(-math.Pi / 2)
		r.want("..BR ..WG ..BB ..BB")
		*places.Edit(parent) = transform.At(2, 0).Scaled(-1, 2)
		r.want("BBGR BBGR BBWB BBWB")
		r.Destroy(e)
		r.want(".... .... .... ....")
	})
}

func TestAtlasesWithMarginsKeysAndCollections(t *testing.T) {
	drawBothWays(t, 8, 2, func(r *drawRig) {
		r.setImage("spaced", "WWWWWWW WRRWGMW WRRWMGW WWWWWWW")
		r.setImage("single", "Y")
		spaced := tiles.TilesetDef{Image: "spaced", TileWidth: 2, TileHeight: 2, Margin: 1, Spacing: 1}
		plain := newTileset(t, spaced)
		spaced.ColorKey = render.Hex(0xff00ff)
		collection := newTileset(t, tiles.TilesetDef{TileWidth: 2, TileHeight: 2, Tiles: map[int]tiles.TileDef{5: {Image: "single"}, 6: {Color: render.Hex(0xff0000)}}})
		r.Spawn(r.row(blueTile, blueTile, blueTile, blueTile))
		l := r.row(tiles.TileOf(0, 1), tiles.TileOf(1, 1), tiles.TileOf(2, 5), tiles.TileOf(2, 6))
		l.Tilesets = []tiles.Tileset{plain, newTileset(t, spaced), collection}
		r.Spawn(l)
		r.want("GMGBYYRR MGBGYYRR")
		r.setImage("spaced", "WWWWWWW WRRWMMW WRRWRRW WWWWWWW")
		r.want("MMBBYYRR RRRRYYRR")
	})
}

func TestTilesCoverEachOtherInTheGridsOrderAcrossChunks(t *testing.T) {
	drawBothWays(t, 5, 5, func(r *drawRig) {
		colors := map[int]tiles.TileDef{}
		for id, rgb := range []uint32{0xff0000, 0x00ff00, 0x0000ff, 0xffffff} {
			colors[id] = tiles.TileDef{Color: render.Hex(rgb)}
		}
		l := tiles.NewLayer(newTileset(t, tiles.TilesetDef{TileWidth: 3, TileHeight: 3, Tiles: colors}))
		l.Grid.CellSize = geom.V(2, 2)
		l.Paint(image.Rect(-1, -1, 1, 1), func(cell image.Point) tiles.Tile { return tiles.TileOf(0, 3+cell.X+2*cell.Y) })
		e := r.Spawn(transform.At(1, -1.5), l)
		r.want("RRGGG RRGGG BBWWW BBWWW BBWWW")
		r.layer(e).Grid.RightToLeft = true
		r.want("RRRGG RRRGG BBBWW BBBWW BBBWW")
		r.layer(e).Grid.BottomToTop = true
		r.want("RRRGG RRRGG RRRGG BBBWW BBBWW")
	})
}

// The same tiles as sprites are culled and sorted by the bridge, with no chunks.
func TestEveryGridLooksAsItsTilesDoOneByOne(t *testing.T) {
	for name, grid := range everyGrid() {
		t.Run(name, func(t *testing.T) {
			whole, single := newDrawRig(t, soft.New(), 90, 70), newDrawRig(t, soft.New(), 90, 70)
			set := newTileset(t, tiles.TilesetDef{Image: "atlas", TileWidth: 2, TileHeight: 2, Offset: geom.V(3, -1), Tiles: map[int]tiles.TileDef{0: {Size: geom.V(6, 14)}, 1: {Size: geom.V(8, 4)}}})
			l, random := tiles.NewLayer(set), rand.New(rand.NewPCG(1, 2))
			l.Grid, l.Grid.PixelsPerMeter = grid, 2
			l.Paint(image.Rect(-30, -30, 30, 30), func(image.Point) tiles.Tile { return tiles.TileOf(0, random.IntN(3)) })
			whole.Spawn(l, render.YSort{})
			for cell, tile := range l.All() {
				s, placement := tiles.NewSprite(set, tile.ID()), l.Placement(cell, tile)
				size := set.TileDef(tile.ID()).Size
				if tile.ID() == 2 {
					size = geom.V(2, 2)
				}
				s.Size, s.Order = size.Mul(0.5), cell.X-1000*int(4*l.Center(geom.Identity(), cell).Y)
				at := placement.Origin.Sub(s.Placement().Origin)
				single.Spawn(transform.AtPoint(at), s)
			}
			for _, step := range []geom.Vec2{{X: -20, Y: 15}, {X: 33.5, Y: -7}, {X: -70, Y: 41.5}} {
				for _, r := range []*drawRig{whole, single} {
					r.move(r.camera, step.X, step.Y)
					r.tick(0)
				}
				if !bytes.Equal(whole.picture().Pix, single.picture().Pix) || whole.backend.indices == 0 {
					t.Errorf("after a move by %v, the layer's %d tiles differ from the sprites", step, whole.backend.indices)
				}
			}
		})
	}
}

func TestSpritesStandBetweenRows(t *testing.T) {
	drawBothWays(t, 2, 6, func(r *drawRig) {
		l := r.row(redTile)
		l.Set(image.Pt(0, 1), greenTile)
		l.Set(image.Pt(0, 2), blueTile)
		hero := r.Spawn(transform.At(0.25, -1.5), render.Sprite{Shape: geom.Box(0.5, 3)}, render.YSort{Offset: -0.25})
		e := r.Spawn(l, render.YSort{})
		r.want("WR WR WG WG BB BB")
		ecs.Write[render.YSort](r.World).Edit(hero).Offset = 0.25
		r.want("WR WR GG GG BB BB")
		r.wantCount("records sent", r.backend.sent, 0, 0)
		places := ecs.Write[transform.Transform](r.World)
		*places.Edit(e) = transform.At(0, -3).Scaled(1, -1)
		r.want("WB WB GG GG RR RR")
		*places.Edit(e) = transform.At(0, 0)
		ecs.Component[render.YSort](r.World).Remove(e)
		r.want("WR WR WG WG WB WB")
	})
}

func TestParallaxIsEachCamerasOwnAndSendsNothing(t *testing.T) {
	drawBothWays(t, 8, 4, func(r *drawRig) {
		ecs.Write[render.Camera](r.World).Edit(r.camera).Viewport = render.Viewport{Y: 0.5, Width: 1, Height: 0.5}
		ecs.Write[render.Camera](r.World).Edit(r.camera).Height = 1
		r.move(r.camera, 0, 0.5)
		lower := r.Spawn(transform.At(3, -0.5), render.Camera{Height: 1, Viewport: render.Viewport{Width: 1, Height: 0.5}, Background: render.Hex(0)})
		far := r.row(redTile, tiles.Empty, greenTile, greenTile)
		r.Spawn(far, render.Parallax{Factor: geom.V(0.5, 1), Origin: geom.V(2, 0)})
		r.Spawn(r.row(tiles.Empty, tiles.Empty, tiles.Empty, blueTile))
		r.want("RR..GGBB RR..GGBB R..GBBG. R..GBBG.")
		r.move(r.camera, -2, 0)
		r.want("..RR..GG ..RR..GG R..GBBG. R..GBBG.")
		r.wantCount("records sent", r.backend.sent, 0, 0)
		ecs.Component[render.NoParallax](r.World).Add(lower, render.NoParallax{})
		r.want("..RR..GG ..RR..GG ..GGBB.. ..GGBB..")
	})
}

func TestATileSpriteIsStretchedAndTurned(t *testing.T) {
	drawBothWays(t, 4, 4, func(r *drawRig) {
		s := tiles.NewSprite(r.atlas, 0)
		s.Size = geom.V(2, 1)
		r.Spawn(transform.At(0.5, -1).Turned(math.Pi/2), s)
		r.want("GW.. GW.. RB.. RB..")
	})
}

func (r *drawRig) animate() {
	def := r.atlas.Def()
	def.Tiles = map[int]tiles.TileDef{0: {Frames: []tiles.Frame{{ID: 1, Duration: 0.1}, {ID: 2, Duration: 0.05}}}}
	r.atlas = newTileset(r.tb, def)
}

func TestAnimationsFollowTheSimulatedTime(t *testing.T) {
	drawBothWays(t, 4, 2, func(r *drawRig) {
		r.animate()
		r.Spawn(r.row(motley))
		r.Spawn(transform.At(1.5, -0.5), tiles.NewSprite(r.atlas, 0))
		for _, want := range []string{"RRRR RRRR", "RRRR RRRR", "GGGG GGGG", "RRRR RRRR"} {
			r.want(want)
			r.tick(51 * time.Millisecond)
		}
		r.frame.SetPaused(true)
		r.tick(51 * time.Millisecond)
		r.want("RRRR RRRR")
	})
}

func TestTilesCastShadowsOnRequest(t *testing.T) {
	drawBothWays(t, 40, 20, func(r *drawRig) {
		camera := ecs.Write[render.Camera](r.World).Edit(r.camera)
		camera.Background = render.Hex(0xffffff)
		r.Spawn(render.Ambient{Color: render.Hex(0)})
		r.Spawn(transform.At(-6, -5), render.Light{Radius: 60, Intensity: 1000})
		wall := r.row()
		wall.Fill(image.Rect(-3, -20, -2, 30), redTile) // out of view, across chunks
		e := r.Spawn(wall)
		lit := func() (pixels int) {
			r.tick(0)
			for picture, i := r.picture(), 0; i < len(picture.Pix); i += 4 {
				pixels += min(int(picture.Pix[i+1]), 1)
			}
			return pixels
		}
		r.wantCount("lit pixels", lit(), 800, 800)
		r.layer(e).CastShadows = true
		r.wantCount("lit pixels behind a wall", lit(), 0, 0)
		r.layer(e).Opacity = 0
		r.wantCount("lit pixels behind an invisible wall", lit(), 0, 0)
		r.layer(e).Set(image.Pt(-3, 5), tiles.Empty)
		r.wantCount("lit pixels behind a hole", lit(), 100, 400)
		r.layer(e).Fill(image.Rect(-3, -20, -2, 30), redTile)
		r.layer(e).Grid.CellSize.X, r.layer(e).Grid.PixelsPerMeter = 3, 2
		r.wantCount("lit pixels behind tiles that do not fill their cells", lit(), 0, 0)
		ecs.Component[render.NoCasting](r.World).Add(e, render.NoCasting{})
		r.wantCount("lit pixels with NoCasting", lit(), 800, 800)
	})
}

func TestAdjoiningTilesCastAsOneShape(t *testing.T) {
	scene := func(light geom.Vec2) *drawRig {
		r := newDrawRig(t, soft.New(), 120, 100)
		ecs.Write[render.Camera](r.World).Edit(r.camera).Background = render.Hex(0xffffff)
		r.Spawn(render.Ambient{Color: render.Hex(0x202020)})
		r.Spawn(transform.AtPoint(light), render.Light{Radius: 90, Intensity: 5})
		return r
	}
	for _, light := range []geom.Vec2{{X: 3, Y: -2}, {X: 55, Y: -20}, {X: 20.3, Y: -45}} {
		r := scene(light)
		l := r.row()
		l.CastShadows = true
		l.Fill(image.Rect(10, 10, 40, 32), redTile)
		e := r.Spawn(l)
		for _, bottom := range []int{32, 36, 32} { // the rows below 32 are in other chunks
			r.layer(e).Fill(image.Rect(10, 32, 40, 36), tiles.Empty)
			r.layer(e).Fill(image.Rect(10, 32, 40, bottom), redTile)
			block, height := scene(light), float64(bottom-10)
			block.Spawn(transform.At(25, -10-height/2), render.Fill(geom.Box(30, height), render.Hex(0xff0000)))
			r.tick(0)
			block.tick(0)
			if !bytes.Equal(r.picture().Pix, block.picture().Pix) {
				t.Errorf("lit from %v, tiles down to row %d differ from one sprite", light, bottom)
			}
		}
	}
}

func TestAMissingImageDrawsThePlaceholderUntilItComes(t *testing.T) {
	r := newDrawRig(t, soft.New(), 4, 4)
	l := r.row(blueTile)
	l.Tilesets[0], l.Color = newTileset(t, tiles.TilesetDef{Image: "lost.png", TileWidth: 2, TileHeight: 2}), render.Hex(0x0000ff)
	r.Spawn(ecs.Name("ground"), transform.At(0, 0).Scaled(2, 2), l)
	r.tick(0)
	r.want("M.M. .M.M M.M. .M.M")
	r.wantReports(`"ground": texture "lost.png" is drawn as a placeholder`)
	r.setImage("lost.png", atlasLetters)
	r.want("BBBB BBBB BBBB BBBB")
}

func TestBadTilesAndLayersAreReportedOnceAndJoinWhenCorrected(t *testing.T) {
	drawBothWays(t, 6, 2, func(r *drawRig) {
		e := r.Spawn(r.row(redTile, tiles.TileOf(0, 9), tiles.TileOf(1, 2)))
		r.tick(0)
		r.want("RRMM.. RRMM..")
		r.wantReports("tile 9 of tileset", "tiles of tileset 1 are left out")
		r.layer(e).Tilesets = []tiles.Tileset{r.atlas, r.atlas}
		good := *r.layer(e)
		for field, spoil := range map[string]func(*tiles.Layer){
			"Opacity":       func(l *tiles.Layer) { l.Opacity = math.NaN() },
			"Grid.CellSize": func(l *tiles.Layer) { l.Grid.CellSize.X = 0 },
			"Offset":        func(l *tiles.Layer) { l.Offset.Y = math.NaN() },
			"Blend":         func(l *tiles.Layer) { l.Blend = 9 },
		} {
			r.layer(e).NoCollision = true
			spoil(r.layer(e))
			r.tick(0)
			r.want("...... ......")
			r.wantReports(field)
			*r.layer(e) = good
			r.want("RRMMGG RRMMGG")
		}
	})
}

func TestADugMapLooksTheSameInDirtyModeInFullModeAndAfresh(t *testing.T) {
	var rigs [3]*drawRig
	var maps [3]ecs.Entity
	for i := range rigs {
		rigs[i] = newDrawRig(t, soft.New(), 80, 60)
		rigs[i].animate()
		maps[i] = rigs[i].Spawn(rigs[i].square(60))
	}
	dirty, full, fresh := rigs[0], rigs[1], rigs[2]
	full.frame.SetFull(true)
	random := rand.New(rand.NewPCG(5, 6))
	for frame := range 150 {
		corner := image.Pt(random.IntN(60)-5, random.IntN(50)-5)
		area := image.Rectangle{corner, corner.Add(image.Pt(1+random.IntN(20), 1+random.IntN(3)))}
		tile := []tiles.Tile{tiles.Empty, tiles.Empty, motley, blueTile}[random.IntN(4)]
		x, y := 6*random.Float64()-3, 6*random.Float64()-3
		again := *fresh.layer(maps[2])
		fresh.Destroy(maps[2])
		maps[2] = fresh.Spawn(again)
		if frame == 70 {
			dirty.backend = &meter{Backend: soft.New()}
			dirty.must(dirty.frame.SetRender(dirty.backend))
		}
		for i, r := range rigs {
			r.layer(maps[i]).Fill(area, tile)
			r.move(r.camera, x, y)
			r.tick(20 * time.Millisecond)
		}
		if want := fresh.picture().Pix; !bytes.Equal(dirty.picture().Pix, want) || !bytes.Equal(full.picture().Pix, want) {
			t.Fatalf("the pictures differ in frame %d", frame)
		}
	}
}

func TestTilesBeyondTheBackendsTableAreStillDrawn(t *testing.T) {
	r := newDrawRig(t, soft.New(), 8, 2)
	r.backend = &meter{Backend: soft.New(), limit: 6}
	r.must(r.frame.SetRender(r.backend))
	r.Spawn(r.row(redTile, greenTile, blueTile, redTile))
	r.want("RRGGBBRR RRGGBBRR")
	r.wantCount("rows", r.backend.rows, 0, 3)
}

// miner digs the first tile of its own layer, and fills the row behind it.
type miner struct{ script.Base }

func (m *miner) Update(float64) {
	if own := script.MustGet[tiles.Layer](m); own.Get(image.Pt(0, 0)) == redTile {
		l := script.Edit[tiles.Layer](m)
		l.Set(image.Pt(0, 0), tiles.Empty)
		l.Fill(image.Rect(1, 0, 3, 1), blueTile)
	}
}

func TestAScriptGetsSetsAndFills(t *testing.T) {
	drawBothWays(t, 6, 2, func(r *drawRig) {
		r.must(script.Register(r.World, script.NewClass("Miner", func() *miner { return &miner{} })))
		e := r.Spawn(r.row(greenTile), script.Use("Miner"))
		r.want("GG.... GG....")
		r.layer(e).Set(image.Pt(0, 0), redTile)
		r.want("..BBBB ..BBBB")
	})
}
