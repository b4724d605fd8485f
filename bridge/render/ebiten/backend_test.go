package ebiten

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/rendertest"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/alloctest"
)

func create() driver.Backend { return New() }

func TestConformance(t *testing.T) { rendertest.TestBackend(t, create) }

// Under a window that is not running, Submit waits for the device.
func BenchmarkBackend(b *testing.B) {
	open(b)
	rendertest.BenchmarkBackend(b, create)
}

func newBackend(t *testing.T) *Backend {
	b := New()
	t.Cleanup(func() { _ = b.Close() })
	return b
}

func TestOnlyEffectsAreLacking(t *testing.T) {
	if got, want := newBackend(t).Info().Capabilities, (driver.Null{}.Info().Capabilities|driver.CapReadPixels)&^driver.CapEffects; got != want {
		t.Errorf("it has %v, want %v", got, want)
	}
}

// edgeCases has what the kit's small screen does not reach: shapes that are cut into parts, and ones far larger than the screen.
func edgeCases() []*gallery.Picture {
	glass := gallery.RGBA(0x5bc0eb90)
	picture := func(name string, shape geom.Shape, angle float64, stroke, corner float32) *gallery.Picture {
		p, in := gallery.New(400, 300), gallery.At(200.3, 150.6, angle, glass)
		p.Name, in.Stroke, in.Corner = name, stroke, corner
		p.Draw(driver.Draw{}, p.Retain(shape, in))
		return p
	}
	flower := gallery.Flower(3000, 23)
	for i := range flower {
		flower[i] = flower[i].Mul(170)
	}
	far := picture("the corner of a huge box", geom.Box(4e4, 4e4), 0.3, 0, 0)
	far.Pass().View.Origin = geom.V(2e4, 2e4).Rotate(0.3)

	snapped := gallery.New(64, 64)
	art, in := image.NewRGBA(image.Rect(0, 0, 2, 2)), gallery.At(30.485, 30.515, 0, gallery.RGB(0xffffff))
	art.Set(0, 0, color.White)
	art.Set(1, 1, color.White)
	snapped.Name, snapped.Pass().Snap, in.Flags = "snapped art", true, driver.HardEdges|driver.Nearest|driver.Textured
	snapped.Draw(driver.Draw{Texture: snapped.Texture(art)}, snapped.Retain(geom.Box(16, 16), in))

	return []*gallery.Picture{
		picture("a long polygon", geom.Polygon(flower...), 0, 0, 0),
		picture("a long thick chain", geom.Chain(flower...), 0, 9, 0),
		picture("a vast triangle", geom.Polygon(geom.V(0, 0), geom.V(1e6, 2e5), geom.V(-1e5, 1e6)), 0, 0, 0),
		picture("a long line", geom.Segment(geom.V(-3e3, 0), geom.V(3e3, 0)), math.Pi/5, 0, 0),
		picture("a panel", geom.Box(350, 250), 0, 0, 20),
		picture("a frame", geom.Box(350, 250), 0, 7, 20),
		far, snapped,
	}
}

func TestAgreesWithSoft(t *testing.T) {
	for _, p := range append(gallery.All(), edgeCases()...) {
		t.Run(p.Name, func(t *testing.T) {
			got, err := p.Render(newBackend(t))
			want, softErr := p.Render(soft.New())
			if err != nil || softErr != nil {
				t.Fatal(err, softErr)
			}
			gallery.Agree(t, got, want)
		})
	}
}

func TestAnyMixOfShapesInAnyNumberOfDrawsIsOneCall(t *testing.T) {
	p := gallery.New(200, 200)
	for i := range 300 {
		shape := []geom.Shape{geom.Box(5, 5), geom.Circle(3), geom.Polygon(geom.V(0, 0), geom.V(5, 0), geom.V(0, 5))}[i%3]
		p.Draw(driver.Draw{}, p.Retain(shape, gallery.At(float64(i%20*10), float64(i/20*10), 1, gallery.RGB(0xffffff))))
	}
	if calls := p.Step(t, newBackend(t)).DrawCalls; calls != 2 {
		t.Errorf("it made %d calls, want one that clears and one that draws", calls)
	}
}

// Ebitengine allocates a little for each call that it queues. All that grows with a frame's instances is in build.
func TestASteadyFrameAllocatesNothingOfItsOwn(t *testing.T) {
	for _, p := range gallery.All() {
		b := newBackend(t)
		p.Step(t, b)
		if _, err := b.ReadPixels(driver.Screen); err != nil { // leaves Ebitengine's other goroutines nothing to do
			t.Fatal(err)
		}
		p.Batch.CreateTextures, p.Batch.Patches = nil, nil
		if allocations := alloctest.Count(func() { _, _ = b.Upload(&p.Batch); b.build(&p.Frame) }); allocations != 0 {
			t.Errorf("%s allocates %d times a frame", p.Name, allocations)
		}
	}
}
