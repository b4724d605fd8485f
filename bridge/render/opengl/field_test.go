//go:build cgo

package opengl_test

import (
	"image"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/gltest"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// BenchmarkHundredThousandSprites draws the field through its four cameras, which
// see 4,000 sprites, and through one that sees them all. The passes' times are the
// processor's; ns/op also waits for the device.
func BenchmarkHundredThousandSprites(b *testing.B) {
	const n = 100_000
	for _, c := range []struct {
		name   string
		moving int
		seeAll bool
	}{{"some seen/still", 0, false}, {"some seen/moving", n, false}, {"all seen/still", 0, true}, {"all seen/moving", n, true}} {
		b.Run(c.name, func(b *testing.B) {
			gltest.Do(b, func() { drawField(b, scenes.Params{N: n, Moving: c.moving, Seed: 1}, c.seeAll) })
		})
	}
}

func drawField(b *testing.B, params scenes.Params, seeAll bool) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	backend, err := opengl.New()
	check(err)
	w, recorder := ecs.NewWorld(), profile.NewRecorder()
	frame, err := sync.New(w, sync.Config{Render: backend, Profile: recorder})
	check(err)
	defer func() { check(frame.Close()) }()
	check(scenes.Field().Build(frame, params))
	if seeAll {
		cameras := ecs.NewQuery(w)
		ecs.With[render.Camera](cameras)
		w.DestroyAll(cameras) // which leaves the camera that frames everything
	}
	draw := func() {
		frame.SingleStep()
		check(frame.Tick(0, nil, image.Pt(1280, 720)))
		gl.Finish()
	}
	draw()
	draw()
	recorder.Reset()
	for b.Loop() {
		draw()
	}
	report := recorder.Report()
	b.ReportMetric(report.Frame.DrawCalls, "draw-calls")
	b.ReportMetric(float64(report.Total(profile.Bridge)), "bridge-ns")
	for _, pass := range report.Passes {
		if pass.Name == "render.upload" || pass.Name == "render.submit" {
			b.ReportMetric(float64(pass.Mean), pass.Name+"-ns")
			b.ReportMetric(pass.Bytes, pass.Name+"-B")
		}
	}
}
