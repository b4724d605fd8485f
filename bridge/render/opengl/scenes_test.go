//go:build cgo

package opengl_test

import (
	"image"
	"testing"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/gltest"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

// racing draws everything with both renderers, and times each until its picture is done.
type racing struct {
	*opengl.Backend
	soft             driver.Backend
	onDevice, inSoft time.Duration
}

func (r *racing) race(call func(driver.Backend) (driver.Stats, error)) (driver.Stats, error) {
	start := time.Now()
	if _, err := call(r.soft); err != nil {
		return driver.Stats{}, err
	}
	between := time.Now()
	stats, err := call(r.Backend)
	gl.Finish()
	r.inSoft, r.onDevice = r.inSoft+between.Sub(start), r.onDevice+time.Since(between)
	return stats, err
}

func (r *racing) Upload(batch *driver.Batch) (driver.Stats, error) {
	return r.race(func(b driver.Backend) (driver.Stats, error) { return b.Upload(batch) })
}

func (r *racing) Submit(frame *driver.Frame) (driver.Stats, error) {
	return r.race(func(b driver.Backend) (driver.Stats, error) { return b.Submit(frame) })
}

// BenchmarkScenesAgainstSoft plays each demo scene at 1280x720, and gives OpenGL's time as a multiple of the software renderer's.
func BenchmarkScenesAgainstSoft(b *testing.B) {
	for _, scene := range scenes.All() {
		b.Run(scene.Name, func(b *testing.B) { gltest.Do(b, func() { raceScene(b, scene) }) })
	}
}

func raceScene(b *testing.B, scene scenes.Scene) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	device, err := opengl.New()
	check(err)
	r := &racing{Backend: device, soft: soft.New()}
	frame, err := sync.New(ecs.NewWorld(), sync.Config{Physics: box2d.New(), Render: r})
	check(err)
	defer func() { check(frame.Close()) }()
	check(scene.Build(frame, scene.Defaults))
	for range 60 {
		check(frame.Simulate(time.Second/60, nil))
	}
	draw := func() { check(frame.Tick(time.Second/60, nil, image.Pt(1280, 720))) }
	draw() // a driver may compile at the first use
	draw()
	r.onDevice, r.inSoft = 0, 0
	for b.Loop() {
		draw()
	}
	b.ReportMetric(float64(r.onDevice)/float64(b.N), "opengl-ns")
	b.ReportMetric(float64(r.inSoft)/float64(b.N), "soft-ns")
	b.ReportMetric(float64(r.onDevice)/float64(r.inSoft), "x-soft")
}
