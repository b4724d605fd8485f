//go:build cgo

package scenes_test

import (
	"image"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/internal/gltest"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

func TestMain(m *testing.M) { gltest.Main(m) }

// The backends round differently, by up to closeEnough of 255 in a channel. One
// pixel in strayShare may be further off, where a ray of light grazes a caster.
const (
	closeEnough = 4
	strayShare  = 10_000
)

// pictureOn draws the world as it stands, without a step.
func (r rig) pictureOn(backend driver.Backend) *image.RGBA {
	if err := r.SetRender(backend); err != nil {
		r.tb.Fatal(err)
	}
	if err := r.Tick(0, nil, image.Pt(1280, 720)); err != nil {
		r.tb.Fatal(err)
	}
	picture, err := r.Render().Picture()
	if err != nil {
		r.tb.Fatal(err)
	}
	return picture
}

func TestOpenGLAndSoftAgreeOnEveryScene(t *testing.T) {
	for _, s := range scenes.All() {
		t.Run(s.Name, func(t *testing.T) {
			n := min(s.Defaults.N, 210)
			r := build(t, s, scenes.Params{N: n, Moving: min(s.Defaults.Moving, n), Seed: 1}, sync.Config{})
			r.step(60)
			var got, want *image.RGBA
			gltest.Do(t, func() {
				device, err := opengl.New()
				if err != nil {
					t.Fatal(err)
				}
				got, want = r.pictureOn(device), r.pictureOn(soft.New())
			})
			strays, drawn, pixels := 0, 0, len(want.Pix)/4
			for i := 0; i < len(want.Pix); i += 4 {
				if gap(got.Pix[i:i+4], want.Pix[i:i+4]) > closeEnough {
					strays++
				}
				if gap(want.Pix[:4], want.Pix[i:i+4]) > closeEnough {
					drawn++
				}
			}
			report := t.Logf
			if strays > pixels/strayShare || drawn < pixels/100 {
				report = t.Errorf
			}
			report("of %d pixels, %d show something and %d differ by over %d", pixels, drawn, strays, closeEnough)
		})
	}
}

func gap(a, b []uint8) (widest int) {
	for i := range a {
		widest = max(widest, int(a[i])-int(b[i]), int(b[i])-int(a[i]))
	}
	return widest
}
