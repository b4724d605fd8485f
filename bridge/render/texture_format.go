package render

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
)

// unknownFormat says why no decoder took a file that starts so.
func unknownFormat(header []byte) error {
	for _, format := range [...]struct {
		name, decoder string
		at            int
		magic         string
	}{
		{"JPEG", "image/jpeg", 0, "\xff\xd8"},
		{"GIF", "image/gif", 0, "GIF8"},
		{"WebP", "golang.org/x/image/webp", 8, "WEBP"},
		{"BMP", "golang.org/x/image/bmp", 0, "BM"},
		{"TIFF", "golang.org/x/image/tiff", 0, "II*\x00"},
		{"TIFF", "golang.org/x/image/tiff", 0, "MM\x00*"},
	} {
		if bytes.HasPrefix(header[min(format.at, len(header)):], []byte(format.magic)) {
			return fmt.Errorf("it starts like a %s, but no decoder takes it; the program needs import _ %q", format.name, format.decoder)
		}
	}
	_, err := png.DecodeConfig(bytes.NewReader(header)) // for its reason
	return fmt.Errorf("it is not a valid PNG: %w; another format needs its decoder imported, such as image/jpeg", err)
}

// widenVideoRange mends a lossy WebP. That has the levels of video, from 16 to 235, but its decoder
// gives them as an [image.YCbCr], which has those of JPEG. Black would show as dark grey.
func widenVideoRange(decoded image.Image) {
	if withAlpha, ok := decoded.(*image.NYCbCrA); ok {
		decoded = &withAlpha.YCbCr
	}
	planes, ok := decoded.(*image.YCbCr)
	if !ok {
		return
	}
	widen := func(plane []uint8, from, span, to int) {
		for i, level := range plane {
			plane[i] = uint8(min(max(((int(level)-from)*255+to*span+span/2)/span, 0), 255))
		}
	}
	widen(planes.Y, 16, 219, 0)
	widen(planes.Cb, 128, 224, 128)
	widen(planes.Cr, 128, 224, 128)
}
