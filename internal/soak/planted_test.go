//go:build cgo

package soak_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/internal/gltest"
)

func TestDroppedRecordsAreFound(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		plant plant
		want  string
	}{
		"body edits":  {plant{physics: func(b *physicsdriver.Batch) { b.EditBodies = nil }}, "physics mirror"},
		"shape edits": {plant{physics: func(b *physicsdriver.Batch) { b.EditShapes = nil }}, "physics mirror"},
		"joint edits": {plant{physics: func(b *physicsdriver.Batch) { b.EditJoints = nil }}, "its joint is"},
		"targets":     {plant{physics: func(b *physicsdriver.Batch) { b.Targets = nil }}, "its body is at"},
		"gravity":     {plant{physics: func(b *physicsdriver.Batch) { b.SetWorld = false }}, "the backend's world"},
		"instances":   {plant{render: func(b *renderdriver.Batch) { b.DirtyInstances = b.DirtyInstances[:len(b.DirtyInstances)/2] }}, "render mirror"},
		"points":      {plant{render: func(b *renderdriver.Batch) { b.DirtyPoints = nil }}, "render mirror"},
		"pixels": {plant{render: func(b *renderdriver.Batch) {
			b.CreateTextures = slices.Clone(b.CreateTextures)
			for i := range b.CreateTextures {
				b.CreateTextures[i].Pixels = nil
			}
		}}, "render mirror"},
	} {
		t.Run(name, func(t *testing.T) {
			wantFailure(t, playUntilFailure(options{renderers: []string{"null"}, plant: c.plant}), c.want)
		})
	}
}

func playUntilFailure(o options) error {
	o.seed, o.engine, o.busy = 1, "box2d", true
	g := newGame(o)
	defer g.close()
	g.swapping = false
	for g.frames < 5000 && g.failure == nil {
		g.play()
		g.check()
	}
	return g.failure
}

// The backend's steps are longer or shorter in the last bits, by a count that does not go back.
func TestDesyncsAreFound(t *testing.T) {
	t.Parallel()
	for _, engine := range engineNames() {
		steps := 0
		g := newGame(options{seed: 1, engine: engine, renderers: []string{"null"}, history: historyFrames, plant: plant{step: func(dt float64) float64 {
			steps++
			return dt * (1 + 1e-15*float64(steps%7))
		}}})
		g.swapping = false
		g.travel(1000, g.play)
		g.close()
		wantFailure(t, g.failure, "desync")
	}
}

func TestLeaksAreFound(t *testing.T) {
	gltest.Do(t, func() {
		var heap [][]byte
		var unclosed []io.Closer
		over := make(chan struct{})
		found := play(options{seed: 1, engine: "box2d", renderers: []string{"opengl"}, plant: plant{
			unclosed: func(backend io.Closer) { unclosed = append(unclosed, backend) },
			frame: func(*game) {
				heap = append(heap, make([]byte, 64<<10))
				go func() { <-over }()
			},
		}}, 60)
		close(over)
		for _, backend := range unclosed {
			if err := backend.Close(); err != nil {
				t.Error(err)
			}
		}
		for _, gauge := range found.gauges {
			wantFailure(t, found.failure, gauge.name+" grew")
		}
	})
}

func wantFailure(t *testing.T, failure error, words string) {
	t.Helper()
	if failure == nil || !strings.Contains(failure.Error(), words) {
		t.Errorf("the failure is %v; want one with %q", failure, words)
	}
}
