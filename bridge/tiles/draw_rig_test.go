package tiles_test

import (
	"bytes"
	"image"
	"image/color"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// inks are the colours that letters stand for, in images and in pictures.
var inks = map[rune]color.RGBA{
	'.': {A: 255}, 'R': {R: 255, A: 255}, 'G': {G: 255, A: 255}, 'B': {B: 255, A: 255}, 'W': {255, 255, 255, 255},
	'Y': {R: 255, G: 255, A: 255}, 'M': {R: 255, B: 255, A: 255}, 'r': {R: 128, A: 255}, '_': {},
}

// imageOf makes an image of rows of letters, with spaces between the rows.
func imageOf(letters string) *image.RGBA {
	rows := strings.Fields(letters)
	m := image.NewRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x, letter := range row {
			m.SetRGBA(x, y, inks[letter])
		}
	}
	return m
}

// The tiles of the rig's atlas, which are 2 pixels square.
const atlasLetters = "RGRRGGBB BWRRGGBB"

var motley, redTile, greenTile, blueTile = tiles.TileOf(0, 0), tiles.TileOf(0, 1), tiles.TileOf(0, 2), tiles.TileOf(0, 3)

// meter counts what a backend is given.
type meter struct {
	driver.Backend
	limit                int // of instances
	sent, indices, calls int // in the last frame
	rows, textures       int // that it holds
}

func (m *meter) Info() driver.Info {
	info := m.Backend.Info()
	info.Limits.Instances = m.limit
	return info
}

func (m *meter) Upload(b *driver.Batch) (driver.Stats, error) {
	m.sent, m.rows = m.sent+b.Stats().Instances, len(b.Instances)
	m.textures += len(b.CreateTextures) - len(b.DestroyTextures)
	return m.Backend.Upload(b)
}

func (m *meter) Submit(f *driver.Frame) (driver.Stats, error) {
	m.sent, m.calls = m.sent+len(f.Instances), f.Stats().DrawCalls
	for _, pass := range f.Passes {
		for _, draw := range pass.Draws {
			m.indices += len(draw.Indices)
		}
	}
	return m.Backend.Submit(f)
}

// drawRig is a world with a camera that shows two pixels a metre, on black.
type drawRig struct {
	*ecs.World
	tb       testing.TB
	frame    *sync.Frame
	backend  *meter
	camera   ecs.Entity
	size     image.Point
	atlas    tiles.Tileset
	reported []error
}

// newDrawRig returns a rig whose picture of some pixels has the origin at its top left.
func newDrawRig(tb testing.TB, backend driver.Backend, width, height int) *drawRig {
	r := &drawRig{World: ecs.NewWorld(), tb: tb, backend: &meter{Backend: backend}, size: image.Pt(width, height)}
	r.SetErrorHandler(func(err error) { r.reported = append(r.reported, err) })
	var err error
	r.frame, err = sync.New(r.World, sync.Config{Render: r.backend, Workers: 1})
	r.must(err)
	tb.Cleanup(func() {
		r.wantReports()
		r.must(r.frame.Close())
	})
	tiles.Attach(r.frame)
	r.setImage("atlas", atlasLetters)
	r.atlas = newTileset(tb, tiles.TilesetDef{Image: "atlas", TileWidth: 2, TileHeight: 2})
	r.camera = r.Spawn(transform.At(float64(width)/4, -float64(height)/4), render.Camera{Height: float64(height) / 2, Background: render.Hex(0)})
	return r
}

// drawBothWays runs a test on the soft backend, in dirty and in full mode.
func drawBothWays(t *testing.T, width, height int, test func(r *drawRig)) {
	t.Helper()
	for _, mode := range []string{"dirty", "full"} {
		t.Run(mode, func(t *testing.T) {
			r := newDrawRig(t, soft.New(), width, height)
			r.frame.SetFull(mode == "full")
			test(r)
		})
	}
}

func (r *drawRig) must(err error) {
	if err != nil {
		r.tb.Helper()
		r.tb.Fatal(err)
	}
}

func (r *drawRig) setImage(name, letters string) {
	r.must(render.TexturesOf(r.World).Set(name, imageOf(letters)))
}

// row returns a layer of the atlas with some tiles in its first row.
func (r *drawRig) row(cells ...tiles.Tile) tiles.Layer {
	l := tiles.NewLayer(r.atlas)
	for x, tile := range cells {
		l.Set(image.Pt(x, 0), tile)
	}
	return l
}

// square returns a full layer of the atlas's plain tiles.
func (r *drawRig) square(side int) tiles.Layer {
	l := tiles.NewLayer(r.atlas)
	l.Paint(image.Rect(0, 0, side, side), func(cell image.Point) tiles.Tile { return tiles.TileOf(0, 1+(cell.X+cell.Y*cell.Y)%3) })
	return l
}

func (r *drawRig) layer(e ecs.Entity) *tiles.Layer { return ecs.Write[tiles.Layer](r.World).Edit(e) }

func (r *drawRig) move(e ecs.Entity, x, y float64) {
	place := ecs.Write[transform.Transform](r.World).Edit(e)
	place.Position = place.Position.Add(geom.V(x, y))
}

func (r *drawRig) tick(elapsed time.Duration) {
	r.backend.sent, r.backend.indices = 0, 0
	r.must(r.frame.Tick(elapsed, nil, r.size))
}

func (r *drawRig) picture() *image.RGBA {
	picture, err := r.frame.Render().Picture()
	r.must(err)
	return picture
}

// want draws a frame in which no time passes, and compares it with rows of letters.
func (r *drawRig) want(letters string) {
	r.tb.Helper()
	r.tick(0)
	picture := r.picture()
	if bytes.Equal(picture.Pix, imageOf(letters).Pix) {
		return
	}
	var got strings.Builder
	for i := range r.size.X * r.size.Y {
		found := '?'
		for letter, ink := range inks {
			if ink == picture.RGBAAt(i%r.size.X, i/r.size.X) {
				found = letter
			}
		}
		if got.WriteRune(found); (i+1)%r.size.X == 0 {
			got.WriteByte('\n')
		}
	}
	r.tb.Errorf("the picture is\n%swant\n%s", &got, strings.Join(strings.Fields(letters), "\n"))
}

func (r *drawRig) wantCount(what string, got, least, most int) {
	r.tb.Helper()
	if got < least || got > most {
		r.tb.Errorf("%s: %d, want from %d to %d", what, got, least, most)
	}
}

// wantReports checks that there is one report with each text since it was last called.
func (r *drawRig) wantReports(texts ...string) {
	r.tb.Helper()
	ok := len(r.reported) == len(texts)
	for i := 0; ok && i < len(texts); i++ {
		ok = strings.Contains(r.reported[i].Error(), texts[i])
	}
	if !ok {
		r.tb.Errorf("reported %q, want %q", r.reported, texts)
	}
	r.reported = nil
}
