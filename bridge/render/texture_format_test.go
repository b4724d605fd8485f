package render_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"io"
	"os"
	"testing"
	"testing/fstest"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"

	"github.com/tandem2d/tandem/bridge/render"
)

// A "blank" file is a game's own format: the size of a transparent image, in words.
func init() {
	config := func(r io.Reader) (c image.Config, err error) {
		_, err = fmt.Fscanf(r, "blank %d %d", &c.Width, &c.Height)
		return c, err
	}
	image.RegisterFormat("blank", "blank", func(r io.Reader) (image.Image, error) {
		c, err := config(r)
		return image.NewRGBA(image.Rect(0, 0, c.Width, c.Height)), err
	}, config)
}

func blankFile(width, height int) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, "blank %d %d", width, height)}
}

// Each file has squares of 16 pixels: black, white, orange and, if it has alpha, a transparent one.
func TestEveryRegisteredFormatGivesTheSameColours(t *testing.T) {
	files, err := os.ReadDir("testdata/formats")
	if err != nil || len(files) == 0 {
		t.Fatal("no files:", err)
	}
	for _, file := range files {
		s, name := softStage(t), "testdata/formats/"+file.Name()
		_, size := s.bridge.Texture(name)
		hud := render.ScreenPen(s.World)
		hud.Rect(corners(0, 0, 64, 16), render.Ink{Color: blue})
		hud.Image(name, corners(0, 0, float64(size.X), 16), render.ImageStyle{})
		s.frame()
		for i, want := range []render.Color{black, white, render.Hex(0xe06020), blue} {
			const loss = 2 // of a lossy format
			got, c := s.picture().RGBAAt(8+16*i, 8), want.NRGBA()
			if off := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }; max(off(got.R, c.R), off(got.G, c.G), off(got.B, c.B)) > loss {
				t.Errorf("%s: square %d is %v, want %v", name, i, got, want)
			}
		}
		s.wantReports()
	}
}

func TestAGreyJPEGAndAGIFWithASmallFirstFrameAreRead(t *testing.T) {
	var grey, inset bytes.Buffer
	palette := color.Palette{red.NRGBA()}
	if err := errors.Join(
		jpeg.Encode(&grey, &image.Gray{Pix: []uint8{0x80}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}, nil),
		gif.EncodeAll(&inset, &gif.GIF{
			Image: []*image.Paletted{image.NewPaletted(image.Rect(1, 0, 2, 1), palette)}, Delay: []int{0},
			Config: image.Config{ColorModel: palette, Width: 2, Height: 1},
		}),
	); err != nil {
		t.Fatal(err)
	}
	s := softStage(t)
	s.textures().SetFS(fstest.MapFS{"a.jpg": {Data: grey.Bytes()}, "misnamed.png": {Data: inset.Bytes()}})
	s.flash("a.jpg")
	s.wantColor(0, 0, render.Hex(0x808080))
	s.flash("misnamed.png")
	s.wantColor(-2, 0, black)
	s.wantColor(2, 0, red)
	s.wantReports()
}

func TestAnUnregisteredFormatNamesItsImport(t *testing.T) {
	s := softStage(t)
	s.textures().SetFS(fstest.MapFS{"scan.png": {Data: []byte("II*\x00, and some more")}})
	s.flash("scan.png")
	s.wantPlaceholder()
	s.wantReports(`it starts like a TIFF, but no decoder takes it; the program needs import _ "golang.org/x/image/tiff"`)
}
