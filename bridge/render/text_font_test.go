package render_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
	"testing"
	"testing/fstest"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/sfnt"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
)

// fontWithAt returns Go Mono with other contours for "@", in 2,048ths of an em.
func fontWithAt(t *testing.T, contours ...[]image.Point) []byte {
	t.Helper()
	font, order := slices.Clone(gomono.TTF), binary.BigEndian
	parsed, err := sfnt.Parse(font)
	if err != nil {
		t.Fatal(err)
	}
	index, _ := parsed.GlyphIndex(nil, '@')
	table := func(tag string) []byte { return font[order.Uint32(font[bytes.Index(font, []byte(tag))+8:]):] }
	glyph := table("glyf")[order.Uint32(table("loca")[4*index:]):][:0]

	put := func(word int) { glyph = order.AppendUint16(glyph, uint16(word)) }
	put(len(contours))
	glyph = append(glyph, make([]byte, 8)...) // bounds
	points := []image.Point{{}}
	for _, c := range contours {
		points = append(points, c...)
		put(len(points) - 2)
	}
	put(0)                                                           // no hints
	glyph = append(glyph, bytes.Repeat([]byte{1}, len(points)-1)...) // all on the curve
	for i, p := range points[1:] {
		put(p.X - points[i].X)
	}
	for i, p := range points[1:] {
		put(p.Y - points[i].Y)
	}
	return font
}

func TestLargeTextIsSolidWhereContoursOverlap(t *testing.T) {
	// The ring closes by crossing itself, and the bar overlaps it.
	ring := []image.Point{{0, 200}, {0, 1200}, {1200, 1200}, {1200, 0}, {-200, 0}, {-200, 400}, {800, 400}, {800, 800}, {400, 800}, {400, 200}}
	bar := []image.Point{{1000, 400}, {1000, 800}, {1400, 800}, {1400, 400}}
	s := softStage(t)
	if err := render.AddFont(s.World, "knot", fontWithAt(t, ring, bar)); err != nil {
		t.Fatal(err)
	}
	const size = 129
	origin := geom.V(10, 90)
	render.ScreenPen(s.World).Text("@", origin, render.TextStyle{Font: "knot", Size: size, Anchor: render.AnchorBaseline, Color: white.WithAlpha(128)})
	s.frame()
	gray := render.Hex(0x808080)
	for at, want := range map[geom.Vec2]render.Color{
		{X: 200, Y: 300}: gray, {X: 400, Y: 300}: gray, {X: 1100, Y: 600}: gray, {X: 1200, Y: 600}: gray, {X: 1300, Y: 600}: gray,
		{X: 600, Y: 600}: black, {X: 1300, Y: 200}: black,
	} {
		s.wantPixel(int(origin.X+at.X*size/2048), int(origin.Y-at.Y*size/2048), want)
	}
}

// collectionOf wraps a font as the only face of a collection.
func collectionOf(font []byte) []byte {
	const header = "ttcf\x00\x01\x00\x00\x00\x00\x00\x01\x00\x00\x00\x10"
	data, order := append([]byte(header), font...), binary.BigEndian
	for table := range int(order.Uint16(font[4:])) {
		offset := data[len(header)+12+16*table+8:]
		order.PutUint32(offset, order.Uint32(offset)+uint32(len(header)))
	}
	return data
}

func TestAFontFileLoadsOrSaysWhyNot(t *testing.T) {
	draw := func(font render.Font, reports ...string) []byte {
		s := softStage(t)
		render.TexturesOf(s.World).SetFS(fstest.MapFS{
			"a.ttc": {Data: collectionOf(gomono.TTF)}, "a.OTC": {Data: collectionOf(gomono.TTF)}, "a.woff2": {Data: []byte("wOF2")},
		})
		text := centred("ill", 8)
		text.Font = font
		s.Spawn(text)
		s.frame()
		s.wantReports(reports...)
		return s.picture().Pix
	}
	for _, font := range []render.Font{"a.ttc", "a.OTC"} {
		if !bytes.Equal(draw(font), draw(render.FontMono)) {
			t.Errorf("%s is not drawn in its first face", font)
		}
	}
	draw("a.woff2", "compressed web font; convert it")
	draw("a.pfb", "the path of a .ttf")
}
