package sync_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func TestSpritesOfEqualOrderAreNotRegroupedByTexture(t *testing.T) {
	type marker struct{ int }
	inBothModes(t, func(t *testing.T, g filmed) {
		for name, tint := range map[string]color.NRGBA{"one": red.NRGBA(), "two": green.NRGBA()} {
			texel := image.NewNRGBA(image.Rect(0, 0, 1, 1))
			texel.SetNRGBA(0, 0, tint)
			g.must(render.TexturesOf(g.w).Set(name, texel))
		}
		spawn := func(x float64, texture string) ecs.Entity {
			return g.w.Spawn(transform.At(x, 0), render.Sprite{Shape: geom.Box(4, 1), Texture: texture})
		}
		unrelated, first := spawn(-7, "two"), spawn(-2, "one")
		spawn(0, "two")
		spawn(2, "one")
		wantOverlaps := func() {
			t.Helper()
			g.run(1)
			picture, err := g.Render().Picture()
			g.must(err)
			for x, top := range map[int]render.Color{-3: red, -1: green, 1: red} {
				want(t, "the colour on top", color.NRGBA(picture.RGBAAt(g.size.X/2+40*x, g.size.Y/2)), top.NRGBA())
			}
		}
		wantOverlaps()
		ecs.Component[marker](g.w).Add(first, marker{1})
		g.w.Destroy(unrelated)
		wantOverlaps()
	})
}

func TestThePicturesCentreIsTheCamerasThroughEmptySizes(t *testing.T) {
	g := newGame(t, sync.Config{})
	g.w.Spawn(transform.At(3, 4), render.Camera{})
	views, middle := render.ViewsOf(g.w), geom.V(800, 600)
	for _, g.size = range []image.Point{{1600, 1200}, {}, {800, 0}, {1600, 1200}} {
		g.run(1)
		view, found := views.At(middle)
		want(t, "a view is under the cursor", found, g.size.Y > 0)
		if found {
			want(t, "the point under the cursor", view.ScreenToWorld(middle), geom.V(3, 4))
		}
		for view := range views.All() {
			want(t, "a view's height", view.Size().Y, 20)
		}
	}
}
