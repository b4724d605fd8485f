package tiled

import (
	"image"
	"strconv"
	"strings"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
)

// imageFile is what an image's header says.
type imageFile struct {
	size image.Point
	err  error
}

// image returns the name of an image and its size. As in Tiled, the image has the last word on that.
// One that cannot be read has the size that the file remembers, and the renderer draws its placeholder.
func (l *loader) image(file, label string, doc tmx.Image) (name string, size image.Point) {
	name = l.source.Asset(file, doc.Source)
	found, known := l.images[name]
	if !known {
		found.size, found.err = l.source.ImageSize(name)
		l.images[name] = found
	}
	if found.err != nil {
		l.source.Warn(file, label, "%v; a placeholder is drawn", found.err)
		return name, image.Pt(max(doc.Width, 0), max(doc.Height, 0))
	}
	return name, found.size
}

// color reads the colour of a part of a file. Like Tiled, it does without one that it cannot read.
func (l *loader) color(file, label, text string) render.Color {
	c, ok := parseColor(text)
	if !ok && text != "" {
		l.source.Warn(file, label, "%.20q is no colour, and is left out; write #RRGGBB or #AARRGGBB", text)
	}
	return c
}

// colorKey reads an image's transparent colour, the only one that Tiled takes without a #.
func (l *loader) colorKey(file, label, text string) render.Color {
	if text != "" && text[0] != '#' {
		text = "#" + text
	}
	return l.color(file, label, text)
}

// parseColor reads #RGB, #RRGGBB or #AARRGGBB.
func parseColor(text string) (render.Color, bool) {
	digits, marked := strings.CutPrefix(text, "#")
	n, err := strconv.ParseUint(digits, 16, 32)
	switch {
	case err != nil || !marked:
	case len(digits) == 3:
		return render.RGB(uint8(n>>8)*17, uint8(n>>4&15)*17, uint8(n&15)*17), true
	case len(digits) == 6:
		return render.Hex(uint32(n)), true
	case len(digits) == 8:
		return render.Hex(uint32(n) & 0xffffff).WithAlpha(uint8(n >> 24)), true
	}
	return render.Color{}, false
}
