package webtest

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

// Decode reads a PNG.
func Decode(tb testing.TB, file []byte) *image.RGBA {
	tb.Helper()
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		tb.Fatal(err)
	}
	img := image.NewRGBA(decoded.Bounds())
	draw.Draw(img, img.Rect, decoded, image.Point{}, draw.Src)
	return img
}

// Keep writes a picture for go test -artifacts.
func Keep(tb testing.TB, name string, img image.Image) {
	tb.Helper()
	var file bytes.Buffer
	err := png.Encode(&file, img)
	if err == nil {
		err = os.WriteFile(filepath.Join(tb.ArtifactDir(), name+".png"), file.Bytes(), 0o644)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// Differing returns the share of the pixels of a that are further from b's than tolerance, of 255, in any colour.
func Differing(a, b image.Image, tolerance int) float64 {
	far := func(x, y uint32) bool { return int(max(x>>8, y>>8)-min(x>>8, y>>8)) > tolerance }
	area, count := a.Bounds(), 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			r0, g0, b0, _ := a.At(x, y).RGBA()
			r1, g1, b1, _ := b.At(x, y).RGBA()
			if far(r0, r1) || far(g0, g1) || far(b0, b1) {
				count++
			}
		}
	}
	return float64(count) / float64(area.Dx()*area.Dy())
}
