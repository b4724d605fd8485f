package render

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/internal/seam"
)

const (
	maxTextureSide   = 16384
	maxTexturePixels = 8192 * 8192
)

func imageFits(size image.Point, maxSide int) bool {
	return min(size.X, size.Y) >= 1 && max(size.X, size.Y) <= maxSide && size.X*size.Y <= maxTexturePixels
}

func checkImageSize(size image.Point, maxSide int) error {
	switch {
	case imageFits(size, maxSide):
		return nil
	case min(size.X, size.Y) < 1:
		return fmt.Errorf("it is %dx%d pixels; each side must be 1 or more", size.X, size.Y)
	case max(size.X, size.Y) > maxSide:
		return fmt.Errorf("it is %dx%d pixels; each side must be at most %d", size.X, size.Y, maxSide)
	}
	return fmt.Errorf("it is %dx%d pixels; it must have at most %d in all", size.X, size.Y, maxTexturePixels)
}

// readImage reads a file of fsys, or of the operating system if that is nil. It
// checks the size by the header, before any memory is spent on pixels.
func readImage(ctx context.Context, fsys fs.FS, name string, maxSide int) (_ *image.RGBA, err error) {
	defer seam.Catch("its decoder", &err) // in the background, a panic would end the program
	file, err := openRegular(fsys, name)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // the caller names the file
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read

	var header bytes.Buffer
	rest := bufio.NewReader(cancellable{ctx, file})
	config, format, err := image.DecodeConfig(io.TeeReader(rest, &header))
	if errors.Is(err, image.ErrFormat) {
		return nil, unknownFormat(header.Bytes())
	}
	if err != nil {
		return nil, fmt.Errorf("it is not a valid %s: %w", strings.ToUpper(format), err)
	}
	if err := checkImageSize(image.Pt(config.Width, config.Height), maxSide); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(io.MultiReader(&header, rest))
	if err != nil {
		return nil, fmt.Errorf("it is not a valid %s: %w", strings.ToUpper(format), err)
	}
	if format == "webp" {
		widenVideoRange(decoded)
	}
	pixels, ok := decoded.(*image.RGBA)
	if whole := image.Rect(0, 0, config.Width, config.Height); !ok || pixels.Rect != whole { // a GIF's first frame may be smaller
		pixels = image.NewRGBA(whole)
		draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	}
	return pixels, nil
}

// keyedOut returns a copy of an image in which the opaque pixels of a colour are transparent.
func keyedOut(pixels *image.RGBA, key Color) *image.RGBA {
	c := key.NRGBA()
	pixels = &image.RGBA{Pix: slices.Clone(pixels.Pix), Stride: pixels.Stride, Rect: pixels.Rect}
	for pixel := range slices.Chunk(pixels.Pix, 4) {
		if [4]uint8(pixel) == [4]uint8{c.R, c.G, c.B, 0xff} {
			clear(pixel)
		}
	}
	return pixels
}

// placeholder returns the checkerboard that stands in for a texture that cannot be had.
func placeholder() *image.RGBA {
	const side = 4
	pixels := image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			square := color.RGBA{A: 0xff}
			if (x+y)%2 == 0 {
				square.R, square.B = 0xff, 0xff
			}
			pixels.SetRGBA(x, y, square)
		}
	}
	return pixels
}
