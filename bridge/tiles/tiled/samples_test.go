package tiled_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

var samples = []string{
	"flips", "large", "aligned", "aligned-turned", "infinite", "layers",
	"isometric", "staggered-rows", "staggered-columns", "hexagonal", "hexagonal-turns",
}

func opaque(picture image.Image, p image.Point) bool {
	_, _, _, alpha := picture.At(p.X, p.Y).RGBA()
	return alpha > 0
}

// pixels returns those of a sample's picture, less the ones on a slanted edge, which may fall to either side.
func pixels(sample string, picture image.Image) (all []image.Point) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			p, onEdge := image.Pt(x, y), false
			for _, step := range []image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
				onEdge = onEdge || opaque(picture, p.Add(step)) != opaque(picture, p)
			}
			if !onEdge || !strings.Contains(sample, "turn") {
				all = append(all, p)
			}
		}
	}
	return all
}

// middleOf returns the middle of a pixel of a level's picture, in the world.
func middleOf(info level.Info, p image.Point) geom.Vec2 {
	side := info.Bounds.Size().Y / float64(info.Pixels.Y)
	return geom.V(info.Bounds.Min.X+(float64(p.X)+0.5)*side, info.Bounds.Max.Y-(float64(p.Y)+0.5)*side)
}

func distance(a, b color.RGBA) int {
	gap := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B))
}

func TestMapsLookAsTiledDrawsThem(t *testing.T) {
	for _, sample := range samples {
		t.Run(sample, func(t *testing.T) {
			l, theirs := loadSample(t, sample+".tmx"), reference(t, sample)
			info := l.Levels()[0]
			equal(t, "size", info.Pixels, theirs.Bounds().Size())
			background := info.Background.Or(render.Hex(0))
			l.w.Spawn(transform.Transform{Position: info.Bounds.Center()}, render.Camera{Height: info.Bounds.Size().Y, Background: background})
			frame := l.frame(sync.Config{Render: soft.New()})
			must(t, frame.Tick(0, nil, info.Pixels))
			got, err := frame.Render().Picture()
			must(t, err)

			want := image.NewRGBA(theirs.Bounds())
			draw.Draw(want, want.Rect, image.NewUniform(background.NRGBA()), image.Point{}, draw.Src)
			draw.Draw(want, want.Rect, theirs, image.Point{}, draw.Over)
			rounding := 2 // of tints and opacities
			if strings.Contains(sample, "turn") {
				rounding = 20 // the step from one texel to the next
			}
			for _, p := range pixels(sample, theirs) {
				if got, want := got.RGBAAt(p.X, p.Y), want.RGBAAt(p.X, p.Y); distance(got, want) > rounding {
					t.Fatalf("pixel %v is %v, and Tiled's is %v", p, got, want)
				}
			}
		})
	}
}

func TestShapesLieWhereTiledDrawsTheirTiles(t *testing.T) {
	for _, sample := range samples {
		if sample == "layers" { // it has images, and tiles that are hidden
			continue
		}
		t.Run(sample, func(t *testing.T) {
			onEachEngine(t, func(t *testing.T, config sync.Config) {
				l, picture := loadSample(t, sample+".tmx"), reference(t, sample)
				must(t, l.frame(config).Simulate(time.Second/60, nil))
				queries, info := physics.QueriesOf(l.w), l.Levels()[0]
				for _, p := range pixels(sample, picture) {
					found, err := queries.AtPoint(nil, middleOf(info, p), physics.Filter{})
					if err != nil || len(found) > 0 != opaque(picture, p) {
						t.Fatalf("at pixel %v there are %d colliders (%v), but Tiled draws %v", p, len(found), err, picture.At(p.X, p.Y))
					}
				}
			})
		})
	}
}

// Queries are answered by the bridge, so this is what shows that the engines have the shapes too.
func TestBodiesLandOnWhatTiledDraws(t *testing.T) {
	for _, sample := range []string{"flips", "large", "aligned"} {
		t.Run(sample, func(t *testing.T) {
			onEachEngine(t, func(t *testing.T, config sync.Config) {
				l, picture := loadSample(t, sample+".tmx"), reference(t, sample)
				const radius = 0.05
				body, ball := physics.Dynamic(), physics.Solid(geom.Circle(radius))
				ball.Group = -1
				rests := map[ecs.Entity]geom.Vec2{}
				for _, p := range pixels(sample, picture) {
					if !opaque(picture, p) && !opaque(picture, p.Sub(image.Pt(0, 1))) && opaque(picture, p.Add(image.Pt(0, 1))) {
						// Gently: on Chipmunk a hard landing sinks in, and can glance off the inner edges of a concave polygon.
						rest := middleOf(l.Levels()[0], p).Add(geom.V(0, radius-0.5/8))
						rests[l.w.Spawn(transform.At(rest.X, rest.Y+0.04), body, ball)] = rest
					}
				}
				frame := l.frame(config)
				for range 40 {
					must(t, frame.Simulate(time.Second/60, nil))
				}
				for e, want := range rests {
					if got := ecs.Read[transform.Transform](l.w).MustGet(e).Position; got.Sub(want).Len() > 0.25/8 {
						t.Errorf("a ball is at %v, over a quarter of a pixel from %v", got, want)
					}
				}
				if len(rests) < 50 {
					t.Errorf("only %d balls fell", len(rests))
				}
			})
		})
	}
}

func TestXMLAndJSONGiveTheSameWorld(t *testing.T) {
	for _, sample := range []string{"infinite", "layers", "isometric", "hexagonal", "aligned"} {
		fromXML, fromJSON := loadSample(t, sample+".tmx"), loadSample(t, sample+".tmj")
		equal(t, sample, fromJSON.saved(), fromXML.saved())
		equal(t, sample, fromJSON.Levels(), fromXML.Levels())
	}
}

func TestASavedMapLoadsToTheSameWorld(t *testing.T) {
	for _, sample := range samples {
		first := loadSample(t, sample+".tmx").saved()
		again := loaded{t: t, w: ecs.NewWorld()}
		_, err := newRegistry().Load(again.w, files(t, "saved.json", first), "saved.json")
		must(t, err)
		equal(t, sample, again.saved(), first)
	}
}

// The green tile touches a red one in its atlas, and the background is blue.
func TestNoLineShowsBetweenTilesUnderASlowCamera(t *testing.T) {
	text := fmt.Sprintf(`<map width="40" height="40" tilewidth="8" tileheight="8">
		<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="art/solid.png"/></tileset>
		<layer width="40" height="40"><data encoding="csv">%s</data></layer></map>`, strings.Repeat("1,2147483649,536870913,1,", 400))
	for _, smooth := range []bool{false, true} {
		l := load(t, files(t, "a.tmx", text), "a.tmx", tiled.Config{Smooth: smooth})
		camera := l.w.Spawn(transform.At(16, -16), render.Camera{Height: 2 * math.Pi, Background: render.Hex(0x0000ff)})
		frame := l.frame(sync.Config{Render: soft.New()})
		for step := range 20 {
			*ecs.Write[transform.Transform](l.w).Edit(camera) = transform.At(16+float64(step)/170, -16+float64(step)/230)
			must(t, frame.Tick(time.Second/60, nil, image.Pt(96, 72)))
			got, err := frame.Render().Picture()
			must(t, err)
			for _, p := range pixels("", got) {
				if c := got.RGBAAt(p.X, p.Y); distance(c, color.RGBA{40, 200, 80, 255}) > 1 {
					t.Fatalf("smooth %v, frame %d: pixel %v is %v", smooth, step, p, c)
				}
			}
		}
	}
}
