//go:build cgo

package window_test

import (
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/internal/gltest"
)

// BenchmarkPollPads sets the search for pads beside the delivery of no events, which a frame pays anyway.
func BenchmarkPollPads(b *testing.B) {
	gltest.OnMain(b, func() {
		w, err := window.Open(window.Config{Hidden: true})
		if err != nil {
			b.Fatal(err)
		}
		defer w.Close()
		for b.Loop() {
			w.PollPads()
		}
		start := time.Now()
		for range b.N {
			glfw.PollEvents()
		}
		b.ReportMetric(float64(b.Elapsed())/float64(time.Since(start)), "pads/events")
	})
}
