package rendertest

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

// BenchmarkBackend times one Upload and one Submit of each standard picture, at
// 1280x720, as sub-benchmarks of b. It skips as [TestBackend] does. If Submit
// returns before the device has drawn, have create wrap the backend in one that waits.
func BenchmarkBackend(b *testing.B, create func() driver.Backend, options ...Option) {
	const layered = driver.CapTextures | driver.CapTargets | driver.CapBlend
	k := newKit(b, create, options)
	sprites := within(100_000, k.info.Limits.Instances)
	field := func() *gallery.Picture { return fieldOf(sprites) }
	for _, c := range []struct {
		name    string
		needs   driver.Capability
		picture func() *gallery.Picture
		moving  int
	}{
		{"shapes", 0, gallery.Shapes, 0},
		{"crowd", 0, func() *gallery.Picture { return gallery.Crowd(within(3000, sprites)) }, 0},
		{"textures", layered, gallery.Textures, 0},
		{"harbour", layered | driver.CapLights | driver.CapWater, gallery.Harbour, 0},
		{fmt.Sprintf("sprites=%d/moving=0", sprites), 0, field, 0},
		{fmt.Sprintf("sprites=%d/moving=%[1]d", sprites), 0, field, sprites},
	} {
		b.Run(c.name, func(b *testing.B) {
			k.require(b, c.needs)
			k.use(b, func(backend driver.Backend) { timeFrames(b, backend, c.picture(), c.moving) })
		})
	}
}

func timeFrames(b *testing.B, backend driver.Backend, p *gallery.Picture, moving int) {
	stats := p.Step(b, backend)
	p.Batch = driver.Batch{Instances: p.Batch.Instances, DirtyInstances: []driver.Range{{Count: uint32(moving)}}}
	b.ReportAllocs()
	for b.Loop() {
		stats = p.Step(b, backend)
	}
	b.ReportMetric(float64(stats.Bytes+p.Batch.Stats().Bytes), "uploaded-B/op")
	b.ReportMetric(float64(stats.DrawCalls), "draws/op")
}

// fieldOf returns rows of small boxes, each turned differently.
func fieldOf(sprites int) *gallery.Picture {
	p, list := gallery.New(1280, 720), make([]driver.Index, sprites)
	for i := range list {
		list[i] = p.Retain(geom.Box(2, 2), gallery.At(float64(i%400)*3.2, float64(i/400)*2.8, float64(i), rgb(white)))
	}
	p.Draw(driver.Draw{}, list...)
	return p
}

// within returns n, or the limit if there is one and it is lower.
func within(n, limit int) int { return min(n, cmp.Or(limit, n)) }
