package tiles_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// bootTileset has one tile of 32 x 48 pixels. Its picture is a white boot with no symmetry, and its shape is the same boot.
const bootTileset = `<tileset firstgid="1" name="boot" tilewidth="32" tileheight="48" tilecount="1" columns="1" %s>%s
 <image source="boot.png" width="32" height="48"/>
 <tile id="0"><objectgroup>
  <object id="1" x="2" y="4"><polygon points="0,0 10,0 10,28 26,28 26,40 0,40"/></object>
 </objectgroup></tile>
</tileset>`

func bootPicture(tb testing.TB) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, 32, 48))
	for y := 4; y < 44; y++ {
		for x := 2; x < 12 || x < 28 && y >= 32; x++ {
			picture.Set(x, y, color.White)
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

// openMap loads a map of so many cells, each of a size in pixels.
func (g *ground) openMap(columns, rows int, cell image.Point, contents string) {
	g.t.Helper()
	text := fmt.Sprintf(`<map version="1.10" orientation="orthogonal" width="%d" height="%d" tilewidth="%d" tileheight="%d">%s</map>`,
		columns, rows, cell.X, cell.Y, contents)
	registry := groundRegistry()
	level.Register(registry)
	project, err := tiled.Open(registry, fstest.MapFS{"map.tmx": {Data: []byte(text)}, "boot.png": {Data: bootPicture(g.t)}}, "map.tmx", tiled.Config{})
	g.must(err)
	g.must(project.Load(g.World))
	g.layer = firstWith[tiles.Layer](g.World)
}

func csvLayer(columns, rows int, gid func(x, y int) uint32) string {
	var cells []string
	for i := range columns * rows {
		cells = append(cells, fmt.Sprint(gid(i%columns, i/columns)))
	}
	return fmt.Sprintf(`<layer id="1" name="ground" width="%d" height="%d"><data encoding="csv">%s</data></layer>`, columns, rows, strings.Join(cells, ","))
}

// wantSolidWhereLit draws a map, and requires the pixels that are on no edge to be lit exactly where it is solid.
func (g *ground) wantSolidWhereLit(size image.Point, pixelsPerMeter float64, leastLit int) {
	g.t.Helper()
	g.must(g.frame.SetRender(soft.New()))
	tiles.Attach(g.frame)
	extent := geom.V(float64(size.X), float64(size.Y)).Mul(1 / pixelsPerMeter)
	g.Spawn(transform.At(extent.X/2, -extent.Y/2), render.Camera{Height: extent.Y, Background: render.Hex(0)})
	g.must(g.frame.Tick(time.Second/60, nil, size))
	picture, err := g.frame.Render().Picture()
	g.must(err)
	lit := 0
	for y := 1; y < size.Y-1; y++ {
		for x := 1; x < size.X-1; x++ {
			around := 0
			for i := range 9 {
				around += int(picture.RGBAAt(x-1+i%3, y-1+i/3).G / 0xff)
			}
			if point := geom.V(float64(x)+0.5, -float64(y)-0.5).Mul(1 / pixelsPerMeter); around%9 == 0 && g.solidAt(point) != (around == 9) {
				g.t.Fatalf("the pixel (%d, %d) is %v, but solid is %v there", x, y, picture.RGBAAt(x, y), around == 0)
			}
			lit += around / 9
		}
	}
	g.want("enough is lit", lit >= leastLit, true)
}

func TestAShapeFollowsItsPictureInEveryFlip(t *testing.T) {
	for name, c := range map[string]struct {
		cell   image.Point
		offset string
		// Where the boot's heel is without flips, in pixels.
		heel geom.Vec2
	}{
		"a tile that fits its cell":         {image.Pt(32, 48), "", geom.V(2*32+2, 2*48+44)},
		"a large tile with a tile's offset": {image.Pt(24, 24), `<tileoffset x="5" y="-7"/>`, geom.V(2*24+2+5, 3*24-4-7)},
	} {
		t.Run(name, func(t *testing.T) {
			onEachSolver(t, func(g *ground) {
				g.openMap(14, 7, c.cell, fmt.Sprintf(bootTileset, "", c.offset)+csvLayer(14, 7, func(x, y int) uint32 {
					if x%3 != 2 || y%3 != 2 {
						return 0
					}
					return uint32(x/3+y/3*4)<<29 | 1
				}))
				scale := float64(c.cell.Y)
				heel := geom.V(c.heel.X, -c.heel.Y).Mul(1 / scale)
				g.wantNear("the way to the heel", g.ray(heel.Add(geom.V(-0.5, 0.01)), heel.Add(geom.V(1, 0.01))).Distance, 0.5, 1e-9)
				g.wantSolidWhereLit(image.Pt(14*c.cell.X, 7*c.cell.Y), scale, 8*400)

				// The solver has the same shapes: a grain stops where a cast of it does.
				for i := range 8 {
					hit := physics.Hit{}
					for x := float64((2+i%4*3)*c.cell.X) / scale; hit.Distance == 0 || !g.solidAt(hit.Point.Add(geom.V(-0.1, -0.05))); x += 0.03 {
						hit = g.ray(geom.V(x, -float64(i/4*3)-0.1), geom.V(x, -float64(i/4*3)-3))
					}
					grain := g.drop(geom.Box(0.04, 0.04), hit.Point.X, hit.Point.Y+0.2)
					g.run(40)
					g.wantNear(fmt.Sprint("the height of a grain on flip ", i), g.at(grain).Y, hit.Point.Y+0.035, 0.006)
				}
			})
		})
	}
}

func TestATileObjectCollidesWhereItIsDrawn(t *testing.T) {
	for i, alignment := range []string{"topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright", "unspecified"} {
		t.Run(alignment, func(t *testing.T) {
			onEachSolver(t, func(g *ground) {
				g.openMap(24, 10, image.Pt(16, 16), fmt.Sprintf(bootTileset, `objectalignment="`+alignment+`"`, `<tileoffset x="2" y="3"/>`)+
					fmt.Sprintf(`<objectgroup id="1">
					<object id="1" gid="1" x="80" y="80" width="64" height="72"/>
					<object id="2" gid="%d" x="280" y="80" width="56" height="40" rotation="%d"/></objectgroup>`, uint32(i%4)<<30|1, 25+37*i))
				g.wantSolidWhereLit(image.Pt(24*16, 10*16), 16, 2000)
				if i == 9 {
					i = 6
				}
				toe := geom.V(80-32*float64(i%3)+2*(20+2), 80-36*float64(i/3)+1.5*(32+3)).Mul(1.0 / 16)
				crate := g.crate(toe.X, 1-toe.Y)
				g.run(60)
				g.wantResting("a crate on the toe", crate, -toe.Y)
			})
		})
	}
}

func TestABoxSlidesOverATiledMapAndFallsWhereItIsDug(t *testing.T) {
	onEachSolver(t, func(g *ground) {
		g.openMap(60, 2, image.Pt(16, 16), `<tileset firstgid="1" name="rock" tilewidth="16" tileheight="16" tilecount="6" columns="2">
			<image source="boot.png" width="32" height="48"/>
			<tile id="0"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
			<tile id="1"><objectgroup><object id="1" x="0.1" y="-0.2"><polygon points="0,0 15.8,0.3 16,16 0,16.1"/></object></objectgroup></tile>
			</tileset>`+csvLayer(60, 2, func(x, _ int) uint32 { return uint32(x%8)<<29 | uint32(1+x%3/2) }))
		slider := g.Spawn(transform.At(1, 0.515), physics.Dynamic(), moving(9, 0), physics.Collider{Shape: geom.Box(1, 1)})
		sleeper := g.crate(55.5, crateHeight)
		g.run(300)
		g.wantNear("the speed after three chunks", g.velocity(slider).X, 9, 1e-6)
		g.want("asleep", g.asleep(sleeper), true)
		g.edit().Set(image.Pt(55, 0), tiles.Empty)
		g.run(40)
		g.wantResting("the sleeper", sleeper, -1)
	})
}
