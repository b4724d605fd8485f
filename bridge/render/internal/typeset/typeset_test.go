package typeset

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

func parsed(t *testing.T, data []byte) *Face {
	t.Helper()
	face, err := Parse(data, nil)
	if err != nil {
		t.Fatal(err)
	}
	return face
}

func set(face *Face, text string, wrap float64) *Layout {
	var l Layout
	l.Set(face, []byte(text), Options{Wrap: wrap, Spacing: 1})
	return &l
}

func TestLinesBreakBetweenWordsWhereTheyCan(t *testing.T) {
	mono := parsed(t, gomono.TTF)
	column := mono.glyph('a').advance
	for _, c := range []struct {
		text         string
		wrap         float64
		width, lines int
	}{
		{"", 0, 0, 1}, {"ab\r\nc\n", 0, 2, 3}, {"a\tb", 0, 5, 1}, {"abcd\tb", 0, 9, 1}, {"a\u200db", 0, 2, 1},
		{"aa bb cc", 5, 5, 2}, {"aa   bbb", 5, 3, 2}, {"aaaaaaa", 3, 3, 3}, {"ab", 0.1, 1, 2}, {"a bbbbb", 3, 3, 3},
	} {
		l := set(mono, c.text, c.wrap*column)
		if width := l.Box.Size().X / column; math.Abs(width-float64(c.width)) > 1e-9 || l.lines != c.lines {
			t.Errorf("%q wrapped at %v is %v wide in %d lines, want %d in %d", c.text, c.wrap, width, l.lines, c.width, c.lines)
		}
	}
}

func TestKerningMovesPairs(t *testing.T) {
	plain := parsed(t, goregular.TTF)
	// The Go fonts have no kerning, so the hinting program's entry is given to a table of one pair.
	data, order := slices.Clone(goregular.TTF), binary.BigEndian
	data = append(data, make([]byte, -len(data)&3)...)
	entry := bytes.Index(data, []byte("loca")) - 16
	hinting := bytes.Index(data, []byte("fpgm"))
	copy(data[hinting:], data[hinting+16:entry+16])
	copy(data[entry:], "kern")
	order.PutUint32(data[entry+8:], uint32(len(data)))
	order.PutUint32(data[entry+12:], 24)
	for _, word := range []uint16{0, 1, 0, 20, 1, 1, 6, 0, 0, uint16(plain.glyph('A').index), uint16(plain.glyph('V').index), 1<<16 - 256} {
		data = order.AppendUint16(data, word)
	}
	kerned := parsed(t, data)
	for text, want := range map[string]float64{"AV": -256.0 / 2048, "VA": 0, "A V": 0} {
		if got := set(kerned, text, 0).Box.Size().X - set(plain, text, 0).Box.Size().X; got != want {
			t.Errorf("kerning widens %q by %v, want %v", text, got, want)
		}
	}
}

func TestFullAtlasStartsAfreshOnlyIfThatHelps(t *testing.T) {
	var a Atlas
	glyph := parsed(t, goregular.TTF).glyph('W')
	ask := func(from, to int) (held int) {
		a.NextFrame()
		for i := from; i < to; i++ {
			if a.Cell(Key{Glyph: glyph, Size: 120 + float32(i)/100}) != nil {
				held++
			}
		}
		return held
	}
	room := ask(0, 200)
	a.TakeDirty()
	if again := ask(0, 200); room == 200 || again != room || !a.TakeDirty().Empty() {
		t.Errorf("it held %d glyphs and then %d, or drew some again", room, again)
	}
	if first, second := ask(200, 210), ask(200, 210); first != 0 || second != 10 {
		t.Errorf("it held %d and then %d of 10 new glyphs", first, second)
	}
}

func TestDamagedFontsAreRefusedOrDrawn(t *testing.T) {
	var a Atlas
	fallback, random, accepted := parsed(t, gomono.TTF), rand.New(rand.NewPCG(1, 2)), 0
	for range 100 {
		data := slices.Clone(goregular.TTF)
		for range 60 {
			data[random.IntN(30_000)] = byte(random.Uint32())
		}
		face, err := Parse(data, fallback)
		if err != nil {
			continue
		}
		accepted++
		a.NextFrame()
		l := set(face, "The quick brown fox 0123 &@", 8)
		for _, placed := range l.Glyphs {
			a.Cell(Key{Glyph: placed.Glyph, Size: 14, Fitted: true})
			trace(flatten(placed.Glyph))
		}
		if !l.Bounds().Size().Finite() {
			t.Errorf("the text's bounds are %v", l.Bounds())
		}
	}
	if accepted == 0 {
		t.Error("no damaged font got as far as being drawn")
	}
}
