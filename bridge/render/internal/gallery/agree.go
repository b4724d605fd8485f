package gallery

import (
	"image"
	"testing"
)

// Backends round differently, by up to closeEnough of 255 in a channel.
// One pixel in strayShare may be further off, where rounding decides which side
// of a hard edge it is on, or whether a ray grazes a caster.
const (
	closeEnough = 4
	strayShare  = 10_000
)

// Agree holds a device's picture to that of soft.
func Agree(tb testing.TB, got, want *image.RGBA) {
	tb.Helper()
	if got.Rect != want.Rect {
		tb.Fatalf("the device drew %v, soft %v", got.Rect, want.Rect)
	}
	strays, worst, worstAt := 0, 0, image.Point{}
	for i := 0; i < len(got.Pix); i += 4 {
		gap := 0
		for c := i; c < i+4; c++ {
			gap = max(gap, int(got.Pix[c])-int(want.Pix[c]), int(want.Pix[c])-int(got.Pix[c]))
		}
		if gap > closeEnough {
			strays++
		}
		if gap > worst {
			worst, worstAt = gap, image.Pt(i%got.Stride/4, i/got.Stride)
		}
	}
	report := tb.Logf
	if strays > len(got.Pix)/4/strayShare {
		report = tb.Errorf
	}
	report("%d pixels differ by over %d; the worst by %d, at column %d of row %d",
		strays, closeEnough, worst, worstAt.X, worstAt.Y)
}
