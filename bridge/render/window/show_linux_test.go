//go:build cgo

package window_test

import (
	"image"
	"image/color"
	"image/draw"
	"testing"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/ecs/input"
)

// pixelAt reads the back buffer of a desk's window, from the top left.
func pixelAt(x, y int32) color.RGBA {
	pixel := make([]byte, 4)
	gl.ReadPixels(x, 99-y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(pixel))
	return color.RGBA{pixel[0], pixel[1], pixel[2], 255}
}

func TestShowFillsTheWindowUpright(t *testing.T) {
	red, blue := color.RGBA{R: 255, A: 255}, color.RGBA{B: 255, A: 255}
	sheet := image.NewRGBA(image.Rect(0, 0, 300, 300))
	withDesk(t, func(d *desk) {
		for name, img := range map[string]*image.RGBA{
			"same size": image.NewRGBA(image.Rect(0, 0, 200, 100)),
			"stretched": image.NewRGBA(image.Rect(0, 0, 21, 13)),
			"sub-image": sheet.SubImage(image.Rect(50, 70, 150, 120)).(*image.RGBA),
		} {
			topLeft := image.Rectangle{Min: img.Rect.Min, Max: img.Rect.Min.Add(img.Rect.Size().Div(2))}
			draw.Draw(img, img.Rect, image.NewUniform(blue), image.Point{}, draw.Src)
			draw.Draw(img, topLeft, image.NewUniform(red), image.Point{}, draw.Src)
			gl.Clear(gl.COLOR_BUFFER_BIT)
			if err := d.win.Show(img); err != nil {
				t.Fatal(err)
			}
			got := [...]color.RGBA{pixelAt(0, 0), pixelAt(199, 0), pixelAt(0, 99), pixelAt(199, 99)}
			if want := [...]color.RGBA{red, blue, blue, blue}; got != want {
				t.Errorf("%s: the corners are %v, want %v", name, got, want)
			}
		}
	})
}

func TestShowSharesTheContextWithARenderer(t *testing.T) {
	withDesk(t, func(d *desk) {
		var texture, framebuffer uint32
		gl.GenTextures(1, &texture)
		gl.BindTexture(gl.TEXTURE_2D, texture)
		gl.GenFramebuffers(1, &framebuffer)
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer)
		gl.Enable(gl.SCISSOR_TEST)
		gl.Scissor(0, 0, 1, 1)
		var buffer uint32
		gl.GenBuffers(1, &buffer)
		gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer)
		gl.PixelStorei(gl.UNPACK_SKIP_ROWS, 1)
		gl.PixelStorei(gl.UNPACK_SKIP_PIXELS, 2)
		gl.PixelStorei(gl.UNPACK_ALIGNMENT, 8)
		gl.Enable(gl.RASTERIZER_DISCARD)

		green := color.RGBA{G: 255, A: 255}
		img := image.NewRGBA(image.Rect(0, 0, 1, 2))
		draw.Draw(img, img.Rect, image.NewUniform(green), image.Point{}, draw.Src)
		if err := d.win.Show(img); err != nil {
			t.Fatal(err)
		}
		if got := pixelAt(100, 50); got != green {
			t.Errorf("the centre is %v", got)
		}
		for name, want := range map[uint32]uint32{
			gl.TEXTURE_BINDING_2D: texture, gl.DRAW_FRAMEBUFFER_BINDING: framebuffer,
			gl.READ_FRAMEBUFFER_BINDING: 0, gl.UNPACK_ROW_LENGTH: 0, gl.SCISSOR_TEST: gl.TRUE,
			gl.PIXEL_UNPACK_BUFFER_BINDING: buffer, gl.UNPACK_SKIP_ROWS: 1, gl.RASTERIZER_DISCARD: gl.TRUE,
		} {
			var got int32
			if gl.GetIntegerv(name, &got); uint32(got) != want {
				t.Errorf("GL state %#x is %d, want %d", name, got, want)
			}
		}
		if code := gl.GetError(); code != gl.NO_ERROR {
			t.Errorf("GL error %#x", code)
		}
	})
}

func TestShowRefusesWhatItCannotDraw(t *testing.T) {
	withDesk(t, func(d *desk) {
		for name, img := range map[string]*image.RGBA{"nil": nil, "empty": {}, "wide": image.NewRGBA(image.Rect(0, 0, 1<<17, 1))} {
			if d.win.Show(img) == nil {
				t.Errorf("no error for the %s image", name)
			}
		}
	})
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	withDesk(t, func(d *desk) {
		img := image.NewRGBA(image.Rect(0, 0, 200, 100))
		oneFrame := func(time.Duration, *input.State, image.Point) error {
			d.win.Stop()
			return d.win.Show(img)
		}
		allocs := testing.AllocsPerRun(20, func() {
			if err := d.win.Run(oneFrame); err != nil {
				t.Fatal(err)
			}
		})
		if allocs != 0 {
			t.Errorf("%v allocations a frame", allocs)
		}
	})
}
