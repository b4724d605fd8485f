package sync_test

import (
	"image"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
)

func TestEveryPhaseDrawsOncePerPictureAtAnyFrameRate(t *testing.T) {
	g := newGame(t, sync.Config{})
	hud, size := render.ScreenPen(g.w), image.Pt(64, 48)
	for _, phase := range []schedule.Phase{schedule.PrePhysics, schedule.Fixed, schedule.PostPhysics} {
		g.on(phase, func(*schedule.Context) {
			want(t, "the picture's size", hud.PictureSize(), geom.V(float64(size.X), float64(size.Y)))
			hud.Circle(geom.V(9, 9), 4, render.Ink{})
		})
	}
	for i, elapsed := range []int{20, 1, 1, 60, 1, 20, 20} {
		size.X++
		g.SetPaused(i > 4)
		g.must(g.Tick(time.Duration(elapsed)*time.Millisecond, nil, size))
		want(t, "circles", g.recorder.Last("render.submit").Sent, 3)
	}
}
