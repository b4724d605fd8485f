//go:build cgo || js

package opengl

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/gltest"
)

var pictureDir = flag.String("pictures", "", "write the compared pictures to this `folder`")

func TestMain(m *testing.M) { gltest.Main(m) }

// withBackend runs fn with a new backend on the main thread.
func withBackend(tb testing.TB, fn func(*Backend)) {
	tb.Helper()
	withLimit(tb, 1<<26, fn)
}

func withLimit(tb testing.TB, texels int, fn func(*Backend)) {
	tb.Helper()
	gltest.Do(tb, func() {
		b := must(newWithin(texels))
		defer b.renderer.release()
		fn(b)
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// agree renders p on both backends and compares the screens.
func agree(t *testing.T, p *gallery.Picture, device, reference driver.Backend) {
	t.Helper()
	got, want := must(p.Render(device)), must(p.Render(reference))
	if *pictureDir != "" && p.Name != "" {
		save(t, p.Name+"-opengl.png", got)
		save(t, p.Name+"-soft.png", want)
	}
	gallery.Agree(t, got, want)
}

func save(t *testing.T, name string, m image.Image) {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, m); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(*pictureDir, name), file.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestAgreesWithSoft(t *testing.T) {
	for _, p := range gallery.All() {
		t.Run(p.Name, func(t *testing.T) {
			withBackend(t, func(b *Backend) { agree(t, p, b, soft.New()) })
		})
	}
}

func TestLongOutlineFarFromTheOriginAgreesWithSoft(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p, far := gallery.New(300, 300), geom.V(100_000, -70_000)
		p.Pass().View = gallery.Camera(far.Add(geom.V(0.003, 0.001)), 0.2, 140, p.Pass().Viewport)
		outline := gallery.Flower(10_000, 23)
		p.Draw(driver.Draw{},
			p.Retain(geom.Polygon(outline...), gallery.At(far.X, far.Y, 0, gallery.RGB(0x5bc0eb))),
			p.Transient(geom.Chain(outline...), gallery.At(far.X, far.Y, 0.1, white)))
		agree(t, p, b, soft.New())
	})
}

// A parent with a scale of 0 leaves a turned child's axes parallel, but in single precision only nearly so.
func TestShapesFlattenedByAParentDrawNothingAndCastNoShadow(t *testing.T) {
	child := geom.Affine{X: geom.V(1.3, 0)}.Mul(geom.Pose{Rotation: 0.7}.Affine())
	withBackend(t, func(b *Backend) {
		for _, backend := range []driver.Backend{b, soft.New()} {
			p := gallery.New(64, 64)
			p.Pass().Clear, p.Pass().Background = true, gallery.RGB(0x404040)
			p.Pass().Lights = []driver.Light{{Position: geom.V(2, 2), Radius: 90, Intensity: 4, Color: white}}
			empty := must(p.Render(backend))

			var flat []driver.Index
			for i := range 50 {
				in := gallery.At(32, 32, 0, white)
				in.Local = driver.AffineOf(geom.Pose{Rotation: 0.1 * float64(i)}.Affine().Mul(child))
				flat = append(flat, p.Retain(geom.Box(20, 20), in))
			}
			p.Draw(driver.Draw{}, flat...)
			if !bytes.Equal(must(p.Render(backend)).Pix, empty.Pix) {
				t.Errorf("%s draws them", backend.Info().Name)
			}
			p.Pass().Draws, p.Pass().Lights[0].Casters = nil, flat
			if !bytes.Equal(must(p.Render(backend)).Pix, empty.Pix) {
				t.Errorf("%s gives them shadows", backend.Info().Name)
			}
		}
	})
}
